"""The change feed: the log, a bounded stretch at a time."""

from coldframe import text
from coldframe.data import Data, Json
from coldframe.spaces.ledger import Ledger

MAX_COMMITS = 200
MAX_CHARACTERS = 1_000_000
"""Only a single commit makes a longer answer: half of one would show a state that never was."""


class Changes(Data):
    seq: int
    entities: dict[str, Json | None]
    """Each entity that changed, as it was at `seq`; null if it is gone."""
    more: bool


def changes_after(ledger: Ledger, after: int) -> Changes:
    found, size = Changes(seq=after, entities={}, more=False), 0
    for taken, commit in enumerate(ledger.follow(after=after)):
        entities = {change.id: change.after for change in commit.changes}
        size += len(text.to_json(entities))
        if taken == MAX_COMMITS or (taken and size > MAX_CHARACTERS):
            found.more = True
            break
        found.seq += 1
        found.entities |= entities
    return found
