"""Removing what a memory no longer uses: all copies of a forgotten file, and proposals whose call never committed."""

from collections.abc import Callable, Container
from dataclasses import dataclass
from datetime import datetime, timedelta

from coldframe.accounts import Accounts, User
from coldframe.clock import PURGE_DELAY, Clock, Lease
from coldframe.errors import Conflict, NotFound
from coldframe.ids import made_at, new_id
from coldframe.memory.memory import Memories

_EXPORT_WAIT_SECONDS = 5


@dataclass(frozen=True, slots=True)
class Sweeper:
    SWEEP = "sweep-memory"
    ERASE = "erase-forgotten"

    memories: Memories
    accounts: Accounts
    clock: Clock
    decided: Callable[[User, datetime], Container[str]]
    """The proposals that commits in the person's spaces have referred to since a time."""
    discard_export: Callable[[User], bool]
    """False while one is being made, which may have read the memory already."""

    def forget(self, user: User, path: str, version: str | None) -> None:
        """Moving the head decides it. What follows is due work, so a crash cannot leave a copy behind."""
        memory = self.memories.of(user)
        memory.snapshot().require_known(path)
        # A record of its own, which no other request can release.
        lease = self.clock.hold(self.ERASE, f"{user.id}/{new_id()}")
        try:
            with lease.kept():
                memory.forget(path, version)
        except (Conflict, NotFound):
            lease.release()
            raise
        self.erase(lease)

    def erase(self, lease: Lease) -> None:
        user = self.accounts.get(lease.subject.partition("/")[0])
        self.expect_leftovers(user.id)  # A writer that began before may still store a pack of the old history.
        self.memories.of(user).erase_forgotten()
        if self.discard_export(user):
            lease.release()
        else:
            lease.postpone(_EXPORT_WAIT_SECONDS)

    def expect_leftovers(self, user_id: str) -> None:
        """Call this before each proposal. The one sweep comes when the person's writers have all ended."""
        self.clock.schedule(self.SWEEP, user_id, delay=PURGE_DELAY)

    def sweep(self, lease: Lease) -> None:
        user = self.accounts.get(lease.subject)
        memory = self.memories.of(user)
        waiting = memory.proposal_ids()
        if not lease.confirm():  # One of them may be new. Its writer has put the sweep off.
            return
        if waiting:
            # Age alone proves nothing: a turn that crashed needs its proposal, however long the server was down.
            decided = self.decided(user, made_at(waiting[0]) - timedelta(seconds=PURGE_DELAY))
            for proposal_id in waiting:
                if proposal_id in decided:
                    memory.land(proposal_id)
                else:
                    memory.withdraw(proposal_id)
        memory.erase_forgotten()
        lease.release()
