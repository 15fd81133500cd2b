"""One round trip to a job's model, on behalf of its stack."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from coldframe.agent.metering import metered
from coldframe.data import Json
from coldframe.errors import Forbidden
from coldframe.jobs import Jobs
from coldframe.models.chat import Abort, Channel
from coldframe.stacks.desk import Desk
from coldframe.stacks.directory import Bearer
from coldframe.stacks.relay.answer import Answer
from coldframe.stacks.relay.replies import Replies
from coldframe.stacks.relay.request import parse

_NO_TASK = "The model answers only while a coding sub-agent runs. Ask for one in Coldframe's chat."


@dataclass(frozen=True, slots=True)
class Exchange:
    streams: bool
    run: Callable[[Callable[[Json], None], Abort], None]
    """Blocks, and sends each chunk, or else the whole completion. Raises `ColdframeError`."""
    check: Callable[[], None]
    """Raises `ColdframeError` once the answer is no longer wanted."""


class Relay:
    def __init__(self, desk: Desk, replies: Replies, jobs: Jobs) -> None:
        self._desk = desk
        self._replies = replies
        self._jobs = jobs

    def open(self, bearer: Bearer, body: bytes) -> Exchange:
        if not (job := self._desk.working_for(bearer)):
            raise Forbidden(_NO_TASK)
        asked, services = parse(body), self._jobs.services
        require, charge = partial(services.meter.require, job.user_id), partial(self._jobs.spend, job, "stacks")
        model = metered(services.model(job.model_id), require, charge)
        request, answer = asked.neutral(self._replies.by_client_id(job.id)), Answer(model.name)

        def check() -> None:
            current = self._desk.working_for(self._desk.refresh(bearer))
            if not current or current.id != job.id:
                raise Forbidden(_NO_TASK)

        def run(send: Callable[[Json], None], abort: Abort) -> None:
            def on_delta(channel: Channel, words: str) -> None:
                if (chunk := answer.add(channel, words)) and asked.stream:
                    send(chunk)

            reply = model.chat.answer(request, on_delta, abort)
            check()
            self._replies.keep(job.id, answer.to_keep(reply))
            for part in answer.last_chunks(reply) if asked.stream else [answer.whole(reply)]:
                send(part)

        return Exchange(bool(asked.stream), run, check)
