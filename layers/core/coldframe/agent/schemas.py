"""JSON Schema, rewritten for models: short, and within what every provider accepts.

References are inlined, titles dropped, and "or null" left to `required`. A tagged union becomes one object
whose description lists each variant's own fields, since several providers refuse `oneOf`.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from coldframe import text
from coldframe.data import Json

_NOISE = frozenset({"title", "$defs", "discriminator", "maxLength", "minLength", "format"})
_LARGE = 5_000
_ANYTHING = (
    {"type": "string", "description": "Text, or a JSON object or list written as text."},
    {"type": "number"},
    {"type": "boolean"},
)


def for_model(schema: Json) -> Json:
    """From pydantic's schema."""
    return _tidy(schema, schema.get("$defs", {}), ())


def spelled_out(schema: Json) -> Json:
    """A tool's arguments, with no part left open. `arguments.as_meant` reads the answer back.

    Gemini refuses a part with no type, and any keyword beside `anyOf`. For an object with no properties it
    writes `{}`, so such an object is asked for as JSON text.
    """
    return schema | {"properties": {name: _closed(field) for name, field in schema.get("properties", {}).items()}}


def is_open(schema: Json) -> bool:
    """Whether it takes any value at all."""
    return not schema.keys() & {"type", "anyOf", "enum"}


def _closed(schema: Json) -> Json:
    words = schema.get("description", "")
    if is_open(schema) or "anyOf" in schema:
        closed = (_closed(option) for option in schema.get("anyOf", _ANYTHING))
        first, *others = (part for option in closed for part in option.get("anyOf", [option]))
        return {"anyOf": [_described(first, words, first.get("description", "")), *others]}
    if schema.get("properties"):
        return spelled_out({key: value for key, value in schema.items() if key != "additionalProperties"})
    if schema.get("type") == "object":
        values = schema.get("additionalProperties")
        each = f"Each of its values: {text.to_json(values)}" if values else ""
        return _described({"type": "string"}, words, "A JSON object, written as text.", each)
    if schema.get("type") == "array":
        return schema | {"items": _closed(schema.get("items", {}))}
    return schema


def _described(schema: Json, *sentences: str) -> Json:
    return schema | {"description": " ".join(filter(None, sentences))} if any(sentences) else schema


def _tidy(schema: Json, definitions: Mapping[str, Json], inside: tuple[str, ...]) -> Json:
    if reference := schema.get("$ref"):
        name = reference.rpartition("/")[2]
        if name in inside:
            return {"type": "object", "description": f"Another {name}."}
        beside = {key: value for key, value in schema.items() if key != "$ref"}
        return _tidy(definitions[name] | beside, definitions, (*inside, name))

    tidy: Json = {}
    for key, value in schema.items():
        if key == "properties":
            tidy[key] = {name: _tidy(field, definitions, inside) for name, field in value.items()}
        elif key in ("anyOf", "oneOf"):
            options = [_tidy(option, definitions, inside) for option in value if option.get("type") != "null"]
            tidy["anyOf"] = [option for at, option in enumerate(options) if option not in options[:at]]
        elif key == "prefixItems":
            tidy["items"] = _tidy({"anyOf": value}, definitions, inside)
        elif key in ("items", "additionalProperties") and isinstance(value, dict):
            tidy[key] = _tidy(value, definitions, inside)
        elif key in ("exclusiveMinimum", "exclusiveMaximum"):
            tidy[key.removeprefix("exclusive").lower()] = value
        elif key == "const":
            tidy["enum"] = [value]
        elif not _is_noise(key, value):
            tidy[key] = value

    # Nobody asks for a page of no items, or a width below nothing.
    if "maximum" not in tidy and tidy.get("minimum") in (0, 1):
        del tidy["minimum"]
    # Some providers refuse a `format` that they do not know, and all of them read a description.
    if "format" in schema:
        tidy.setdefault("description", f"Format: {schema['format']}.")
    for name in schema.get("required", ()):
        if {"type": "null"} in schema["properties"][name].get("anyOf", ()):
            tidy["properties"][name] = {"anyOf": [tidy["properties"][name], {"type": "null"}]}
    if tag := schema.get("discriminator"):
        return _merged(tidy["anyOf"], tag["propertyName"])
    if len(tidy.get("anyOf", ())) == 1:
        tidy = {**tidy.pop("anyOf")[0], **tidy}
    if "description" in tidy:  # It says the same in fewer tokens.
        tidy.pop("pattern", None)
    return tidy


def _is_noise(key: str, value: Any) -> bool:
    if key in ("minimum", "maximum"):
        return bool(abs(value) >= _LARGE)
    return key in _NOISE or key == "additionalProperties" or (key, value) == ("minItems", 1) or _is_blank(key, value)


def _is_blank(key: str, value: Any) -> bool:
    """A model that is shown `"default": 0` tends to write the 0."""
    return key == "default" and not value


def _merged(variants: Sequence[Json], tag: str) -> Json:
    tags = [variant["properties"][tag]["enum"][0] for variant in variants]
    properties: Json = {tag: {"type": "string", "enum": tags}}
    holders: dict[str, list[str]] = {}
    for name, variant in zip(tags, variants, strict=True):
        for field, described in variant["properties"].items():
            properties.setdefault(field, described)
            holders.setdefault(field, []).append(name)

    # What nearly all of them may have is said once.
    required = {field for variant in variants for field in variant.get("required", ())}
    common = [field for field in holders if len(holders[field]) >= max(len(tags) - 1, 3) and field not in required]
    lines = {
        name: [
            field + "*" * (field in variant.get("required", ()))
            for field in variant["properties"]
            if field not in (tag, *common)
        ]
        for name, variant in zip(tags, variants, strict=True)
    }
    for field in common:
        lacking = [name for name in tags if name not in holders[field]]
        lines.setdefault(" but ".join(["any", *lacking]), []).extend([field] * (field != tag))
    listed = "; ".join(f"{name}: {', '.join(fields)}" for name, fields in lines.items() if fields)
    description = f"Each {tag} takes only its own fields (* is required). {listed}"
    return {"type": "object", "description": description, "properties": properties, "required": [tag]}
