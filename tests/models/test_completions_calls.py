"""How servers split, number, repeat and encode tool calls."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coldframe.testing import Call, Frames, ScriptedModel, Step
from tests.models.asking import DONE, ask, client, delta, finish
from tests.models.asking import fragment as f

MAKE, LOOK = "create_shapes", "describe_canvas"
A, B = '{"a": 1}', '{"b": 2}'
ONE = [(MAKE, {"a": 1})]
TWO = [*ONE, (MAKE, {"b": 2})]

HABITS = {
    "no index or id": ([f(name=MAKE), f(arguments='{"a"'), f(arguments=": 1}")], ONE),
    "a new index each time": ([f(0, "x", MAKE), f(1, None, None, '{"a"'), f(2, None, None, ": 1}")], ONE),
    "a new id each time": ([f(0, "x", MAKE), f(0, "y", "", '{"a"'), f(0, "z", "", ": 1}")], ONE),
    "a new id and the name each time": ([f(0, "x", MAKE, '{"a"'), f(0, "y", MAKE, ": 1}")], ONE),
    "a late id and name": ([f(0, arguments='{"a"'), f(0, "x", MAKE, ": 1}")], ONE),
    "a split name": ([f(0, "x", "create"), f(0, None, "_shapes"), f(0, arguments=A)], ONE),
    "a growing name": ([f(0, "x", "create"), f(0, "x", MAKE, A)], ONE),
    "growing arguments": ([f(0, "x", MAKE, '{"a'), f(0, arguments='{"a":'), f(0, arguments=A)], ONE),
    "all again at the end": ([f(0, "x", MAKE, '{"a"'), f(0, arguments=":1}"), f(0, "x", MAKE, A)], ONE),
    "a start, then the whole": ([f(0, "x", MAKE, '{"'), f(0, arguments="a"), f(0, arguments=A)], ONE),
    "a placeholder first": ([f(0, "x", MAKE, "{}"), f(0, arguments='{"a"'), f(0, arguments=": 1}")], ONE),
    "a placeholder last": ([f(0, "x", MAKE, A), f(0, arguments="{}")], ONE),
    "an object": ([f(0, "x", MAKE, {"a": 1})], ONE),
    "encoded twice": ([f(0, "x", MAKE, json.dumps(A))], ONE),
    "null arguments": ([f(0, "x", LOOK, "null")], [(LOOK, {})]),
    "an empty fragment at a new index": ([f(0, "x", MAKE, A), f(1, "", "", "")], ONE),
    "the legacy field": ([delta(function_call={"name": MAKE}), delta(function_call={"arguments": A})], ONE),
    "one id for two calls": ([f(0, "x", MAKE, A), f(1, "x", MAKE, B)], TWO),
    "two calls with nothing to tell them apart": ([f(0, "", MAKE, A), f(0, "", MAKE, B)], TWO),
    "two tools under one index": ([f(0, None, LOOK, ""), f(0, None, MAKE, A)], [(LOOK, {}), *ONE]),
    "the same call twice, on purpose": ([f(0, "x", MAKE, A), f(0, "y", MAKE, A)], ONE * 2),
    "interleaved by index": (
        [f(0, "x", MAKE), f(1, "y", MAKE), f(1, arguments='{"b"'), f(0, arguments=A), f(1, arguments=":2}")],
        TWO,
    ),
    "interleaved by id": (
        [f(0, "x", MAKE), f(0, "y", MAKE), f(0, "y", None, '{"b"'), f(0, "x", None, A), f(0, "y", "", ":2}")],
        TWO,
    ),
    "a finish after each call": ([f(0, "x", MAKE, A), finish("tool_calls"), f(1, "y", MAKE, B)], TWO),
    "nesting that looks like a repeat": (
        [f(0, "x", MAKE, '{"a":'), f(0, arguments='{"a":1}}')],
        [(MAKE, {"a": {"a": 1}})],
    ),
    "half an emoji in each piece": (
        [f(0, "x", MAKE, '{"a": "\ud83c'), f(0, arguments='\udf31"}')],
        [(MAKE, {"a": "🌱"})],
    ),
}


@pytest.mark.parametrize(("frames", "calls"), HABITS.values(), ids=HABITS)
def test_a_servers_habit_gives_the_calls_that_the_model_meant(server, hear, frames, calls):
    heard = hear(*frames, finish("tool_calls"), DONE)
    assert heard.calls == calls
    assert len({call.id for call in heard.reply.calls} - {""}) == len(calls)

    server.script("Valid")
    assert ask(client(server), heard.history()).text == "Valid"


@pytest.mark.parametrize("arguments", ["", "{}", '{"shapes": [{"kind": "note"}'])
def test_a_call_that_was_cut_off_does_not_run_but_the_one_before_it_does(server, arguments):
    server.script(Step(Call(MAKE, a=1), Call.raw(MAKE, arguments), finish="length"), "Valid")
    heard = ask(chat := client(server))

    assert heard.reply.cut_off
    assert heard.calls == ONE
    assert "output tokens" in heard.reply.calls[1].problem
    assert ask(chat, heard.history()).text == "Valid"


def test_broken_arguments_reach_the_loop_as_written_and_spoil_no_other_call(hear):
    heard = hear(f(0, "x", MAKE, '{"a": '), f(0, "y", MAKE, B), finish(), DONE)
    assert [call.arguments for call in heard.reply.calls] == ['{"a":', B]


def test_a_call_with_no_name_does_not_run(hear):
    [call] = hear(f(0, "x", None, A), finish(), DONE).reply.calls
    assert "names no tool" in call.problem


TEXT = st.text('ab {}[]":\\\n🌱\u2028', max_size=6)
ARGUMENTS = st.dictionaries(TEXT, st.recursive(TEXT | st.integers(), st.lists, max_leaves=3), max_size=3)


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    calls=st.lists(st.tuples(st.sampled_from([MAKE, LOOK]), ARGUMENTS), min_size=1, max_size=3),
    labels=st.sampled_from(["index and id", "index", "id", "id, index 0", "index, one id", "id, any index"]),
    labels_repeat=st.booleans(),
    names_repeat=st.booleans(),
    cumulative=st.booleans(),
    size=st.integers(1, 30),
)
def test_any_mix_of_habits_and_any_split_gives_the_same_calls(
    calls, labels, labels_repeat, names_repeat, cumulative, size
):
    frames = []
    for number, (name, arguments) in enumerate(calls):
        text = json.dumps(arguments, ensure_ascii=False)
        pieces = [text[0 if cumulative else at : at + size] for at in range(0, len(text), size)]
        for position, piece in enumerate(["", *pieces]):
            index = {"id": None, "id, index 0": 0, "id, any index": len(frames)}.get(labels, number)
            id = {"index": None, "index, one id": "same"}.get(labels, f"id{number}")
            keeps_id = not position or labels_repeat or labels == "id, any index"
            frames.append(f(index, id if keeps_id else None, name if not position or names_repeat else None, piece))

    assert ask(ScriptedModel(Frames([*frames, finish(), DONE])).chat()).calls == calls
