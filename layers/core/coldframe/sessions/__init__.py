"""Conversations. A session is a log; its turns, messages and events are all derived from that."""

from coldframe.sessions.directory import Session, Sessions
from coldframe.sessions.history import History, Step, Turn
from coldframe.sessions.transcript import Transcript

__all__ = ["History", "Session", "Sessions", "Step", "Transcript", "Turn"]
