"""Reading JSON in which any field may be missing, null or of another type than its docs say."""

import json
from typing import Any

from pydantic_core import from_json

from coldframe.data import Json


def parse(data: bytes | str) -> Any:
    """The value, or None if this is no JSON. Strings may hold half characters and raw line breaks."""
    try:
        return from_json(data)
    except (ValueError, TypeError):
        text = data.decode(errors="surrogateescape") if isinstance(data, bytes) else data
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def strict_object(text: str) -> Json | None:
    """The object, if every provider would take this text as one."""
    try:
        value = from_json(text, allow_inf_nan=False)
    except (ValueError, TypeError):
        return None
    return value if isinstance(value, dict) else None


def as_object(value: object) -> Json:
    return value if isinstance(value, dict) else {}


def as_objects(value: object) -> list[Json]:
    return [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, dict)]


def as_text(value: object) -> str:
    return value if isinstance(value, str) else ""


def as_count(value: object) -> int:
    return value if isinstance(value, int) and value > 0 else 0
