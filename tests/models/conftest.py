import pytest

from coldframe.testing import Frames, ScriptedModel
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
