"""Against a loopback server that speaks AWS's event-stream encoding.

boto3 checks each request against botocore's service model before sending it, so any request that arrives here
has passed.
"""

import base64
import json
import struct
from concurrent.futures import ThreadPoolExecutor
from zlib import crc32

import pytest

from coldframe.models.chat import (
    Abort,
    Aborted,
    AssistantMessage,
    Reasoning,
    Text,
    ToolCall,
    ToolMessage,
    ToolSpec,
    Usage,
)
from coldframe.testing import Frames, Gate
from tests.models.asking import HELLO, ask, client

CLAUDE = "global.anthropic.claude-sonnet-4-6"
CACHE_POINT = {"cachePoint": {"type": "default"}}
REDACTED = base64.b64encode(b"\x00\xffsecret").decode()


def event(kind, message_type="event", **payload):
    fields = {
        ":message-type": message_type,
        f":{message_type}-type": kind,
        ":content-type": "application/json",
    }
    headers = b"".join(
        struct.pack(f">B{len(name)}sBH{len(text)}s", len(name), name.encode(), 7, len(text), text.encode())
        for name, text in fields.items()
    )
    body = json.dumps(payload).encode()
    prelude = struct.pack(">II", 16 + len(headers) + len(body), len(headers))
    message = prelude + struct.pack(">I", crc32(prelude)) + headers + body
    return message + struct.pack(">I", crc32(message))


def block(index, **delta):
    return event("contentBlockDelta", contentBlockIndex=index, delta=delta)


def stop(reason="end_turn"):
    return event("messageStop", stopReason=reason)


def stream(*events):
    return Frames(events, headers={"Content-Type": "application/vnd.amazon.eventstream"})


def refusal(status, message):
    return Frames([json.dumps({"message": message}).encode()], status, {"Retry-After": "0"})


def bedrock(provider, **config):
    return client(provider, **{"dialect": "bedrock", "model": CLAUDE, "region": "eu-west-1", **config})


USAGE = {"inputTokens": 2, "outputTokens": 5, "totalTokens": 14, "cacheReadInputTokens": 4, "cacheWriteInputTokens": 3}
METADATA = event("metadata", usage=USAGE, metrics={"latencyMs": 1})
OK = stream(block(0, text="OK"), stop())
STEP = [
    event("messageStart", role="assistant"),
    block(0, reasoningContent={"text": "One "}),
    block(0, reasoningContent={"text": "note"}),
    block(0, reasoningContent={"signature": "sig"}),
    block(1, reasoningContent={"redactedContent": REDACTED}),
    block(2, text="On it."),
    event("contentBlockStart", contentBlockIndex=3, start={"toolUse": {"toolUseId": "t1", "name": "make"}}),
    block(3, toolUse={"input": '{"a"'}),
    block(3, toolUse={"input": ": 0.5}"}),
]


def test_a_step_goes_back_with_its_signed_and_redacted_reasoning(provider):
    data = b"".join([*STEP, stop("tool_use"), METADATA])
    provider.answers += [stream(*(data[at : at + 37] for at in range(0, len(data), 37))), OK]

    heard = ask(chat := bedrock(provider))
    ask(chat, heard.history())

    assert (heard.on("reasoning"), heard.text, heard.calls) == ("One note", "On it.", [("make", {"a": 0.5})])
    assert heard.reply.usage == Usage(input_tokens=9, output_tokens=5, cached_tokens=4, cache_write_tokens=3)
    assert [message["content"] for message in provider.body(1)["messages"]] == [
        [{"text": "Hello"}],
        [
            {"reasoningContent": {"reasoningText": {"text": "One note", "signature": "sig"}}},
            {"reasoningContent": {"redactedContent": REDACTED}},
            {"text": "On it."},
            {"toolUse": {"toolUseId": "t1", "name": "make", "input": {"a": 0.5}}},
        ],
        [{"toolResult": {"toolUseId": "t1", "content": [{"text": '{"done": true}'}]}}, CACHE_POINT],
    ]
    assert (provider.received[1].path, provider.connections()) == (f"/model/{CLAUDE}/converse-stream", 1)


def test_requests_are_signed_unless_the_model_has_a_key(provider, monkeypatch):
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", "ambient")
    provider.answers += [OK, OK]
    ask(bedrock(provider))
    ask(bedrock(provider, key="ours"))

    signed, keyed = (request.headers["authorization"] for request in provider.received)
    assert "/eu-west-1/bedrock/aws4_request" in signed
    assert keyed == "Bearer ours"


def test_another_models_history_is_made_valid(provider):
    calls = [ToolCall(id=id, name="a.b", arguments="") for id in ("with space", "x" * 99)]
    results = [ToolMessage(call, "", ok=False) for call in calls]
    history = [
        HELLO,
        AssistantMessage([Reasoning(text="x", state={"signature": "y"}), Text(text=" "), *calls]),
        *results,
        HELLO,
    ]
    provider.answers += [OK, OK]
    chat = bedrock(provider, model="meta.llama4")

    assert ask(chat, history, tools=[ToolSpec("f", "", {"type": "object"})]).text == "OK"
    assert ask(chat, history, tools=[]).text == "OK"

    _, asked, answered = (message["content"] for message in provider.body(0)["messages"])
    assert [block["toolUse"]["toolUseId"] for block in asked] == ["call00001", "call00002"]
    result = {"toolUseId": "call00002", "content": [{"text": "(empty)"}]}
    assert answered[1:] == [{"toolResult": result}, {"text": "Hello"}]
    without_tools = provider.body(1)["messages"]
    assert {kind for message in without_tools for block in message["content"] for kind in block} == {"text"}


