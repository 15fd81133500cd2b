"""Edits by hand: a batch of ops, or a file, that becomes one change set, whole or not at all."""

from collections.abc import Sequence
from typing import Annotated, Literal

from pydantic import Field

from coldframe.data import Data, Input, Json
from coldframe.errors import ColdframeError
from coldframe.spaces import files
from coldframe.spaces.draft import Draft
from coldframe.spaces.spaces import OpenSpace

MAX_OPS = 10_000


class Create(Input):
    op: Literal["create"]
    entity: Json

    def apply(self, draft: Draft) -> str:
        return draft.create(draft.kinds.parse(self.entity)).id


class Update(Input):
    op: Literal["update"]
    id: str
    version: int
    set: Json

    def apply(self, draft: Draft) -> str:
        return draft.update(self.id, self.set, version=self.version).id


class Delete(Input):
    op: Literal["delete"]
    id: str
    version: int

    def apply(self, draft: Draft) -> str:
        draft.delete(self.id, version=self.version)
        return self.id


Op = Annotated[Create | Update | Delete, Field(discriminator="op")]


class Edited(Data):
    change_set_id: str | None
    """Null if the ops changed nothing."""
    ids: list[str]
    """The entity of each op, in order."""
    seq: int
    entities: dict[str, Json | None]
    """Each entity that changed, as it now is; null if it is gone."""


def edit(opened: OpenSpace, ops: Sequence[Op]) -> Edited:
    ids: list[str] = []

    def build(draft: Draft) -> None:
        ids.clear()
        for position, op in enumerate(ops):
            try:
                ids.append(op.apply(draft))
            except ColdframeError as error:
                raise type(error)(f"ops.{position}: {error}") if len(ops) > 1 else error from None

    origin = opened.new_origin("edit")
    seq, commit = opened.write(origin, build)
    entities = {change.id: change.after for change in commit.changes} if commit else {}
    return Edited(change_set_id=origin.id if commit else None, ids=ids, seq=seq, entities=entities)


class Imported(Data):
    change_set_id: str | None
    """Null if the file held nothing."""
    warnings: list[str]


def import_file(opened: OpenSpace, format_name: str | None, data: bytes) -> Imported:
    importer = files.pick(opened.kind.importers, format_name)
    warnings: list[str] = []

    def build(draft: Draft) -> None:
        warnings[:] = importer(draft, data)

    origin = opened.new_origin("import")
    _, commit = opened.write(origin, build)
    return Imported(change_set_id=origin.id if commit else None, warnings=warnings)
