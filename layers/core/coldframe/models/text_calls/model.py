"""Runs the calls in a model's text as if its server had parsed them."""

from dataclasses import replace

from coldframe.models.calls import check_count
from coldframe.models.chat import (
    Abort,
    AssistantMessage,
    Channel,
    ChatModel,
    ChatRequest,
    ModelError,
    OnDelta,
    Reply,
    ToolCall,
)
from coldframe.models.history import claim_id
from coldframe.models.loose_json import parse
from coldframe.models.markers.notation import marker_type
from coldframe.models.quotes import Quotes
from coldframe.models.text_calls.notation import to_calls, wordings
from coldframe.models.text_calls.scanner import Scanner


class TextCallModel:
    """Only the answer is scanned, never the reasoning."""

    def __init__(self, inner: ChatModel) -> None:
        self._inner = inner

    def answer(self, request: ChatRequest, on_delta: OnDelta, abort: Abort) -> Reply:
        if not request.tools:
            return self._inner.answer(request, on_delta, abort)
        quotes = Quotes(request, "tool_call")

        def is_quoted(body: str) -> bool:
            return quotes.include(wordings(body))

        scanner = Scanner(is_quoted)

        def scan(channel: Channel, text: str) -> None:
            if shown := scanner.feed(text) if channel == "text" else text:
                on_delta(channel, shown)

        def flush() -> None:
            if held := scanner.flush():
                on_delta("text", held)

        try:
            reply = self._inner.answer(request, scan, abort)
        except ModelError:
            flush()
            raise
        flush()
        # What was streamed may have begun with reasoning, so the finished text has the last word.
        return _with_calls(reply, request, Scanner(is_quoted)) if scanner.blocks or reply.late_reasoning else reply


def _with_calls(reply: Reply, request: ChatRequest, scanner: Scanner) -> Reply:
    text = scanner.feed(reply.message.text) + scanner.flush()
    if not scanner.blocks:
        return reply
    tools = {marker_type(tool.name): tool for tool in request.tools}
    written = [call for block in scanner.blocks for call in to_calls(block, tools, cut_off=reply.cut_off)]
    check_count(len(written))
    calls = [call for call in written if not any(_is_same(call, parsed) for parsed in reply.calls)]
    taken = {call.id for call in reply.calls}
    for call in calls:
        call.id = claim_id("", taken)
    said = AssistantMessage.of(text, [*calls, *reply.calls])
    return replace(reply, message=AssistantMessage([*reply.message.reasoning, *said.parts], reply.message.raw))


def _is_same(written: ToolCall, parsed: ToolCall) -> bool:
    """Some servers parse a call and leave its text in as well, and they may read what we cannot."""
    return written.name == parsed.name and (
        bool(written.problem) or parse(written.arguments) == parse(parsed.arguments)
    )
