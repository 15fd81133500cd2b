"""The threads that work in the background of one process."""

import contextvars
import logging
import threading
import time
from collections.abc import Callable

log = logging.getLogger(__name__)


class Threads:
    """They are daemons: whatever one leaves undone at exit is due work, which the next start picks up."""

    def __init__(self) -> None:
        self._running: set[threading.Thread] = set()

    def start(self, work: Callable[[], object]) -> None:
        context = contextvars.copy_context()
        threading.Thread(target=context.run, args=(self._run, work), name="coldframe-work", daemon=True).start()

    def join(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        for thread in self._running.copy():
            thread.join(max(deadline - time.monotonic(), 0))

    def _run(self, work: Callable[[], object]) -> None:
        self._running.add(threading.current_thread())
        try:
            work()
        except Exception:
            log.exception("Background work failed; the clock will try it again")
        finally:
            self._running.discard(threading.current_thread())
