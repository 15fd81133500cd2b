"""Making a request's reads all at once, ahead of the code that needs them one by one.

That code stays as it is, and finds its answers waiting. They are as of the request's start, and a write
discards those that it touches. A read that nobody made ahead goes to storage as usual.
"""

import contextvars
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

T = TypeVar("T")

_PATIENCE_SECONDS = 1

_readers = ThreadPoolExecutor(48, thread_name_prefix="read-ahead")


@dataclass(slots=True)
class Answers:
    known: dict[str, dict[Hashable, Any]] = field(default_factory=dict)
    """By where it is stored, and then by what was asked."""
    gathering: bool = True


_answers: contextvars.ContextVar[Answers | None] = contextvars.ContextVar("answers", default=None)


def gather(reads: Iterable[Callable[[], object]]) -> Answers:
    """Run them side by side. One that fails or is slow is dropped: whoever needs it after all reads it again."""
    with using(answers := Answers()):
        wait([_readers.submit(contextvars.copy_context().run, read) for read in reads], _PATIENCE_SECONDS)
    answers.gathering = False
    return answers


@contextmanager
def using(answers: Answers | None) -> Iterator[None]:
    """For the block, and for each thread that starts within it, until that calls `stop`."""
    token = _answers.set(answers)
    try:
        yield
    finally:
        _answers.reset(token)


def stop() -> None:
    """From here on, this thread's reads are fresh."""
    _answers.set(None)


def recall(place: str, question: Hashable, read: Callable[[], T], *, once: bool = False) -> T:
    """For an adapter's reads. A log's answer serves `once`, since whoever looks again is looking for news."""
    if not (answers := _answers.get()):
        return read()
    known = answers.known.setdefault(place, {})
    with suppress(KeyError):
        return cast(T, known.pop(question) if once and not answers.gathering else known[question])
    answer = read()
    if answers.gathering:
        known[question] = answer
    return answer


def discard(place: str) -> None:
    """For an adapter's writes, before it makes them."""
    if answers := _answers.get():
        answers.known.pop(place, None)
