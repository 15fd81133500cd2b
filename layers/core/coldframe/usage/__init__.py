"""What each person has used, and whether they may start more."""

from coldframe.usage.meter import Budget, Meter, Month, Purpose
from coldframe.usage.settings import UsageSettings
from coldframe.usage.starts import Starts

__all__ = ["Budget", "Meter", "Month", "Purpose", "Starts", "UsageSettings"]
