"""The processes that are measured, and their CPU time as the kernel counts it from outside."""

import os
import socket
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

ROOT = Path(__file__).parents[2]


@contextmanager
def running(command, variables=None, **options):
    path = os.pathsep.join(filter(None, [str(ROOT), os.environ.get("PYTHONPATH")]))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    environment = os.environ | {"PYTHONPATH": path} | (variables or {})
    with subprocess.Popen(command, env=environment, cwd=ROOT, **pipes | options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def under_uvicorn(python, app, variables):
    """With the stream function's options. Its port is open before it starts, so that no polling is counted."""
    options = "--interface asgi3 --lifespan off --ws none --no-access-log --no-proxy-headers --log-level warning"
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url, fd = f"http://127.0.0.1:{listener.getsockname()[1]}", listener.fileno()
        command = [python, "-m", "uvicorn", app, "--fd", str(fd), *options.split()]
        with running(command, variables, pass_fds=[fd], stdout=subprocess.DEVNULL) as process:
            listener.close()
            yield process, url


def cpu_seconds(process):
    """Of all its threads, to the nanosecond. This is the clock that Linux's `clock_getcpuclockid` names."""
    return time.clock_gettime(~process.pid << 3 | 2)


def settled_cpu_seconds(process):
    """Once it has stopped working, since a turn tidies up after its last event."""
    before = cpu_seconds(process)
    while True:
        time.sleep(0.02)
        if (after := cpu_seconds(process)) - before < 0.0005:
            return after
        before = after


def peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6
