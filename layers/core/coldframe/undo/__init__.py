"""Taking a change set back, without taking back what others did since."""

from coldframe.undo.history import ChangeSetShown, show
from coldframe.undo.preview import Preview, UndoConflict
from coldframe.undo.undo import Outcome, Undo

__all__ = ["ChangeSetShown", "Outcome", "Preview", "Undo", "UndoConflict", "show"]
