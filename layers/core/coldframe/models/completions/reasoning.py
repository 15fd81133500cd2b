"""The fields in which servers stream reasoning, and what of it they want back with a call."""

from coldframe.data import Json
from coldframe.models.attempt import Attempt
from coldframe.models.chat import AssistantMessage
from coldframe.models.loose_json import as_objects, as_text
from coldframe.models.unicode import mend

_FIELDS = ("reasoning_content", "reasoning", "reasoning_text")
_STREAMED = ("text", "summary")


class Reasoning:
    def __init__(self, attempt: Attempt) -> None:
        self._attempt = attempt
        self._field = ""
        self._details: list[Json] = []

    def add(self, delta: Json) -> None:
        # A server that fills several of these fields puts the same words in each.
        text = ""
        for field in _FIELDS:
            if text := as_text(delta.get(field)):
                self._field = field
                break
        details = as_objects(delta.get("reasoning_details"))
        for detail in details:
            self._add_detail(detail)
        text = text or "".join(as_text(detail.get(field)) for detail in details for field in _STREAMED)
        self._attempt.emit("reasoning", text)

    def state(self) -> Json:
        if not self._details:
            return {"field": self._field} if self._field else {}
        mended = [
            {name: mend(value) if isinstance(value, str) else value for name, value in detail.items()}
            for detail in self._details
        ]
        return {"details": mended}

    def _add_detail(self, detail: Json) -> None:
        """OpenRouter streams a block in pieces, and its signature holds only for the whole."""
        self._attempt.grew(1 + len(as_text(detail.get("data"))))
        last = self._details[-1] if self._details else {}
        same_block = all(last.get(field) == detail.get(field) for field in ("type", "index"))
        if not last or not same_block or "data" in detail or (last.get("signature") and detail.get("text")):
            self._details.append(dict(detail))
            return
        for name, value in detail.items():
            if value:
                last[name] = as_text(last.get(name)) + as_text(value) if name in _STREAMED else value


def sent_back(message: AssistantMessage, state: Json) -> Json:
    """Reasoning returns in the field that it came in: a server that knows no such field would refuse it."""
    if "details" in state:
        return {"reasoning_details": state["details"]}
    return {state["field"]: message.reasoning} if "field" in state else {}
