"""How late tokens reach a client of `coldframe serve`: the first of one turn, and all those of many at once."""

import asyncio
import json
import time
from statistics import median, quantiles

from tests.bench import ours, w1
from tests.bench.figures import Figure
from tests.bench.model import PACED, PACED_TOKENS
from tests.bench.processes import peak_megabytes

_SAMPLES = 51


def first_token(model):
    """The whole wait, from sending the message. The model answers at once, and its time is not taken off."""
    with ours.data_folder() as (folder, tenant), ours.served(model, folder, tenant) as server:
        session, waits = tenant.new_session(server.person), []
        for _ in range(_SAMPLES):
            sent = time.monotonic()
            with session.asking(w1.SMALL_TALK) as turn:
                turn.until("TEXT_MESSAGE_CONTENT")
                waits.append((time.monotonic() - sent) * 1000)
                assert turn.finish().text == w1.SMALL_ANSWER
            time.sleep(0.05)
    detail = f"95th percentile {quantiles(waits, n=20)[-1]:.0f} ms"
    yield Figure("Delay added to the first token, median", median(waits), "ms", 30, detail)


def crowds(model):
    for turns, most in ((50, 100), (200, None)):
        with (
            ours.data_folder() as (folder, tenant),
            ours.served(model, folder, tenant, max_running_turns=turns) as server,
        ):
            ours.ask_w1(tenant.new_session(server.person))
            sessions = [tenant.new_session(server.person) for _ in range(turns)]
            heard = asyncio.run(_at_once(sessions))
            memory = peak_megabytes(server.process)
        delays = [delay for own in heard if own for delay in own]
        detail = f"median {median(delays):.0f} ms, worst {max(delays):.0f} ms"
        yield Figure(f"{turns} turns at once: 95% of tokens within", quantiles(delays, n=20)[-1], "ms", most, detail)
        yield Figure(f"{turns} turns at once: failed", heard.count(None), most=0)
    yield Figure(f"{turns} turns at once: peak memory", memory, "MB", 500)


async def _at_once(sessions):
    return await asyncio.gather(*map(_delays, sessions))


async def _delays(session):
    """How many ms after the model was due to send it each token came, or None if the turn failed.

    HTTP/1.0 by hand: a client library would take more of the CPU than the server that is measured.
    """
    url, body = session.person.base_url, json.dumps({"message": PACED})
    reader, writer = await asyncio.open_connection(url.host, url.port)
    headers = f"Host: {url.host}\r\nAuthorization: Bearer {session.person.token}\r\nContent-Type: application/json"
    writer.write(
        f"POST {session.turns_path} HTTP/1.0\r\n{headers}\r\nContent-Length: {len(body)}\r\n\r\n{body}".encode()
    )
    delays, event = [], {}
    async for line in reader:
        if line.startswith(b"data: ") and (event := json.loads(line[6:]))["type"] == "TEXT_MESSAGE_CONTENT":
            now = time.monotonic()
            delays += [(now - float(due)) * 1000 for due in event["delta"].split()]
    writer.close()
    whole = event.get("type") == "RUN_FINISHED" and not event["result"]["warning"] and len(delays) == PACED_TOKENS
    return delays if whole else None
