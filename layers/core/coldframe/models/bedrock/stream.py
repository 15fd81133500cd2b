"""Reads a Converse stream. boto3 vouches for the shape of its objects, but not for the types of their values."""

import base64
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from coldframe.data import Json
from coldframe.models.attempt import Attempt
from coldframe.models.calls import Draft, check_count, finish
from coldframe.models.chat import ModelError, Reply, Usage
from coldframe.models.failures import broke_off, was_cut_off
from coldframe.models.loose_json import as_count, as_object, as_text
from coldframe.models.remote import Seal
from coldframe.models.unicode import mend

_USAGE_SECONDS = 5


@dataclass(slots=True)
class _Thought:
    pieces: list[str] = field(default_factory=list)
    signature: str = ""
    redacted: bytes = b""

    def to_state(self) -> Json | None:
        if self.redacted:
            return {"redacted": base64.b64encode(self.redacted).decode()}
        # Models that sign their reasoning require it back. Those that do not, refuse it.
        return {"text": mend("".join(self.pieces)), "signature": self.signature} if self.signature else None


class Stream:
    def __init__(self, attempt: Attempt, seal: Seal) -> None:
        self._attempt = attempt
        self._seal = seal
        self._drafts: defaultdict[int, Draft] = defaultdict(Draft)
        self._thoughts: defaultdict[int, _Thought] = defaultdict(_Thought)

    def read(self, events: Iterator[Json]) -> Reply:
        for event in events:
            if block := event.get("contentBlockDelta"):
                self._add_delta(as_count(block.get("contentBlockIndex")), block.get("delta", {}))
            elif block := event.get("contentBlockStart"):
                self._start(as_count(block.get("contentBlockIndex")), block.get("start", {}))
            elif "messageStop" in event:
                cut_off = was_cut_off(as_text(as_object(event["messageStop"]).get("stopReason")))
                calls = finish(list(self._drafts.values()), cut_off=cut_off)
                thoughts = [state for thought in self._thoughts.values() if (state := thought.to_state())]
                state = self._seal.close({"reasoning": thoughts} if thoughts else {})
                return Reply(calls, state, self._read_usage(events), cut_off)
        raise broke_off()

    def _start(self, index: int, start: Json) -> None:
        if call := start.get("toolUse"):
            self._drafts[index] = Draft(as_text(call.get("toolUseId")), as_text(call.get("name")))
            check_count(len(self._drafts))
            self._attempt.grew(1)

    def _add_delta(self, index: int, delta: Json) -> None:
        self._attempt.emit("text", as_text(delta.get("text")))
        if piece := as_text(delta.get("toolUse", {}).get("input")):
            self._drafts[index].pieces.append(piece)
            self._attempt.grew(len(piece))
        if reasoning := delta.get("reasoningContent"):
            thought = self._thoughts[index]
            thought.pieces.append(text := as_text(reasoning.get("text")))
            thought.signature += (signature := as_text(reasoning.get("signature")))
            thought.redacted += (redacted := reasoning.get("redactedContent", b""))
            self._attempt.emit("reasoning", text)
            if signature or redacted:
                self._attempt.grew(len(signature) + len(redacted))

    def _read_usage(self, events: Iterator[Json]) -> Usage | None:
        """It follows the answer, which is whole without it."""
        self._attempt.wait_at_most(_USAGE_SECONDS)
        with suppress(ModelError):
            for event in events:
                if usage := event.get("metadata", {}).get("usage"):
                    self._attempt.drain(events)
                    # Unlike OpenAI, Bedrock leaves cached tokens out of its input count.
                    read, written = (as_count(usage.get(f"cache{use}InputTokens")) for use in ("Read", "Write"))
                    return Usage(
                        input_tokens=as_count(usage.get("inputTokens")) + read + written,
                        output_tokens=as_count(usage.get("outputTokens")),
                        cached_tokens=read,
                    )
        return None
