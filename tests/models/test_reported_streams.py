import json
from pathlib import Path

import pytest

from coldframe.testing import Frames
from tests.models.asking import ask, client

CASES = json.loads(Path(__file__).with_name("model-streams.json").read_text())["cases"]


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["name"])
def test_a_stream_that_broke_other_agents_gives_the_right_result(server, case):
    server.script(Frames(case["frames"]), "Done.")
    chat = client(server)

    heard = ask(chat)

    assert heard.text == case.get("text", "")
    assert len(server.requests) == 1
    if case.get("fails"):
        assert heard.error.failure == "broken"
        return
    assert heard.calls == [(call["name"], call["arguments"]) for call in case.get("calls", [])]
    assert ask(chat, heard.history()).text == "Done."
    for held in case.get("nextRequestHolds", []):
        assert held in json.dumps(server.requests[1])
