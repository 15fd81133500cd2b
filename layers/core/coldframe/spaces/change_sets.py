"""Finding a change set's commits without reading the rest of the log.

The index is written with each snapshot, off the request's path. The commits since then are in memory anyway,
so a lookup is a record brought up to date with those. A commit therefore stays a single write.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from functools import partial

from pydantic import Field

from coldframe.data import Data, Page
from coldframe.errors import NotFound
from coldframe.spaces.commits import Head, Origin, Tally
from coldframe.spaces.state import State
from coldframe.storage import Records, Table

MISSING = "This change set was not found, or you have no access to it."


class ChangeSet(Data):
    origin: Origin
    created_at: datetime
    commits: list[int] = Field(default_factory=list)
    tally: Tally = Field(default_factory=Tally)
    undoes: list[str] = Field(default_factory=list)
    undone_by: str | None = None
    """The latest change set that took this one back. It may have been undone in its turn."""
    undone_at: int = 0
    """The sequence number of the commit that did so."""

    @property
    def id(self) -> str:
        return self.origin.id


class ChangeSets:
    """A space's change sets, as of one state."""

    def __init__(self, records: Records, space_id: str, state: State) -> None:
        self._table = Table(records, f"change-sets/{space_id}", ChangeSet)
        self._known: dict[str, ChangeSet | None] = {}
        self._recent: dict[str, list[Head]] = defaultdict(list)
        for head in state.heads:
            for touched in filter(None, (head.origin.id if head.origin else None, head.undoes)):
                self._recent[touched].append(head)

    def find(self, change_set_id: str) -> ChangeSet | None:
        if change_set_id not in self._known:
            self._known[change_set_id] = self._updated(change_set_id, self._table.get(change_set_id))
        return self._known[change_set_id]

    def get(self, change_set_id: str) -> ChangeSet:
        if found := self.find(change_set_id):
            return found
        raise NotFound(MISSING)

    def is_undone(self, change_set: ChangeSet) -> bool:
        """Whether it was taken back, by something that was not taken back in its turn."""
        undone = False
        link: ChangeSet | None = change_set
        while link and link.undone_by:
            undone, link = not undone, self.find(link.undone_by)
        return undone

    def page(self, cursor: str | None, limit: int) -> Page[ChangeSet]:
        """Newest first."""
        cursor = cursor or None
        stored = {found.id: found for found in self._table.list(after=cursor, limit=limit + 1, reverse=True)}
        recent = (key for key in self._recent if cursor is None or key < cursor)
        ids = sorted({*stored, *recent}, reverse=True)
        # A recent id that is on this page and has a record is in `stored`, since both are in the same order.
        self._known |= {key: self._updated(key, stored.get(key)) for key in ids[:limit]}
        return Page(items=[self.get(key) for key in ids[:limit]], next=ids[limit - 1] if ids[limit:] else None)

    def write_index(self) -> None:
        for key, heads in self._recent.items():
            self._table.update(key, partial(_absorb, key, heads))

    def purge(self) -> None:
        self._table.clear()

    def _updated(self, key: str, stored: ChangeSet | None) -> ChangeSet | None:
        return _absorb(key, self._recent[key], stored) if key in self._recent else stored


def _absorb(key: str, heads: Sequence[Head], stored: ChangeSet | None) -> ChangeSet:
    """Bring a change set up to date. The record may already know some of these commits."""
    change_set = stored or ChangeSet(origin=next(_origins(heads)), created_at=heads[0].at)
    for head, origin in zip(heads, _origins(heads), strict=True):
        if origin.id != key:
            if head.seq > change_set.undone_at:
                change_set.undone_by, change_set.undone_at = origin.id, head.seq
        elif head.seq not in change_set.commits:
            change_set.commits.append(head.seq)
            change_set.tally += head.tally
            change_set.undoes += filter(None, [head.undoes])
    return change_set


def _origins(heads: Iterable[Head]) -> Iterator[Origin]:
    return filter(None, (head.origin for head in heads))
