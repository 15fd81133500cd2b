"""Streams: asking, and following."""

from typing import Annotated, Any

from fastapi import Header
from fastapi.responses import StreamingResponse

from coldframe.agent import Question
from coldframe.sessions.follower import Follower
from coldframe.web import agui, ndjson
from coldframe.web.bodies import new_router
from coldframe.web.callers import Caller, OwnSession, TheApp
from coldframe.web.routes.models import require_model
from coldframe.web.streams import SSE, respond

router = new_router("/stream", "turns")

EVENTS: dict[int | str, dict[str, Any]] = {200: {"description": "AG-UI events.", "content": {SSE.media_type: {}}}}


@router.post("/sessions/{id}/turns", response_class=StreamingResponse, responses=EVENTS)
def ask(
    app: TheApp,
    session: OwnSession,
    question: Question,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
    accept: Annotated[str, Header(include_in_schema=False)] = "",
) -> StreamingResponse:
    """Start a turn, or queue it behind the running one. With `Accept: application/x-ndjson` it comes as lines."""
    lines = ndjson.MEDIA_TYPE in accept
    require_model(app, question.model_id)
    follower = app.turns.ask(session, question, key=idempotency_key, client_markers=lines)
    encoding = ndjson.encoding(app.settings.max_steps) if lines else SSE
    return respond(follower, encoding, app.settings.keep_alive_seconds)


@router.post("/agui", response_class=StreamingResponse, responses=EVENTS)
def run_agent(app: TheApp, user: Caller, run: agui.RunAgentInput) -> StreamingResponse:
    """One turn, for a stock AG-UI client. A repeated `runId` follows or replays the first run."""
    question = run.question()
    require_model(app, question.model_id)
    session = app.sessions.of_thread(user, run.thread_id, run.props.space_id)
    follower = app.turns.ask(session, question, key=run.run_id)
    return respond(follower, agui.encoding(run), app.settings.keep_alive_seconds)


@router.get("/sessions/{id}/events", response_class=StreamingResponse, responses=EVENTS)
def follow(
    app: TheApp, session: OwnSession, last_event_id: Annotated[str | None, Header()] = None
) -> StreamingResponse:
    """The events after one, or from the start of the latest turn, until nothing runs."""
    follower = Follower.resume(app.sessions.transcript(session.id), last_event_id)
    return respond(follower, SSE, app.settings.keep_alive_seconds)
