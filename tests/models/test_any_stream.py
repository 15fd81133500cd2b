"""Whatever a server sends, in whatever pieces, gives a reply that can be stored and sent back, or a `ModelError`."""

import json

import pytest
from hypothesis import example, given
from hypothesis import strategies as st
from pydantic_core import from_json

from coldframe.models.markers.model import MarkerModel
from coldframe.testing import Frames, ScriptedModel
from tests.models import test_bedrock as bedrock
from tests.models import test_responses as responses
from tests.models.asking import DONE, ask, client, delta, finish, fragment
from tests.support.properties import pieces_of, seeded, spoiled_bytes, spoiled_json

PRICES = {"input": 1, "output": 2}

CHAT = [
    delta(reasoning_details=[{"type": "reasoning.text", "index": 0, "text": "Hm", "signature": "s"}]),
    delta(content="On it 🌱", reasoning_content="Hm"),
    delta(tool_calls=[{"index": 0, "id": "a", "function": {"name": "create_shapes"}, "extra_content": {"sig": "s"}}]),
    fragment(0, arguments='{"a": '),
    fragment(0, arguments="1}"),
    fragment(1, "b", "describe_canvas", "{}"),
    finish("tool_calls"),
    {"choices": [], "usage": {"prompt_tokens": 9, "completion_tokens": 2}},
]
RESPONSES = [
    {"type": "response.output_text.delta", "output_index": 1, "delta": "On it 🌱"},
    {"type": "response.output_item.added", "output_index": 2, "item": responses.CALL},
    {"type": "response.function_call_arguments.delta", "output_index": 2, "delta": "{}"},
    {
        "type": "response.completed",
        "response": {"output": [responses.REASONING, responses.MESSAGE, responses.CALL], "usage": responses.USAGE},
    },
]
MESSAGES = [
    {"type": "message_start", "message": {"usage": {"input_tokens": 9, "cache_creation_input_tokens": 1}}},
    {"type": "content_block_delta", "index": 0, "delta": {"thinking": "Hm"}},
    {"type": "content_block_delta", "index": 0, "delta": {"signature": "s"}},
    {"type": "content_block_start", "index": 1, "content_block": {"type": "redacted_thinking", "data": "AP8="}},
    {"type": "content_block_delta", "index": 2, "delta": {"text": "On it 🌱"}},
    {
        "type": "content_block_start",
        "index": 3,
        "content_block": {"type": "tool_use", "id": "a", "name": "f", "input": {}},
    },
    {"type": "content_block_delta", "index": 3, "delta": {"partial_json": "{}"}},
    {"type": "message_delta", "delta": {"stop_reason": "tool_use"}, "usage": {"output_tokens": 2}},
    {"type": "message_stop"},
]
CONVERSE = [
    ("contentBlockDelta", {"contentBlockIndex": 0, "delta": {"reasoningContent": {"text": "Hm"}}}),
    ("contentBlockDelta", {"contentBlockIndex": 0, "delta": {"reasoningContent": {"signature": "s"}}}),
    ("contentBlockDelta", {"contentBlockIndex": 1, "delta": {"reasoningContent": {"redactedContent": "AP8="}}}),
    ("contentBlockDelta", {"contentBlockIndex": 2, "delta": {"text": "On it 🌱"}}),
    ("contentBlockStart", {"contentBlockIndex": 3, "start": {"toolUse": {"toolUseId": "a", "name": "create_shapes"}}}),
    ("contentBlockDelta", {"contentBlockIndex": 3, "delta": {"toolUse": {"input": "{}"}}}),
    ("messageStop", {"stopReason": "tool_use"}),
    ("metadata", {"usage": {"inputTokens": 9, "outputTokens": 2, "cacheReadInputTokens": 1}}),
]


def events(frames):
    return b"".join(f"data: {json.dumps(frame)}\n\n".encode() for frame in frames)


def converse(payloads):
    # `event` takes a payload's fields as keywords.
    named = (payload if isinstance(payload, dict) else {} for payload in payloads)
    return bedrock.stream(*(bedrock.event(kind, **fields) for (kind, _), fields in zip(CONVERSE, named, strict=False)))


def assert_storable(heard):
    kept = [heard.deltas, str(heard.error)]
    if reply := heard.reply:
        kept += [part.model_dump() for part in reply.message.parts]
        assert from_json(json.dumps(kept))
        assert len({call.id for call in reply.calls} - {""}) == len(reply.calls)
        assert not reply.usage or 0 <= reply.usage.tokens < 2**53
    assert json.dumps(kept, ensure_ascii=False, allow_nan=False).encode()


