"""Coldframe's public API: all that a toolbox needs."""

from coldframe.agent import Toolbox, ToolContext
from coldframe.data import Data, Input
from coldframe.errors import ColdframeError, Conflict, Forbidden, Invalid, NotFound
from coldframe.spaces import Draft, Entity, Ref, Violation

__all__ = [
    "ColdframeError",
    "Conflict",
    "Data",
    "Draft",
    "Entity",
    "Forbidden",
    "Input",
    "Invalid",
    "NotFound",
    "Ref",
    "ToolContext",
    "Toolbox",
    "Violation",
]
