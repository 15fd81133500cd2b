import subprocess
import sys

import pytest

from tests.support.people import Person, ok


@pytest.fixture
def create(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "coldframe.cli", "token", "create", "--data", str(tmp_path / "data")]
        return subprocess.run([*command, *arguments], capture_output=True, text=True, timeout=60)

    return run


def test_a_token_is_printed_alone_and_works_whether_made_before_or_while_the_server_runs(create, serve):
    printed = [create("ann")]
    server = serve()
    printed += [create("bo"), create("cy", "--admin")]

    users = []
    for result in printed:
        assert (result.returncode, result.stderr) == (0, "")
        with Person(server.url, result.stdout.removesuffix("\n")) as person:
            users.append(ok(person.get("/api/me")))
    assert [(user["name"], user["admin"]) for user in users] == [("ann", True), ("bo", False), ("cy", True)]


def test_a_bad_name_is_refused_in_one_line(create):
    result = create("a/b")

    assert (result.returncode, result.stdout, result.stderr.count("\n")) == (1, "", 1)
    assert "no slash" in result.stderr
