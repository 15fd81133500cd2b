import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coldframe.models.chat import AssistantMessage, ToolCall, ToolMessage, ToolSpec, UserMessage
from coldframe.models.markers.model import MarkerModel
from coldframe.testing import Frames, ScriptedModel, Step, Think
from tests.models.asking import DONE, HELLO, ask, client, delta


def tool(name, *arguments):
    properties = {argument: {"type": "string"} for argument in arguments}
    return ToolSpec(name, f"Does {name}.", {"type": "object", "properties": properties, "required": arguments})


TOOLS = [
    tool("generate_video", "prompt", "sourceImage"),
    tool("spawn_sub_agent", "type"),
    tool("git_log", "ref"),
]
VIDEO = '[MI_ACTION:{"type": "generate-video", "ref": "a", "prompt": "a \\"]}\\" [b]"}]'
VIDEO_CALL = ("generate_video", {"prompt": 'a "]}" [b]'})


@pytest.fixture
def say(server):
    def say(step, messages=(HELLO,), **options):
        server.script(step)
        return ask(client(server, tool_mode="markers"), messages, tools=TOOLS, **options)

    return say


def in_pieces(pieces):
    script = ScriptedModel(Frames([*(delta(content=piece) for piece in pieces), DONE]))
    return ask(MarkerModel(script.chat()), tools=TOOLS)


def test_a_marker_becomes_a_call_and_is_hidden_from_the_text_only(say):
    heard = say(f"See [1]. {VIDEO} Done [MI")
    assert (heard.text, heard.on("raw")) == ("See [1].  Done [MI", f"See [1]. {VIDEO} Done [MI")
    assert (heard.calls, heard.reply.calls[0].ref) == ([VIDEO_CALL], "a")
    assert heard.deltas[:2] == [("raw", "See "), ("text", "See ")]


def test_tools_are_taught_in_the_prompt_and_not_offered(server, say):
    say("Hi")
    [request] = server.requests
    assert "tools" not in request
    for words in ("Be brief.", "[MI_ACTION:", "generate-video", "Does git_log.", "(agentType", "refArgument"):
        assert words in request["messages"][0]["content"]


@pytest.mark.parametrize(
    ("fields", "call"),
    [
        ({"type": "generate-video", "source_image": "i"}, ("generate_video", {"sourceImage": "i"})),
        ({"type": "spawn-sub-agent", "agentType": "coding"}, ("spawn_sub_agent", {"type": "coding"})),
        ({"type": "spawn_sub_agent", "agent_type": "coding"}, ("spawn_sub_agent", {"type": "coding"})),
        ({"type": "git-log", "ref": "a", "refArgument": "main"}, ("git_log", {"ref": "main"})),
        ({"type": "git-log", "ref": "a"}, ("git_log", {})),
        ({"type": "play-sound", "my_tune": [[1], {}]}, ("play_sound", {"my_tune": [[1], {}]})),
    ],
)
def test_names_are_translated(say, fields, call):
    assert say(f"[MI_ACTION:\n{json.dumps(fields, indent=1)} ]").calls == [call]


def test_a_clients_own_marker_is_no_call(say):
    heard = say(f'[MI_ACTION:{{"type": "play-sound"}}]{VIDEO}', client_markers=True)
    assert (heard.calls, len(heard.reply.calls)) == ([VIDEO_CALL], 1)
    assert "play-sound" in heard.on("raw")


@pytest.mark.parametrize(
    "broken",
    [
        '[MI_ACTION:{"type": "git-log",}]',
        '[MI_ACTION:{"type": "git-log"]',
        '[MI_ACTION:{"type": "git-log"}}]',
        '[MI_ACTION:{"type": "git-log"} ',
        "[MI_ACTION:{'type': 'git-log'}]",
        '[MI_ACTION:{"ref": "a"}]',
        "[MI_ACTION:git-log]",
        "[MI_ACTION:]",
    ],
)
def test_a_malformed_marker_is_reported_and_spoils_nothing_after_it(say, broken):
    heard = say(f"{broken}Next {VIDEO}", client_markers=True)
    assert (heard.text, heard.calls) == ("Next ", [VIDEO_CALL])
    assert "was not run" in heard.reply.calls[0].problem


def test_a_marker_that_was_cut_off_does_not_run(say):
    heard = say(Step(VIDEO[:-1], finish="length"))
    assert (heard.text, heard.calls, heard.reply.calls[0].name) == ("", [], "generate_video")
    assert "output tokens" in heard.reply.calls[0].problem


def test_results_go_back_as_one_message_after_the_raw_text(server, say):
    raw = f"Filming. {VIDEO}[MI_ACTION:oops]"
    say("Done", say(raw).history())

    *_, answer, results = server.requests[1]["messages"]
    assert answer == {"role": "assistant", "content": raw}
    assert results["role"] == "user"
    for words in ('generate-video (ref a) succeeded: {"done": true}', "marker failed", "Do not redo"):
        assert words in results["content"]


def test_native_calls_in_the_history_are_written_as_markers(server, say):
    call = ToolCall(id="x", name="spawn_sub_agent", arguments='{"type": "coding"}')
    say("Done", [HELLO, AssistantMessage.of("", [call]), ToolMessage(call, "{}")])
    sent = server.requests[0]["messages"][2]["content"]
    assert sent == '[MI_ACTION:{"type": "spawn-sub-agent", "agentType": "coding"}]'


@pytest.mark.parametrize("thought", [Think(VIDEO), f"<think>{VIDEO}</think>"])
def test_markers_in_a_message_a_result_or_reasoning_never_run(say, thought):
    call = ToolCall(id="x", name="git_log", arguments="{}")
    heard = say(Step(thought, "No."), [UserMessage(VIDEO), AssistantMessage.of("", [call]), ToolMessage(call, VIDEO)])
    assert (heard.text, heard.reply.calls, heard.on("reasoning")) == ("No.", [], VIDEO)


def test_a_marker_that_the_answer_copies_from_a_result_does_not_run(say):
    call = ToolCall(id="x", name="git_log", arguments="{}")
    history = [HELLO, AssistantMessage.of("", [call]), ToolMessage(call, json.dumps({"text": VIDEO}))]
    heard = say(f"It says {VIDEO}", history)
    assert (heard.calls, "copied" in heard.reply.calls[0].problem) == ([], True)


def split(text, size):
    return [text[at : at + size] for at in range(0, len(text), size)]


BITS = st.sampled_from([*'[]{}"\\ \nx🌱', "[MI_ACTION:", "[MI_", '{"type":"git-log"', VIDEO])
SOUP = st.lists(BITS, max_size=14).map("".join)
QUICK = settings(max_examples=200, derandomize=True, deadline=None, database=None)


@QUICK
@given(SOUP, st.integers(1, 12))
def test_any_split_of_any_text_gives_the_same_result(text, size):
    whole, pieces = in_pieces([text]), in_pieces(split(text, size))
    assert (pieces.text, pieces.reply.calls, pieces.on("raw")) == (whole.text, whole.reply.calls, text)


@QUICK
@given(SOUP, st.integers(1, 12))
def test_an_argument_can_hold_any_text(prompt, size):
    marker = json.dumps({"type": "generate-video", "prompt": prompt})
    heard = in_pieces(split(f"a[[MI_ACTION:{marker}]]b", size))
    assert (heard.text, heard.calls) == ("a[]b", [("generate_video", {"prompt": prompt})])
