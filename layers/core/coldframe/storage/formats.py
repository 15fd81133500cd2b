"""One number for the format of all that is stored. docs/compatibility.md says when it goes up."""

from contextlib import suppress
from functools import partial

from coldframe.data import Data
from coldframe.errors import Conflict, Invalid
from coldframe.storage.ports import Record, Records
from coldframe.storage.retries import persist

FORMAT = 1

_GROUP = _KEY = "format"


class Mark(Data):
    """All that a release can expect to understand of a later one's data."""

    format: int = FORMAT


def refuse_newer(found: int, what: str) -> None:
    if found > FORMAT:
        raise Invalid(
            f"{what} has format {found}, from a newer Coldframe; this one reads format {FORMAT}. "
            "Nothing was changed. Upgrade Coldframe."
        )


def check_table(records: Records, name: str) -> bool:
    """Refuse a table of a newer format, in one read. False if the table has no mark yet."""
    record = persist(partial(records.get, _GROUP, _KEY))
    if record:
        refuse_newer(Mark.model_validate_json(record.value).format, f"The data in the table {name}")
    return record is not None


def adopt_table(records: Records, name: str) -> None:
    """The same, and mark a new one. The mark covers the bucket too, whose files mean nothing without their table."""
    while not check_table(records, name):
        with suppress(Conflict):
            return persist(partial(records.put, Record(_GROUP, _KEY, Mark().to_json()), expect=None))
    return None
