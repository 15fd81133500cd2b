"""One round trip to the model: building a request that fits, and hearing the answer out."""

import logging
from contextlib import suppress
from functools import partial

from coldframe.agent import listing, prompt, summaries, window
from coldframe.agent.services import Services
from coldframe.agent.worker import Worker
from coldframe.errors import ColdframeError, NotFound
from coldframe.models.chat import ChatRequest, Image, ModelError, Reply
from coldframe.sessions import Session
from coldframe.sessions.entries import Answered

log = logging.getLogger(__name__)

_TOO_SMALL = (
    "The model's context window is too small: the instructions and tools leave no room for the conversation. "
    "Give the model a window of at least 8,000 tokens."
)


class Asking:
    """Lasts a turn, in which the model, the system prompt and the tools stay the same."""

    def __init__(self, services: Services, session: Session, worker: Worker) -> None:
        opened = services.open_space(session)
        toolset = services.toolset(opened)
        self._ledger = opened.ledger
        self._worker = worker
        self._limits = services.limits
        self._model = services.model(worker.turn.asked.model_id)
        self._summarizer = services.meter.metering(self._model, session.user_id, "summaries")
        listing.fit_pages_to(self._model.context_tokens // 3)  # Instructions may list things too.
        context = services.context(session, worker.turn, opened)
        self._system = prompt.system(opened, toolset.instructions(context))
        self._attachments, self._session = services.attachments, session
        self._images: dict[str, Image] = {}
        self._attached = context.attached()
        self._tools = [tool.spec for tool in toolset.offered(context)]
        self._room = window.room(self._model.context_tokens, self._system, self._tools)
        self._first = not self._model.scripted

    def ask(self) -> tuple[Answered, bool]:
        """The entry for the model's answer, and whether the model ran out of tokens for it."""
        turn, since, reply = self._worker.turn, self._ledger.state.seq, self._reply()
        answered = Answered(
            turn=turn.id,
            message=turn.next_message,
            calls=list(reply.calls),
            since=since,
            state=reply.state,
            usage=reply.usage,
        )
        return answered, reply.cut_off

    def _reply(self) -> Reply:
        # Only a turn's end adds to the history, so once is enough.
        history, question = self._worker.transcript.history, self._worker.turn.asked.text
        if self._first and summaries.is_due(history, self._room, self._limits, question=question):
            self._summarize()
        self._first = False
        request = self._request()
        try:
            return self._send(request)
        except ModelError as error:
            if error.failure != "overflow" or self._worker.has_heard:
                raise
        # The provider counts otherwise than we do, or the window in the settings is too large.
        log.info("The model's context overflowed; compacting")
        used = window.size(request.messages) + window.tokens(request.system) - window.tokens(self._system)
        self._room = max(min(used, self._room) // 2, window.MIN_ROOM // 2)
        self._summarize()
        try:
            return self._send(self._request())
        except ModelError as error:
            if error.failure == "overflow" and self._room < window.MIN_ROOM:
                raise ModelError("overflow", _TOO_SMALL) from None
            raise

    def _sight(self, room: int) -> window.Sight:
        if not self._model.sees_images:
            return None
        wanted = window.images_to_show(self._worker.transcript.history.finished, self._worker.turn, room)
        for attachment in wanted:
            if attachment.id not in self._images:
                with suppress(NotFound):  # It was removed just as it was sent.
                    self._images[attachment.id] = self._attachments.image(self._session.id, attachment)
        return {attachment.id: self._images[attachment.id] for attachment in wanted if attachment.id in self._images}

    def _request(self) -> ChatRequest:
        history, turn = self._worker.transcript.history, self._worker.turn
        system, room = self._system, self._room
        if history.summary and history.summary.text:
            summary = window.clip(history.summary.text, room // 3)
            system, room = prompt.with_summary(system, summary), room - window.tokens(summary)
        # No message names those that a summary has taken, or that a sub-agent has from its person's session.
        named = {file.id for each in history.turns.values() for file in each.asked.attachments or ()}
        if earlier := [file for file in self._attached if file.id not in named]:
            told = prompt.with_files(system, earlier, room // 4)
            system, room = told, room - window.tokens(told) + window.tokens(system)
        listing.fit_pages_to(room)
        messages = window.fit(history.finished, turn, room, self._sight(room))
        return ChatRequest(system, messages, self._tools, turn.asked.client_markers)

    def _send(self, request: ChatRequest) -> Reply:
        return self._worker.wait_for(partial(self._model.chat.answer, request, self._worker.listen()))

    def _summarize(self) -> None:
        work = partial(summaries.summarize, self._worker.transcript, self._summarizer, self._room, self._limits)
        try:
            self._worker.wait_for(work, seconds=min(self._limits.summary_seconds, self._limits.turn_seconds / 3))
        except (ColdframeError, TimeoutError) as error:
            # The window leaves the oldest turns out instead, and the next turn tries again.
            log.warning("Could not summarise: %s", str(error) or "the model was too slow")
