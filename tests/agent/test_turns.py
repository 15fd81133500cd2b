from coldframe.testing import Call, Gate, Step
from tests.support.people import connector, note


def test_a_turn_draws_while_it_streams_and_undoes_as_one(storage, model, ann, board, chat):
    gate = Gate()
    model.script(
        Step("Drawing.", Call("create_shapes", shapes=[note("one", id="a"), note("two", id="b")])),
        Call("create_shapes", shapes=[connector("a", "b")]),
        Step("Here is ", gate, "the plan."),
    )

    with chat.asking("Make a plan") as turn:
        turn.until(lambda stream: stream.text.endswith("Here is "))
        assert len(board.entities()) == 3
        gate.open()
        result = turn.finish().result

    assert turn.events[0]["type"] == "RUN_STARTED"
    assert (result["reply"], result["steps"], result["truncated"]) == ("Here is the plan.", 3, False)
    assert [found["id"] for found in board.change_sets()] == [result["changeSetId"]]
    assert ann.undo(result["changeSetId"])["conflicts"] == []
    assert board.entities() == {}
