"""The chat models. Anyone may choose among them; only an administrator sees or changes how they are reached."""

from typing import Annotated

from fastapi import Query

from coldframe.data import Data
from coldframe.models.checking import Check
from coldframe.models.config import ModelConfig, ModelInfo, ServerConfig
from coldframe.models.dialects import DIALECTS
from coldframe.models.discovery import Findings
from coldframe.models.presets import PRESETS, Preset
from coldframe.web.bodies import new_router
from coldframe.web.callers import Administrator, Caller, Id, TheApp

router = new_router("/api/models", "models")

KeyOf = Annotated[
    str | None, Query(alias="id", description="The model whose stored key to use, if the server is the same.")
]


class ModelChoice(Data):
    id: str
    name: str
    model: str
    sees_images: bool
    is_default: bool


class Models(Data):
    items: list[ModelInfo | ModelChoice]
    presets: list[Preset]
    dialects: dict[str, str]
    """Each one's label, by name."""


@router.get("")
def list_models(app: TheApp, user: Caller) -> Models:
    shown = [info if user.admin else ModelChoice(**info.model_dump()) for info in app.models.list()]
    return Models(items=shown, presets=PRESETS, dialects={name: spec.label for name, spec in DIALECTS.items()})


@router.post("", status_code=201, dependencies=[Administrator])
def add_model(app: TheApp, config: ModelConfig) -> ModelInfo:
    return app.models.add(config)


@router.post("/check", dependencies=[Administrator])
def check_model(app: TheApp, config: ModelConfig, model_id: KeyOf = None) -> Check:
    """Ask the server what it can do, and try one tool call. Nothing is stored."""
    return app.models.check(config, model_id)


@router.post("/discover", dependencies=[Administrator])
def discover_models(app: TheApp, config: ServerConfig, model_id: KeyOf = None) -> Findings:
    """Only ask the server, which costs nothing. `model` may be left out, to list the server's."""
    return app.models.served(config, model_id)


@router.put("/{id}", dependencies=[Administrator])
def replace_model(app: TheApp, model_id: Id, config: ModelConfig) -> ModelInfo:
    return app.models.replace(model_id, config)


@router.delete("/{id}", status_code=204, dependencies=[Administrator])
def remove_model(app: TheApp, model_id: Id) -> None:
    app.models.remove(model_id)


@router.post("/{id}/default", status_code=204, dependencies=[Administrator])
def set_default_model(app: TheApp, model_id: Id) -> None:
    app.models.set_default(model_id)
