"""Reasoning that a server left in the text, as a leading `<think>…</think>`."""

from coldframe.models.chat import OnDelta
from coldframe.models.tags import start_at_end

_OPENERS = ("<think>", "<thinking>", "<thought>")
_MAX_HELD = 1000
"""A model that writes nothing but white space must still meet the limit on an answer's size."""


class ThinkTags:
    """Only a tag at the very start counts: later on, the model is writing about one."""

    def __init__(self, emit: OnDelta) -> None:
        self._emit = emit
        self._read = self._at_start
        self._held = ""
        self._closer = ""

    def feed(self, text: str) -> None:
        text, self._held = self._held + text, ""
        self._read(text)

    def flush(self) -> None:
        held, self._held = self._held, ""
        self._emit("reasoning" if self._closer else "text", held)

    def _at_start(self, text: str) -> None:
        start = text[:_MAX_HELD].lstrip() + text[_MAX_HELD:]
        if opener := next(filter(start.startswith, _OPENERS), None):
            self._closer = opener.replace("<", "</")
            self._read = self._inside
            self._read(start.removeprefix(opener))
        elif any(opener.startswith(start) for opener in _OPENERS):
            self._held = text
        else:
            self._read = self._in_answer
            self._read(text)

    def _inside(self, text: str) -> None:
        thought, closed, rest = text.partition(self._closer)
        self._held = "" if closed else start_at_end(text, self._closer)
        self._emit("reasoning", thought.removesuffix(self._held))
        if closed:
            self._read = self._after
            self._read(rest)

    def _after(self, text: str) -> None:
        if text := text.lstrip():
            self._read = self._in_answer
            self._read(text)

    def _in_answer(self, text: str) -> None:
        self._emit("text", text)
