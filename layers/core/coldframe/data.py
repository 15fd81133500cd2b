"""The base of all typed data: snake_case in Python, camelCase in JSON."""

from collections.abc import Iterable, Mapping
from datetime import UTC, datetime
from typing import Any, Generic, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, ConfigDict
from pydantic.alias_generators import to_camel
from pydantic.fields import FieldInfo

Json = dict[str, Any]
T = TypeVar("T")

_PROBLEMS_SHOWN = 5


class Data(BaseModel):
    """Data that is stored or sent out. Unknown fields are ignored, so that an older process reads newer data."""

    model_config = ConfigDict(
        alias_generator=to_camel,
        validate_by_name=True,
        serialize_by_alias=True,
        allow_inf_nan=False,
    )

    def to_json(self) -> str:
        return self.model_dump_json(exclude_none=True)

    def to_dict(self) -> Json:
        return self.model_dump(mode="json", exclude_none=True)


class Input(Data):
    """Data that a person or a model wrote. An unknown field is more likely a typo than news, and is refused."""

    # A field's docstring goes into a tool's schema. Reading it parses the source, so `Data` does without.
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class Page(Data, Generic[T]):
    items: list[T]
    next: str | None = None
    """Pass this as `cursor` for the next page."""


def _one_line(words: str) -> str:
    if not (folded := " ".join(words.split())):
        raise ValueError("must not be empty")
    return folded


OneLine = AfterValidator(_one_line)
"""For `Annotated[str, OneLine]`: runs of white space become one space, and something must be left."""


def is_nullable(field: FieldInfo) -> bool:
    return type(None) in get_args(field.annotation)


def without_empty_nulls(model: type[BaseModel], given: Json) -> Json:
    """Drop each null that can only mean "leave it out": its field has a default, and cannot be None."""
    fields = model.model_fields.values()
    defaulted = {field.alias for field in fields if not field.is_required() and not is_nullable(field)}
    return {name: value for name, value in given.items() if value is not None or name not in defaulted}


def now() -> datetime:
    return datetime.now(UTC)


def explain(errors: Iterable[Mapping[str, Any]]) -> str:
    """Pydantic's validation errors as one line that names each field, and echoes no value."""
    problems = [
        f"{'.'.join(map(str, error['loc']))}: ".removeprefix(": ") + error["msg"].removeprefix("Value error, ")
        for error in errors
    ]
    rest = len(problems) - _PROBLEMS_SHOWN
    return "; ".join(problems[:_PROBLEMS_SHOWN]) + (f"; and {rest} more" if rest > 0 else "")
