"""Whatever must happen later is a record with a due time."""

from coldframe.clock.clock import PURGE_DELAY, Clock, Lease
from coldframe.clock.threads import Threads

__all__ = ["PURGE_DELAY", "Clock", "Lease", "Threads"]
