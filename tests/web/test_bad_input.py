"""Each mistake gets a 4xx that names it, and changes nothing."""

import json

import pytest

from tests.support.people import connector, note, ok, refusal

JSON = {"Content-Type": "application/json"}


@pytest.fixture(autouse=True)
def nothing_changes(model, ann, board, chat):
    board.create(note(id="n"))
    board.update("n", x=1)
    paths = ["/api/spaces", board.path, f"{board.path}/change-sets", "/api/sessions", f"{chat.path}/messages"]
    before = [ok(ann.get(path)) for path in paths]
    yield
    assert [ok(ann.get(path)) for path in paths] == before
    assert model.requests == []


def create(entity):
    return {"op": "create", "entity": entity}


def update(version=2, id="n", **fields):
    return {"op": "update", "id": id, "version": version, "set": fields}


def test_a_bad_op_refuses_its_whole_edit(board):
    for op, status, cause in [
        (update(version=1, x=5), 409, "stale"),
        ({"op": "delete", "id": "n", "version": 1}, 409, "stale"),
        ({"op": "delete", "id": "n"}, 422, "version"),
        (update(id="nowhere"), 404, "'nowhere'"),
        (update(kind="task"), 422, "kind cannot be set"),
        (update(text=None), 422, "text: Input should be a valid string"),
        (update(txet="typo"), 422, "txet"),
        (update(x="NaN"), 422, "x: "),
        (update(x=10**400), 422, "x: "),
        (update(width=0), 422, "width"),
        (update(color="red; background: url(x)"), 422, "color"),
        (create(note(id="n")), 409, "taken"),
        (create(note("x" * 200_001)), 422, "200000 characters"),
        (create({"kind": "recipe"}), 422, "recipe"),
        (create({"kind": ["note"]}), 422, "kind"),
        (create(connector("n", "nowhere")), 422, "'nowhere', does not exist"),
        (create({"kind": "task", "title": "t", "status": "soon"}), 422, "status"),
        (create({"kind": "task", "title": "t", "due": "2027-02-30"}), 422, "due"),
        (create({"kind": "event", "title": "e", "start": "2027-03-02", "end": "2027-03-01"}), 422, "before start"),
        ({"op": "move"}, 422, "'move'"),
    ]:
        assert cause in refusal(board.try_edit(create(note("valid")), op), status)


def test_an_edit_has_from_1_to_10000_ops(board):
    assert "at least 1" in refusal(board.try_edit(), 422)
    assert "at most 10000" in refusal(board.try_edit(*[create(note())] * 10_001), 422)


def test_a_body_that_is_not_json_is_refused(ann, board):
    def with_x(x):
        return b'{"ops": [{"op": "update", "id": "n", "version": 2, "set": {"x": %b}}]}' % x

    for body, status, cause in [
        (b'{"ops": [', 400, "not valid JSON"),
        (with_x(b"NaN"), 400, "NaN"),
        (with_x(b"-Infinity"), 400, "Infinity"),
        (with_x(b"1e999"), 422, "x: "),
        (with_x(b'"\\ud800"'), 400, "not valid JSON"),
        (with_x(b'"\xff"'), 400, "not valid JSON"),
        (b"[" * 100_000, 413, "100 levels"),
        (b"[]", 422, "body"),
        (b"", 422, "body"),
        (b" " * 6_000_001, 413, "6,000,000 bytes"),
    ]:
        assert cause in refusal(ann.post(f"{board.path}/edits", content=body, headers=JSON), status)


def test_json_that_is_not_declared_so_is_told_which_header_it_lacks(ann, board):
    for headers in ({}, {"Content-Type": "text/plain"}, {"Content-Type": "application/x-www-form-urlencoded"}):
        for method, path in (("POST", "/api/spaces"), ("PATCH", board.path)):
            answer = ann.request(method, path, content=json.dumps({"name": "New"}), headers=headers)
            assert "Content-Type: application/json" in refusal(answer, 415)


def test_an_empty_or_oversized_message_starts_no_turn(ann, chat):
    for message, cause in [("", "empty"), (" \n", "empty"), ("x" * 200_001, "200000 characters"), (7, "string")]:
        assert cause in refusal(ann.post(chat.turns_path, json={"message": message}), 422)


def test_a_bad_space_or_member_is_refused(ann, board):
    assert "name: must not be empty" in refusal(ann.post("/api/spaces", json={"name": " "}), 422)
    assert "'castle'" in refusal(ann.post("/api/spaces", json={"name": "a", "kind": "castle"}), 422)
    assert "kind" in refusal(ann.patch(board.path, json={"name": "New", "kind": "garden"}), 422)
    assert "role" in refusal(ann.put(f"{board.path}/members/ann", json={"role": "king"}), 422)
    assert "'nobody'" in refusal(ann.put(f"{board.path}/members/nobody", json={"role": "viewer"}), 404)


def test_an_unknown_id_of_any_shape_is_not_found(storage, ann, board):
    for id in ("none", "-", "%00", "%F0%9F%8C%B1", "%ED%A0%80", "x" * 2000, f"{board.id}-{'x' * 2000}", f"{board.id}-"):
        for path in ("spaces", "sessions", "change-sets"):
            assert "not found" in refusal(ann.get(f"/api/{path}/{id}"), 404)
        assert "not found" in refusal(ann.post(f"/api/change-sets/{id}/undo"), 404)


def test_a_bad_query_parameter_is_named(ann, board):
    assert "after" in refusal(ann.get(f"{board.path}/changes?after=-1"), 422)
    assert "limit" in refusal(ann.get(f"{board.path}/change-sets?limit=0"), 422)


def test_a_refusal_stays_short_whatever_it_quotes(ann, board):
    assert len(refusal(ann.post(f"{board.path}/edits", json={"x" * 1_000_000: 1}), 422)) <= 2000


def test_the_wrong_method_gets_a_405_that_names_the_right_ones(ann, board, chat):
    for method, path, allowed in [
        ("PUT", board.path, "GET, PATCH, DELETE"),
        ("GET", f"{board.path}/edits", "POST"),
        ("GET", chat.turns_path, "POST"),
        ("DELETE", "/api/openapi.json", "GET"),
    ]:
        answer = ann.request(method, path)
        assert f"not {method}" in refusal(answer, 405)
        assert answer.headers["Allow"] == allowed
