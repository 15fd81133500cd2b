"""Working out what an undo changes. No storage here: commits and a draft go in, and the draft is changed."""

from collections import defaultdict
from collections.abc import Sequence

from pydantic import Field

from coldframe.data import Data, Json
from coldframe.errors import Invalid
from coldframe.spaces import Change, Commit, Draft, Violation, label_of
from coldframe.spaces.draft import same


class Named(Data):
    entity_id: str
    kind: str
    label: str


class UndoConflict(Named):
    """Something that stays as it is."""

    field: str | None
    """Null when it is the whole entity."""
    reason: str


class Affected(Named):
    fields: list[str] = Field(default_factory=list)


class Preview(Data):
    returns: list[Affected]
    """Deleted things that come back."""
    goes: list[Affected]
    """Created things that are removed."""
    reverts: list[Affected]
    """Things some of whose fields go back."""
    conflicts: list[UndoConflict]
    not_reverted: list[str]
    """Tools that did something outside Coldframe, which stays done."""

    @classmethod
    def of(cls, changes: Sequence[Change], conflicts: list[UndoConflict], outside: Sequence[str]) -> "Preview":
        def affected(verb: str) -> list[Affected]:
            return [
                Affected(
                    entity_id=change.id,
                    kind=change.kind,
                    label=label_of(change.before or change.after or {}),
                    fields=_differing(change.before, change.after) if change.before and change.after else [],
                )
                for change in changes
                if change.verb == verb
            ]

        return cls(
            returns=affected("added"),
            goes=affected("removed"),
            reverts=affected("changed"),
            conflicts=conflicts,
            not_reverted=list(dict.fromkeys(outside)),
        )


def revert(draft: Draft, commits: Sequence[Commit]) -> list[UndoConflict]:
    """Stage the reverse of `commits` (oldest first), and return what has to stay."""
    changes: dict[str, list[Change]] = defaultdict(list)
    for commit in commits:
        for change in commit.changes:
            changes[change.id].append(change)

    stays: list[Violation] = []
    for entity_id, own in changes.items():
        unwind = _unwind_whole if own[0].before is None else _unwind_fields
        draft.stage(entity_id, unwind(draft.value(entity_id), own, stays))
    draft.adjust()

    # Keeping one thing can mean keeping another: a connector that stays needs its notes.
    while violations := _invalid(draft) or draft.violations():
        before = draft.changes
        for violation in violations:
            _keep(draft, violation)
        if draft.changes == before:
            raise Invalid(f"This cannot be undone: {violations[0].reason}")
        stays += violations

    conflicts = {}
    for stay in stays:
        last = changes[stay.entity_id][-1] if stay.entity_id in changes else Change(id=stay.entity_id)
        value = draft.value(stay.entity_id) or last.after or last.before or {}
        conflicts[stay.entity_id, stay.field] = UndoConflict(
            entity_id=stay.entity_id,
            kind=value.get("kind", ""),
            label=label_of(value),
            field=stay.field,
            reason=stay.reason,
        )
    return list(conflicts.values())


def _unwind_whole(value: Json | None, changes: Sequence[Change], stays: list[Violation]) -> Json | None:
    """An entity that the change set created goes altogether, or stays as the last other editor left it."""
    if value is None and changes[-1].after:
        return None  # Someone has saved us the trouble.
    for change in reversed(changes):
        if not same(value, change.after):
            stays.append(Violation(change.id, "It has been edited since."))
            break
        value = change.before
    return value


def _unwind_fields(value: Json | None, changes: Sequence[Change], stays: list[Violation]) -> Json | None:
    """A field that someone else has set stays theirs, even if an earlier commit once gave it the same value."""
    theirs: set[str] = set()
    entity_id, first = changes[0].id, changes[0].before or {}
    for change in reversed(changes):
        before, after = change.before, change.after
        if before and after and value and value["kind"] == after["kind"]:
            value = value.copy()
            for field in _differing(before, after):
                if field not in theirs and value.get(field) == after.get(field):
                    _copy(field, before, value)
                else:
                    theirs.add(field)
        elif same(value, after):
            value = before
        else:
            if not same(value, first):
                stays.append(Violation(entity_id, f"It has been {'replaced' if value else 'deleted'} since."))
            return value
    differing = _differing(first, value or first)
    stays += [
        Violation(entity_id, f"Its {field} has been changed since.", field) for field in differing if field in theirs
    ]
    return value


def _invalid(draft: Draft) -> list[Violation]:
    """Old fields beside new ones can make nonsense, such as an event that ends before it starts."""
    violations = []
    for change in draft.changes:
        if change.before and change.after and change.kind in draft.kinds:
            try:
                draft.kinds.parse(change.after)
            except Invalid as error:
                violations.append(Violation(change.id, f"It has been edited since. {error}"))
    return violations


def _keep(draft: Draft, violation: Violation) -> None:
    current, staged = draft.base.entities.get(violation.entity_id), draft.value(violation.entity_id)
    if current and staged and violation.field in _differing(current, staged):
        current = _copy(violation.field, current, staged.copy())
    draft.stage(violation.entity_id, current)


def _differing(one: Json, other: Json) -> list[str]:
    return [field for field in one | other if field != "version" and one.get(field) != other.get(field)]


def _copy(field: str, source: Json, target: Json) -> Json:
    if field in source:
        target[field] = source[field]
    else:
        target.pop(field, None)
    return target
