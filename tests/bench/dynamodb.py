"""What the stream function asks of DynamoDB and S3, as seen on the wire to moto."""

import sqlite3
import time
from contextlib import closing

from coldframe.storage import Record, Row
from tests.bench import ours, w1
from tests.bench.figures import Figure
from tests.bench.model import EDITING
from tests.bench.processes import settled_cpu_seconds
from tests.deploy.counting import Meter
from tests.support.aws import run_emulator
from tests.support.people import Session, Stream

_TURNS = (1, 50, 1000)
_LATENCY_SECONDS = 0.05


def write_units(model):
    """moto slows as its table grows, so the turns between those that are counted run on SQLite, and are copied."""
    with (
        run_emulator() as emulator,
        ours.data_folder() as (folder, tenant),
        ours.served(model, folder, tenant) as local,
        Meter(emulator.endpoint) as meter,
    ):
        session, done = tenant.new_session(local.person), 0

        def counted(question):
            aws = emulator.deploy()
            _copy(folder, aws.storage)
            # On a large table moto is so slow that the turn would outlast a third of its lease, and renew it.
            variables = aws.env | {"AWS_ENDPOINT_URL": meter.url}
            with ours.stream_function(model, variables, tenant, lease_seconds=600) as function:
                meter.take()
                ours.ask_w1(Session(function.person, session.id), question)
            written = meter.take()["writes"]
            assert written, "Nothing passed the meter."
            return written

        editing, units = counted(EDITING), {}
        for turn in _TURNS:
            for _ in range(done, done := turn - 1):
                ours.ask_w1(session)
            settled_cpu_seconds(local.process)
            units[turn] = counted(w1.QUESTION)
    detail = ", ".join(f"{units[turn]} at turn {turn:,}" for turn in _TURNS)
    yield Figure("DynamoDB write units", max(units.values()), "", 25, detail)
    yield Figure("DynamoDB write units, more than at turn 1", max(units.values()) - units[1], most=0)
    yield Figure("DynamoDB write units, if each of the four calls adds a note", editing, most=25)


def round_trips(model):
    """With each answer held back, requests that are sent together overlap, and count as one."""
    with run_emulator() as emulator, _Slow(emulator.endpoint) as wire:
        aws = emulator.deploy()
        tenant = ours.Tenant.of(aws.storage)

        def trips(ask, *arguments):
            sent = time.monotonic()
            ask(*arguments)
            called = model.turn_started()["at"]
            return [(start, end) for start, end in wire.spans if sent < start and end < called]

        with ours.stream_function(model, aws.env | {"AWS_ENDPOINT_URL": wire.url}, tenant) as function:
            session, other = (tenant.new_session(function.person) for _ in range(2))
            first = trips(ours.ask_w1, session)
            turns = [trips(ours.ask_w1, each) for each in (session, session, other)]
            runs = [trips(_run_in_thread, function.person, str(number)) for number in range(4)]
            again = [trips(_regenerate, other, other.messages("user")[-1]["runId"], undo) for undo in (False, True)]
    for route, warm, more in (
        ("warm", turns, f"; {_in_sequence(first)} in sequence in a new process"),
        ("warm, through AG-UI", runs[1:], f"; {_in_sequence(runs[0])} in sequence to start a first thread"),
        ("warm, to regenerate an answer", again, ""),
    ):
        assert all(warm), "Nothing passed the meter."
        worst = max(warm, key=_in_sequence)
        measure = f"Storage round trips in sequence before the model call, {route}"
        yield Figure(measure, _in_sequence(worst), "", 4, f"{len(worst)} requests{more}")


def _run_in_thread(person, run_id):
    run = {"threadId": "thread", "runId": run_id, "messages": [{"id": run_id, "role": "user", "content": w1.QUESTION}]}
    assert Stream(person.post("/stream/agui", json=run)).finish().text == w1.ANSWER


def _regenerate(session, run_id, undo):
    assert session.replace(run_id, undo=undo).text == w1.ANSWER


class _Slow(Meter):
    def __init__(self, endpoint):
        super().__init__(endpoint)
        self.spans = []

    def answer(self, asked):
        start = time.monotonic()
        time.sleep(_LATENCY_SECONDS)
        answer = super().answer(asked)
        self.spans.append((start, time.monotonic()))
        return answer


def _in_sequence(spans):
    """The longest chain of requests in which each began after the one before was answered."""
    count, free_at = 0, 0
    for start, end in sorted(spans, key=lambda span: span[1]):
        if start >= free_at:
            count, free_at = count + 1, end
    return count


def _copy(folder, storage):
    with closing(sqlite3.connect(next(folder.glob("*.db")))) as database:
        for log, *row in database.execute("SELECT log, seq, value, id FROM logs"):
            storage.log.append(log, Row(*row))
        for record in database.execute("SELECT grp, key, value, due, version FROM records"):
            storage.records.put(Record(*record), expect=None)
