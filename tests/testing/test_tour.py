import json

from coldframe.models.chat import AssistantMessage, ToolMessage, UserMessage
from coldframe.testing.tour import tour_model
from tests.models.asking import ask


def take_tour(tool, earlier=()):
    """Each step goes to a new model, as it might to a new process."""
    messages, said = [*earlier, UserMessage("Show me")], []
    while True:
        heard = ask(tour_model(pace=0).chat, messages)
        said.append(heard.text)
        if not heard.calls:
            return said, [*messages, AssistantMessage.of(heard.text)]
        [(_, arguments)] = heard.calls
        result = ToolMessage(heard.reply.calls[0], json.dumps(tool(arguments["shapes"])))
        messages += [AssistantMessage.of(heard.text, heard.reply.calls), result]


def test_a_second_tour_connects_its_own_shapes():
    board = {}

    def create(shapes):
        ids = [f"shape{len(board) + n}" for n in range(len(shapes))]
        board.update(zip(ids, shapes, strict=True))
        return {"created": [{"id": id, "kind": board[id]["kind"], "version": 1} for id in ids]}

    _, earlier = take_tour(create)
    first_tour = set(board)
    said, _ = take_tour(create, earlier)

    made = {id: shape for id, shape in board.items() if id not in first_tour}
    ends = {shape[end] for shape in made.values() if shape["kind"] == "connector" for end in ("fromId", "toId")}
    assert ends == {id for id, shape in made.items() if shape["kind"] in ("note", "task")}
    assert len(ends) == 7
    assert "scripted" in said[0]
    assert "Undo" in said[-1]


def test_a_refused_tour_says_so_and_stops():
    said, _ = take_tour(lambda _: {"error": "A viewer cannot change this space."})
    assert len(said) == 2
    assert "A viewer cannot change this space." in said[1]
    assert "Nothing changed" in said[1]


def test_the_tour_calls_no_tool_that_it_was_not_offered():
    heard = ask(tour_model(pace=0).chat, tools=[])
    assert heard.calls == []
    assert "board" in heard.text
