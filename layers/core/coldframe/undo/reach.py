"""What one person's undo of a change set reaches, and what it leaves."""

from dataclasses import dataclass
from functools import cache, partial

from coldframe.agent.effects import Effects
from coldframe.data import Json
from coldframe.spaces import ChangeSet, Commit, Draft, Effect, OpenSpace
from coldframe.spaces.change_sets import ChangeSets
from coldframe.undo.revert import Affected, Preview, UndoConflict, revert


@dataclass(frozen=True, slots=True)
class Reach:
    """Any editor reaches the entities. Only the author reaches the effects, or learns of them."""

    target: ChangeSet
    entities: list[ChangeSet]
    """Of the target and its jobs' change sets, those whose changes to entities are to go."""
    effects: list[ChangeSet]

    @classmethod
    def of(cls, opened: OpenSpace, change_sets: ChangeSets, target_id: str, *, private: bool) -> "Reach":
        target, user = change_sets.get(target_id), opened.user
        family = change_sets.with_its_jobs(target)

        def undoers(member: ChangeSet, *, private_too: bool = False) -> list[ChangeSet]:
            # Where one job undid another, both go.
            found = change_sets.undoers(member, private_too=private_too)
            return [undoer for undoer in found if undoer.id not in target.jobs]

        def reverted(member: ChangeSet) -> bool:
            # After another member's undo, the author's memory is still to be reverted.
            return any(undoer.origin.actor_id == user.id for undoer in undoers(member, private_too=True))

        own = private and target.origin.actor_id == user.id and not reverted(target)
        return cls(
            target,
            entities=[] if undoers(target) else [member for member in family if not undoers(member)],
            effects=[member for member in family if own and member.effects and not reverted(member)],
        )

    @property
    def job_ids(self) -> list[str]:
        return sorted({member.id for member in (*self.entities, *self.effects)} - {self.target.id})

    def stage(self, opened: OpenSpace, draft: Draft, effects: Effects, *, preview: bool = False) -> Preview:
        """Put the reverse in a draft, and describe it."""
        draft.undoing = True
        draft.changed_since = cache(partial(_befores, opened, self.target))
        commit_at = cache(opened.ledger.commit_at)

        def commits(members: list[ChangeSet]) -> list[Commit]:
            return [commit_at(seq) for seq in sorted(seq for member in members for seq in member.commits)]

        conflicts = revert(draft, commits(self.entities))
        outside = [tool for member in (self.target, *self.entities) for tool in member.outside]
        described = Preview.of(draft.changes, conflicts, outside)
        reached = [effect for commit in commits(self.effects) for effect in commit.effects or ()]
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
