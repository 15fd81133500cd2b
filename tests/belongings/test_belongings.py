"""A person takes all their data away, and deletes it."""

import io
import json
import sqlite3
import time
import zipfile
from contextlib import closing
from datetime import UTC, datetime, timedelta

import pytest

from coldframe.belongings.erasure import Erasure
from coldframe.storage.formats import FORMAT
from coldframe.testing import Call, Step
from tests.repositories.parts import Project
from tests.support.due_work import fall_due, pending
from tests.support.git import Git, remote_url
from tests.support.jobs import cast, settled
from tests.support.media import PNG, FakeProviders
from tests.support.people import eventually, note, ok, refusal


@pytest.fixture
def server(serve):
    with FakeProviders() as providers:
        started = serve(**providers.settings())
        started.person("root")
        yield started


@pytest.fixture
def shared(server, ann, model, tmp_path):
    """Gives Ann some of everything, each marked "hers". Returns a board that she shares with Bob, as he sees it."""
    chat = ann.new_space("../hers: all").new_session()
    upload = ok(ann.post(f"{chat.path}/attachments", json={"name": "../list.txt", "size": 9}))
    ok(ann.put(upload["url"], content=b"hers file"))
    attachment = ok(ann.post(f"{chat.path}/attachments/{upload['id']}/complete"))
    far_off = f"{datetime.now(UTC) + timedelta(hours=12):%H:%M}"
    calls = [
        Call("create_shapes", shapes=[note("hers note")]),
        Call("commit_memory", path="me.md", content="hers memory"),
        Call("generate_image", prompt="hers image"),
        Call("create_schedule", prompt="hers schedule", when={"repeat": "daily", "time": far_off}),
        Call("spawn_sub_agent", type="generic", prompt="Work on hers"),
    ]
    cast(
        model,
        {"Make": [Step(*calls), "Made hers."], "Work": ["Did hers."], "Just": ["Told hers."], "Bob": ["Told his."]},
    )
    chat.ask("Make hers", attachmentIds=[attachment["id"]])
    settled(chat)
    project = Project(server, Git(tmp_path / "app").init())
    project.push({"README": "hers code"})
    project.propose({"README": "hers change"})

    bob = server.person("bob")
    board, left = ann.new_space("Ours"), bob.new_space("Bob's")
    board.create(note("for both"))
    left.create(note("Bob's secret"))
    for space in (board, left.share(ann)):
        space.new_session().ask("Just hers")
    ok(ann.delete(f"{left.path}/members/ann"))
    theirs = board.share(bob, "viewer")
    theirs.new_session().ask("Bob's words")
    return theirs


def test_an_export_holds_all_that_is_the_persons_and_nothing_of_anyone_elses(ann, shared, tmp_path):
    tagged = Git(tmp_path / "tagged").init()
    release = tagged.commit({"README": "Released"})
    tagged("push", remote_url(ann, "tagged"), "main:refs/tags/v1")
    ok(ann.post("/api/repositories", json={"name": "empty"}))
    assert ok(ann.get("/api/me/export"))["status"] == "none"
    ok(ann.post("/api/me/export"))
    url = eventually(lambda: ok(ann.get("/api/me/export"))["url"])
    with zipfile.ZipFile(io.BytesIO(ann.get(url).content)) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    assert not [name for name in files if ".." in name.split("/")]
    everything = b"".join(files.values())
    for words in ("hers note", "hers memory", "hers schedule", "hers file", "Made hers.", "Did hers.", "for both"):
        assert words.encode() in everything
    assert PNG in files.values()
    assert json.loads(files["format.json"]) == {"format": FORMAT}
    assert sum(b"Told hers." in data for name, data in files.items() if name.endswith("chat.md")) == 2
    assert not [words for words in ("Bob's secret", "Bob's words", ann.token) if words.encode() in everything]
    assert json.loads(files["repositories/app.json"])["pullRequests"][0]["number"] == 1
    for name, path, content in (("memory", "me.md", "hers memory"), ("repositories/app", "README", "hers code")):
        (bundle := tmp_path / "export.bundle").write_bytes(files[f"{name}.bundle"])
        assert Git(tmp_path / "clones" / name).clone(bundle).read(path) == content
    bundle.write_bytes(files["repositories/tagged.bundle"])
    assert Git(tmp_path / "clones/tagged").clone(bundle).refs() == {"refs/tags/v1": release}
    assert [name for name in files if name.startswith("repositories/empty")] == ["repositories/empty.json"]


def test_deleting_a_person_leaves_nothing_of_theirs_but_what_they_put_in_shared_spaces(server, ann, shared, tmp_path):
    ok(ann.post("/api/me/export"))
    eventually(lambda: ok(ann.get("/api/me/export"))["url"])
    user_id, storage = ok(ann.get("/api/me"))["id"], server.app.storage
    assert "your own name" in refusal(ann.post("/api/me/delete", json={"name": "bob"}), 422)
    ok(ann.post("/api/me/delete", json={"name": "Ann"}))
    refusal(ann.get("/api/me"), 401)
    eventually(lambda: [member["role"] for member in ok(shared.person.get(shared.path))["members"]] == ["owner"])
    assert shared.texts() == ["for both"]

    def time_passes():
        due = pending(storage)
        fall_due(storage, [record for record in due if record.due > time.time() + 60])
        return not due

    eventually(time_passes)
    with closing(sqlite3.connect(next((tmp_path / "data").glob("*.db")))) as database:
        rows = [row for row in database.iterdump() if row.startswith("INSERT")]
    assert [row for row in rows if "hers" in row] == []
    assert server.app.storage.blobs.list("") == []
    # Her account's stub, and the two shared spaces and the one commit that name her.
    assert len([row for row in rows if user_id in row]) == 4
    assert "ann" not in [person["name"] for person in ok(server.person("root").get("/api/people"))["items"]]
    assert ok(server.person("ann").get("/api/spaces"))["items"] == []


def test_a_deleted_persons_space_never_passes_to_somebody_who_was_no_member(serve):
    server = serve()
    root, ann, bob = map(server.person, ("root", "ann", "bob"))
    board, bob_id = ann.new_space(), ok(bob.get("/api/me"))["id"]
    board.share(bob, "viewer")
    ok(root.post(f"/api/people/{bob_id}/disable"))
    eventually(lambda: not server.app.clock.is_scheduled("departure", bob_id))
    ok(ann.post("/api/me/delete", json={"name": "ann"}))
    eventually(lambda: list(server.app.spaces.directory.find(board.id).members) == [bob_id])
    refusal(root.get(board.path), 404)


def test_the_last_administrator_can_go_only_if_nobody_else_is_here(serve):
    server = serve()
    ann, bob = server.person("ann"), server.person("bob")
    ann_id = ok(ann.get("/api/me"))["id"]
    assert "last administrator" in refusal(ann.post("/api/me/delete", json={"name": "ann"}), 409)
    ok(bob.post("/api/me/delete", json={"name": "bob"}))
    ok(ann.post("/api/me/delete", json={"name": "ann"}))
    eventually(lambda: not server.app.clock.is_scheduled(Erasure.LEAVE, ann_id))
    assert not server.app.accounts.find("ann")
    assert ok(server.person("ann").get("/api/me"))["admin"]
