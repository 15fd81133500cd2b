"""Several people work while storage fails at random. To try other seeds: `SEEDS=100-150 pytest -m slow THIS_FILE`."""

import logging
import os
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.resilience import workload
from tests.resilience.audit import Audit
from tests.resilience.weather import Weather, at_the_ports, on_the_wire
from tests.support.due_work import pending
from tests.support.faults import BY_HAND
from tests.support.people import Session, eventually, note, ok

pytestmark = [pytest.mark.slow, pytest.mark.timeout(600)]

PEOPLE = ("ann", "bo", "cy", "di")
# Slow retries, or a busy machine, can cost a worker so short a lease. The tries bound how long that goes on.
SETTINGS = {"lease_seconds": 2, "clock_seconds": 0.3, "max_attempts": 5, "job_retry_seconds": 0.1}


def seeds(usual):
    first, _, last = os.environ.get("SEEDS", usual).partition("-")
    return range(int(first), int(last or first) + 1)


@pytest.fixture
def weather_out(serve, model, caplog):
    """Works on two servers that have the `faulty` view of a storage, and then audits the `sound` one."""
    model.respond = workload.respond

    def run(sound, faulty, weather, seed, *, people, earlier_edits=0):
        servers = [serve(storage=faulty, **SETTINGS) for _ in range(2)]
        people = [servers[n % 2].person(name) for n, name in enumerate(people)]
        board = people[0].new_space()
        for _ in range(earlier_edits):
            board.create(note())
        for person in people[1:]:
            board.share(person)
        new = {"spaceId": board.id, "memory": True}
        chats = [Session(person, ok(person.post("/api/sessions", json=new))["id"]) for person in people]
        actors = [workload.Actor(chat, board, seed) for chat in chats]

        with weather, ThreadPoolExecutor(len(actors)) as pool:
            list(pool.map(workload.Actor.act, actors))

        eventually(lambda: not pending(sound, "turn", "job", "undo", "snapshot"), 120)
        auditor = serve(storage=sound, **BY_HAND)
        for actor in actors:
            Audit(auditor, board, actor).check()
            assert "Done" in actor.chat.ask(f"Work {actor.name}-last").result["reply"]
        assert [record for record in caplog.records if record.levelno >= logging.ERROR] == []

    return run


@pytest.mark.parametrize("seed", seeds("1"))
def test_nothing_acknowledged_is_lost_or_doubled_when_the_ports_fail_at_random(weather_out, embedded, seed):
    weather = Weather(seed, log=(0.01, 0.25), records=(0.005, 0.1), blobs=(0.03, 0.25))

    # A snapshot is due at 200 commits, and so falls among the faults.
    weather_out(embedded, at_the_ports(embedded, weather), weather, seed, people=PEOPLE, earlier_edits=185)

    assert set(weather.struck) == {"log", "records", "blobs"}


@pytest.mark.parametrize("seed", seeds("1"))
def test_nothing_acknowledged_is_lost_or_doubled_when_aws_fails_at_random(relay, weather_out, aws, seed):
    weather = Weather(seed, dynamodb=(0.005, 0.12), s3=(0.03, 0.2))
    relay.unplanned = on_the_wire(weather)
    # With the usual four tries, hardly a fault would get past the SDK.
    relayed = aws.emulator.open_storage(aws.table, aws.bucket, endpoint=relay.endpoint, tries=2)

    weather_out(aws.storage, relayed, weather, seed, people=PEOPLE[:3])

    assert set(weather.struck) == {"dynamodb", "s3"}
