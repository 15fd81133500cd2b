"""A change that is stored now and committed later, on whatever the head is by then."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress

from coldframe.data import Data
from coldframe.memory import rules
from coldframe.memory.commits import Commit, Files
from coldframe.memory.lines import Clash, carry_over
from coldframe.memory.snapshot import Snapshot


class Edit(Data):
    path: str
    version: str
    """Of the file when the edit was proposed."""
    content: str | None = None


class Proposal(Data):
    id: str
    message: str
    edits: list[Edit]
    yields: bool
    """Whether it gives way to a later change that it clashes with, as an undo does."""

    def onto(self, snapshot: Snapshot) -> Files:
        """The files to commit. This cannot fail: the proposal's turn has already been told that it is saved."""
        files: dict[str, str | None] = {}
        for edit in self.edits:
            if not self.yields:
                files[edit.path] = edit.content
            with suppress(Clash):
                files[edit.path] = carry_over(snapshot.content(edit.version), edit.content, snapshot.get(edit.path))
        for number, path in enumerate(rules.crowded_out(snapshot, files), 1):
            content = files.pop(path)
            if not self.yields:
                # Its name has been taken since, and taking it back could cost a whole folder.
                files[f"unfiled-{self.id}-{number}.md"] = content
        return snapshot.differing(files)


def reverse(snapshot: Snapshot, commits: Sequence[Commit]) -> tuple[Files, dict[str, str]]:
    """The files with these commits (oldest first) taken back, and why each of the others has to stay."""
    steps: dict[str, list[tuple[str | None, str | None]]] = defaultdict(list)
    for change in (change for commit in commits for change in commit.changes):
        earlier = steps[change.path]
        # Writes with no other between them are one step, so what the file held midway cannot clash.
        before = earlier.pop()[0] if earlier and earlier[-1][1] == change.before else change.before
        if before != change.after:
            earlier.append((before, change.after))

    files: dict[str, str | None] = {}
    conflicts: dict[str, str] = {}
    for path, versions in steps.items():
        content = snapshot.get(path)
        try:
            for before, after in reversed(versions):
                content = carry_over(snapshot.content(after), snapshot.content(before), content)
            files[path] = content
        except Clash as clash:
            conflicts[path] = str(clash)
    for path, reason in rules.crowded_out(snapshot, files).items():
        del files[path]
        conflicts[path] = f"Its name has been taken since: {reason}."
    return snapshot.differing(files), conflicts
