"""Pydantic's JSON Schema, rewritten for models: short, and within what every provider accepts.

References are inlined, titles dropped, and "or null" left to `required`. A tagged union becomes one object
whose description lists each variant's own fields, since several providers refuse `oneOf`.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from coldframe.data import Json

_NOISE = frozenset({"title", "$defs", "discriminator", "maxLength", "minLength", "format"})
_LARGE = 1_000_000


def for_model(schema: Json) -> Json:
    return _tidy(schema, schema.get("$defs", {}), ())


def _tidy(schema: Json, definitions: Mapping[str, Json], inside: tuple[str, ...]) -> Json:
    if reference := schema.get("$ref"):
        name = reference.rpartition("/")[2]
        if name in inside:
            return {"type": "object"}
        beside = {key: value for key, value in schema.items() if key != "$ref"}
        return _tidy(definitions[name] | beside, definitions, (*inside, name))

    tidy: Json = {}
    for key, value in schema.items():
        if key == "properties":
            tidy[key] = {name: _tidy(field, definitions, inside) for name, field in value.items()}
        elif key in ("anyOf", "oneOf", "prefixItems"):
            tidy[key] = [_tidy(option, definitions, inside) for option in value if option.get("type") != "null"]
        elif key in ("items", "additionalProperties") and isinstance(value, dict):
            tidy[key] = _tidy(value, definitions, inside)
        elif key in ("exclusiveMinimum", "exclusiveMaximum"):
            tidy[key.removeprefix("exclusive").lower()] = value
        elif key == "const":
            tidy["enum"] = [value]
        elif not _is_noise(key, value):
            tidy[key] = value

    # Some providers refuse a `format` that they do not know, and all of them read a description.
    if "format" in schema:
        tidy.setdefault("description", f"Format: {schema['format']}.")
    for name in schema.get("required", ()):
        if {"type": "null"} in schema["properties"][name].get("anyOf", ()):
            tidy["properties"][name] = {"anyOf": [tidy["properties"][name], {"type": "null"}]}
    if tag := schema.get("discriminator"):
        return _merged(tidy.pop("oneOf"), tag["propertyName"])
    if (options := tidy.get("anyOf")) and all(option == options[0] for option in options):
        return {**tidy.pop("anyOf")[0], **tidy}
    return tidy


def _is_noise(key: str, value: Any) -> bool:
    if key in ("minimum", "maximum"):
        return bool(abs(value) >= _LARGE)
    return key in _NOISE or key == "additionalProperties" or (key == "default" and value in (None, ""))


def _merged(variants: Sequence[Json], tag: str) -> Json:
    properties: Json = {}
    for variant in variants:
        properties = variant["properties"] | properties
    shared = set.intersection(*(set(variant["properties"]) for variant in variants))
    tags = [variant["properties"][tag]["enum"][0] for variant in variants]
    properties[tag] = {"type": "string", "enum": tags}
    lines = [
        f"{name}: "
        + ", ".join(
            field + "*" * (field in variant.get("required", ()))
            for field in variant["properties"]
            if field not in shared
        )
        for name, variant in zip(tags, variants, strict=True)
    ]
    description = f"The fields of each {tag} (* is required). " + "; ".join(lines)
    return {"type": "object", "description": description, "properties": properties, "required": [tag]}
