"""What breaks a caller. Every surface is described alike: by name, JSON Schemas of what a thing `takes` and `gives`.

Where it cannot tell, as with a changed pattern, it reports a break.
"""

from math import inf

_FLOORS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
_CEILINGS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
_DEMANDS = ("pattern", "format", "multipleOf", "uniqueItems", "prefixItems", "propertyNames", "allOf", "not")
_PROSE = ("title", "description", "default", "$defs", "discriminator")


def breaks(old, new):
    found = []
    for name, was in old.items():
        if name not in new:
            found.append(f"{name} is gone")
            continue
        found += _compare(was.get("takes", {}), new[name].get("takes", {}), f"{name} takes", is_input=True)
        found += _compare(was.get("gives", {}), new[name].get("gives", {}), f"{name} gives", is_input=False)
    return found


def an_object(properties, required=()):
    return {"type": "object", "properties": properties, "required": sorted(required)}


def inlined(schema, root=None, inside=()):
    """With no references, whose names are nobody's concern, and no prose."""
    root = root or schema
    if isinstance(schema, list):
        return [inlined(each, root, inside) for each in schema]
    if not isinstance(schema, dict):
        return schema
    if reference := schema.get("$ref"):
        target = root
        for step in reference.split("/")[1:]:
            target = target[step]
        return {} if reference in inside else inlined(target, root, (*inside, reference))
    plain = {key: inlined(value, root, inside) for key, value in schema.items() if key not in (*_PROSE, "properties")}
    if "properties" in schema:
        plain["properties"] = {name: inlined(field, root, inside) for name, field in schema["properties"].items()}
    return plain


def _compare(old, new, where, *, is_input):
    """Whatever was taken must still be, and whatever is given must have been."""
    sent, expected = (_forms(old), _forms(new)) if is_input else (_forms(new), _forms(old))
    found = []
    for form in sent:
        pairs = [(form, other) if is_input else (other, form) for other in expected if _covers(other, form)]
        what = repr(form["const"]) if "const" in form else form.get("type", "anything")
        unmatched = [f"{where}: {'no longer' if is_input else 'now also'} {what}"]
        found += min((list(_within(*pair, where, is_input)) for pair in pairs), key=len, default=unmatched)
    return found


def _forms(schema):
    """The alternatives of a union or an enumeration, each as a schema of its own."""
    if isinstance(schema, bool):
        return [{}] if schema else []
    rest = {key: value for key, value in schema.items() if key not in ("anyOf", "oneOf", "enum")}
    if options := schema.get("anyOf") or schema.get("oneOf"):
        return [form for option in options for form in _forms(rest | option)]
    return [rest | {"const": value} for value in schema["enum"]] if "enum" in schema else [rest]


def _covers(wide, narrow):
    if "const" in wide:
        return "const" in narrow and wide["const"] == narrow["const"]
    return wide.get("type") in (None, narrow.get("type")) or (wide["type"], narrow.get("type")) == ("number", "integer")


def _within(old, new, where, is_input):
    fields, required = new.get("properties", {}), set(new.get("required", ()))
    for name, field in old.get("properties", {}).items():
        if name not in fields:
            yield f"{where} {name}: gone"
        else:
            yield from _compare(field, fields[name], f"{where} {name}", is_input=is_input)
    if is_input:
        yield from (f"{where} {name}: now required" for name in sorted(required - set(old.get("required", ()))))
        yield from (f"{where}: {key} is now {new[key]}" for key in _tightened(old, new))
    else:
        optional = (name for name in old.get("required", ()) if name in fields and name not in required)
        yield from (f"{where} {name}: may now be missing" for name in optional)
    # A new field in an answer is no break, whatever the old schema said of unknown ones.
    for key in ("items", "additionalProperties") if is_input or "properties" not in old else ():
        if key in old or key in new:
            yield from _compare(old.get(key, {}), new.get(key, {}), f"{where} {key}", is_input=is_input)


def _tightened(old, new):
    yield from (key for key in _FLOORS if new.get(key, -inf) > old.get(key, -inf))
    yield from (key for key in _CEILINGS if new.get(key, inf) < old.get(key, inf))
    yield from (key for key in _DEMANDS if key in new and new[key] != old.get(key))
