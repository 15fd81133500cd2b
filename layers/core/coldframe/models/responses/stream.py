"""Reads a Responses stream.

Text is taken from the deltas, and everything else from the finished items. Some servers send an item only in
their last event, or a message with no deltas.
"""

from collections.abc import Iterator

from coldframe.data import Json
from coldframe.models.attempt import Attempt
from coldframe.models.calls import Draft, check_count, finish
from coldframe.models.chat import Channel, Reply, Usage
from coldframe.models.failures import Refusal, broke_off, was_cut_off
from coldframe.models.loose_json import as_count, as_object, as_objects, as_text
from coldframe.models.remote import Seal
from coldframe.models.sse import frames
from coldframe.models.unicode import mend

_CHANNELS: dict[str, Channel] = {
    "response.output_text.delta": "text",
    "response.refusal.delta": "text",
    "response.reasoning_summary_text.delta": "reasoning",
    "response.reasoning_text.delta": "reasoning",
}
_ENDS = ("response.completed", "response.incomplete", "response.failed")


class Stream:
    def __init__(self, attempt: Attempt, seal: Seal) -> None:
        self._attempt = attempt
        self._seal = seal
        self._items: dict[int, Json] = {}
        self._argument_pieces: dict[int, list[str]] = {}
        self._latest_part: dict[Channel, tuple[object, ...]] = {}

    def read(self, chunks: Iterator[bytes]) -> Reply:
        for event in frames(chunks):
            kind = as_text(event.get("type"))
            if channel := _CHANNELS.get(kind):
                self._add_delta(channel, event)
            elif kind in _ENDS or event.get("object") == "response":
                self._attempt.drain(chunks)
                return self._reply(as_object(event.get("response")) or event, kind)
            elif kind == "error" or event.get("error"):
                raise Refusal.in_stream(event)
            else:
                self._add_to_item(kind, event)
        raise broke_off()

    def _add_delta(self, channel: Channel, event: Json) -> None:
        if text := as_text(event.get("delta")):
            part = (event.get("output_index"), event.get("summary_index"))
            if self._latest_part.get(channel, part) != part:
                text = f"\n\n{text}"
            self._latest_part[channel] = part
            self._attempt.emit(channel, text)

    def _add_to_item(self, kind: str, event: Json) -> None:
        index = as_count(event.get("output_index"))
        if kind in ("response.output_item.added", "response.output_item.done"):
            self._items[index] = as_object(event.get("item"))
            check_count(len(self._items))
            self._attempt.grew(0)  # Progress, but no token: it is not too late to retry.
        elif kind == "response.function_call_arguments.delta" and (piece := as_text(event.get("delta"))):
            self._argument_pieces.setdefault(index, []).append(piece)
            self._attempt.grew(len(piece))

    def _reply(self, response: Json, kind: str) -> Reply:
        status = as_text(response.get("status")) or kind.removeprefix("response.")
        if response.get("error") or status in ("failed", "cancelled"):
            raise Refusal.in_stream({"error": response.get("error")})
        reason = as_text(as_object(response.get("incomplete_details")).get("reason"))
        cut_off = was_cut_off(reason) or status == "incomplete"

        items = dict(enumerate(as_objects(response.get("output")))) or self._items
        drafts: list[Draft] = []
        state: Json = {}
        for index, item in items.items():
            match item.get("type"):
                case "function_call":
                    whole = as_text(item.get("arguments"))
                    pieces = [whole] if whole else self._argument_pieces.get(index, [])
                    drafts.append(Draft(as_text(item.get("call_id")), as_text(item.get("name")), pieces))
                case "reasoning" if item.get("encrypted_content"):
                    state.setdefault("reasoning", []).append(_to_send_back(item))
                case "message":
                    self._add_message(item, state)
        calls = finish(drafts, cut_off=cut_off)
        return Reply(calls, self._seal.close(state), _usage(as_object(response.get("usage"))), cut_off)

    def _add_message(self, item: Json, state: Json) -> None:
        if phase := as_text(item.get("phase")):
            state["phase"] = phase
        if "text" not in self._latest_part:
            for part in as_objects(item.get("content")):
                self._attempt.emit("text", as_text(part.get("text") or part.get("refusal")))


def _to_send_back(reasoning: Json) -> Json:
    summary = [mend(as_text(part.get("text"))) for part in as_objects(reasoning.get("summary"))]
    return {
        "type": "reasoning",
        "id": reasoning.get("id"),
        "summary": [{"type": "summary_text", "text": text} for text in summary],
        "encrypted_content": reasoning["encrypted_content"],
    }


def _usage(usage: Json) -> Usage | None:
    if not usage:
        return None
    return Usage(
        input_tokens=as_count(usage.get("input_tokens")),
        output_tokens=as_count(usage.get("output_tokens")),
        cached_tokens=as_count(as_object(usage.get("input_tokens_details")).get("cached_tokens")),
    )
