"""The same answers with no socket: an HTTP transport for the openai client."""

from collections.abc import Iterator

import httpx2

from coldframe.models.attempt import current_attempt
from coldframe.models.chat import Abort
from coldframe.models.failures import broke_off
from coldframe.testing.server import Handle, Received
from coldframe.testing.steps import Frames


class ScriptedTransport(httpx2.BaseTransport):
    def __init__(self, handle: Handle) -> None:
        self._handle = handle

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        answer = self._handle(Received(request.url.path, dict(request.headers), request.read()))
        attempt = current_attempt.get(None)
        body = _Body(answer, attempt.abort if attempt else Abort())
        return httpx2.Response(answer.status, headers=answer.headers, stream=body)


class _Body(httpx2.SyncByteStream):
    def __init__(self, answer: Frames, abort: Abort) -> None:
        self._answer = answer
        self._abort = abort

    def __iter__(self) -> Iterator[bytes]:
        try:
            yield from self._answer.pieces(self._abort.is_set)
        except ConnectionError:
            raise broke_off() from None
        if self._answer.drop:
            raise broke_off()
