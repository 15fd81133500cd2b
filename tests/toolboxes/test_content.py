import pytest

from tests.support.people import note


@pytest.fixture(autouse=True)
def contents(board):
    board.create(
        {"kind": "task", "id": "sow", "title": "Sow", "assignee": "Ann", "due": "2027-03-01"},
        {"kind": "task", "id": "dig", "title": "Dig", "assignee": "Bo", "due": "2027-04-01", "status": "done"},
        {"kind": "task", "id": "rest", "title": "Rest"},
        {"kind": "event", "id": "fair", "title": "Fair", "start": "2027-02-27T09:00", "end": "2027-03-02"},
        note(id="n"),
    )


def test_recent_lists_the_last_changed_first(board, use):
    board.update("sow", title="Sow peas")

    answer = use("query_content", module="tasks", queryType="recent", limit=2)

    assert (answer["count"], [item["title"] for item in answer["items"]]) == (3, ["Sow peas", "Rest"])


def test_every_kind_can_be_counted(use):
    kinds = {"note": 1, "task": 3, "event": 1, "all": 5}
    kinds |= dict.fromkeys(["shape", "frame", "link", "image", "video", "connector"], 0)

    for kind, count in kinds.items():
        assert use("query_content", module=kind, queryType="count") == {"module": kind, "count": count}


def test_what_an_imported_file_says_about_itself_is_no_content(board, use):
    board.create({"kind": "canvas_data", "extra": {"fields": {"metadata": {}}}})

    assert use("query_content", module="all", queryType="summary")["byKind"] == {"task": 3, "event": 1, "note": 1}


def test_a_summary_groups_by_status_and_assignee(use):
    summary = use("query_content", module="task", queryType="summary")

    assert (summary["byStatus"], summary["byAssignee"]) == ({"todo": 2, "done": 1}, {"Ann": 1, "Bo": 1})
    assert summary["dates"] == {"first": "2027-03-01", "last": "2027-04-01"}


def test_filters_select_by_status_assignee_and_date(use):
    def found(**filters):
        return {item["id"] for item in use("query_content", module="all", **filters)["items"]}

    assert found(status="todo") == {"sow", "rest"}
    assert found(status="todo", assignee="ann") == {"sow"}
    assert found(dateFrom="2027-03-01", dateTo="2027-03-01") == {"sow", "fair"}
    assert found(dateFrom="2027-03-03") == {"dig"}


def test_an_unknown_kind_is_answered_with_the_known_ones(use):
    assert "note, task, event" in use("query_content", module="recipes")["error"]
