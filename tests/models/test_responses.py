import json

import pytest

from coldframe.models.chat import Usage
from coldframe.testing import Frames
from tests.models.asking import ask, client

SUMMARY = [{"type": "summary_text", "text": "Plan"}]
REASONING = {"type": "reasoning", "id": "rs_1", "summary": SUMMARY, "encrypted_content": "opaque"}
MESSAGE = {
    "type": "message",
    "id": "msg_1",
    "role": "assistant",
    "status": "completed",
    "phase": "commentary",
    "content": [{"type": "output_text", "text": "On it.", "annotations": []}],
}
CALL = {
    "type": "function_call",
    "id": "fc_1",
    "call_id": "c1",
    "name": "create_shapes",
    "arguments": '{"a":1}',
}
USAGE = {
    "input_tokens": 9,
    "output_tokens": 5,
    "total_tokens": 14,
    "input_tokens_details": {"cached_tokens": 4, "cache_write_tokens": 0},
    "output_tokens_details": {"reasoning_tokens": 2},
}
REQUIRED = {
    "content_part.added": {"item_id": "msg_1", "content_index": 0},
    "output_text.delta": {"item_id": "msg_1", "content_index": 0, "logprobs": []},
    "reasoning_summary_text.delta": {"item_id": "rs_1", "summary_index": 0},
    "function_call_arguments.delta": {"item_id": "fc_1"},
}


def event(kind, **fields):
    fields = {"sequence_number": 0, **REQUIRED.get(kind, {}), **fields}
    return f"event: response.{kind}\ndata: {json.dumps({'type': f'response.{kind}', **fields})}"


def response(status, **fields):
    asked = {"model": "test-model", "parallel_tool_calls": True, "tool_choice": "auto", "tools": []}
    return {"id": "resp_1", "object": "response", "created_at": 1, "status": status, "output": [], **asked, **fields}


def end(status="completed", **fields):
    return event(status, response=response(status, usage=USAGE, **fields))


STREAM = [
    event("created", response=response("in_progress", error=None)),
    event("output_item.added", output_index=0, item={**REASONING, "encrypted_content": "opa"}),
    event("reasoning_summary_text.delta", output_index=0, summary_index=0, delta="Plan"),
    event("reasoning_summary_text.delta", output_index=0, summary_index=1, delta="Act"),
    event("output_item.done", output_index=0, item=REASONING),
    event("output_text.delta", output_index=1, delta="On "),
    event("output_text.delta", output_index=1, delta="it."),
    event("output_item.done", output_index=1, item=MESSAGE),
    event("output_item.added", output_index=2, item={**CALL, "arguments": ""}),
    event("function_call_arguments.delta", output_index=2, delta='{"a"'),
    event("function_call_arguments.delta", output_index=2, delta=":1}"),
    event("output_item.done", output_index=2, item=CALL),
]
OUTPUT = [REASONING, MESSAGE, CALL]


@pytest.fixture
def chat(provider):
    return client(provider, dialect="responses", retries=0)


@pytest.mark.parametrize(
    "frames",
    [
        [*STREAM, end(output=OUTPUT)],
        [*STREAM, end(output=[])],
        [end(output=OUTPUT)],
        [json.dumps({"object": "response", "status": "completed", "output": OUTPUT, "usage": USAGE}).encode()],
    ],
    ids=["as OpenAI sends it", "items only in the stream", "items only at the end", "not streamed"],
)
def test_a_step_goes_back_with_its_encrypted_reasoning(provider, chat, frames):
    provider.answers += [Frames(frames), Frames([end()])]

    heard = ask(chat)
    ask(chat, heard.history())

    assert (heard.text, heard.calls) == ("On it.", [("create_shapes", {"a": 1})])
    assert heard.reply.usage == Usage(input_tokens=9, output_tokens=5, cached_tokens=4)
    body = provider.body(1)
    assert body["input"] == [
        {"role": "user", "content": "Hello"},
        REASONING,
        {"role": "assistant", "content": "On it.", "phase": "commentary"},
        {"type": "function_call", "call_id": "c1", "name": "create_shapes", "arguments": '{"a":1}'},
        {"type": "function_call_output", "call_id": "c1", "output": '{"done": true}'},
    ]
    assert (provider.received[1].path, body["store"], provider.connections()) == ("/responses", False, 1)


def test_items_go_back_in_the_order_in_which_they_came(provider, chat):
    output = [REASONING, CALL, REASONING | {"id": "rs_2"}, MESSAGE, CALL | {"call_id": "c2"}]
    provider.answers += [Frames([end(output=output)]), Frames([end()])]

    ask(chat, ask(chat).history())

    labels = [item.get("id") or item.get("call_id") or item["content"] for item in provider.body(1)["input"]]
    assert labels == ["Hello", "rs_1", "c1", "rs_2", "On it.", "c2", "c1", "c2"]


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (400, "The encrypted content gAAA could not be verified."),
        (400, "Item 'rs_1' of type 'reasoning' was provided without its required following item."),
        (404, "Item with id 'rs_1' not found. Items are not persisted when `store` is set to false."),
    ],
)
def test_reasoning_that_is_refused_is_left_out(provider, chat, status, message):
    refusal = Frames([json.dumps({"error": {"message": message}}).encode()], status)
    provider.answers += [Frames([end(output=OUTPUT)]), refusal, Frames([end()])]

    assert ask(chat, ask(chat).history()).reply.reasoning_refused
    assert [b"opaque" in request.body for request in provider.received[1:]] == [True, False]


def test_summaries_are_shown_as_paragraphs_of_reasoning(provider, chat):
    provider.answers.append(Frames([*STREAM, end()]))
    assert ask(chat).on("reasoning") == "Plan\n\nAct"


def test_its_state_is_not_sent_in_another_dialect(provider, chat):
    provider.answers += [Frames([*STREAM, end()]), Frames(["data: [DONE]"])]
    ask(client(provider), ask(chat).history())
    assert b"On it." in provider.received[1].body
    assert b"opaque" not in provider.received[1].body


def test_a_call_that_was_cut_off_does_not_run(provider, chat):
    provider.answers.append(
        Frames([*STREAM[:-2], end("incomplete", incomplete_details={"reason": "max_output_tokens"})])
    )
    heard = ask(chat)
    assert (heard.calls, len(heard.reply.calls), heard.reply.cut_off) == ([], 1, True)


@pytest.mark.parametrize(
    ("ending", "failure"),
    [
        ([], "broken"),
        ([end("incomplete", incomplete_details={"reason": "content_filter"})], "refused"),
        ([end("failed", error={"code": "rate_limit_exceeded", "message": "Slow down"})], "busy"),
        ([{"type": "error", "code": "context_length_exceeded", "message": "Too much"}], "overflow"),
    ],
)
def test_a_failed_response_keeps_its_text(provider, chat, ending, failure):
    provider.answers.append(Frames([*STREAM, *ending]))
    heard = ask(chat)
    assert (heard.text, heard.error.failure) == ("On it.", failure)


def test_a_model_that_does_not_reason_is_asked_again_without(provider, chat):
    for message in ("Unsupported parameter: 'reasoning.summary'", "Encrypted content is not supported"):
        provider.answers.append(Frames([json.dumps({"error": {"message": message}}).encode()], 400))
    provider.answers.append(Frames([end(output=[MESSAGE])]))

    assert ask(chat).text == "On it."
    assert provider.body(0).keys() - provider.body(2).keys() == {"reasoning", "include"}
