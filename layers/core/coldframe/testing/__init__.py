"""A scripted model that speaks the real wire protocol, for Coldframe's tests and for yours."""

from coldframe.testing.scripted import ScriptedModel
from coldframe.testing.steps import Call, Frames, Gate, Pause, Refuse, Step, Think

__all__ = ["Call", "Frames", "Gate", "Pause", "Refuse", "ScriptedModel", "Step", "Think"]
