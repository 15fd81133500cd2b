"""Holds JSON to the providers' own types: the SDKs' annotations, and botocore's service model.

The SDKs' own validation lets unknown keys pass and never looks inside an `Iterable`, so this walks the types itself.
Importing them takes seconds: keep the tests that need them in `test_official_types.py`.
"""

import json
import re
from collections.abc import Mapping
from functools import cache
from types import UnionType
from typing import Annotated, Any, Literal, NotRequired, Required, Union, get_args, get_origin

import botocore.session
from anthropic.types import RawMessageStreamEvent
from anthropic.types.message_create_params import MessageCreateParamsStreaming
from botocore.eventstream import EventStreamBuffer
from openai.types.chat import ChatCompletionChunk
from openai.types.chat.completion_create_params import CompletionCreateParamsStreaming
from openai.types.responses import ResponseStreamEvent
from openai.types.responses.response_create_params import ResponseCreateParamsStreaming
from pydantic import BaseModel
from typing_extensions import get_type_hints, is_typeddict

EXTENSIONS = {
    "ChoiceDelta": {"reasoning_content"},  # DeepSeek, vLLM, llama.cpp
    "ChatCompletionAssistantMessageParam": {"reasoning_content"},
    "ChatCompletionMessage": {"reasoning_content"},
    "ChoiceDeltaToolCall": {"extra_content"},  # Gemini
    "ChatCompletionMessageFunctionToolCallParam": {"extra_content"},
    "ChatCompletionContentPartTextParam": {"cache_control"},  # OpenRouter
}
"""What other vendors have added to OpenAI's types."""

_TYPES = {
    "chat": (CompletionCreateParamsStreaming, ChatCompletionChunk),
    "responses": (ResponseCreateParamsStreaming, ResponseStreamEvent),
    "anthropic": (MessageCreateParamsStreaming, RawMessageStreamEvent),
}
_BEDROCK = botocore.session.get_session().get_service_model("bedrock-runtime")
_SCALARS = {"string": str, "blob": str, "integer": int, "long": int, "boolean": bool}


def request_faults(dialect, body):
    if dialect == "bedrock":  # The model's id travels in the path.
        return list(_shape_faults(body | {"modelId": "a"}, _BEDROCK.shape_for("ConverseStreamRequest"), ""))
    return list(faults(body, _TYPES[dialect][0]))


def stream_faults(dialect, data):
    if dialect == "bedrock":
        (buffer := EventStreamBuffer()).add_data(data)
        events = [{message.headers[":event-type"]: json.loads(message.payload)} for message in buffer]
        found = [_shape_faults(event, _BEDROCK.shape_for("ConverseStreamOutput"), "") for event in events]
    else:
        events = [json.loads(line) for line in re.findall(rb"^data: (\{.*)", data, re.MULTILINE)]
        found = [faults(event, _TYPES[dialect][1]) for event in events]
    return [fault for each in found for fault in each] if events else ["no events"]


def faults(value, kind, path=""):
    origin, arguments = get_origin(kind), get_args(kind)
    if origin in (Annotated, Required, NotRequired):
        yield from faults(value, arguments[0], path)
    elif origin in (Union, UnionType):
        tries = [list(faults(value, each, path)) for each in arguments]
        yield from min(tries, key=lambda found: (bool(found), any(f"{path}.type:" in f for f in found), len(found)))
    elif origin is Literal:
        if value not in arguments:
            yield f"{path}: {value!r} is not one of {arguments}"
    elif is_typeddict(kind) or (isinstance(kind, type) and not origin and issubclass(kind, BaseModel)):
        yield from _object_faults(value, *_fields(kind), faults, path, EXTENSIONS.get(kind.__name__, set()))
    elif origin:
        is_mapping = origin in (dict, Mapping)
        if not isinstance(value, dict if is_mapping else list):
            yield f"{path}: {value!r} is no {origin.__name__}"
            return
        for key, item in value.items() if is_mapping else enumerate(value):
            yield from faults(item, arguments[-1], f"{path}.{key}")
    elif kind is not Any and not isinstance(value, int | float if kind is float else kind):
        yield f"{path}: {value!r} is no {kind.__name__}"


@cache
def _fields(kind):
    """Their types by name, and the names that are required."""
    if is_typeddict(kind):
        hints = get_type_hints(kind, include_extras=True)
        return hints, {name for name, hint in hints.items() if get_origin(hint) is Required}
    fields = {field.alias or name: field for name, field in kind.model_fields.items()}
    return {name: f.annotation for name, f in fields.items()}, {name for name, f in fields.items() if f.is_required()}


def _object_faults(value, members, required, check, path, extensions=frozenset()):
    if not isinstance(value, dict):
        yield f"{path}: {value!r} is no object"
        return
    yield from (f"{path}.{name}: missing" for name in set(required) - value.keys())
    for name in value.keys() - extensions:
        yield from (
            check(value[name], members[name], f"{path}.{name}") if name in members else [f"{path}.{name}: unknown"]
        )


def _shape_faults(value, shape, path):
    rules = shape.metadata
    if shape.type_name == "structure":
        if not shape.is_document_type:
            yield from _object_faults(value, shape.members, shape.required_members, _shape_faults, path)
        if shape.is_tagged_union and len(value) != 1:
            yield f"{path}: a union has one member"
    elif shape.type_name == "list":
        for at, item in enumerate(value):
            yield from _shape_faults(item, shape.member, f"{path}.{at}")
    elif not isinstance(value, _SCALARS[shape.type_name]) or value not in rules.get("enum", [value]):
        yield f"{path}: {value!r} is no {shape.name}"
    else:
        size = len(value) if isinstance(value, str) else value
        matches = "pattern" not in rules or re.fullmatch(rules["pattern"], value)
        if not matches or not rules.get("min", size) <= size <= rules.get("max", size):
            yield f"{path}: {value!r} breaks {rules}"
