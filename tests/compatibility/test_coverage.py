"""The folders hold one of each thing that this release stores. Add a new kind to story.py, and write a folder."""

import json
import re
from pathlib import Path
from typing import get_args

import pytest

import coldframe
from coldframe.app import App, Settings
from coldframe.sessions.entries import Entry
from coldframe.spaces.commits import Source
from coldframe.storage.formats import FORMAT
from coldframe.toolboxes.board import board
from coldframe.toolboxes.garden import garden
from tests.compatibility.folders import FOLDERS

DOCS = Path(__file__).parents[2] / "docs"

NAME = re.compile(r'"([a-z-]+)/[{"]|(?:Table|Single)\([^,]+, "([a-z-]+)"')
"""How the source spells a log, a group of records, or a folder of blobs."""

EXCUSED = {
    "values": "a root in S3",
    "blobs": "a root in S3",
    "answers": "only on Lambda, and for minutes",
    "schedule": "part of an idempotency key",
}


def in_logs(prefix):
    return [json.loads(row.value) for folder in FOLDERS for log, row in folder.rows() if log.startswith(prefix)]


def in_records(prefix):
    return [record for folder in FOLDERS for record in folder.records() if record.group.startswith(prefix)]


def first_column(page, heading):
    table = (DOCS / page).read_text(encoding="utf-8").partition(f"| {heading} |")[2].partition("\n\n")[0]
    return {name for row in table.splitlines() for name in re.findall(r"`([a-z-]+)`", row.split("|")[1])}


def test_every_kind_of_log_record_and_blob_is_in_a_folder():
    sources = (file.read_text(encoding="utf-8") for file in Path(coldframe.__file__).parent.rglob("*.py"))
    storing = (source for source in sources if "coldframe.storage" in source or "blobs." in source)
    spelled = {prefix or group for source in storing for prefix, group in NAME.findall(source)}
    names = [record.group for record in in_records("")]
    names += [name for folder in FOLDERS for name in (*folder.blobs(), *dict(folder.rows()))]
    held = {name.partition("/")[0] for name in names}

    assert spelled - held - set(EXCUSED) == set()
    assert set(EXCUSED) <= spelled, "The pattern no longer sees what it did."


def test_every_kind_of_log_entry_is_in_a_folder():
    entries = {entry["type"] for row in in_logs("sessions/") for entry in row["entries"]}
    commits = in_logs("spaces/")
    sources = {commit["origin"]["source"] for commit in commits if "origin" in commit}
    kinds = {change["after"]["kind"] for commit in commits for change in commit["changes"] if "after" in change}

    assert {entry.model_fields["type"].default for entry in get_args(Entry)} - entries == set()
    assert set(get_args(Source)) - sources == set()
    assert {entity.kind_name() for entity in (*board.entities, *garden.entities)} - kinds == set()


def test_every_kind_of_job_and_of_due_work_is_in_a_folder(embedded):
    app = App(Settings(), storage=embedded)

    assert set(app.jobs.kinds) - {json.loads(record.value)["kind"] for record in in_records("jobs/")} == set()
    assert set(app.clock._handlers) - {record.key for record in in_records("due/")} == set()


def test_every_event_in_the_manual_is_in_a_recorded_stream():
    """So that a release which drops one, or one of its fields, fails `test_every_answer_still_holds`."""
    told = first_column("api.md", "`CUSTOM` event") | first_column("jobs.md", "Event")
    answers = (each for folder in FOLDERS for each in folder.recorded["answers"].values())
    streams = (answer for each in answers for path, answer in each.items() if path.endswith("/events"))

    assert {"summary", "job-error"} <= told, "The tables are no longer found."
    assert told - {event.get("name") for stream in streams for event in stream} == set()


def test_this_format_has_a_folder():
    assert f"format-{FORMAT}" in [folder.path.name for folder in FOLDERS]


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.path.name)
def test_a_folder_is_small_and_holds_no_path_or_secret(folder):
    content = b"".join(file.read_bytes() for file in folder.path.rglob("*") if file.is_file())

    assert len(content) < 1_000_000
    assert re.findall(rb"/(?:tmp|home|root|Users|var)/\w+|\bsk-\w+|\bcfs?_\w+_(?!0{50})[0-9a-f]{64}", content) == []
