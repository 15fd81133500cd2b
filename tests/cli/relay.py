"""A proxy before a test's server, which can lose a turn's stream."""

from contextlib import contextmanager

import httpx2

from coldframe.testing import Frames
from coldframe.testing.server import LoopbackServer


@contextmanager
def cutting_relay(url, cuts):
    """Each stream is cut just after the next of `cuts`. Yields the relay's URL, and the streams asked for."""
    cuts, streams = list(cuts), []

    def handle(request):
        passed = {name: value for name, value in request.headers.items() if name != "host"}
        method = "POST" if request.body else "GET"
        answer = httpx2.request(method, url + request.path, headers=passed, content=request.body, verify=False)
        headers = {name: answer.headers[name] for name in ("content-type", "x-run-id") if name in answer.headers}
        if request.path.startswith("/stream/"):
            streams.append(request)
            if cuts:
                cut = cuts.pop(0)
                return Frames([answer.content[: answer.content.index(cut) + len(cut)]], headers=headers, drop=True)
        return Frames([answer.content], answer.status_code, headers)

    relay = LoopbackServer(handle)
    try:
        yield relay.url, streams
    finally:
        relay.stop()
