"""Stacks, as the rest of Coldframe sees them."""

import logging
import time
from contextlib import suppress

from coldframe.accounts import Accounts, User
from coldframe.clock import Clock
from coldframe.data import Data
from coldframe.errors import Unavailable
from coldframe.jobs import Jobs
from coldframe.memory import Memories
from coldframe.repositories import Repositories
from coldframe.stacks.backends import Backend
from coldframe.stacks.coding import Coding
from coldframe.stacks.desk import Desk
from coldframe.stacks.directory import DUE, Directory
from coldframe.stacks.protocol import Links
from coldframe.stacks.relay.relay import Relay
from coldframe.stacks.relay.replies import Replies
from coldframe.stacks.settings import StackSettings
from coldframe.stacks.stack import Stack, State
from coldframe.stacks.tasks import Tasks
from coldframe.stacks.tending import Tending
from coldframe.stacks.uploads import Uploads
from coldframe.storage import Storage

log = logging.getLogger(__name__)

_OFF = (
    "Stacks are off, so there are no coding sub-agents. They run a shell on the server's machine: "
    "to allow that, start Coldframe with `coldframe serve --stacks`. On AWS, deploy with `Stacks=true`."
)
_SHUTDOWN_SECONDS = 15


class StackStatus(Data):
    enabled: bool
    why_not: str | None = None
    state: State
    error: str | None = None
    warning: str | None = None
    """That the agent's shell is not confined."""
    links: Links | None = None
    """While it is ready, and only where a browser can reach it."""


class Stacks:
    def __init__(
        self,
        settings: StackSettings,
        backend: Backend,
        storage: Storage,
        *,
        clock: Clock,
        accounts: Accounts,
        jobs: Jobs,
        memories: Memories,
        repositories: Repositories,
        lease_seconds: float,
    ) -> None:
        self._settings = settings
        self._backend = backend
        self._jobs = jobs
        self._directory = directory = Directory(settings, storage.records, clock)
        tasks, replies = Tasks(storage.records), Replies(storage.records)
        self._uploads = uploads = Uploads(
            storage.blobs, directory, tasks, most_bytes=settings.stack_state_bytes, most_read=repositories.most_bytes
        )
        self._tending = Tending(settings, backend, directory, uploads, jobs, lease_seconds=lease_seconds)
        self.desk = Desk(
            settings,
            directory,
            tasks,
            uploads,
            accounts=accounts,
            jobs=jobs,
            memories=memories,
            repositories=repositories,
            keeps_links=backend.reachable,
        )
        self.relay = Relay(self.desk, replies, jobs)
        self._coding = Coding(
            settings,
            directory,
            tasks,
            uploads,
            replies,
            jobs=jobs,
            repositories=repositories,
            why_not=self._why_not,
        )
        self.coding = self._coding.kind
        clock.on(DUE, self._tending.look)

    def status(self, user: User) -> StackStatus:
        return self._status(self._directory.get(user.id))

    def start(self, user: User) -> StackStatus:
        """If it is up already, this puts off its stopping for idleness."""
        self._coding.require_enabled()
        return self._status(self._directory.steer(user.id, Stack.start))

    def stop(self, user: User) -> StackStatus:
        # Last first, or the next in line would start the stack again.
        for place in reversed(self._directory.get(user.id).line):
            self._jobs.cancel(place.job_id, "Its stack was stopped.")
        return self._status(self._directory.steer(user.id, Stack.stop))

    def purge(self, user_id: str) -> None:
        """Remove a stopped stack's record and its saved state."""
        self._directory.purge(user_id)
        self._uploads.sweep(user_id)

    def serve_at(self, url: str) -> None:
        self._tending.api_url = self._settings.stack_api_url or url

    def log_warning(self) -> None:
        """Tell whoever turned stacks on if they cannot run, or will run unconfined."""
        if self._settings.stacks != "off" and (warning := self._why_not() or self._backend.warning()):
            log.warning("%s", warning)

    def shut_down(self) -> None:
        """Have this process's stacks save and end. A job that had one starts over when a server is next up."""
        self._tending.api_url = None
        handles = self._backend.dependants()
        try:
            if handles:
                self._let_save(handles)
        except Unavailable as error:
            log.warning("The stacks could not save their state: %s", error)
        finally:
            for handle in handles:
                with suppress(Unavailable):
                    self._backend.stop(handle)

    def _let_save(self, handles: list[str]) -> None:
        stacks = self._directory.everyones()
        ours = {s.user_id: s.launch.handle for s in stacks if s.launch and s.launch.handle in handles}
        for user_id in ours:
            self._directory.steer(user_id, Stack.stop)
        give_up = time.monotonic() + min(self._settings.stack_stop_seconds, _SHUTDOWN_SECONDS)
        for handle in filter(None, ours.values()):
            while not self._backend.ending(handle) and time.monotonic() < give_up:
                time.sleep(0.05)

    def _why_not(self) -> str | None:
        if self._settings.stacks == "off":
            return _OFF
        missing = self._backend.missing()
        return " ".join(["The stack cannot run on this machine.", *missing]) if missing else None

    def _status(self, stack: Stack) -> StackStatus:
        why_not = self._why_not()
        return StackStatus(
            enabled=not why_not,
            why_not=why_not,
            state=stack.state,
            error=stack.error if stack.state == "failed" else None,
            warning=None if why_not else self._backend.warning(),
            links=stack.launch.links if stack.launch and stack.state == "ready" else None,
        )
