"""Connections: reuse, hanging up, and stalls."""

import itertools
import socket
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest

from coldframe.models.chat import Abort, Aborted, ChatRequest
from coldframe.testing import Frames, Gate, Pause, Step
from tests.models.asking import DONE, HELLO, ask, client, delta


@pytest.fixture
def listener():
    """A socket that accepts connections and says nothing."""
    with socket.create_server(("127.0.0.1", 0)) as listening:
        listening.settimeout(20)
        yield listening


@pytest.mark.parametrize("before", [[], [delta(content="Hi")]], ids=["before the headers", "in the answer"])
def test_abort_closes_the_connection_of_a_silent_server(server, before):
    gate, abort, chat = Gate(), Abort(), client(server, stall_seconds=100)
    server.script("Warm", Frames([*before, gate]), "Next")
    ask(chat)

    with ThreadPoolExecutor() as pool:
        answer = pool.submit(ask, chat, abort=abort)
        gate.wait_reached()
        abort.set()
        assert gate.wait_hung_up()

    assert isinstance(answer.result().error, Aborted)
    assert ask(chat).text == "Next"


def test_abort_does_not_wait_for_a_connection_to_be_made(listener):
    abort, url = Abort(), f"https://127.0.0.1:{listener.getsockname()[1]}/v1"
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(ask, client(SimpleNamespace(url=url)), abort=abort)
        with listener.accept()[0]:
            abort.set()
            assert isinstance(answer.result(timeout=8).error, Aborted)


def test_a_late_abort_leaves_the_reused_connection_alone(server):
    gate, abort, chat = Gate(), Abort(), client(server)
    server.script("One", Step("Two ", gate, "words"))
    ask(chat, abort=abort)

    with ThreadPoolExecutor() as pool:
        answer = pool.submit(ask, chat)
        gate.wait_reached()
        abort.set()
        gate.open()

    assert (answer.result().text, server.connections) == ("Two words", 1)


def test_an_exception_in_the_listener_closes_the_connection_and_passes_through(server):
    def fail(_channel, _text):
        raise OSError("Disk full")

    server.script(Step("Hi", gate := Gate()))
    with pytest.raises(OSError, match="Disk full"):
        client(server).answer(ChatRequest("", [HELLO]), fail, Abort())
    assert gate.wait_hung_up()


@pytest.mark.parametrize(
    "frames",
    [[Gate()], itertools.cycle([": alive", Pause(0.02)]), itertools.cycle([delta(content=""), Pause(0.02)])],
    ids=["silence", "comments", "empty frames"],
)
def test_a_stream_that_makes_no_progress_times_out(server, frames):
    server.script(Frames(frames))
    assert ask(client(server, stall_seconds=0.3)).error.failure == "too_slow"


def test_a_slow_stream_that_makes_progress_does_not(server):
    server.script(Frames([*[delta(content="."), Pause(0.1)] * 15, DONE]))
    heard = ask(client(server, stall_seconds=1.2))
    assert (heard.text, heard.error) == ("." * 15, None)


def test_https_goes_through_the_proxy_that_the_environment_names(listener, monkeypatch):
    monkeypatch.setenv("HTTPS_PROXY", f"http://ada:pw@127.0.0.1:{listener.getsockname()[1]}")
    monkeypatch.delenv("NO_PROXY")
    with ThreadPoolExecutor() as pool:
        answer = pool.submit(ask, client(SimpleNamespace(url="https://model.invalid/v1"), retries=0))
        with listener.accept()[0] as proxy:
            asked = proxy.recv(4096)
            proxy.sendall(b"HTTP/1.1 403 Forbidden\r\n\r\n")

    assert asked.startswith(b"CONNECT model.invalid:443")
    assert b"Proxy-Authorization: Basic YWRhOnB3" in asked
    assert answer.result().error.failure == "unreachable"
