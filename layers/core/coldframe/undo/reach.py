"""What one person's undo of a change set reaches, and what it leaves."""

from dataclasses import dataclass
from functools import cache, partial

from coldframe.agent.effects import Effects
from coldframe.data import Json
from coldframe.spaces import ChangeSet, Draft, Effect, OpenSpace
from coldframe.spaces.change_sets import ChangeSets
from coldframe.undo.revert import Affected, Preview, UndoConflict, revert


@dataclass(frozen=True, slots=True)
class Reach:
    """Any editor reaches the entities. Only the author reaches the effects, or learns of them."""

    target: ChangeSet
    entities: bool
    effects: bool

    @classmethod
    def of(cls, opened: OpenSpace, change_sets: ChangeSets, target_id: str, *, private: bool) -> "Reach":
        target, user = change_sets.get(target_id), opened.user
        undoers = change_sets.undoers(target, private_too=True)
        # After another member's undo, the author's memory is still to be reverted.
        reverted = any(undoer.origin.actor_id == user.id for undoer in undoers)
        own = private and target.origin.actor_id == user.id
        return cls(
            target, entities=not change_sets.undoers(target), effects=own and bool(target.effects) and not reverted
        )

    def stage(self, opened: OpenSpace, draft: Draft, effects: Effects, *, preview: bool = False) -> Preview:
        """Put the reverse in a draft, and describe it."""
        draft.undoing = True
        befores = cache(partial(_befores, opened, self.target))
        draft.earlier = lambda entity_id: befores().get(entity_id, draft.base.entities.get(entity_id))
        commits = [opened.ledger.commit_at(seq) for seq in self.target.commits] if self.entities else []
        conflicts = revert(draft, commits)
        described = Preview.of(draft.changes, conflicts, self.target.outside)
        reached = self.target.effects if self.effects else []
        for like, reversal in effects.reverse(opened.user, reached, preview=preview):
            if reversal.ref:
                draft.effects.append(Effect(kind=like.kind, ref=reversal.ref, words=like.words))
            described.reverts += [Affected(entity_id=name, kind=like.kind, label=name) for name in reversal.reverts]
            described.conflicts += [
                UndoConflict(entity_id=name, kind=like.kind, label=name, field=None, reason=reason)
                for name, reason in reversal.conflicts.items()
            ]
        return described


def _befores(opened: OpenSpace, target: ChangeSet) -> dict[str, Json | None]:
    """Each entity that has changed since a change set began, as it was until then."""
    found: dict[str, Json | None] = {}
    for commit in opened.ledger.follow(after=target.commits[0] - 1):
        for change in commit.changes:
            found.setdefault(change.id, change.before)
    return found
