"""How a call is spelled as a marker, in both directions."""

import json
import re
from collections.abc import Mapping

from pydantic.alias_generators import to_camel

from coldframe.data import Json
from coldframe.models.calls import CUT_OFF
from coldframe.models.chat import ToolCall, ToolSpec
from coldframe.models.loose_json import as_object, as_text, parse, strict_object
from coldframe.models.markers.scanner import OPENER, Marker
from coldframe.models.unicode import mend

TYPE_ARGUMENT = "agentType"
"""What a tool's own `type` argument is called, since a marker's `type` names the tool."""

_FORM = f'Write it again as {OPENER}{{"type": "tool-name", ...}}], with valid JSON.'


def marker_type(tool_name: str) -> str:
    return tool_name.replace("_", "-")


def to_marker(call: ToolCall) -> str:
    fields = {"type": marker_type(call.name), **({"ref": call.ref} if call.ref else {})}
    arguments = with_type_renamed(strict_object(call.arguments) or {})
    return f"{OPENER}{json.dumps(fields | arguments, ensure_ascii=False)}]"


def with_type_renamed(arguments: Json) -> Json:
    return {TYPE_ARGUMENT if name == "type" else name: value for name, value in arguments.items()}


def to_call(marker: Marker, id: str, tools: Mapping[str, ToolSpec], *, cut_off: bool) -> ToolCall:
    """`tools` are keyed by their marker type."""
    fields = as_object(parse(marker.body))
    kind = as_text(fields.pop("type", None)) if fields else _guess("type", marker.body)
    tool = tools.get(marker_type(kind))
    takes = as_object(tool.parameters.get("properties")) if tool else {}
    ref = fields.get("ref") or _guess("ref", "" if fields else marker.body)
    arguments = {_argument(name, takes): v for name, v in fields.items() if name != "ref" or "ref" in takes}
    return ToolCall(
        id=id,
        name=tool.name if tool else mend(kind).replace("-", "_") or "marker",
        arguments=mend(json.dumps(arguments, ensure_ascii=False)),
        ref=mend(str(ref)) or None,
        problem=_problem(marker, kind, cut_off),
    )


def _argument(name: str, takes: Json) -> str:
    if name in takes:
        return name
    camel = to_camel(name) if "_" in name else name
    return camel if camel in takes else "type" if camel == TYPE_ARGUMENT else name


def _problem(marker: Marker, kind: str, cut_off: bool) -> str | None:
    if not marker.closed:
        return CUT_OFF if cut_off else f"This marker was not run: it was never closed. {_FORM}"
    if not isinstance(parse(marker.body), dict):
        return f"This marker was not run: it is malformed, as it holds no valid JSON object. {_FORM}"
    return None if kind else f'This marker was not run: it is malformed, as it has no "type". {_FORM}'


def _guess(field: str, body: str) -> str:
    """From a malformed marker, so that the report can say which one it is about."""
    found = re.search(rf"""["']{field}["']\s*:\s*["']([\w-]{{1,64}})["']""", body)
    return found[1] if found else ""
