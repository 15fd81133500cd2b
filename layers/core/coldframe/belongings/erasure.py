"""Deleting a person. They are out at once; their data goes once nothing can still be writing to it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from coldframe.accounts import Accounts, User
from coldframe.belongings.exports import Exports
from coldframe.belongings.purges import Purges
from coldframe.clock import PURGE_DELAY, Clock, Lease
from coldframe.errors import Invalid
from coldframe.people import Departures, People
from coldframe.repositories import Repositories
from coldframe.sessions import Sessions
from coldframe.spaces import Spaces


@dataclass(frozen=True, slots=True, kw_only=True)
class Erasure:
    LEAVE = "erase"
    PURGE = "purge-person"

    accounts: Accounts
    people: People
    departures: Departures
    spaces: Spaces
    sessions: Sessions
    repositories: Repositories
    clock: Clock
    exports: Exports
    dependants: Purges
    purges: Sequence[Callable[[str], None]]
    """Each removes one sort of thing that a user has."""

    def erase(self, user: User, confirmation: str) -> None:
        if not user.is_named(confirmation):
            raise Invalid(f"To confirm, give your own name: {user.name}")
        self.clock.hold(self.LEAVE, user.id)
        self.people.erase(user)
        self.clock.schedule(self.LEAVE, user.id)
        self.exports.purge(user.id)

    def leave(self, lease: Lease) -> None:
        """Each step is safe to repeat."""
        user = self.accounts.get(lease.subject)
        if user.erased:
            with lease.kept():
                self.clock.schedule(self.PURGE, user.id, delay=PURGE_DELAY)
                self.accounts.release_names(user)
                self.departures.stop_work(user)
                self._end_links(user)
                self._give_up_spaces(user)
                for repository in self.repositories.open_all(user):
                    repository.delete()
        lease.release()

    def purge(self, lease: Lease) -> None:
        user = self.accounts.get(lease.subject)
        with lease.kept():
            for space in self.spaces.directory.ever_of(user):
                self.sessions.purge_of(user, space.id, dependants=self.dependants.within)
            for purge in self.purges:
                purge(user.id)
        lease.release()

    def _end_links(self, user: User) -> None:
        """A signed link cannot be revoked, so the files that links may lead to go now, ahead of the purge."""
        self.exports.purge(user.id)
        for space in self.spaces.directory.ever_of(user):
            if list(space.members) == [user.id]:
                self.dependants.media.purge_space(space.id)
            for session in self.sessions.of(user, space.id):
                self.dependants.attachments.purge(session.id)

    def _give_up_spaces(self, user: User) -> None:
        as_before = user.model_copy(update={"disabled": False})
        for space in self.spaces.directory.of(user):
            if len(space.members) == 1:
                self.spaces.delete(as_before, space.id)
                continue
            # Only ever to a member, even a disabled one: an administrator has no right to see it.
            others = [self.accounts.get(member_id) for member_id in space.by_rank if member_id != user.id]
            heir = next((other for other in others if not other.disabled and not other.invited), others[0])
            self.spaces.directory.hand_over(space.id, [user.id], heir)
            self.spaces.directory.remove_member(as_before, space.id, user)
