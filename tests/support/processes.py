"""Real `coldframe serve` processes, to kill, to pause and to measure."""

import os
import re
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import psutil


class Process:
    def __init__(self, popen):
        self._popen = popen
        self._url = None

    @property
    def url(self):
        """Waits for the sign-in link, so that several processes can start side by side."""
        while not self._url:
            line = self._popen.stdout.readline()
            assert line, "coldframe serve ended before it printed its link."
            self._url = (found := re.search(r"http://127\.0\.0\.1:\d+", line)) and found[0]
        return self._url

    def kill(self):
        self._popen.kill()
        self._popen.wait()

    def pause(self):
        self._popen.send_signal(signal.SIGSTOP)
        os.waitpid(self._popen.pid, os.WUNTRACED)

    def wake(self):
        self._popen.send_signal(signal.SIGCONT)

    def interrupt(self):
        """As Ctrl-C does. Returns the exit status."""
        self._popen.send_signal(signal.SIGINT)
        return self._popen.wait(60)

    @contextmanager
    def growing_by_at_most(self, megabytes):
        """Kills the process if its memory grows by more, before it can take the machine's."""
        process, done = psutil.Process(self._popen.pid), threading.Event()
        sizes = [process.memory_info().rss]

        def watch():
            while not done.wait(0.01):
                sizes.append(process.memory_info().rss)
                if sizes[-1] - sizes[0] > megabytes * 10**6:
                    return self._popen.kill()
            return None

        watcher = threading.Thread(target=watch)
        watcher.start()
        try:
            yield
        finally:
            done.set()
            watcher.join()
            assert (max(sizes) - sizes[0]) / 10**6 <= megabytes, "The server took too much memory."


@contextmanager
def serving(data, variables, *, under=(), stderr=None):
    """`under` is a command that runs the server."""
    command = [*under, sys.executable, "-m", "coldframe.cli", "serve", "--port", "0", "--data", data, "--no-browser"]
    env = os.environ | {"COLDFRAME_TRUSTED_TOOLS": "*"} | variables
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE, stderr=stderr, text=True) as popen:
        try:
            yield Process(popen)
        finally:
            popen.kill()
