"""A peer with no server around it. For each number of earlier messages that it reads, it prints a turn's answer."""

import asyncio
import os
import sys
from importlib import import_module

from tests.bench import w1

peer = import_module(f"tests.bench.peers.{os.environ['PEER']}")


async def main():
    histories = {}
    for line in sys.stdin:
        # Built once, in the peer's own types: it stores nothing, so it has nothing to parse.
        if line not in histories:
            histories[line] = peer.history([(w1.SMALL_TALK, w1.SMALL_ANSWER)] * (int(line) // 2))
        print("".join([delta async for delta in peer.turn(histories[line])]), flush=True)


asyncio.run(main())
