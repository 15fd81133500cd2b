"""Running tool calls so that each changes the space exactly once, and each gets a result.

A call's changes and its result are one commit, under the call's key. So after a crash the space's log says
whether it ran; and before we report that it did not, we void its key, in case its worker was only paused.
"""

import logging

from pydantic import ValidationError

from coldframe import text
from coldframe.agent.services import Services
from coldframe.agent.tools import Tool, ToolContext, error_result
from coldframe.agent.worker import Worker
from coldframe.data import explain
from coldframe.errors import ColdframeError, Invalid, Unavailable
from coldframe.sessions import Session, Step
from coldframe.sessions.entries import Began, Returned
from coldframe.spaces import CallKey, Commit, Draft, OpenSpace, Origin, Receipt

log = logging.getLogger(__name__)

_UNKNOWN = "The outcome is unknown: the call was interrupted and may have taken effect. Check before trying again."


class Calls:
    def __init__(self, services: Services, session: Session, worker: Worker) -> None:
        self._services = services
        self._session = session
        self._worker = worker
        self._turn = worker.turn
        # Calls run in order and each result is logged before the next begins, so at most one is in doubt.
        self._in_doubt = next(iter(self._open_calls()), None)

    def run_open(self) -> None:
        for key in self._open_calls():
            self._worker.log(self._run(self._turn.steps[-1], key))

    def close_open(self, reason: str) -> None:
        """Give each call that has no result one, or the provider would reject the next request."""
        results = [self._closed(self._turn.steps[-1], key, reason) for key in self._open_calls()]
        if results:
            self._worker.log(*results)

    def _run(self, step: Step, key: str) -> Returned:
        self._worker.check()
        opened = self._services.open_space(self._session)
        call, resumed = _call_key(step, key), key == self._in_doubt
        if resumed and (receipt := opened.ledger.receipt(call)):
            return self._committed(key, receipt)
        if key in step.began:
            return self._closed(step, key, _UNKNOWN)
        try:
            tool = self._tool(opened, step, key)
            arguments = tool.parse(step.calls[key].arguments)
        except Invalid as error:
            return self._closed(step, key, str(error))

        self._in_doubt = key
        if tool.outside_effect:
            self._worker.log(Began(turn=self._turn.id, key=key))
        ok, content = self._worker.wait_for(lambda _: self._execute(opened, tool, arguments, call))
        # A failure may be a commit whose answer was lost, so it is settled like a call that we took over.
        receipt = opened.ledger.void(call) if resumed or ok is None else opened.ledger.receipt(call)
        return self._committed(key, receipt) if receipt else self._result(key, bool(ok), content)

    def _tool(self, opened: OpenSpace, step: Step, key: str) -> Tool:
        if problem := step.calls[key].problem:
            raise Invalid(problem)
        if list(step.calls).index(key) >= (most := self._services.limits.max_calls_per_step):
            raise Invalid(f"Not run: a step makes at most {most} calls.")
        return self._services.toolset(opened).tool(step.calls[key].name)

    def _execute(
        self, opened: OpenSpace, tool: Tool, arguments: dict[str, object], call: CallKey
    ) -> tuple[bool | None, str]:
        """Whether the call succeeded (None if storage failed, and left that open), and its result."""
        origin, draft = self._origin(opened), opened.draft()
        context = ToolContext(draft, opened.user, self._turn.asked.time_zone, self._worker.deadline, origin, call)
        log.info("Calling %s", tool.name)
        try:
            result = self._bounded(tool.run(context, arguments))

            def build(latest: Draft) -> Commit:
                latest.replay(draft)
                return Commit(result=result)

            if draft.changes:
                opened.write(origin, build, call)
        except Unavailable as error:
            return None, error_result(str(error))
        except ColdframeError as error:
            return False, error_result(str(error))
        except ValidationError as error:
            return False, error_result(f"Not valid: {explain(error.errors())}.")
        except (Exception, SystemExit) as error:
            log.exception("The tool %s failed", tool.name)
            return False, error_result(f"The tool failed, and the space is unchanged: {type(error).__name__}: {error}")
        return True, result

    def _closed(self, step: Step, key: str, reason: str) -> Returned:
        """The result of a call that will not run now, unless it turns out to have run already."""
        spaces = self._services.spaces
        space = spaces.directory.find(self._session.space_id) if key == self._in_doubt else None
        if space and (receipt := spaces.ledger(space).void(_call_key(step, key))):
            return self._committed(key, receipt)
        unknown = key in step.began and reason != _UNKNOWN
        return self._result(key, False, error_result(f"{reason} {_UNKNOWN}" if unknown else reason))

    def _committed(self, key: str, receipt: Receipt) -> Returned:
        result = self._result(key, True, receipt.result)
        result.commit, result.tally, result.change_set_id = (
            receipt.seq,
            receipt.tally,
            self._turn.change_set_id,
        )
        return result

    def _result(self, key: str, ok: bool, content: str) -> Returned:
        return Returned(turn=self._turn.id, key=key, ok=ok, content=self._bounded(content))

    def _bounded(self, content: str) -> str:
        return text.clip_json(content, self._services.limits.tool_result_characters)

    def _origin(self, opened: OpenSpace) -> Origin:
        origin = opened.new_origin("turn", text.label(self._turn.asked.text))
        origin.id, origin.run_id, origin.session_id = (
            self._turn.change_set_id,
            self._turn.id,
            self._session.id,
        )
        return origin

    def _open_calls(self) -> list[str]:
        return self._turn.steps[-1].open_calls if self._turn.steps else []


def _call_key(step: Step, key: str) -> CallKey:
    assert step.answered
    return CallKey(key, step.answered.since)
