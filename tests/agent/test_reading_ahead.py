"""On AWS a turn's first reads are made together. None of them may stand in for a later look."""

import pytest

from coldframe.testing import Call, Gate, Step
from tests.support.faults import BY_HAND
from tests.support.people import eventually, note, ok, refusal

pytestmark = pytest.mark.slow


@pytest.fixture
def server(relay, serve, aws):
    storage = aws.emulator.open_storage(aws.table, aws.bucket, endpoint=relay.endpoint, tries=1)
    return serve(storage=storage, starts_a_minute=60, **BY_HAND)


def ask_and_settle(chat, aws, relay):
    chat.ask()
    eventually(lambda: not aws.storage.records.due(float("inf"), limit=1))
    relay.seen.clear()


def test_a_turn_goes_on_without_a_read_that_it_does_not_need(model, server, board, relay):
    model.script("Hi.")
    chat = board.share(server.person("bob")).new_session()  # With company, memory is off.
    chat.person.get(board.path)
    relay.unplanned = lambda request, forward: None if request.operation == "GET" else forward()

    assert chat.ask().text == "Hi."
    assert "GET" in relay.operations


def test_a_warm_turn_reads_nothing_between_its_first_write_and_the_model(model, chat, aws, relay):
    before_the_model = []
    model.respond = lambda _: before_the_model.append(relay.seen.copy()) or "Hi."
    ask_and_settle(chat, aws, relay)

    chat.ask()

    # On a slow machine the session's log is polled meanwhile.
    made = [name for name, body in before_the_model[-1] if name != "Query" or f"Lsessions/{chat.id}" not in str(body)]
    assert {*made[made.index("PutItem") :]} == {"PutItem"}


def test_a_token_that_this_process_has_accepted_stops_working_when_revoked(model, ann, chat, aws, relay):
    model.script("Hi.")
    ask_and_settle(chat, aws, relay)

    ok(ann.delete(f"/api/tokens/{ok(ann.get('/api/tokens'))['items'][0]['id']}"))

    assert "revoked" in refusal(ann.post(chat.turns_path, json={"message": "Again"}), 401)
    relay.seen.clear()
    assert "revoked" in refusal(ann.post(chat.turns_path, json={"message": "Again"}), 401)
    assert relay.operations == ["Query"]


def test_another_persons_session_is_not_found(model, server, board, chat):
    model.script("Hi.")
    chat.ask()
    bob = server.person("bob")
    board.share(bob)

    assert "not found" in refusal(bob.post(chat.turns_path, json={"message": "Mine now"}), 404)


def test_a_tool_sees_what_changed_while_the_model_was_answering(model, serve, aws, server, board):
    bob, elsewhere = server.person("bob"), board.seen_by(serve(storage=aws.storage).person("ann"))
    chat = board.share(bob).new_session()
    calls = Call("describe_canvas"), Call("create_shapes", shapes=[note("refused")])
    model.script("Hi.", Step("Looking.", gate := Gate(), *calls), "Done.")
    chat.ask()

    with chat.asking() as turn:
        turn.until("TEXT_MESSAGE_CONTENT")
        elsewhere.create(note("added meanwhile"))
        elsewhere.share(bob, "viewer")
        gate.open()
        seen, refused = turn.finish().tool_results

    assert "added meanwhile" in str(seen)
    assert "error" in refused
    assert board.texts() == ["added meanwhile"]


def test_a_turn_knows_what_another_process_added_to_the_session(model, serve, aws, chat):
    model.script("One.", "Two.", "Three.")

    chat.ask("1")
    chat.seen_by(serve(storage=aws.storage).person("ann")).ask("2")
    chat.ask("3")

    assert [m["content"] for m in model.requests[-1]["messages"] if m["role"] == "assistant"] == ["One.", "Two."]
