"""How servers frame, encode and end an answer."""

import itertools
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coldframe.models.chat import Usage
from coldframe.testing import Frames, Gate, ScriptedModel
from tests.models.asking import DONE, ask, client, delta, finish, fragment

HI, STOP = json.dumps(delta(content="Hi")), json.dumps(finish())
WHOLE = {"choices": [{"message": {"content": "Hi"}, "finish_reason": "stop"}]}
NULLS = delta(content=None, role=None, tool_calls=None, function_call=None, refusal=None, reasoning=None)

SAYING_HI = {
    "CRLF": [f"data: {HI}\r\n\r\ndata: {STOP}\r\n\r\n".encode()],
    "CR": [f"data: {HI}\r\rdata: {STOP}\r\r".encode()],
    "a BOM": [f"\ufeffdata: {HI}", DONE],
    "no space": [f"data:{HI}", "data:[DONE]"],
    "no blank lines and no last line end": [f"data: {HI}\ndata: {STOP}".encode()],
    "data on several lines": ["data: " + HI.replace(", ", ",\ndata: "), DONE],
    "other fields and pings": ["event: ping\ndata: {}", "data: ping", "data:", f"id: 1\ndata: {HI}", DONE],
    "JSON lines": [f"{HI}\n{STOP}\n".encode()],
    "no DONE": [delta(content="Hi"), finish()],
    "no finish reason": [delta(content="Hi"), DONE],
    "words after DONE": [delta(content="Hi"), DONE, delta(content="!")],
    "the finish three times": [delta(content="Hi"), finish(), finish(), finish("eos_token"), DONE],
    "null everywhere": [NULLS, {"choices": None, "error": None}, {"choices": [None]}, f"data: {HI}", DONE],
    "a list of parts": [delta(content=[{"type": "text", "text": "H"}, "i"]), DONE],
    "a refusal": [delta(refusal="Hi"), finish()],
    "one JSON body": [json.dumps(WHOLE, indent=2).encode()],
    "the whole again at the end": [delta(content="Hi"), WHOLE, DONE],
}


@pytest.mark.parametrize("frames", SAYING_HI.values(), ids=SAYING_HI)
def test_a_servers_framing_makes_no_difference(hear, frames):
    heard = hear(*frames)
    assert (heard.text, heard.error) == ("Hi", None)


def test_calls_in_one_json_body_are_kept_apart(hear):
    call = {"function": {"name": "describe_canvas", "arguments": "{}"}}
    body = {"choices": [{"message": {"content": None, "tool_calls": [call, call]}}]}
    assert hear(json.dumps(body).encode()).calls == [("describe_canvas", {})] * 2


def test_an_answer_is_whole_though_the_connection_drops_after_its_finish(hear):
    assert hear(delta(content="Hi"), finish(), drop=True).error is None


def test_an_answer_ends_at_done_though_the_server_keeps_the_stream_open(hear):
    assert hear(delta(content="Hi"), DONE, gate := Gate()).error is None
    assert gate.wait_hung_up()


def test_usage_is_read_from_after_the_finish(hear):
    usage = {"prompt_tokens": 9, "completion_tokens": 2, "prompt_tokens_details": {"cached_tokens": 4}}
    heard = hear(delta(content="Hi"), finish(), {"choices": [], "usage": usage}, DONE)
    assert heard.reply.usage == Usage(input_tokens=9, output_tokens=2, cached_tokens=4)


def test_halves_of_a_character_are_joined_and_strays_replaced(hear):
    def raw(content):
        return b'data: {"choices": [{"delta": {"content": "%b"}}]}\n\n' % content

    halves = [delta(content=text) for text in ("a\ud83c", "\udf31 ", "\udf31 \ud83c ")]
    heard = hear(*halves, raw(b"\xe2\x82"), raw(b"\xac \xff"), delta(content="\ud83c"), DONE)
    assert heard.text == "a🌱 \ufffd \ufffd € \ufffd\ufffd"


