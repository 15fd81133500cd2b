import json
from types import SimpleNamespace

import pytest

from coldframe.testing import Frames, ScriptedModel
from coldframe.testing.server import LoopbackServer
from tests.models.asking import ask, client


@pytest.fixture
def server():
    with ScriptedModel() as model:
        yield model
    assert model.rejected == []


@pytest.fixture
def hear(server):
    """What the client makes of these frames."""

    def hear(*frames, **options):
        server.script(Frames(frames, **options))
        return ask(client(server, retries=0))

    return hear


@pytest.fixture
def provider():
    """A server for the other dialects: it sends the frames in `answers`, and keeps what it `received`."""
    answers, received = [], []

    def handle(request):
        received.append(request)
        return answers.pop(0)

    running = LoopbackServer(handle)
    yield SimpleNamespace(
        url=running.url,
        answers=answers,
        received=received,
        body=lambda number: json.loads(received[number].body),
        connections=lambda: running.accepted,
    )
    running.stop()
