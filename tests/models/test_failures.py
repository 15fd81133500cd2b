"""Refusals in plain words, and which of them are tried again."""

import socket
import traceback
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from coldframe.models.chat import Abort, Aborted
from coldframe.testing import Frames, Gate, Refuse
from tests.models.asking import ask, client, delta

AT_ONCE = {"Retry-After": "0"}
KEY = "sk-test-0123456789abcdef"


@pytest.mark.parametrize(
    "first",
    [
        Refuse(429, headers=AT_ONCE),
        Refuse(500, headers={"Retry-After-Ms": "1"}),
        Refuse(503, headers={"Retry-After": "Sun, 06 Nov 1994 08:49:37 GMT"}),
        Frames([], drop=True),
        Frames([delta(role="assistant"), {"error": {"type": "overloaded_error"}}]),
    ],
    ids=["429", "500", "503", "dropped", "in the stream"],
)
def test_a_passing_failure_before_the_first_token_is_tried_again(server, first):
    server.script(first, "Hello")
    assert ask(client(server)).text == "Hello"


def test_retries_end(server):
    server.respond = lambda _: Refuse(429, "Slow down", AT_ONCE)
    error = ask(client(server)).error
    assert (error.failure, len(server.requests)) == ("busy", 4)
    assert "Slow down" in str(error)


def test_the_wait_that_a_server_asks_for_is_kept_and_can_be_aborted(server):
    abort = Abort()
    server.script(Frames([b"Busy", sent := Gate()], 429, {"Retry-After": "50"}), "Too early")
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(ask, client(server), abort=abort)
        sent.wait_reached()
        sent.open()
        with pytest.raises(TimeoutError):
            answer.result(timeout=1)
        abort.set()
        assert isinstance(answer.result(timeout=20).error, Aborted)


@pytest.mark.parametrize(
    ("refusal", "failure", "words"),
    [
        (Refuse(401), "wrong_key", "key is wrong"),
        (Refuse(400, "API key not valid. Please pass a valid API key."), "wrong_key", "key is wrong"),
        (Refuse(403), "wrong_key", "no access"),
        (Refuse(404, "model 'x' not found"), "not_found", "model 'x' not found"),
        (Refuse(307, headers={"Location": "/v1/chat/completions"}), "not_found", "URL"),
        (Refuse(429, "insufficient_quota"), "refused", "out of credit"),
        (Refuse(429, headers={"Retry-After": "3600"}), "busy", "rate-limited"),
        (Refuse(400, "Bad temperature"), "refused", "Bad temperature"),
        (Frames([b"<html>" * 50_000], 400), "refused", "HTTP 400"),
    ],
)
def test_a_lasting_failure_is_explained_and_not_tried_again(server, refusal, failure, words):
    server.script(refusal)
    error = ask(client(server, key=KEY)).error
    assert (error.failure, len(server.requests)) == (failure, 1)
    assert words in str(error)
    assert "<html>" not in str(error)


@pytest.mark.parametrize(
    ("status", "message"),
    [
        (400, "This model's maximum context length is 8192 tokens. However, you requested 9000 tokens."),
        (400, "Your input exceeds the context window of this model."),
        (400, "prompt is too long: 210000 tokens > 200000 maximum"),
        (400, "Input is too long for requested model."),
        (400, "The input token count (1200000) exceeds the maximum number of tokens allowed (1048576)."),
        (400, "Please reduce the length of the messages or completion."),
        (400, "This model's maximum prompt length is 131072 but the request contains 140000 tokens."),
        (500, "the request exceeds the available context size, try increasing it"),
        (413, "Payload Too Large"),
    ],
)
def test_a_full_context_window_is_recognised(server, status, message):
    server.script(Refuse(status, message))
    assert ask(client(server)).error.failure == "overflow"


@pytest.mark.parametrize(
    "echo",
    [
        Refuse(401, f"Unknown: {KEY}"),
        Refuse(400, f"{'x ' * 140}Bearer {KEY}"),
        Refuse(403, f"No access for {KEY[:12]}***"),
        Frames([{"error": {"message": f"Upstream refused '{KEY}'"}}]),
    ],
)
def test_a_key_that_the_server_echoes_is_in_no_error_or_traceback(server, echo):
    server.script(echo)
    error = ask(client(server, key=KEY)).error
    assert error
    assert KEY[:10] not in "".join(traceback.format_exception(error))


def test_a_server_that_is_not_running_is_unreachable():
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        address = f"127.0.0.1:{reserved.getsockname()[1]}"
        error = ask(client(SimpleNamespace(url=f"http://{address}/v1"), retries=0)).error
    assert error.failure == "unreachable"
    assert address in str(error)