def in_process(pieces):
    """What is heard, in a form to compare. Any failure is made final, since a retry would wait."""
    heard = ask(ScriptedModel(Frames([delta(reasoning="."), *pieces])).chat())
    assert_storable(heard)
    return heard.text, heard.on("reasoning"), heard.reply, str(heard.error)


@seeded(60)
@given(frames=spoiled_json(CHAT))
@example(frames=[delta(reasoning_details=[{"data": json.loads("[" * 220 + "]" * 220)}]), *CHAT])
@example(frames=[*CHAT, {"usage": {"prompt_tokens": 10**400}}])
def test_any_values_in_a_chat_stream_give_an_error_or_a_reply_that_the_provider_takes_back(server, frames):
    server.script(Frames([events(frames), DONE]))
    chat = client(server, retries=0, prices=PRICES)

    heard = ask(chat)

    assert_storable(heard)
    if heard.reply:
        server.script("Done")
        assert ask(chat, heard.history()).text == "Done"


@pytest.mark.parametrize(
    ("config", "answers"),
    [
        ({"dialect": "responses"}, spoiled_json(RESPONSES).map(lambda frames: Frames([events(frames)]))),
        ({"dialect": "anthropic"}, spoiled_json(MESSAGES).map(lambda frames: Frames([events(frames)]))),
        (
            {"dialect": "bedrock", "region": "eu-west-1"},
            spoiled_json([payload for _, payload in CONVERSE]).map(converse),
        ),
    ],
    ids=["responses", "anthropic", "bedrock"],
)
def test_any_values_in_another_dialects_stream_give_an_error_or_a_reply(provider, config, answers):
    chat = client(provider, retries=0, prices=PRICES, **config)
    outcomes = set()

    @seeded(60)
    @given(answers)
    def check(answer):
        provider.answers[:] = [answer]
        assert_storable(heard := ask(chat))
        outcomes.add(bool(heard.reply))

    check()
    assert outcomes == {True, False}


FRAMING = [b"data:", b"data: ", b"event: error", b"error:", b": ping", b"[DONE]", b"\xef\xbb\xbf", b"{", b'{"', b"}"]
FRAMING += [b"\n", b"\r", b"\r\n", b"\n\n", b"\xff", json.dumps(delta(content="é")).encode(), events([finish()])]
BODIES = spoiled_bytes(events(CHAT)) | st.lists(st.sampled_from(FRAMING), max_size=16).map(b"".join)


@seeded(100)
@given(BODIES.flatmap(pieces_of))
def test_any_bytes_give_the_same_reply_or_error_however_they_are_split(pieces):
    assert in_process(pieces) == in_process([b"".join(pieces)])


def saying(pieces):
    return [*(delta(content=piece) for piece in pieces), DONE]


TAGS = st.sampled_from(["<think>", "</think>", "<thinking>", "</thinking>", "<th", "</", "<", ">", " ", "\n", "a"])


@seeded(60)
@given(st.lists(TAGS, max_size=8).map("".join).flatmap(pieces_of))
@example([" " * 600, " " * 600, "<think>a</think>b"])
def test_think_tags_are_read_the_same_however_they_are_split(pieces):
    assert in_process(saying(pieces)) == in_process(saying(["".join(pieces)]))


PROSE = st.lists(st.sampled_from([*'[]{}"\\ \nx🌱', "[MI_", "[MI_ACTION", "MI_ACTION:"]), max_size=5).map("".join)
MARKER = '[MI_ACTION:{"type": "create-shapes", "text": "] [MI_ACTION:"}]'


@seeded(60)
@given(st.lists(PROSE.filter(lambda text: "[MI_ACTION:" not in text), min_size=1, max_size=4), st.data())
def test_no_text_around_markers_is_lost(texts, data):
    pieces = data.draw(pieces_of(MARKER.join(texts)))

    heard = ask(MarkerModel(ScriptedModel(Frames(saying(pieces))).chat()))

    assert heard.text == "".join(texts)
    assert heard.calls == [("create_shapes", {"text": "] [MI_ACTION:"})] * (len(texts) - 1)


@seeded(60)
@given(spoiled_json({"type": "create-shapes", "ref": "a", "source_image": ["b", {"c": 1}]}))
def test_any_values_in_a_marker_give_one_call_that_can_be_stored(fields):
    heard = ask(MarkerModel(ScriptedModel(f"[MI_ACTION:{json.dumps(fields)}]").chat()))

    assert_storable(heard)
    assert (heard.text, len(heard.reply.calls)) == ("", 1)
