"""The guard that the other tests here rely on."""

import pytest

from coldframe.testing import ScriptedModel
from tests.inputs.confined import confined
from tests.inputs.confinement import BARRED
from tests.support.people import ok


@pytest.mark.slow
def test_a_confined_server_reaches_only_the_mocks_that_it_was_given(tmp_path, model):
    model.respond = lambda _: "OK"
    with ScriptedModel() as other, confined(tmp_path, [model.url]) as server:

        def reaches(url):
            return ok(server.admin.post("/api/models/check", json={"url": url, "model": "scripted"}))["ok"]

        assert reaches(model.url)
        assert not reaches(other.url)
        assert f"{BARRED} socket.connect" in server.new_log()
        assert not reaches(model.url.replace("127.0.0.1", "localhost"))
        assert f"{BARRED} socket.getaddrinfo" in server.new_log()
        assert other.connections == 0
