"""The garden: beds and what grows in them, on a plan drawn to scale. It uses only Coldframe's public API."""

from coldframe.toolboxes.garden.toolbox import garden

__all__ = ["garden"]
