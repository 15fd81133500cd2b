"""Counting what each person uses, and stopping new work at their limits."""

import time

import pytest

from coldframe.testing import Call, Frames, Gate
from tests.support.faults import Crash, Pair, take_over
from tests.support.jobs import cast, settled
from tests.support.media import FakeProviders
from tests.support.people import eventually, ok, refusal

PRICES = {"input": 2, "output": 10, "cached": 1}
COST = (600 * 2 + 400 * 1 + 100 * 10) / 1e6


def costing(answer):
    """An answer of 1,000 tokens in, 400 of them cached, and 100 out."""
    function = {"name": answer.name, "arguments": answer.arguments} if isinstance(answer, Call) else None
    delta = {"tool_calls": [{"index": 0, "id": "c", "function": function}]} if function else {"content": answer}
    usage = {"prompt_tokens": 1000, "completion_tokens": 100, "prompt_tokens_details": {"cached_tokens": 400}}
    choice = {"delta": delta, "finish_reason": "tool_calls" if function else "stop"}
    return Frames([{"choices": [choice], "usage": usage}, "data: [DONE]"])


def answers(count):
    cost = pytest.approx(count * COST)
    counts = {"inputTokens": 1000 * count, "outputTokens": 100 * count, "cachedTokens": 400 * count}
    return counts | {"cacheWriteTokens": 0, "cost": cost}


def used(person):
    return ok(person.get("/api/usage"))["thisMonth"]["byPurpose"]


def test_usage_is_counted_by_turn_job_and_person(serve, model):
    with FakeProviders() as providers:
        server = serve(model_prices=PRICES, image_price=0.04, summary_keep_turns=1, **providers.settings())
        ann, bob = server.person("ann"), server.person("bob")
        chat = ann.new_space().new_session()
        go = [Call("generate_image", prompt="A"), Call("spawn_sub_agent", type="generic", prompt="Work"), "Ok."]
        scripts = {"Go": go, "Work": [Call("describe_canvas"), "Done."], "<earlier": ["Summary."]}
        cast(model, {start: [*map(costing, steps)] for start, steps in scripts.items()}, on_report=[costing("Told.")])
        chat.ask("Go")
        image, agent = settled(chat)
    assert chat.messages("user")[0]["turn"]["usage"] == answers(3)
    assert (image["usage"]["cost"], agent["usage"]) == (0.04, answers(2))
    ok(ann.post(f"{chat.path}/summarize"))
    expected = {"turns": answers(4), "subAgents": answers(2), "summaries": answers(1), "media": image["usage"]}
    eventually(lambda: used(ann) == expected)
    assert used(bob) == {}
    totals = [person["thisMonth"]["total"]["cost"] for person in ok(ann.get("/api/usage/people"))["items"]]
    assert totals == [pytest.approx(7 * COST + 0.04), None]


@pytest.mark.parametrize("at", [("returned", "after"), ("finished", "after"), ("delete turn", "before")])
def test_a_turn_is_counted_once_whenever_its_server_dies(serve, embedded, model, at):
    pair = Pair(serve, embedded, model_prices=PRICES)
    board, here, there = pair.new_chat()
    model.script(Frames([accepted := Gate(), *costing(Call("describe_canvas")).frames]), costing("Done."))
    crash = pair.inject(board, Crash(*at))
    with here.asking():
        accepted.open()  # Any sooner, and the crash could take the request with it.
        crash.wait()
    pair.wait_for_workers()
    take_over(pair.second, board)
    pair.wait_for_workers()
    assert used(there.person) == {"turns": answers(2)}


def test_a_spent_budget_stops_new_work_until_an_administrator_raises_it(serve, model):
    server = serve(model_prices=PRICES, monthly_tokens=1000)
    ann, bob = server.person("ann"), server.person("bob")
    chat = bob.new_space().new_session()
    model.respond = lambda _: costing("Hello.")
    first = chat.ask(key="first")
    eventually(lambda: used(bob))
    assert "1,100 of your 1,000 tokens a month" in refusal(bob.post(chat.turns_path, json={"message": "More"}), 429)
    assert chat.ask(key="first").result == first.result
    assert ann.new_space().new_session().ask().text == "Hello."

    budget = f"/api/usage/people/{ok(bob.get('/api/me'))['id']}/budget"
    assert ok(ann.put(budget, json={"cost": 0.005}))["hasOwnBudget"]
    chat.ask()
    eventually(lambda: used(bob) == {"turns": answers(2)})
    assert "of your monthly budget of $" in refusal(bob.post(chat.turns_path, json={"message": "More"}), 429)
    assert len(chat.messages("user")) == 2
    assert ok(ann.delete(budget))["budget"] == {"cost": None, "tokens": 1000}


def test_a_rate_limit_refuses_turns_and_jobs_and_says_when_to_try_again(monkeypatch, serve, model):
    # A minute has just begun, so that all three starts fall within it.
    now, skip = time.time, 60 - time.time() % 60
    monkeypatch.setattr(time, "time", lambda: now() + skip)
    chat = serve(starts_a_minute=1).person("ann").new_space().new_session()
    model.script(Call("spawn_sub_agent", type="generic", prompt="Work"), "Ok.")
    assert "limit of 1 a minute" in chat.ask().tool_results[0]["error"]
    refused = chat.person.post(chat.turns_path, json={"message": "More"})
    assert "Try again in" in refusal(refused, 429)
    assert 0 < int(refused.headers["Retry-After"]) <= 60
