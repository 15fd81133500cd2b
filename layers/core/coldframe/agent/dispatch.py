"""Getting each turn a worker: at once, when the turn before it ends, or when its last worker fell silent."""

import logging
from functools import partial

from coldframe import logs
from coldframe.agent.loop import Loop
from coldframe.agent.services import Services
from coldframe.agent.upkeep import Upkeep
from coldframe.agent.worker import Superseded, Worker
from coldframe.clock import Lease
from coldframe.ids import new_id_in
from coldframe.sessions import History, Session, Turn
from coldframe.sessions.entries import Entry, Started, Wrote, message_id
from coldframe.sessions.transcript import Transcript

log = logging.getLogger(__name__)


def first_start(session: Session, history: History, turn_id: str) -> Started:
    return Started(turn=turn_id, change_set_id=new_id_in(session.space_id), notes=list(history.notes) or None)


class Dispatch:
    DUE = "turn"
    """The clock's name for a session that has a turn to run. Its record is also the worker's lease."""

    def __init__(self, services: Services, upkeep: Upkeep) -> None:
        self._services = services
        self._upkeep = upkeep

    def start(self, session: Session, transcript: Transcript, turn: Turn, lease: Lease) -> None:
        """Run, in the background, a turn that the caller has just logged as started."""
        worker = Worker(transcript, turn, 1, lease, self._services.limits)
        self._services.threads.start(partial(self._work, session, worker, lease))

    def take_over(self, lease: Lease) -> None:
        """Start the session's next turn, or resume the one whose lease ran out."""
        session = self._services.sessions.find(lease.subject)
        transcript = self._services.sessions.transcript(session.id) if session else None
        pending = transcript.read().pending if transcript else ()
        if not session or not transcript or not pending:
            return lease.release()
        turn, attempt = pending[0], pending[0].attempt + 1
        claimed = False

        def claim(history: History) -> list[Entry]:
            nonlocal claimed
            claimed = turn in history.pending[:1] and turn.attempt == attempt - 1
            return self._claim(session, history, turn) if claimed else []

        # If the lease has changed hands since it fell due, the turn that we see is new, and has its worker.
        if lease.confirm():
            transcript.append(claim)
        if claimed:
            self._work(session, Worker(transcript, turn, attempt, lease, self._services.limits), lease)
        return None

    def _claim(self, session: Session, history: History, turn: Turn) -> list[Entry]:
        if not turn.attempt:
            return [first_start(session, history, turn.id)]
        attempt = turn.attempt + 1
        started = Started(turn=turn.id, attempt=attempt, change_set_id=turn.change_set_id, dropped=turn.next_message)
        goes_on = not turn.cancelled and turn.attempt < self._services.limits.max_attempts
        if goes_on or not turn.steps or turn.steps[-1].answered:
            return [started]
        # Half an answer is all that there will be. It is said again, since some clients have more than the log.
        message, written = message_id(turn.id, attempt, len(turn.steps) - 1), turn.steps[-1].written
        again = (Wrote(turn=turn.id, message=message, channel=to, offset=0, text=text) for to, text in written.items())
        return [started, *again]

    def _work(self, session: Session, worker: Worker, lease: Lease) -> None:
        logs.run_id.set(worker.turn.id)
        log.info("Turn started in session %s, attempt %d", session.id, worker.attempt)
        try:
            Loop(self._services, session, worker).run()
        except Superseded:
            log.info("The turn is no longer this worker's")
        else:
            log.info("Turn ended after %d steps: %s", len(worker.turn.steps), worker.turn.tally or "no changes")
        # Also when superseded: the row that ended the turn may be our own, whose answer was lost.
        transcript = worker.transcript
        if not transcript.history.pending:
            lease.release()
            self._upkeep.plan(session)
        elif transcript.history.awaits_worker:
            self._services.clock.hasten(self.DUE, session.address, lambda: transcript.read().awaits_worker)
