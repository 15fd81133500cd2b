"""Kinds of space, and the files that they are read from and written to."""

from typing import Annotated

from fastapi import Query, Response

from coldframe.data import Data, Json, Page
from coldframe.spaces import edits, files
from coldframe.spaces.edits import Imported
from coldframe.web.bodies import ANY_FILE, as_download, new_router
from coldframe.web.callers import Caller, FileSent, Id, TheApp

router = new_router("/api", "spaces")


Format = Annotated[str | None, Query(alias="format", description="The kind's first format, if left out.")]


class Export(Data):
    name: str
    suffix: str


class KindShown(Data):
    kind: str
    settings: Json
    """The JSON Schema of the fields that such a space has beside its name."""
    exports: list[Export]
    imports: list[str]


@router.get("/space-kinds")
def list_space_kinds(app: TheApp, _: Caller) -> Page[KindShown]:
    return Page(
        items=[
            KindShown(
                kind=name,
                settings=kind.settings.model_json_schema(),
                exports=[Export(name=key, suffix=exporter.suffix) for key, exporter in kind.exporters.items()],
                imports=list(kind.importers),
            )
            for name, kind in app.spaces.kinds.items()
        ]
    )


@router.get("/spaces/{id}/export", response_class=Response, responses={200: ANY_FILE})
def export_space(app: TheApp, user: Caller, space_id: Id, name: Format = None) -> Response:
    """A board as JSON Canvas; a garden's planting list as CSV."""
    opened = app.spaces.open(user, space_id)
    exporter = files.pick(opened.kind.exporters, name)
    return as_download(exporter.write(opened.draft()), opened.space.name + exporter.suffix, exporter.media_type)


@router.post("/spaces/{id}/import", openapi_extra={"requestBody": ANY_FILE})
def import_file(app: TheApp, user: Caller, space_id: Id, data: FileSent, name: Format = None) -> Imported:
    """Add what a file holds, as one change set. The body is the file's bytes."""
    return edits.import_file(app.spaces.open(user, space_id, "editor"), name, data)
