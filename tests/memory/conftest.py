import pytest

from coldframe.accounts import User
from coldframe.memory import Memories
from tests.memory.parts import Git, Notes
from tests.support.programs import require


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
def git(tmp_path):
    return Git(require("git", "Install it with your system's package manager."), tmp_path)
