"""Comparing and merging texts by lines."""

from difflib import SequenceMatcher, unified_diff
from io import StringIO
from itertools import pairwise
from typing import NamedTuple


class _Hunk(NamedTuple):
    start: int
    end: int
    lines: tuple[str, ...]


class Clash(Exception):
    """Two changes to one file cannot both be kept. The text says what happened to the file."""


def carry_over(before: str | None, after: str | None, present: str | None) -> str | None:
    """Make the change from `before` to `after` in a file that now holds `present`. None stands for no file.

    Unlike git, this merges changes that only touch. Notes are mostly lists, and taking back one line must not
    fail because another was added below it.
    """
    if present in (before, after):
        return after
    if present is None:
        raise Clash("It has been deleted since.")
    if before is None:
        raise Clash("Another file has been written there since.")
    if after is None:
        raise Clash("It has been edited since.")
    base = before.split("\n")
    hunks = sorted({*_hunks(base, present), *_hunks(base, after)})
    if any(_overlap(first, second) for first, second in pairwise(hunks)):
        raise Clash("The same lines have been edited since.")
    for hunk in reversed(hunks):
        base[hunk.start : hunk.end] = hunk.lines
    return "\n".join(base)


def diff(path: str, before: str | None, after: str | None) -> str:
    """A unified diff."""
    lines = unified_diff(
        StringIO(before).readlines(),
        StringIO(after).readlines(),
        "/dev/null" if before is None else f"a/{path}",
        "/dev/null" if after is None else f"b/{path}",
    )
    return "".join(line if line.endswith("\n") else f"{line}\n\\ No newline at end of file\n" for line in lines)


def _hunks(base: list[str], changed: str) -> list[_Hunk]:
    lines = changed.split("\n")
    opcodes = SequenceMatcher(None, base, lines).get_opcodes()
    return [_Hunk(start, end, tuple(lines[low:high])) for tag, start, end, low, high in opcodes if tag != "equal"]


def _overlap(first: _Hunk, second: _Hunk) -> bool:
    if first.start == second.end:
        # Both add lines at one place. Both stay, unless that would say something twice.
        return any(line.strip() for line in set(first.lines) & set(second.lines))
    return first.end > second.start
