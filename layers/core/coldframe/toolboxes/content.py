"""Questions about what a space holds, for any kind of entity."""

from collections import Counter
from datetime import date
from itertools import islice
from typing import Annotated, Literal

from pydantic import Field

from coldframe import Context, Toolbox, ToolContext, brief, fitting, text
from coldframe.agent.listing import page_characters
from coldframe.data import Json
from coldframe.spaces import label_of
from coldframe.toolboxes.board.entities import CanvasData

_DATE_FIELDS = ("due", "start", "date")
_GROUPS_SHOWN = 30
_UNDRAWN = CanvasData.kind_name()
_THINGS_SHOWN = 20


def _briefing(ctx: Context) -> str:
    """A small window has little room for a tool's listing, and a small model would sooner guess an id than look."""
    if not ctx.small_window:
        return ""
    values = reversed(ctx.space.values())
    named = ((each["kind"], label, each["id"]) for each in values if (label := label_of(each)))
    # Not as JSON objects, which such a model copies into its next call.
    lines = (f"- {kind} {text.to_json(label)} has id {text.to_json(id)}" for kind, label, id in named)
    latest = list(islice(lines, _THINGS_SHOWN + 1))
    shown = text.fitting(latest[:_THINGS_SHOWN], page_characters.get())
    more = ["- and others, which are not listed here"] if latest[len(shown) :] else []
    return "\n".join(["Ids of what is on the canvas:", *shown, *more]) if shown else ""


content = Toolbox("content", briefing=_briefing)


@content.tool(reads_only=True, needs_room=True)
def query_content(
    ctx: ToolContext,
    module: str,
    query_type: Literal["recent", "summary", "count"] = "recent",
    limit: Annotated[int, Field(ge=1)] = 10,
    status: str | None = None,
    assignee: str | None = None,
    date_from: date | None = None,
    date_to: date | None = None,
) -> Json:
    """List the most recently changed, sum up, or count one kind of thing (`module`: note, task, ... or all).

    Dates are YYYY-MM-DD and inclusive, and match when a task is due or an event takes place.
    """
    kinds = ctx.space.kinds
    name = module.strip().lower()
    kind = next((kind for kind in kinds if name == text.plural(kind)), name)
    if kind != "all":
        kinds.model_of(kind)
    found = [
        value
        for value in reversed(ctx.space.values())
        if kind in ("all", value["kind"])
        and value["kind"] != _UNDRAWN
        and _has(value, "status", status)
        and _has(value, "assignee", assignee)
        and _is_between(value, date_from, date_to)
    ]
    answer: Json = {"module": kind, "count": len(found)}
    if query_type == "recent":
        answer["items"] = fitting(map(brief, found[:limit]))
    elif query_type == "summary":
        answer |= _summary(found, limit)
    return answer


def _summary(found: list[Json], limit: int) -> Json:
    summary: Json = {}
    for field in ("kind", "status", "assignee"):
        if counts := Counter(text.label(str(value[field])) for value in found if field in value):
            summary[f"by{field.title()}"] = dict(counts.most_common(_GROUPS_SHOWN))
    if days := [day for value in found if (day := _first_day(value))]:
        summary["dates"] = {"first": min(days), "last": max(days)}
    return summary | {"latest": fitting({"id": value["id"], "label": label_of(value)} for value in found[:limit])}


def _has(value: Json, field: str, wanted: str | None) -> bool:
    return not wanted or str(value.get(field, "")).casefold() == wanted.casefold()


def _is_between(value: Json, first: date | None, last: date | None) -> bool:
    if not first and not last:
        return True
    start = _first_day(value)
    end = str(value.get("end", start))[:10]
    return bool(start) and end >= str(first or date.min) and start <= str(last or date.max)


def _first_day(value: Json) -> str:
    return next((str(value[field])[:10] for field in _DATE_FIELDS if field in value), "")
