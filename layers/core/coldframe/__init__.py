"""Coldframe's public API: all that a toolbox needs."""

from coldframe.agent import Context, Toolbox, ToolContext
from coldframe.agent.entity_fields import EntityFields
from coldframe.agent.listing import brief, fitting, mentions
from coldframe.data import Data, Input
from coldframe.errors import ColdframeError, Conflict, Forbidden, Invalid, NotFound, TooLarge
from coldframe.ids import next_moment
from coldframe.spaces import Draft, Entity, Ref, Violation

__all__ = [
    "ColdframeError",
    "Conflict",
    "Context",
    "Data",
    "Draft",
    "Entity",
    "EntityFields",
    "Forbidden",
    "Input",
    "Invalid",
    "NotFound",
    "Ref",
    "TooLarge",
    "ToolContext",
    "Toolbox",
    "Violation",
    "brief",
    "fitting",
    "mentions",
    "next_moment",
]
