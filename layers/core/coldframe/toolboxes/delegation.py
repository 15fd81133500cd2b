"""Lets the assistant hand work to sub-agents."""

from collections.abc import Callable, Sequence
from typing import Annotated, Literal

from pydantic import AliasChoices, Field, StringConstraints

from coldframe import Context, Forbidden, Input, Invalid, Toolbox, ToolContext
from coldframe.accounts import User
from coldframe.agent.effects import Reversal
from coldframe.data import Json
from coldframe.jobs import Jobs, Task
from coldframe.jobs.settings import JobSettings
from coldframe.models.chat import Abort
from coldframe.toolboxes.web.settings import WebSettings

AgentType = Literal["generic", "research", "coding"]
Prompt = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=50_000)]
Name = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100)]

_LONGEST_CHAIN = 5

_SUB_AGENT = """\
You are now a sub-agent, working in the background on the task in the message. Nobody can answer a question, so \
decide for yourself. Your last message is your result, and all that is passed on: make it complete."""
_RESEARCH = """\
You do research, and can change nothing. If you have web tools, read the pages that you rely on, and cite each by \
its URL beside the claim. If you have none, say what you could not check."""
# By whether it can search, and whether it can fetch.
_RESEARCH_REACH = {
    (True, True): "searches and reads the web, and this space",
    (True, False): "reads this space and searches the web, but cannot open a page",
    (False, True): "reads this space, and web pages whose URLs you give it, but cannot search",
    (False, False): "reads only this space, since this server has no internet tools",
}


class Link(Input):
    # The second name is marker mode's, where `type` names the tool.
    type: AgentType = Field(validation_alias=AliasChoices("type", "agentType"))
    prompt: Prompt


def delegation_toolbox(jobs: Callable[[], Jobs], settings: JobSettings) -> Toolbox:
    """`jobs` comes as a callable, because it is itself built from the toolboxes."""

    def instructions(ctx: Context) -> str:
        if ctx.agent == "research":
            return f"{_SUB_AGENT} {_RESEARCH}"
        delegates = settings.max_agent_depth > 0 and not ctx.small_window
        types = _types(ctx.settings(WebSettings), jobs().kinds["coding"].why_not()) if delegates else ""
        return "\n\n".join(filter(None, [types, _SUB_AGENT if ctx.agent else ""]))

    def announce(_: ToolContext, result: Json, __: Abort) -> Json:
        """The job would announce itself too, but perhaps only after this turn's stream has ended."""
        for job in jobs().chain_from(result["jobId"]):
            jobs().channels.announce(job, "job-spawned", {})
        return result

    def why_to_ask(_: Context, arguments: Json) -> str | None:
        kinds = [arguments["type"], *(link.type for link in arguments["then"] or ())]
        return next(filter(None, (jobs().kinds[kind].approval for kind in kinds)), None)

    toolbox = Toolbox("delegation", instructions=instructions)

    @toolbox.tool(then=announce, approval=why_to_ask, needs_room=True, offered=lambda _: settings.max_agent_depth > 0)
    def spawn_sub_agent(
        ctx: ToolContext,
        type: AgentType,
        prompt: Prompt,
        channel_id: Name | None = None,
        repo: Name | None = None,
        new_repo: bool = False,
        then: Annotated[list[Link], Field(max_length=_LONGEST_CHAIN - 1)] | None = None,
    ) -> Json:
        """Start long work in the background. Its result comes later, as a message: do not wait for it.

        It sees only `prompt`. Your instructions say what each `type` can do here. An earlier `channelId` continues
        that conversation. Each of `then` runs next, and gets the result before it.
        """
        _require_may_delegate(ctx, settings)
        code: Json = {"repo": repo or None} | ({"new": True} if new_repo else {})
        links = [Link(type=type, prompt=prompt), *(then or ())]
        if (repo or new_repo) and all(link.type != "coding" for link in links):
            raise Invalid("`repo` is for a coding sub-agent.")
        tasks = [
            Task(link.type, link.prompt, code if link.type == "coding" else {}, None if position else channel_id)
            for position, link in enumerate(links)
        ]
        first, *_ = jobs().propose_chain(ctx, tasks)
        return {"status": "started", "jobId": first.id, "channelId": first.channel_id}

    return toolbox


def _types(web: WebSettings, why_no_coding: str | None) -> str:
    """What each type of sub-agent can do on this server. It is the same in every turn, so providers can cache it."""
    coding = "opens a pull request in the person's repository `repo` (`newRepo` creates it)."
    return (
        f"Types of sub-agent: generic has your tools; research {_RESEARCH_REACH[bool(web.search), web.fetches]}; "
        f"coding {f'cannot run here. {why_no_coding}' if why_no_coding else coding}"
    )


def _require_may_delegate(ctx: ToolContext, settings: JobSettings) -> None:
    """Every report gets its turn. What ends a run of them is that such a turn may not delegate again."""
    if len(ctx.origin.under or ()) >= settings.max_agent_depth:
        raise Forbidden(f"Sub-agents go at most {settings.max_agent_depth} deep. Do this yourself.")
    if ctx.agent and ctx.asked.report:
        raise Forbidden("A sub-agent delegates only before its first report arrives. Finish with what you have.")
    if ctx.asked.follow_up >= settings.max_follow_ups:
        raise Forbidden(
            f"{ctx.asked.follow_up} reports have come in since the person last spoke. "
            "Tell them how things stand, and start no more sub-agents until they answer."
        )


class JobEffects:
    """The `EffectKind` of starting a job. A ref is the id of a chain's first job."""

    def __init__(self, jobs: Callable[[], Jobs]) -> None:
        self._jobs = jobs

    def land(self, user: User, ref: str) -> None:
        self._jobs().spawn(ref)

    def reverse(self, user: User, refs: Sequence[str], *, preview: bool) -> Reversal:
        """The undo cancels them itself, whoever asks for it. This only names them in its preview."""
        running = (job for ref in refs if preview for job in self._jobs().chain_from(ref) if not job.outcome)
        return Reversal(reverts=[job.label or job.kind for job in running])
