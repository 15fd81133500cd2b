"""`python confinement.py PORTS COMMAND...` is `coldframe COMMAND...`, with bounds on what bad input can make it do.

It can reach only the given ports of 127.0.0.1, and look up no name. On Linux its memory is capped too.
"""

import resource
import sys

MEMORY_BYTES = 1_000_000_000
"""Of heap, threads' stacks included. The API's function on Lambda has more."""
BARRED = "Barred by the test:"


def _bar_all_but(ports):
    allowed = [("127.0.0.1", port) for port in ports]

    def audit(event, arguments):
        if event in ("socket.connect", "socket.sendto", "socket.sendmsg"):
            target = arguments[1]
            if target is None or target in allowed:
                return
        elif event == "socket.getaddrinfo":
            target = arguments[0]
            if target in ("127.0.0.1", b"127.0.0.1"):
                return
        elif event in ("socket.gethostbyname", "socket.gethostbyaddr", "socket.getnameinfo"):
            target = arguments[0]
        else:
            return
        print(BARRED, event, repr(target), file=sys.stderr, flush=True)
        raise PermissionError(BARRED)

    sys.addaudithook(audit)


if __name__ == "__main__":
    _bar_all_but(map(int, sys.argv.pop(1).split(",")))
    if sys.platform == "linux":
        resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_BYTES, MEMORY_BYTES))

    from coldframe.cli import main

    main()
