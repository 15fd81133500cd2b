"""Sub-agents that run our own loop, one step a stage, in their channel."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace

from coldframe import text
from coldframe.agent.dispatch import Dispatch
from coldframe.agent.upkeep import Upkeep
from coldframe.data import Json
from coldframe.errors import Invalid
from coldframe.jobs.jobs import Jobs
from coldframe.jobs.kinds import Done, JobKind, Next
from coldframe.jobs.run import Run
from coldframe.models.chat import Usage
from coldframe.sessions import Turn
from coldframe.spaces import Tally

_STEP = "step"
_WAIT = 5
_SOURCES_SHOWN = 10
_NO_SOURCES = "No web page was read for this. It rests only on this space, and on what the model already knew."


class SubAgents:
    def __init__(self, jobs: Jobs) -> None:
        self._jobs = jobs
        limits = jobs.services.limits.model_copy(update={"max_steps": jobs.settings.agent_steps})
        services = replace(jobs.services, limits=limits)
        self._dispatch = Dispatch(services, Upkeep(services))
        generic = JobKind(
            family="agent", noun="a sub-agent", seconds=jobs.settings.agent_seconds, stages={_STEP: self._step}
        )
        self.kinds = {"generic": generic, "research": replace(generic, noun="a research sub-agent", reads_only=True)}

    def _step(self, run: Run) -> Next | Done:
        job, channels = run.job, self._jobs.channels
        if (channel := channels.find(job, job.transcript_id)) and (turn := _next_turn(channels.turns_of(job))):
            if job.needs_approval and not turn.is_waiting:
                run.progress("Going on")
            self._dispatch.step(channel, turn)
            usage = sum((own.usage() for own in channels.turns_of(job)), Usage())
            self._jobs.directory.change(job.id, lambda found: setattr(found, "usage", usage))
            if turn.is_waiting:
                run.progress("Waiting for your approval", needs_approval=True)
                return Next(_STEP, _WAIT)
            if calls := [call.name.replace("_", " ") for step in turn.steps[-1:] for call in step.calls.values()]:
                run.progress(f"Step {len(turn.steps)}: {text.listed(list(dict.fromkeys(calls)))}")

        # In this order: a child's report is queued before the child counts as finished.
        children = [other for other in self._jobs.directory.under_way(job.user_id) if other.parent_job_id == job.id]
        turns = channels.turns_of(job)
        if failure := next((turn.finished.failure for turn in turns if turn.finished and turn.finished.failure), None):
            raise Invalid(failure.message)
        if _next_turn(turns):
            return Next(_STEP)
        if any(self._jobs.kinds[child.kind].family == "agent" for child in children):
            run.progress("Waiting for its own sub-agents")
            return Next(_STEP, _WAIT)
        return _result(turns, cites=job.kind == "research")


def _next_turn(turns: Sequence[Turn]) -> Turn | None:
    return next((turn for turn in turns if not turn.finished), None)


def _result(turns: Sequence[Turn], *, cites: bool) -> Done:
    results = [turn.finished.result for turn in turns if turn.finished]
    reply = results[-1].reply
    if cites:
        reply = "\n\n".join(filter(None, [reply, _citations(reply, turns)]))
    tallies = [turn.tally for turn in turns if turn.tally]
    data: Json = {"changed": str(sum(tallies, Tally()))} if tallies else {}
    return Done(reply, data | ({"truncated": True} if any(result.truncated for result in results) else {}))


def _citations(reply: str, turns: Sequence[Turn]) -> str:
    """Made from what the tools really returned, since a model may forget its sources, or have none."""
    read = [page["url"] for page in _answers(turns, "fetch_page") if "url" in page]
    found = [hit["url"] for answer in _answers(turns, "web_search") for hit in answer.get("results", ())]
    if not read and not found:
        return _NO_SOURCES
    if not read and any(url in reply for url in found):
        return ""
    missing = [url for url in dict.fromkeys(read or found) if url not in reply][:_SOURCES_SHOWN]
    heading = "Pages read:" if read else "Search results seen, but not opened:"
    return "\n".join([heading, *(f"- {text.label(url, 500)}" for url in missing)]) if missing else ""


def _answers(turns: Sequence[Turn], tool: str) -> Iterator[Json]:
    for step in (step for turn in turns for step in turn.steps):
        yield from (json.loads(r.content) for key, r in step.results.items() if r.ok and step.calls[key].name == tool)
