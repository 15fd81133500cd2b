"""Editing a message, or asking for another answer. The log keeps the replaced turns, and every reader skips them."""

from collections.abc import Iterator
from dataclasses import dataclass

from coldframe import text
from coldframe.errors import NotFound
from coldframe.sessions.entries import Asked, Batch, Entry, Replaced, Summarized
from coldframe.sessions.history import UNDO_NOTE, History, Turn, attachments_of
from coldframe.sessions.transcript import Transcript

_RETOLD_CHARACTERS = 12_000


def standing(transcript: Transcript, before: int | None = None) -> Iterator[Batch]:
    """The rows before one, newest first, without what was replaced. `before` is where some standing turn started."""
    gone: set[str] = set()
    gone_from = float("inf")
    for batch in transcript.backwards(before and before + 1):
        kept = [entry for entry in batch.entries if _stands(entry, gone, gone_from)]
        for replaced in (entry for entry in batch.entries if isinstance(entry, Replaced)):
            gone, gone_from = gone | {*replaced.turns}, min(gone_from, replaced.asked_seq)
        if kept and batch.seq != before:
            yield Batch(batch.seq, kept)


def _stands(entry: Entry, gone: set[str], gone_from: float) -> bool:
    if isinstance(entry, Summarized):
        return entry.keep_from <= gone_from
    return getattr(entry, "turn", None) not in gone


@dataclass(frozen=True, slots=True)
class Replacement:
    turns: list[Turn]
    """The turn that is replaced, and all after it."""
    notes: list[str]
    """What the model is to be told again: all that the first was told, and any later undo of an earlier turn."""
    summary: Summarized | None
    """To stand in for the session's, if that tells of these turns."""

    @classmethod
    def of(cls, transcript: Transcript, turn_id: str) -> "Replacement":
        """As of the transcript's last `read`."""
        history = transcript.history
        summary = None
        turns = list(history.turns.values())
        if turn_id not in history.turns:
            earlier, turns = _from_earlier_summary(transcript, turn_id)
            summary = _retold(earlier, turns[: _position(turns, turn_id)], history)
        first, *later = gone = turns[_position(turns, turn_id) :]
        since = [*(note for turn in later for note in turn.notes), *history.notes]
        undos = [n for n in since if n.startswith(UNDO_NOTE) and not any(turn.change_set_id in n for turn in gone)]
        return cls(gone, [*first.notes, *undos], summary)

    @property
    def turn_ids(self) -> list[str]:
        return [turn.id for turn in self.turns]

    def entries(self) -> list[Entry]:
        replaced = Replaced(turns=self.turn_ids, asked_seq=self.turns[0].asked_seq)
        return [replaced, self.summary] if self.summary else [replaced]


def _position(turns: list[Turn], turn_id: str) -> int:
    for position, turn in enumerate(turns):
        if turn.id == turn_id:
            return position
    raise NotFound("This session has no such turn. It may have been replaced already.")


def _from_earlier_summary(transcript: Transcript, turn_id: str) -> tuple[Summarized | None, list[Turn]]:
    """The last summary that knows nothing of a turn, and every turn since."""
    batches: list[Batch] = []
    summaries: list[Summarized] = []
    asked_seq, earlier = 0, None
    for batch in standing(transcript):
        summaries += (entry for entry in batch.entries if isinstance(entry, Summarized))
        batches.append(Batch(batch.seq, [entry for entry in batch.entries if not isinstance(entry, Summarized)]))
        if any(isinstance(entry, Asked) and entry.turn == turn_id for entry in batch.entries):
            asked_seq = batch.seq
        earlier = next((summary for summary in summaries if summary.keep_from <= asked_seq), None)
        if earlier and batch.seq <= earlier.keep_from:
            break
    history = History()
    for batch in reversed(batches):
        history.apply(batch)
    return earlier, list(history.turns.values())


def _retold(earlier: Summarized | None, turns: list[Turn], history: History) -> Summarized:
    """With no model: the turns between go in as they were said, and the next summary shortens them."""
    said = text.clip("".join(f"Person: {t.asked.text}\nAssistant: {t.text}\n\n" for t in turns), _RETOLD_CHARACTERS)
    words = "\n\n".join(filter(None, [earlier.text if earlier else "", said.strip()]))
    keys = (earlier.earlier if earlier else {}) | history.replaced | {turn.id: turn.asked_seq for turn in turns}
    return Summarized(
        text=words,
        keep_from=history.seq + 1,
        notes=[],
        earlier=keys,
        cleared_at=history.cleared_at,
        attachments=attachments_of(earlier, turns) or None,
    )
