"""Turns against a real llama.cpp. A small model does real work, and a tiny one tests the protocol."""

import subprocess
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2
import pytest

from coldframe.stacks.runner.child import free_port
from tests.e2e import llama_parts
from tests.support.people import eventually, note
from tests.support.programs import require

pytestmark = [pytest.mark.llama, pytest.mark.timeout(600)]

CONTEXT_TOKENS = 8192


@contextmanager
def llama_server(log_path, *options, model=llama_parts.TINY):
    program = require(llama_parts.server(), "`make test-llama` fetches it.")
    port = free_port()
    command = [program, "--model", llama_parts.model(model), "--host", "127.0.0.1", "--port", str(port), "--offline"]
    # One thread, since several wait for each other on a busy machine, and are then ten times slower.
    command += ["--jinja", "--threads", "1", "--parallel", "1", "--temp", "0"]
    command += ["--ctx-size", str(CONTEXT_TOKENS), *options]
    with (
        log_path.open("w") as log,
        subprocess.Popen(command, stdout=log, stderr=log) as process,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}") as llama,
    ):

        def is_ready():
            assert process.poll() is None, log_path.read_text()
            with suppress(httpx2.TransportError):
                return llama.get("/health").is_success

        try:
            eventually(is_ready, seconds=120)
            yield llama
        finally:
            process.kill()


@pytest.fixture
def board_with(serve):
    def new_board(llama, **settings):
        url = str(llama.base_url.join("/v1"))
        server = serve(**{"model": "local", "model_url": url, "context_tokens": CONTEXT_TOKENS} | settings)
        ann = server.person("ann")
        ann.timeout = 300
        return ann.new_space()

    return new_board


def test_a_real_model_adds_a_note_from_a_plain_request_says_so_and_the_turn_is_undone(serve, tmp_path):
    with llama_server(tmp_path / "log", "--predict", "200", model=llama_parts.SMALL) as llama:
        # The server says the rest: its window, and that this model's own template has no tools.
        server = serve(model_url=str(llama.base_url.join("/v1")), turn_seconds=500, model_stall_seconds=500)
        server.app.models.discover(wait=True)
        ann = server.person("ann")
        ann.timeout = 500
        board = ann.new_space()
        chat = board.new_session()

        turn = chat.ask("Add a note that says Buy milk")

    assert board.texts() == ["Buy milk"], turn.text
    assert "tool_call" not in turn.text
    assert len(turn.of("TEXT_MESSAGE_CONTENT")) > 1
    assert "".join(message["content"] for message in chat.messages("assistant")) == turn.text
    ann.undo(turn.result["changeSetId"])
    assert board.texts() == []


def test_a_real_tool_call_runs_and_llama_cpp_takes_its_result(board_with, tmp_path):
    template = Path(__file__).with_name("tool_template.jinja")
    with llama_server(tmp_path / "log", "--predict", "60", "--chat-template-file", template) as llama:
        board = board_with(llama, max_steps=2)
        board.create(note("Sow the beans"))

        turn = board.new_session().ask("Describe the canvas.")

    assert {event["toolCallName"] for event in turn.of("TOOL_CALL_START")} == {"describe_canvas"}, turn.text
    assert "Sow the beans" in turn.of("TOOL_CALL_RESULT")[0]["content"]
    assert turn.result["steps"] == 2


def test_a_cancel_stops_llama_cpp_generating(board_with, tmp_path):
    # Left alone, this server would write for minutes.
    with llama_server(tmp_path / "log", "--ignore-eos") as llama:
        chat = board_with(llama).new_session()
        with chat.asking("Tell a story.") as turn:
            turn.until("TEXT_MESSAGE_CONTENT")
            assert llama.get("/slots").json()[0]["is_processing"]

            chat.cancel()

            assert turn.finish().result["cancelled"]
        eventually(lambda: not llama.get("/slots").json()[0]["is_processing"])
    assert chat.messages("assistant")[0]["content"] == turn.text


def test_llama_cpps_refusal_of_a_long_prompt_is_known_for_an_overflow(board_with, tmp_path):
    with llama_server(tmp_path / "log", "--predict", "200") as llama:
        chat = board_with(llama, context_tokens=128_000).new_session()

        assert "too long for the model's context window" in chat.ask("1 " * 2 * CONTEXT_TOKENS).error
