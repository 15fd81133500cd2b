"""A table's format. tests/storage/test_embedded.py has the folder's."""

import json
from contextlib import closing

import pytest

from coldframe.app import App, Settings
from coldframe.errors import Invalid
from coldframe.storage import Record
from coldframe.storage.formats import FORMAT


@pytest.fixture
def start(aws, monkeypatch):
    for name, value in aws.env.items():
        monkeypatch.setenv(name, value)
    return lambda: App(Settings.read())


def items(aws):
    with closing(aws.emulator.client("dynamodb")) as dynamodb:
        return dynamodb.scan(TableName=aws.table)["Items"]


def test_the_first_start_marks_a_table_and_later_ones_write_nothing(aws, start):
    start()
    (mark,) = items(aws)
    start()

    assert json.loads(mark["v"]["S"]) == {"format": FORMAT}
    assert items(aws) == [mark]


def test_a_table_from_a_newer_version_is_refused_untouched(aws, start):
    aws.storage.records.put(Record("format", "format", '{"format": 99, "news": true}'), expect=None)
    before = items(aws)

    with pytest.raises(Invalid, match=f"table {aws.table} has format 99, from a newer Coldframe"):
        start()
    assert items(aws) == before
