"""Lets the assistant make and delete schedules, and lets undo take that back."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from zoneinfo import ZoneInfo

from coldframe import Context, Forbidden, NotFound, Toolbox, ToolContext, fitting, text
from coldframe.accounts import User
from coldframe.agent.effects import Reversal
from coldframe.data import Data, Json
from coldframe.ids import new_id
from coldframe.schedules import Schedule, Schedules, Timing
from coldframe.schedules.schedules import Prompt
from coldframe.sessions import Session
from coldframe.spaces import Effect


class _Switch(Data):
    """An effect's ref."""

    key: str
    exists: dict[str, bool]

    @classmethod
    def ref(cls, exists: dict[str, bool]) -> str:
        return cls(key=new_id(), exists=exists).to_json()


def schedules_toolbox(schedules: Callable[[], Schedules]) -> Toolbox:
    toolbox = Toolbox("schedules")

    def visible(ctx: ToolContext) -> list[Schedule]:
        """Where another member's note can steer the assistant, it learns nothing of other sessions."""
        return [found for found in schedules().of(ctx.user.id) if ctx.private or found.session_id == ctx.session_id]

    @toolbox.tool(offered=_in_a_chat, needs_room=True)
    def create_schedule(ctx: ToolContext, prompt: Prompt, when: Timing) -> Json:
        """Have `prompt` sent to you in this session later, or regularly. The time zone is the person's by default."""
        _require_the_person(ctx)
        timing = when.model_copy(update={"time_zone": when.time_zone or ctx.time_zone})
        schedule = schedules().create(Session(id=ctx.session_id, user_id=ctx.user.id), prompt, timing, proposed=True)
        ctx.space.effects.append(Effect(kind="schedule", ref=_Switch.ref({schedule.id: True}), words="made a schedule"))
        return _brief(schedule)

    @toolbox.tool(offered=_in_a_chat, needs_room=True)
    def list_schedules(ctx: ToolContext) -> Json:
        """List the person's schedules."""
        return {"schedules": fitting(map(_brief, visible(ctx)))}

    @toolbox.tool(offered=_in_a_chat, needs_room=True)
    def delete_schedule(ctx: ToolContext, id: str) -> Json:
        """Delete a schedule."""
        _require_the_person(ctx)
        if all(found.id != id for found in visible(ctx)):
            raise NotFound("There is no such schedule. list_schedules shows them.")
        ctx.space.effects.append(Effect(kind="schedule", ref=_Switch.ref({id: False}), words="deleted a schedule"))
        return {"deleted": id}

    return toolbox


def _in_a_chat(ctx: Context) -> bool:
    return not ctx.agent


def _require_the_person(ctx: Context) -> None:
    """Or a schedule could make more of its kind, with nobody looking.

    The tools are still offered in such a turn, since another list of tools would miss the provider's cache.
    """
    if ctx.asked.report or ctx.asked.schedule_id:
        raise Forbidden("Schedules change only when the person asks. A schedule or a sub-agent sent this message.")


def _brief(schedule: Schedule) -> Json:
    zone = ZoneInfo(schedule.timing.time_zone or "UTC")
    upcoming = f"{schedule.next_at.astimezone(zone):%A %Y-%m-%d %H:%M}" if schedule.next_at else "never"
    shown = {"id": schedule.id, "prompt": text.label(schedule.prompt), "when": str(schedule.timing)}
    return shown | {"next": "paused" if schedule.paused else upcoming}


class ScheduleEffects:
    """The `EffectKind` of making or deleting a schedule. One that was deleted in the page stays gone."""

    def __init__(self, schedules: Callable[[], Schedules]) -> None:
        self._schedules = schedules

    def land(self, user: User, ref: str) -> None:
        switch = _Switch.model_validate_json(ref)
        for schedule_id, exists in switch.exists.items():
            with suppress(NotFound):
                if schedule := self._schedules().find(user.id, schedule_id):
                    self._schedules().switch(schedule, exists, switch.key)

    def reverse(self, user: User, refs: Sequence[str], *, preview: bool) -> Reversal:
        before: dict[str, bool] = {}
        for earlier in refs:
            self.land(user, earlier)  # Or a turn that is cut short now could land it after the undo.
            before = {key: not exists for key, exists in _Switch.model_validate_json(earlier).exists.items()} | before
        found = (self._schedules().find(user.id, schedule_id) for schedule_id in before)
        changed = [schedule for schedule in found if schedule and schedule.exists != before[schedule.id]]
        kept = [schedule for schedule in changed if schedule.exists and schedule.edited]
        changed = [schedule for schedule in changed if schedule not in kept]
        ref = _Switch.ref({schedule.id: before[schedule.id] for schedule in changed}) if changed else None
        conflicts = {text.label(schedule.prompt): "It has been edited since." for schedule in kept}
        return Reversal(ref=ref, reverts=[text.label(schedule.prompt) for schedule in changed], conflicts=conflicts)
