"""The same pieces of an answer in each dialect that Coldframe speaks, and a server that plays them."""

import json
import re
from collections.abc import Callable
from contextlib import contextmanager
from dataclasses import dataclass, field

from coldframe.testing import Frames
from coldframe.testing.server import LoopbackServer, only_chat
from tests.models import asking, claude, test_bedrock, test_responses
from tests.support.people import eventually, ok


@dataclass(frozen=True)
class Dialect:
    config: dict
    text: Callable
    thought: Callable
    call: Callable
    """Opens the call with this index."""
    arguments: Callable
    """A piece of the first call's."""
    end: object
    keep_alive: object = ": keep-alive"
    headers: dict = field(default_factory=lambda: {"Content-Type": "text/event-stream"})

    def answer(self, frames):
        return Frames(frames, headers=self.headers)


DIALECTS = {
    "chat": Dialect(
        config={"dialect": "chat"},
        text=lambda text: asking.delta(content=text),
        thought=lambda text: asking.delta(reasoning_content=text),
        call=lambda index: asking.fragment(index, f"c{index}", "create_shapes", ""),
        arguments=lambda piece: asking.fragment(0, arguments=piece),
        end=asking.DONE,
    ),
    "responses": Dialect(
        config={"dialect": "responses"},
        text=lambda text: test_responses.event("output_text.delta", output_index=0, delta=text),
        thought=lambda text: test_responses.event("reasoning_summary_text.delta", output_index=0, delta=text),
        call=lambda index: test_responses.event(
            "output_item.added", output_index=index, item=test_responses.CALL | {"arguments": ""}
        ),
        arguments=lambda piece: test_responses.event("function_call_arguments.delta", output_index=0, delta=piece),
        end=test_responses.end(),
    ),
    "anthropic": Dialect(
        config={"dialect": "anthropic"},
        text=lambda text: claude.piece(0, "text", text=text),
        thought=lambda text: claude.piece(0, "thinking", thinking=text),
        call=lambda index: claude.opening(index, "tool_use", id=f"t{index}", name="create_shapes", input={}),
        arguments=lambda piece: claude.piece(0, "input_json", partial_json=piece),
        end=claude.end(),
        keep_alive=claude.event("ping"),
    ),
    "bedrock": Dialect(
        config={"dialect": "bedrock", "region": "eu-west-1"},
        text=lambda text: test_bedrock.block(0, text=text),
        thought=lambda text: test_bedrock.block(0, reasoningContent={"text": text}),
        call=lambda index: test_bedrock.event(
            "contentBlockStart",
            contentBlockIndex=index,
            start={"toolUse": {"toolUseId": f"t{index}", "name": "create_shapes"}},
        ),
        arguments=lambda piece: test_bedrock.block(0, toolUse={"input": piece}),
        end=test_bedrock.stop(),
        keep_alive=test_bedrock.event("ping"),
        headers={"Content-Type": "application/vnd.amazon.eventstream"},
    ),
    "markers": Dialect(
        config={"dialect": "chat", "toolMode": "markers"},
        text=lambda text: asking.delta(content=text),
        thought=lambda text: asking.delta(reasoning_content=text),
        call=lambda index: asking.delta(content='"}]' * bool(index) + '[MI_ACTION:{"type": "create-shapes", "a": "'),
        arguments=lambda piece: asking.delta(content=piece),
        end=asking.DONE,
    ),
}


class Provider:
    """Answers the message `Play <NAME>` with `plays[NAME](dialect)`."""

    def __init__(self, dialect, plays):
        plays = plays | {"fine": lambda dialect: dialect.answer([dialect.text("Fine."), dialect.end])}
        self.server = LoopbackServer(only_chat(lambda request: plays[_last_play(request)](dialect)))

    def wait_hung_up(self):
        eventually(lambda: not self.server.open_sockets, 60)


def _last_play(request):
    return re.findall(r"Play <(.*?)>", json.dumps(json.loads(request.body)))[-1]


@contextmanager
def providing(administrator, dialect, plays):
    """Makes a `Provider` the default model."""
    provider = Provider(dialect, plays)
    config = {"url": f"{provider.server.url}/v1", "model": "unruly", **dialect.config}
    try:
        added = ok(administrator.post("/api/models", json=config))
        ok(administrator.post(f"/api/models/{added['id']}/default"))
        yield provider
        ok(administrator.delete(f"/api/models/{added['id']}"))
    finally:
        provider.server.stop()