def test_cache_points_are_dropped_for_a_model_that_refuses_them(provider):
    provider.answers += [refusal(403, "Your request did not allow prompt caching."), OK, OK]
    chat = bedrock(provider)
    assert [ask(chat).text, ask(chat).text] == ["OK", "OK"]
    assert [request.body.count(b"cachePoint") for request in provider.received] == [2, 0, 0]


THINKING = {"thinking": {"type": "adaptive", "display": "summarized"}}
BETA = {"anthropic_beta": ["fine-grained-tool-streaming-2025-05-14"]}


@pytest.mark.parametrize(
    ("message", "kept"),
    [
        ("adaptive thinking is not supported on this model", BETA),
        ("thinking: Input tag 'adaptive' found using 'type' does not match any of the expected tags", BETA),
        ("invalid beta flag", THINKING),
    ],
)
def test_claude_is_asked_to_think_and_to_stream_arguments_unless_it_refuses(provider, message, kept):
    provider.answers += [refusal(400, f"The model returned the following errors: {message}"), OK]
    assert ask(bedrock(provider)).text == "OK"
    assert [provider.body(n)["additionalModelRequestFields"] for n in (0, 1)] == [THINKING | BETA, kept]


@pytest.mark.parametrize("verb", ["exceeds", "exceed"])
def test_nova_gets_none_of_claudes_fields_and_its_own_limit_if_ours_is_too_high(provider, verb):
    too_high = refusal(400, f"The maximum tokens you requested {verb} the model limit of 10000.")
    provider.answers += [too_high, OK, too_high, too_high]

    assert ask(bedrock(provider, model="us.amazon.nova-pro-v1:0", context_tokens=300_000)).text == "OK"

    assert provider.body(0)["inferenceConfig"] == {"maxTokens": 32_000}
    assert provider.body(1).keys() == {"messages", "system", "toolConfig"}
    assert "limit of 10000" in str(ask(bedrock(provider, max_output_tokens=20_000)).error)


def test_nova_gets_schemas_that_it_reads_and_its_tagged_thinking_is_shown_as_reasoning(provider):
    schema = {"type": "object", "properties": {"title": {"type": "string"}}, "required": ["title"]}
    tool = ToolSpec("f", "", schema | {"additionalProperties": False, "title": "F"})
    provider.answers.append(stream(block(0, text="<think"), block(0, text="ing>Hm</thinking>\nDone."), stop()))

    heard = ask(bedrock(provider, model="us.amazon.nova-pro-v1:0"), tools=[tool])

    assert provider.body(0)["toolConfig"]["tools"][0]["toolSpec"]["inputSchema"] == {"json": schema}
    assert (heard.on("reasoning"), heard.text, heard.reply.message.text) == ("Hm", "Done.", "Done.")


def test_a_model_that_cannot_stream_calls_counts_as_one_without_tools(provider):
    provider.answers.append(refusal(400, "This model doesn't support tool use in streaming mode."))
    assert "cannot call tools" in str(ask(bedrock(provider, model="us.meta.llama4-scout-17b-instruct-v1:0")).error)


def test_throttling_is_tried_again(provider):
    throttled = stream(event("throttlingException", "exception", message="Too many tokens"))
    provider.answers += [refusal(429, "Too many requests"), throttled, OK]
    assert ask(bedrock(provider)).text == "OK"


def test_a_call_that_was_cut_off_does_not_run(provider):
    provider.answers.append(stream(*STEP[:-1], stop("max_tokens")))
    heard = ask(bedrock(provider))
    assert (heard.calls, len(heard.reply.calls), heard.reply.cut_off) == ([], 1, True)


def test_each_failure_has_its_kind(provider):
    chat = bedrock(provider, retries=0)
    for answer, failure in [
        (refusal(400, "Input is too long for requested model."), "overflow"),
        (refusal(403, "The security token included in the request is invalid."), "wrong_key"),
        (refusal(400, "The provided model identifier is invalid."), "not_found"),
        (Frames([b"<html>"], headers={"Content-Type": "text/html"}), "not_found"),
        (stream(*STEP), "broken"),
        (stream(*STEP, stop()[:-1] + b"?"), "broken"),
        (stream(*STEP, event("modelStreamErrorException", "exception", message="Oops")), "broken"),
        (stream(*STEP, stop("malformed_tool_use")), "broken"),
        (stream(*STEP, stop("guardrail_intervened")), "refused"),
    ]:
        provider.answers.append(answer)
        assert ask(chat).error.failure == failure


@pytest.mark.parametrize(("missing", "words"), [("REGION", "region"), ("ACCESS_KEY", "credentials")])
def test_missing_aws_settings_are_named(provider, monkeypatch, missing, words):
    for name in ("AWS_DEFAULT_REGION", "AWS_REGION", "AWS_ACCESS_KEY_ID", "AWS_SECRET_ACCESS_KEY"):
        if missing in name:
            monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    assert words in str(ask(bedrock(provider, region=None)).error)


@pytest.mark.parametrize("before", [[], STEP], ids=["before the headers", "in the answer"])
def test_abort_closes_the_connection(provider, before):
    gate, abort = Gate(), Abort()
    provider.answers.append(stream(*before, gate))
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(ask, bedrock(provider, stall_seconds=100), abort=abort)
        gate.wait_reached()
        abort.set()
        assert gate.wait_hung_up()
    assert isinstance(answer.result().error, Aborted)
