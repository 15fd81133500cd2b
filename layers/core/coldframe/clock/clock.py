"""Due work, and the leases of those who do it.

The rule for callers: write the record *before* the log entry that it guards, and release it only once the
log shows nothing pending. A crash between the two then costs a needless look, never stranded work.
"""

import logging
import threading
import time
from collections.abc import Callable
from contextlib import suppress

from coldframe.clock.threads import Threads
from coldframe.errors import Conflict, Unavailable
from coldframe.storage import Record, Records

log = logging.getLogger(__name__)

PURGE_DELAY = 20 * 60
"""Seconds between deleting a thing and purging it: longer than any worker that may still write to it lives."""

_GROUP = "due/"
_BATCH = 100


class Lease:
    """A hold on one piece of due work. If it is neither extended nor released, the work falls due again."""

    def __init__(self, records: Records, record: Record, seconds: float) -> None:
        self.subject = record.group.removeprefix(_GROUP)
        self._records = records
        self._record = record
        self._seconds = seconds

    @property
    def ageing(self) -> bool:
        """A third of it has passed, which leaves time for an extension to fail once."""
        return (self._record.due or 0) - time.time() < self._seconds * 2 / 3

    def extend(self) -> None:
        """Push the due time back, whoever wrote it last. For a holder whose right comes from a log."""
        self._record = _overwrite(self._records, self._later(), expect=self._record.version)

    def confirm(self) -> bool:
        """Push the due time back only if nobody else has touched the record, and say whether that is so."""
        later = self._later()
        try:
            self._records.put(later, expect=self._record.version)
        except Conflict:
            return False
        self._record = later
        return True

    def release(self) -> None:
        # A record that changed guards somebody's new work. One that we cannot reach costs a needless look.
        with suppress(Conflict, Unavailable):
            self._records.delete(self._record)

    def _later(self) -> Record:
        return _record(self._record.key, self.subject, time.time() + self._seconds)


Handler = Callable[[Lease], object]
"""Does whatever is pending for a lease's subject, and releases the lease. It may run more than once."""


class Clock:
    def __init__(self, records: Records, threads: Threads, *, lease_seconds: float) -> None:
        self._records = records
        self._threads = threads
        self._lease_seconds = lease_seconds
        self._handlers: dict[str, Handler] = {}

    def on(self, kind: str, handler: Handler) -> None:
        self._handlers[kind] = handler

    def hold(self, kind: str, subject: str) -> Lease:
        """Announce work that the caller is about to do itself."""
        record = _overwrite(self._records, _record(kind, subject, time.time() + self._lease_seconds))
        return Lease(self._records, record, self._lease_seconds)

    def schedule(self, kind: str, subject: str, *, delay: float = 0) -> None:
        _overwrite(self._records, _record(kind, subject, time.time() + delay))
        if delay <= 0:
            self._wake(kind, subject)

    def is_scheduled(self, kind: str, subject: str) -> bool:
        return self._records.get(_GROUP + subject, kind) is not None

    def tick(self) -> None:
        """Start whatever is late."""
        for record in self._records.due(time.time(), limit=_BATCH):
            self._wake(record.key, record.group.removeprefix(_GROUP))

    def tick_until(self, stop: threading.Event, *, every: float) -> None:
        while not stop.wait(every):
            try:
                self.tick()
            except Unavailable as error:
                log.warning("The clock could not read what is due: %s", error)

    def _wake(self, kind: str, subject: str) -> None:
        self._threads.start(lambda: self._run(kind, subject))

    def _run(self, kind: str, subject: str) -> None:
        record = self._records.get(_GROUP + subject, kind)
        if record and (record.due or 0) <= time.time():
            lease = Lease(self._records, record, self._lease_seconds)
            if lease.confirm():
                self._handlers[kind](lease)


def _record(kind: str, subject: str, due: float) -> Record:
    return Record(_GROUP + subject, kind, "{}", due=due)


def _overwrite(records: Records, record: Record, expect: str | None = None) -> Record:
    while True:
        with suppress(Conflict):
            records.put(record, expect=expect)
            return record
        current = records.get(record.group, record.key)
        expect = current.version if current else None
