import pytest

from coldframe.accounts import User
from coldframe.memory import Memories
from tests.memory.parts import Clone, Notes


@pytest.fixture
def user():
    return User(id="0123abcd", name="Ann")


@pytest.fixture
def memory(embedded, user):
    return Memories(embedded.blobs).of(user)


@pytest.fixture
def notes(ann):
    return Notes(ann)


@pytest.fixture
def clone(tmp_path):
    return Clone(tmp_path / "clone")
