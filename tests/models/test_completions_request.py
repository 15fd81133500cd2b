"""What is sent to a Chat Completions server. The `server` fixture fails a test whose request was invalid."""

import json

from coldframe.models.chat import AssistantMessage, ToolCall, ToolMessage, Usage, UserMessage
from coldframe.testing import Call, Frames, Refuse, Step, Think
from tests.models.asking import DONE, HELLO, ask, client, delta, fragment


def step(*calls):
    return [AssistantMessage.of("", calls), *(ToolMessage(call, call.arguments) for call in calls)]


def test_whatever_a_model_wrote_goes_back_valid_and_the_same_each_time(server):
    odd = [
        ToolCall(id="x", name="multi_tool_use.parallel", arguments='{"a": '),
        ToolCall(id="call00003", name="", arguments='{"a": NaN}'),
    ]
    history = [HELLO, *step(*odd), *step(ToolCall(id="x", name="f" * 99, arguments="[1]"))]
    server.script("One", "Two")

    ask(client(server), history)
    ask(client(server), [*history, *step(*odd)])

    first, second = (request["messages"] for request in server.requests)
    calls = [call for message in first for call in message.get("tool_calls", [])]
    assert [call["function"]["arguments"] for call in calls] == ["{}"] * 3
    assert (first[-1]["tool_call_id"], first[-1]["content"]) == (calls[-1]["id"], "[1]")
    assert second[: len(first)] == first


def test_empty_answers_are_dropped_and_neighbours_of_one_role_merged(server):
    said = [AssistantMessage.of("a"), AssistantMessage.of("b")]
    server.script("OK")
    ask(client(server), [HELLO, AssistantMessage.of(" "), UserMessage("\ud83c"), *said, HELLO], tools=[])
    assert [m["content"] for m in server.requests[0]["messages"][1:]] == ["Hello\n\n?", "a\n\nb", "Hello"]


def test_streamed_reasoning_details_go_back_as_whole_blocks(server):
    text = {"type": "reasoning.text", "index": 0}
    encrypted = {"type": "reasoning.encrypted", "index": 0, "data": "opaque"}
    details = [{**text, "text": "One "}, {**text, "text": "note"}, {**text, "signature": "sig"}, encrypted]
    frames = [delta(reasoning_details=[detail]) for detail in details]
    server.script(Frames([*frames, fragment(0, "x", "f", "{}"), DONE]), "OK")

    ask(client(server), ask(client(server)).history())

    sent = server.requests[1]["messages"][2]["reasoning_details"]
    assert sent == [{**text, "text": "One note", "signature": "sig"}, encrypted]


def test_reasoning_goes_back_only_to_the_model_that_wrote_it(server):
    server.script(Step(Think("Private"), Call("f")), "OK")
    ask(client(server, model="another"), ask(client(server)).history())
    assert "Private" not in json.dumps(server.requests[1])


def test_a_server_that_refuses_its_own_reasoning_is_asked_without(server):
    refusal = Refuse(400, "property 'reasoning_content' is unsupported")
    server.script(Step(Think("Hm"), Call("f")), refusal, "OK")
    assert ask(client(server), ask(client(server)).history()).text == "OK"
    assert ["reasoning_content" in request["messages"][2] for request in server.requests[1:]] == [True, False]


def test_a_server_that_refuses_stream_options_is_not_sent_them_again(server):
    server.respond = lambda body: Refuse(422, "Extra input: stream_options") if "stream_options" in body else "OK"
    chat = client(server, retries=0)
    assert [ask(chat).text, ask(chat).text] == ["OK", "OK"]
    assert len(server.requests) == 3


def test_openai_variables_never_reach_a_server(server, monkeypatch):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "ambient")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Authorization: ambient\nX-Team: ambient")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/elsewhere")
    server.script("OK", "OK")

    assert [ask(client(server, key=key)).text for key in (None, "ours")] == ["OK", "OK"]

    assert "ambient" not in str(server.headers)
    assert [headers.get("authorization") for headers in server.headers] == [None, "Bearer ours"]


def test_only_claude_is_told_where_to_cache(server):
    history = [HELLO, AssistantMessage.of("Hi"), UserMessage("Go"), *step(ToolCall(id="x", name="f", arguments="{}"))]
    server.script("OK", "OK", Refuse(400, "Unknown field: cache_control"), "OK")

    for model in ("anthropic/claude-sonnet-4.6", "openai/gpt-5", "anthropic/claude-sonnet-4.6"):
        assert ask(client(server, model=model), history).text == "OK"

    cached = [[m["role"] for m in body["messages"] if "cache_control" in json.dumps(m)] for body in server.requests]
    assert cached == [["system", "assistant", "tool"], [], ["system", "assistant", "tool"], []]


def test_openai_gets_the_output_limit_under_its_own_name(server):
    said = "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead."
    server.script(Refuse(400, said), "OK")
    assert ask(client(server, max_output_tokens=500)).text == "OK"
    assert (server.requests[1].get("max_tokens"), server.requests[1]["max_completion_tokens"]) == (None, 500)


def test_an_overflow_that_names_a_field_is_still_an_overflow(server):
    said = "'max_tokens' or 'max_completion_tokens' is too large: 500. This model's maximum context length is 4096"
    server.script(Refuse(400, said), "OK")
    assert ask(client(server, max_output_tokens=500)).error.failure == "overflow"


def test_thinking_that_shows_only_in_the_total_is_counted_with_cache_writes(hear):
    details = {"cached_tokens": 4, "cache_write_tokens": 3}
    usage = {"prompt_tokens": 10, "completion_tokens": 2, "total_tokens": 112, "prompt_tokens_details": details}
    heard = hear(delta(content="Hi"), {"choices": [], "usage": usage}, DONE)
    assert heard.reply.usage == Usage(input_tokens=10, output_tokens=102, cached_tokens=4, cache_write_tokens=3)
