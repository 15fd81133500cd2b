"""The board: notes, tasks and the like, on an endless canvas."""

from coldframe.toolboxes.board.tools import board

__all__ = ["board"]
