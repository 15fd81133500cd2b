"""Comparing and merging notes by lines."""

from itertools import pairwise

from coldframe.git import texts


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
    base = _lines(before)
    edits = sorted({edit for changed in (present, after) for edit in texts.find_edits(base, _lines(changed))})
    if any(_overlap(first, second) for first, second in pairwise(edits)):
        raise Clash("The same lines have been edited since.")
    for edit in reversed(edits):
        base[edit.start : edit.end] = edit.lines
    return b"\n".join(base).decode()


def diff(path: str, before: str | None, after: str | None) -> str:
    """A unified diff."""
    hunks = texts.compare((before or "").encode(), (after or "").encode()).hunks.decode()
    old, new = "/dev/null" if before is None else f"a/{path}", "/dev/null" if after is None else f"b/{path}"
    return hunks and f"--- {old}\n+++ {new}\n{hunks}"


def _lines(content: str) -> list[bytes]:
    return content.encode().split(b"\n")


def _overlap(first: texts.Edit, second: texts.Edit) -> bool:
    if first.start == second.end:
        # Both add lines at one place. Both stay, unless that would say something twice.
        return any(line.strip() for line in set(first.lines) & set(second.lines))
    return first.end > second.start
