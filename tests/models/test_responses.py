import json

import pytest
from openai.types.responses import ResponseFunctionToolCall, ResponseReasoningItem
from openai.types.responses.response_create_params import ResponseCreateParamsStreaming

from coldframe.models.chat import Usage
from coldframe.testing import Frames
from tests.models.asking import ask, client

SUMMARY = [{"type": "summary_text", "text": "Plan"}]
REASONING = {"type": "reasoning", "id": "rs_1", "summary": SUMMARY, "encrypted_content": "opaque"}
MESSAGE = {"type": "message", "phase": "commentary", "content": [{"type": "output_text", "text": "On it."}]}
CALL = {
    "type": "function_call",
    "id": "fc_1",
    "call_id": "c1",
    "name": "create_shapes",
    "arguments": '{"a":1}',
}
USAGE = {"input_tokens": 9, "output_tokens": 5, "input_tokens_details": {"cached_tokens": 4}}


def event(kind, **fields):
    return f"event: response.{kind}\ndata: {json.dumps({'type': f'response.{kind}', **fields})}"


def end(status="completed", **fields):
    return event(status, response={"object": "response", "status": status, "usage": USAGE, **fields})


STREAM = [
    event("created", response={"object": "response", "status": "in_progress", "error": None}),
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
    assert body.keys() <= ResponseCreateParamsStreaming.__annotations__.keys()
    ResponseReasoningItem.model_validate(body["input"][1])
    ResponseFunctionToolCall.model_validate(body["input"][3])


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
