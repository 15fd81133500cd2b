"""Answers that real servers give, and that mean something other than they seem to."""

import json

import pytest

from coldframe.testing import Frames, Step
from tests.models.asking import DONE, finish, fragment
from tests.support.people import note

MARKER = '[MI_ACTION:{"type": "create-shapes", "shapes": [{"kind": "note", "text": "No"}]}]'


@pytest.mark.parametrize("tool_mode", ["native", "markers"])
def test_reasoning_with_only_a_closing_tag_is_neither_stored_as_the_reply_nor_sent_back(serve, model, tool_mode):
    board = serve(tool_mode=tool_mode).person("ann").new_space()
    chat = board.new_session()
    model.script(f"I could write {MARKER}\n</think>\n\nHello.", "Easy.</think>Again.", "No tag at all.", "Bye.")

    first, second, third, _ = (chat.ask() for _ in range(4))

    assert first.of("message-corrected")[0]["value"]["text"] == first.result["reply"] == "Hello."
    # From then on such reasoning is expected, and not even streamed as text.
    assert (second.text, third.text) == ("Again.", "No tag at all.")
    stored = [(message["content"], message["reasoning"]) for message in chat.messages("assistant")]
    assert stored[:2] == [("Hello.", f"I could write {MARKER}"), ("Again.", "Easy.")]
    sent = [message["content"] for message in model.requests[-1]["messages"] if message["role"] == "assistant"]
    assert (sent, board.texts()) == (["Hello.", "Again.", "No tag at all."], [])


@pytest.mark.parametrize(
    "answer", ["It ends at </think> in Qwen.", "Write `</think>`", "```\n</think>\n```", "So: <think>a\n</think>\nb"]
)
def test_an_answer_about_the_closing_tag_stays_whole(model, chat, answer):
    model.script(answer)
    assert chat.ask().result["reply"] == answer


def test_an_empty_answer_to_a_long_prompt_brings_a_summary_and_another_try(model, chat):
    def respond(body):
        if "tools" not in body:
            return "They talked of leeks."
        return Step() if json.dumps(body).count("leek") > 6_000 else "Fine."

    model.respond = respond

    assert [chat.ask("leek " * 2_000).result["reply"] for _ in range(5)] == ["Fine."] * 5
    assert "They talked of leeks." in json.dumps(model.requests[-1])


def test_arguments_that_come_whole_and_again_as_a_string_are_one_call(model, board, chat):
    whole = json.dumps({"shapes": [note("Once")]})
    frames = [fragment(0, "c1", "create_shapes", whole), fragment(0, arguments=json.dumps(whole))]
    model.script(Frames([*frames, finish("tool_calls"), DONE]), "Done.")

    chat.ask()

    assert board.texts() == ["Once"]
