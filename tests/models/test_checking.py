import pytest

from coldframe.models.checking import check
from coldframe.models.config import ModelConfig
from coldframe.testing import Call, Gate, Refuse, Step, Think
from tests.models.local_servers import listing, llama_cpp, ollama

PING = Call("ping", word="hello")
MARKER = '[MI_ACTION:{"type": "ping", "word": "hello"}]'


def checked(server, *steps, stall_seconds=20, **fields):
    server.script(*steps)
    return check(ModelConfig(**{"url": server.url, "model": "scripted"} | fields), stall_seconds)


@pytest.mark.parametrize(
    ("about", "steps", "offered", "mode", "called", "words"),
    [
        ({}, [PING], [True], "native", True, "scripted answered, and called a tool."),
        (llama_cpp(9000), [MARKER], [False], "markers", True, "has no tool calling"),
        ({}, [Refuse(400, "gemma:2b does not support tools"), MARKER], [True, False], "markers", True, "refuses tools"),
        (llama_cpp(9000), ['[MI_ACTION:{"type": "tool-name"}]'], [False], "markers", False, "did not call the tool"),
        ({}, ["Hello!"], [True], "markers", False, "seems to drop tools"),
        (llama_cpp(9000, tools=True), ["Hello!"], [True], "native", False, "did not call the tool"),
    ],
)
def test_the_way_to_call_tools_is_found(server, about, steps, offered, mode, called, words):
    server.about |= about
    result = checked(server, *steps)
    assert (result.ok, result.suggested.tool_mode, result.called_tool) == (True, mode, called)
    assert ["tools" in request for request in server.requests] == offered
    assert words in result.detail


@pytest.mark.parametrize("window", [4096, 8192])
def test_a_small_window_comes_with_the_way_to_raise_it(server, window):
    server.about |= ollama(window, can=["tools", "vision"])
    result = checked(server, PING)
    assert (result.ok, result.warning) == (True, True)
    assert (result.suggested.context_tokens, result.suggested.sees_images) == (window, True)
    assert "OLLAMA_CONTEXT_LENGTH" in result.detail


def test_the_window_is_read_again_once_the_trial_has_loaded_the_model(server):
    server.about |= ollama()
    server.respond = lambda _: server.about.update(ollama(32768)) or PING
    result = checked(server, context_tokens=16384)
    assert (result.warning, result.suggested.context_tokens) == (False, 32768)


def test_a_providers_window_lowers_ours_and_never_raises_it(server):
    server.about |= listing(context_length=64_000)
    windows = [checked(server, PING, context_tokens=ours).suggested.context_tokens for ours in (9000, 200_000)]
    assert windows == [9000, 64_000]


@pytest.mark.parametrize(
    ("step", "ok", "warning"),
    [
        (Step(Gate()), False, True),
        (Refuse(503, "Loading model"), False, True),
        (Step(Think("Hmm "), Gate()), True, False),
        (Refuse(500, "Out of memory"), False, False),
    ],
)
def test_a_slow_model_is_told_from_a_broken_one(server, step, ok, warning):
    result = checked(server, step, stall_seconds=1)
    assert (result.ok, result.warning, result.suggested.tool_mode) == (ok, warning, "native")
    assert result.detail.endswith(".")


def test_a_model_that_rambles_is_hung_up_on(server):
    # One piece, or the server may find the client gone before it gets to the gate.
    assert checked(server, Step("la" * 750, gate := Gate())).ok
    assert gate.wait_hung_up()


def test_a_url_with_no_path_gets_a_hint(server):
    assert "ends in /v1" in checked(server, url=server.url.removesuffix("/v1")).detail
