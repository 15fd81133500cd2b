"""A Chat Completions server in a process of its own, lean enough to pace 200 answers on part of a core.

What it does depends on the last question. It refuses a W1 request that lacks a tool or a right result.
"""

import asyncio
import json
import sys
import time
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from urllib.request import urlopen

from tests.bench import w1
from tests.bench.processes import running

EDITING = "Add the notes."
"""As W1, but each call adds a note to the board."""
PACED = "Count slowly."
"""Each token is the time at which it was due, on the monotonic clock that all processes share."""
TOKENS_A_SECOND = 30
PACED_TOKENS = 300

_HEADERS = b"HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nTransfer-Encoding: chunked\r\n\r\n"


@dataclass(frozen=True)
class Model:
    url: str

    def turn_started(self):
        """Of the latest turn: when its first request came, and how many messages were before its question."""
        with urlopen(f"{self.url}/latest") as answer:
            return json.load(answer)


@contextmanager
def scripted_model():
    with running([sys.executable, "-m", "tests.bench.model"]) as process:
        yield Model(f"http://127.0.0.1:{int(process.stdout.readline())}/v1")


def _chunk(data):
    return b"%x\r\n%b\r\n" % (len(data), data)


def _frame(delta=None, reason=None, **rest):
    choices = [] if rest else [{"index": 0, "delta": delta or {}, "finish_reason": reason}]
    frame = {"id": "chatcmpl-1", "object": "chat.completion.chunk", "created": 1, "model": "w1", "choices": choices}
    return _chunk(f"data: {json.dumps(frame | rest)}\n\n".encode())


def _ending(reason):
    usage = {"prompt_tokens": 1000, "completion_tokens": 100, "total_tokens": 1100}
    return [_frame(reason=reason), _frame(usage=usage), _chunk(b"data: [DONE]\n\n") + _chunk(b"")]


def _saying(words):
    return [*(_frame({"content": word}) for word in words), *_ending("stop")]


def _calling(step, name, arguments):
    call = {"index": 0, "id": f"call_{step}", "type": "function", "function": {"name": name, "arguments": ""}}
    rest = {"index": 0, "function": {"arguments": json.dumps(arguments)}}
    return [_frame({"tool_calls": [call]}), _frame({"tool_calls": [rest]}), *_ending("tool_calls")]


_OPENING = _frame({"role": "assistant", "content": ""})
_ANSWER = _saying(w1.WORDS)


def _text(message):
    content = message["content"]
    return content if isinstance(content, str) else "".join(part["text"] for part in content)


def _script(request, question, results):
    step = len(results)
    if question.startswith(w1.QUESTION):
        assert {tool.__name__ for tool in w1.TOOLS} <= {tool["function"]["name"] for tool in request["tools"]}
        assert results == [str(w1.add(**call)) for call in w1.CALLS[:step]], results
        return _calling(step, "add", w1.CALLS[step]) if w1.CALLS[step:] else _ANSWER
    if question.startswith(EDITING):
        assert not any("error" in result for result in results), results
        shapes = [{"kind": "note", "text": f"Note {step}", "x": 0, "y": 0}]
        return _calling(step, "create_shapes", {"shapes": shapes}) if w1.CALLS[step:] else _ANSWER
    return _saying([w1.SMALL_ANSWER])


async def _pace(writer):
    start = time.monotonic()
    for token in range(PACED_TOKENS):
        due = start + token / TOKENS_A_SECOND
        await asyncio.sleep(due - time.monotonic())
        writer.write(_frame({"content": f"{due:.4f} "}))
    writer.writelines(_ending("stop"))


class _Server:
    def __init__(self):
        self._latest = {}

    async def serve(self, reader, writer):
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            try:
                while True:
                    head = (await reader.readuntil(b"\r\n\r\n")).lower()
                    if head.startswith(b"get"):
                        writer.write(_HEADERS + _chunk(json.dumps(self._latest).encode()) + _chunk(b""))
                    else:
                        length = int(head.partition(b"content-length:")[2].split()[0])
                        await self._answer(time.monotonic(), json.loads(await reader.readexactly(length)), writer)
            finally:
                writer.close()

    async def _answer(self, came, request, writer):
        messages = [message for message in request["messages"] if message["role"] not in ("system", "developer")]
        earlier = max(position for position, message in enumerate(messages) if message["role"] == "user")
        question, results = _text(messages[earlier]), [_text(m) for m in messages[earlier:] if m["role"] == "tool"]
        if not results:
            self._latest = {"at": came, "earlier": earlier}
        writer.write(_HEADERS + _OPENING)
        if question.startswith(PACED):
            await _pace(writer)
        else:
            for frame in _script(request, question, results):
                writer.write(frame)


async def _main():
    server = await asyncio.start_server(_Server().serve, "127.0.0.1", 0, backlog=1024)
    print(server.sockets[0].getsockname()[1], flush=True)
    await asyncio.to_thread(sys.stdin.read)


if __name__ == "__main__":
    asyncio.run(_main())
