"""The manual's two toolboxes, loaded from their files."""

import json
from pathlib import Path

import pytest

from coldframe.testing import Call, Step
from tests.support.loopback import Answer, Loopback
from tests.support.people import note, ok, refusal

ROOT = Path(__file__).parents[2]
TOKEN = "a-secret/token"


@pytest.fixture
def webhook():
    with Loopback(lambda _: Answer(status=204)) as server:
        yield server


@pytest.fixture
def server(monkeypatch, serve, webhook):
    monkeypatch.setenv("COLDFRAME_TOOLBOXES", str(ROOT / "examples"))
    monkeypatch.setenv("COLDFRAME_NOTIFY_URL", f"{webhook.url}/team")
    monkeypatch.setenv("COLDFRAME_NOTIFY_TOKEN", TOKEN)
    return serve()


@pytest.mark.parametrize("name", ["kitchen", "notify"])
def test_the_manual_shows_the_example_as_it_is(name):
    assert (ROOT / f"examples/{name}.py").read_text() in (ROOT / "docs/toolboxes.md").read_text()


def test_a_recipe_gets_storage_versions_queries_and_undo(model, ann, board, chat):
    model.script(Call("add_recipe", title="Soup", serves=4), Call("query_content", module="recipes"), "Added.")

    turn = chat.ask()

    [(id, recipe)] = board.entities().items()
    assert recipe == {"id": id, "kind": "recipe", "version": 1, "title": "Soup", "serves": 4}
    assert turn.tool_results[1]["items"] == [recipe]
    assert "Quantities are metric." in model.requests[0]["messages"][0]["content"]
    edit = board.update(id, serves=6)
    assert "stale" in refusal(board.try_edit({"op": "delete", "id": id, "version": 1}), 409)
    ann.undo(edit["changeSetId"])
    assert ann.undo(turn.result["changeSetId"])["conflicts"] == []
    assert board.entities() == {}


def test_the_webhook_gets_the_caller_the_secret_and_a_key_for_each_call(model, board, chat, webhook):
    model.script(Step(Call("notify_team", text="One"), Call("notify_team", text="Two")), "Sent.")

    turn = chat.ask()

    posts = [asked for asked in webhook.requests if asked.method == "POST"]
    assert [json.loads(post.body) for post in posts] == [{"from": "ann", "text": "One"}, {"from": "ann", "text": "Two"}]
    assert {post.headers["Authorization"] for post in posts} == {f"Bearer {TOKEN}"}
    assert len({post.headers["Idempotency-Key"] for post in posts}) == 2
    assert turn.tool_results == [{"sent": True}] * 2
    assert (turn.result["changeSetId"], board.change_sets()) == (None, [])


def test_undo_lists_an_outside_effect_as_not_reverted(model, ann, board, chat):
    model.script(Call("notify_team", text="Soon"), Call("create_shapes", shapes=[note()]), "Done.")
    change_set = chat.ask().result["changeSetId"]

    assert ok(ann.get(f"/api/change-sets/{change_set}/undo"))["notReverted"] == ["notify_team"]
    assert ann.undo(change_set)["notReverted"] == ["notify_team"]
    assert board.entities() == {}


def test_a_secret_that_an_error_quotes_reaches_neither_model_nor_page_nor_log(caplog, model, chat, webhook):
    webhook.answer = lambda _: Answer(f"HTTP/1.0 401 Bad token {TOKEN}\r\n\r\n".encode(), status=None)
    model.script(Call("notify_team", text="Hello"), "It failed.")

    turn = chat.ask()

    assert "401 Bad token [secret]" in turn.tool_results[0]["error"]
    assert "may have taken effect" in turn.tool_results[0]["error"]
    assert "notify_team failed" in caplog.text
    assert TOKEN not in str([turn.events, model.requests, caplog.text])