@pytest.mark.parametrize(
    "frames",
    [
        [delta(reasoning="Hm")],
        [delta(reasoning_content="Hm", reasoning="Hm")],
        [delta(reasoning_details=[{"type": "reasoning.text", "text": "Hm"}])],
        [delta(reasoning="Hm", reasoning_details=[{"type": "reasoning.summary", "summary": "Hm"}])],
        [delta(content=[{"type": "thinking", "thinking": [{"type": "text", "text": "Hm"}]}])],
        [delta(content=piece) for piece in ("\n<th", "ink>Hm</", "think>\n\n")],
    ],
)
def test_reasoning_is_kept_apart_from_the_answer(hear, frames):
    heard = hear(*frames, delta(content="Use a <think> tag"), DONE)
    assert (heard.on("reasoning"), heard.text) == ("Hm", "Use a <think> tag")


@pytest.mark.parametrize(
    ("ending", "failure"),
    [
        (finish("error"), "broken"),
        (finish("content_filter"), "refused"),
        (finish("MALFORMED_FUNCTION_CALL"), "broken"),
        (finish("function_call_filter: MALFORMED_FUNCTION_CALL"), "broken"),
        (finish("insufficient_system_resource"), "broken"),
        (finish("stop", native_finish_reason="RECITATION"), "refused"),
        (finish("error", error={"code": 429, "message": "Slow down"}), "busy"),
        ("event: error\ndata: Out of memory", "broken"),
        ('data: {"text": "Out of memory"}\nevent: error', "broken"),
        ('error: {"code": 400, "message": "the request exceeds the available context size"}', "overflow"),
        ({"object": "error", "message": "Engine died", "code": 500}, "broken"),
        ({"error": "Out of memory"}, "broken"),
        ('data: {"choices": [{"delta": {"cont', "broken"),
    ],
)
def test_a_failure_inside_a_stream_keeps_the_text_and_runs_no_call(hear, ending, failure):
    heard = hear(delta(content="Hi"), fragment(0, "x", "describe_canvas", "{}"), ending, DONE)
    assert (heard.text, heard.reply, heard.error.failure) == ("Hi", None, failure)


def test_a_web_page_points_at_the_url(hear):
    heard = hear(b"<!doctype html>\n\n<title>Sign in</title>", headers={"Content-Type": "text/html"})
    assert heard.error.failure == "not_found"
    assert "/v1" in str(heard.error)


FLOODS = {
    "text": lambda _: delta(content="a" * 50_000),
    "white space": lambda _: delta(content=" " * 50_000),
    "arguments": lambda n: fragment(0, "x", "f", f"{n}" * 50_000),
    "calls": lambda n: fragment(n, f"id{n}", "f", "{}"),
    "one line": lambda _: b"x" * 500_000,
}


@pytest.mark.parametrize("frame", FLOODS.values(), ids=FLOODS)
def test_an_endless_answer_is_stopped(server, frame):
    server.script(Frames(map(frame, itertools.count())))
    assert "was stopped" in str(ask(client(server)).error)


TEXT = st.text("ab<>/ \n\ré🌱\u2028\u0085\ufeff\x00", max_size=20)


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(TEXT, TEXT, st.integers(1, 9), st.integers(1, 60), st.sampled_from(["\n", "\r\n", "\r"]), st.booleans())
def test_any_split_of_the_text_and_of_the_bytes_gives_the_same_answer(thought, text, units, size, end, ascii):
    # Cut as JavaScript would, between UTF-16 units.
    utf16 = f"<think>{thought}</think>.{text}".encode("utf-16-le")
    pieces = [utf16[at : at + 2 * units] for at in range(0, len(utf16), 2 * units)]
    frames = [delta(content=piece.decode("utf-16-le", "surrogatepass")) for piece in pieces]
    lines = [json.dumps(frame, ensure_ascii=ascii, indent=0) for frame in [*frames, finish()]]
    body = "".join("data: " + line.replace("\n", f"{end}data: ") + end * 2 for line in lines)
    data = body.encode(errors="backslashreplace")

    heard = ask(ScriptedModel(Frames(data[at : at + size] for at in range(0, len(data), size))).chat())

    assert (heard.on("reasoning"), heard.text, heard.error) == (thought, f".{text}", None)
