"""An undo from start to finish: stop the turn, revert its commits, and tell its session.

The commit is the moment of decision. What follows it is due work, so a crash cannot leave it half done.
"""

import logging
from collections.abc import Iterator

from coldframe.accounts import User
from coldframe.agent import ToolContext, Turns
from coldframe.clock import Clock, Lease
from coldframe.data import Data
from coldframe.errors import Conflict, Invalid, Unavailable
from coldframe.ids import space_of
from coldframe.sessions import History, Session, Sessions
from coldframe.sessions.directory import address_of
from coldframe.sessions.entries import Entry, Undone
from coldframe.spaces import CallKey, ChangeSet, Commit, Draft, OpenSpace, Origin, Spaces
from coldframe.spaces.change_sets import ChangeSets
from coldframe.spaces.directory import require
from coldframe.undo.revert import Preview, UndoConflict, revert

log = logging.getLogger(__name__)


class Outcome(Data):
    change_set_id: str
    """The undo's own. Undo that to redo."""
    conflicts: list[UndoConflict]


class Undo:
    DUE = "undo"

    def __init__(self, spaces: Spaces, sessions: Sessions, turns: Turns, clock: Clock) -> None:
        self._spaces = spaces
        self._sessions = sessions
        self._turns = turns
        self._clock = clock

    def preview(self, user: User, change_set_id: str) -> Preview:
        opened, target = self._spaces.open_change_set(user, change_set_id)
        draft = opened.draft()
        conflicts = [] if opened.change_sets().is_undone(target) else _revert(opened, draft, target)
        return Preview.of(draft.changes, conflicts)

    def undo(self, user: User, change_set_id: str) -> Outcome:
        """As a change set of its own. While the target stays undone, a repeat returns the first answer."""
        opened, target = self._spaces.open_change_set(user, change_set_id)
        return self._undo(opened, target, opened.new_origin("redo" if target.origin.source == "undo" else "undo"))

    def undo_in_turn(self, context: ToolContext, change_set_id: str) -> Outcome:
        """As part of the turn's change set, and only within the turn's space."""
        if change_set_id == context.origin.id:
            raise Invalid("That is this turn's own change set. Change or delete the things in it instead.")
        opened = self._spaces.open(context.user, context.space.id)
        return self._undo(opened, opened.change_sets().get(change_set_id), context.origin, context.call)

    def finish(self, lease: Lease) -> None:
        """Tell each session whose turn this undid or brought back."""
        if space := self._spaces.directory.find(space_of(lease.subject)):
            change_sets = self._spaces.read_change_sets(space)
            target = change_sets.get(lease.subject)
            for affected in _with_those_it_undid(change_sets, target) if target.undone_by else ():
                self._tell(affected, change_sets.is_undone(affected), target.undone_at)
        lease.release()

    def _undo(self, opened: OpenSpace, target: ChangeSet, origin: Origin, call: CallKey | None = None) -> Outcome:
        require(opened.role, "editor")
        lease = self._clock.hold(self.DUE, target.id) if target.origin.session_id or target.undoes else None
        if session := self._session_of(target):
            self._turns.cancel(session, target.origin.run_id)

        def build(draft: Draft) -> Commit | None:
            change_sets = opened.change_sets(draft.base)
            latest = change_sets.get(target.id)
            if change_sets.is_undone(latest):
                return None
            outcome = Outcome(change_set_id=origin.id, conflicts=_revert(opened, draft, latest))
            return Commit(undoes=target.id, result=outcome.model_dump_json())

        _, commit = opened.write(origin, build, call)
        try:
            if lease:
                self.finish(lease)
        except Unavailable as error:
            # The undo has landed and must be acknowledged. The lease runs out, and the clock does the rest.
            log.warning("Could not tell a session that %s was undone: %s", target.id, error)
        return Outcome.model_validate_json((commit or _earlier_undo(opened, target)).result or "")

    def _tell(self, change_set: ChangeSet, undone: bool, by: int) -> None:
        def decide(history: History) -> list[Entry]:
            if (change_set.id, by) in history.told:
                return []
            return [Undone(change_set_id=change_set.id, undone=undone, by=by, tally=change_set.tally)]

        if session := self._session_of(change_set):
            transcript = self._sessions.transcript(session.id)
            transcript.read()
            transcript.append(decide)

    def _session_of(self, change_set: ChangeSet) -> Session | None:
        origin = change_set.origin
        session = self._sessions.find(address_of(origin.actor_id, origin.session_id)) if origin.session_id else None
        return session if session and not session.deleted else None


def _revert(opened: OpenSpace, draft: Draft, target: ChangeSet) -> list[UndoConflict]:
    return revert(draft, [opened.ledger.commit_at(seq) for seq in target.commits])


def _earlier_undo(opened: OpenSpace, target: ChangeSet) -> Commit:
    if seq := opened.change_sets(opened.ledger.state).get(target.id).undone_at:
        return opened.ledger.commit_at(seq)
    raise Conflict("The turn was stopped before it could undo this.")


def _with_those_it_undid(change_sets: ChangeSets, target: ChangeSet) -> Iterator[ChangeSet]:
    waiting, seen = [target], {target.id}
    while waiting:
        yield (change_set := waiting.pop())
        waiting += [change_sets.get(key) for key in change_set.undoes if key not in seen]
        seen.update(change_set.undoes)
