"""Reasoning that a server left in the text, as a leading `<think>…</think>`.

Some chat templates write the opening tag themselves, so the answer has only the closing one.
"""

import re

from coldframe.models.chat import OnDelta
from coldframe.models.tags import start_at_end

_OPENERS = ("<think>", "<thinking>", "<thought>")
_CLOSER = "</think>"
_CLOSER_IN_PROSE = re.compile(r"[ \"'`(]</think>[^\n]")
_MAX_HELD = 1000
"""A model that writes nothing but white space must still meet the limit on an answer's size."""


class ThinkTags:
    """An opening tag counts only at the very start: later on, the model is writing about one."""

    def __init__(self, emit: OnDelta, *, expects_closer: bool = False) -> None:
        """With `expects_closer`, an answer with no opening tag is shown as reasoning until the closing one."""
        self.lacked_opener = False
        """Known once the answer is settled."""
        self._emit = emit
        self._expects_closer = expects_closer
        self._read = self._at_start
        self._held = ""
        self._closer = ""
        self._thought: list[str] = []
        self._answer: list[str] = []

    def feed(self, text: str) -> None:
        text, self._held = self._held + text, ""
        self._read(text)

    def flush(self) -> None:
        held, self._held = self._held, ""
        if self._closer:
            self._think(held)
        else:
            self._in_answer(held)

    def settle(self) -> tuple[str | None, str]:
        """Once the answer is whole: what was wrongly shown as text, if anything, and the real text."""
        if self.lacked_opener and self._read == self._inside:  # The closing tag never came, so that was the answer.
            self.lacked_opener = False
            self._in_answer("".join(self._thought))
        text = "".join(self._answer)
        thought, closed, answer = text.partition(_CLOSER)
        if self._closer or not closed or _is_mention(thought, answer):
            return None, text
        self.lacked_opener = True
        return thought.strip(), answer.lstrip()

    def _at_start(self, text: str) -> None:
        start = text[:_MAX_HELD].lstrip() + text[_MAX_HELD:]
        if opener := next(filter(start.startswith, _OPENERS), None):
            self._closer = opener.replace("<", "</")
            self._read = self._inside
            self._read(start.removeprefix(opener))
        elif any(opener.startswith(start) for opener in _OPENERS):
            self._held = text
        elif self._expects_closer:
            self._closer, self._read, self.lacked_opener = _CLOSER, self._inside, True
            self._read(text)
        else:
            self._read = self._in_answer
            self._read(text)

    def _inside(self, text: str) -> None:
        thought, closed, rest = text.partition(self._closer)
        self._held = "" if closed else start_at_end(text, self._closer)
        self._think(thought.removesuffix(self._held))
        if closed:
            self._read = self._after
            self._read(rest)

    def _after(self, text: str) -> None:
        if text := text.lstrip():
            self._read = self._in_answer
            self._read(text)

    def _in_answer(self, text: str) -> None:
        self._answer.append(text)
        self._emit("text", text)

    def _think(self, text: str) -> None:
        self._thought.append(text)
        self._emit("reasoning", text)


def _is_mention(before: str, after: str) -> bool:
    """Whether a closing tag stands in code, in a sentence, or after an opening tag that was itself only quoted."""
    in_code = before.count("`") % 2 == 1
    return in_code or "<think>" in before or bool(_CLOSER_IN_PROSE.match(before[-1:] + _CLOSER + after[:1]))
