import json
from itertools import combinations

from tests.support.people import connector, note


def ids(page):
    return [item["id"] for item in page["items"]]


def test_10000_entities_come_in_small_pages_and_can_be_filtered(board, use):
    board.create(*(note(f"Note {n} " + "pad " * 20, x=n, id=f"n{n}") for n in range(9_999)))
    board.create({"kind": "task", "id": "t", "title": "Buy Seeds", "y": 500})

    first = use("describe_canvas", limit=10_000)
    board.update("n0", text="edited between pages")
    second = use("describe_canvas", offset=first["nextOffset"])

    assert len(json.dumps(first)) < 15_000
    assert (first["counts"], first["matching"]) == ({"note": 9_999, "task": 1}, 10_000)
    assert ids(first) + ids(second) == [f"n{n}" for n in range(first["nextOffset"] + 50)]
    assert ids(use("describe_canvas", kind="task")) == ids(use("describe_canvas", text="seeds buy")) == ["t"]
    assert ids(use("describe_canvas", area={"x": 70, "y": 0, "width": 1, "height": 1})) == ["n70", "n71"]
    assert "nextOffset" not in use("describe_canvas", offset=9_990)


def test_long_text_is_shortened_unless_asked_for_by_id(board, use):
    board.create(note("x" * 5000, id="n"))

    assert "left out" in use("describe_canvas")["items"][0]["text"]
    assert use("describe_canvas", ids=["n"])["items"][0]["text"] == "x" * 5000


def test_things_with_no_position_overlap_nothing(board, use):
    board.create(note())
    shapes = [{"kind": "note", "text": id, "id": id} for id in "abcdefghi"]

    use("create_shapes", shapes=[*shapes, *(connector(*pair) for pair in ("ab", "ac", "cd", "da"))])

    entities = board.entities()
    notes = [entity for entity in entities.values() if entity["kind"] == "note"]
    assert len(notes) == 10
    assert all(abs(a["x"] - b["x"]) >= 220 or abs(a["y"] - b["y"]) >= 140 for a, b in combinations(notes, 2))
    assert entities["a"]["x"] < entities["c"]["x"] < entities["d"]["x"]


def test_nothing_is_laid_out_past_the_edge_of_the_board(board, use):
    board.create(note(y=1e9))

    assert "y: " in use("create_shapes", shapes=[{"kind": "note", "text": "below"}])["error"]
    assert len(board.entities()) == 1


def test_a_taken_id_is_replaced_in_connectors_too(board, use):
    board.create(note("old", id="a"))

    new, arrow = use("create_shapes", shapes=[note("new", id="a"), connector("a", "a")])["created"]

    entities = board.entities()
    assert (entities["a"]["text"], entities[new["id"]]["text"]) == ("old", "new")
    assert entities[arrow["id"]]["fromId"] == new["id"]


def test_tools_keep_the_rules_of_edits(board, use):
    board.create(note(id="a"), connector("a", "a", id="c"))
    board.update("a", x=1)
    before = board.entities()

    assert "stale" in use("update_shapes", updates=[{"id": "a", "version": 1, "set": {"x": 2}}])["error"]
    assert "does not exist" in use("create_shapes", shapes=[note(), connector("a", "nowhere")])["error"]
    assert "another connector" in use("create_shapes", shapes=[connector("a", "c")])["error"]
    assert "'nowhere'" in use("delete_shapes", ids=["a", "nowhere"])["error"]
    assert board.entities() == before
    assert use("delete_shapes", ids=["a", "c"]) == {"deleted": ["a", "c"]}


def test_a_viewers_assistant_reads_but_is_refused_every_write(server, board, use):
    edit = board.create(note(id="n"))
    before = board.entities()
    session = board.share(server.person("bo"), "viewer").new_session()
    writes = {
        "create_shapes": {"shapes": [note()]},
        "update_shapes": {"updates": [{"id": "n", "set": {"x": 1}}]},
        "delete_shapes": {"ids": ["n"]},
        "undo_change_set": {"id": edit["changeSetId"]},
    }

    assert ids(use("describe_canvas", session=session)) == ["n"]
    assert ids(use("list_changes", session=session)) == [edit["changeSetId"]]
    for name, arguments in writes.items():
        assert "You are a viewer" in use(name, session=session, **arguments)["error"]
    assert (board.entities(), len(board.change_sets())) == (before, 1)
