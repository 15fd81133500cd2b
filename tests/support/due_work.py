"""What the clock has on record, and letting its time come."""

from dataclasses import replace

from coldframe.errors import Conflict
from coldframe.ids import new_id


def pending(storage, *kinds):
    """The due records of some kinds, or of all, however far off they are."""
    return [record for record in storage.records.due(float("inf"), limit=1000) if not kinds or record.key in kinds]


def fall_due(storage, records):
    """Make them late, for the next tick to find. False if somebody else changed one of them first."""
    untouched = True
    for record in records:
        try:
            storage.records.put(replace(record, due=1, version=new_id()), expect=record.version)
        except Conflict:
            untouched = False
    return untouched
