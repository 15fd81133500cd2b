"""Each person's notes, as a git repository in Blobs."""

from coldframe.memory.commits import Change, Commit
from coldframe.memory.memory import Memories, Memory
from coldframe.memory.snapshot import Snapshot

__all__ = ["Change", "Commit", "Memories", "Memory", "Snapshot"]
