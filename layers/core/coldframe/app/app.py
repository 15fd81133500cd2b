"""The composition root."""

import os
import threading
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial

from coldframe.accounts import Accounts
from coldframe.agent import Toolbox, Toolset, Turns
from coldframe.agent.activity import is_busy
from coldframe.agent.dispatch import Dispatch
from coldframe.agent.effects import Effects
from coldframe.agent.services import Services
from coldframe.agent.upkeep import Upkeep
from coldframe.app.belongings import open_belongings
from coldframe.app.memory import open_memory_sweeper
from coldframe.app.settings import Settings
from coldframe.app.stacks import open_stacks
from coldframe.app.toolboxes import checked, load, read_settings
from coldframe.app.turn_reads import TurnReads
from coldframe.attachments import Attachments
from coldframe.belongings import Scrubber
from coldframe.belongings.stray_keys import WatchedVault
from coldframe.clock import Clock, Threads
from coldframe.clock.clock import Handler, Wake
from coldframe.clock.cut_off import seconds_left
from coldframe.errors import Invalid
from coldframe.jobs import Jobs
from coldframe.jobs.clock_runner import ClockRunner
from coldframe.jobs.stages import Stages
from coldframe.jobs.sub_agents import SubAgents
from coldframe.mcp_servers import McpServers
from coldframe.media import Media
from coldframe.memory import Memories
from coldframe.models.catalog import Chosen, ModelCatalog
from coldframe.people import Departures, People, SignIn, Standings
from coldframe.repositories import Repositories
from coldframe.schedules import Schedules
from coldframe.sessions import Sessions
from coldframe.spaces import Spaces
from coldframe.storage import Storage, formats
from coldframe.toolboxes.attachments import attachments_toolbox
from coldframe.toolboxes.board import board
from coldframe.toolboxes.content import content
from coldframe.toolboxes.delegation import JobEffects, delegation_toolbox
from coldframe.toolboxes.garden import garden
from coldframe.toolboxes.history import history_toolbox
from coldframe.toolboxes.mcp import mcp_toolbox
from coldframe.toolboxes.media import media_toolbox
from coldframe.toolboxes.memory import MemoryEffects, memory_toolbox
from coldframe.toolboxes.schedules import ScheduleEffects, schedules_toolbox
from coldframe.toolboxes.web import web_toolbox
from coldframe.undo import Undo
from coldframe.undo.replacing import Replacing
from coldframe.usage import Meter, Starts

_SHUTDOWN_SECONDS = 2


def open_storage(settings: Settings, *, upgrades: bool = True) -> Storage:
    """Only a server `upgrades` a table. A command from a newer checkout would lock the running deployment out of it."""
    if settings.table and settings.bucket:
        from coldframe.storage.aws import open_aws
        from coldframe.storage.ssm import ParameterVault

        storage = open_aws(settings.table, settings.bucket)
        found = formats.of_table(storage.records, settings.table)
        older = found and found < formats.FORMAT
        if older and not upgrades:
            raise Invalid(
                f"The table {settings.table} has format {found}, and this Coldframe writes format {formats.FORMAT}. "
                "Nothing was changed. Deploy this release first, or run the command from the one that is deployed."
            )
        if older and settings.cloudformation_stack:
            from coldframe.storage.upgrade import Upgrade

            storage = Upgrade(storage, settings.table, settings.cloudformation_stack).guarded()
        elif found != formats.FORMAT:
            formats.raise_table(storage.records, settings.table)
        return replace(storage, vault=ParameterVault(f"{settings.parameters}/keys")) if settings.parameters else storage
    from coldframe.storage.embedded import open_embedded

    return open_embedded(settings.data.expanduser())


def open_accounts(settings: Settings, storage: Storage) -> Accounts:
    # Behind an issuer, the first to arrive could be anyone.
    return Accounts(storage.records, first_is_admin=not settings.oidc_issuer)


def _wake(settings: Settings) -> Wake | None:
    if settings.clock_function:
        from coldframe.app.aws.clock import Waker

        return Waker(settings.clock_function).wake
    return None


def _job_runner(settings: Settings, jobs: Jobs, stages: Stages) -> Handler:
    if settings.machines:
        from coldframe.jobs.machine_runner import MachineRunner

        return MachineRunner(jobs, stages).drive
    return ClockRunner(jobs, stages).drive


class App:
    """One process's Coldframe. Any number of them can share one storage."""

    def __init__(
        self,
        settings: Settings,
        *,
        storage: Storage | None = None,
        toolboxes: Sequence[Toolbox] = (),
        scripted_models: Sequence[Chosen] = (),
        variables: Mapping[str, str] = os.environ,
    ) -> None:
        self.settings = settings
        self.storage = storage or open_storage(settings)
        self.scripted_model_ids = frozenset(model.id for model in scripted_models)
        self._threads = Threads()
        self.clock = Clock(
            self.storage.records, self._threads, lease_seconds=settings.lease_seconds, wake=_wake(settings)
        )
        self.scrubber = Scrubber(self.storage.disk, self.clock) if self.storage.disk else None
        vault = self.scrubber or WatchedVault(self.storage.vault, self.clock, self._sealed_keys)
        self.storage = replace(self.storage, vault=vault)
        self.accounts = open_accounts(settings, self.storage)
        self.people = People(settings, self.accounts, self.clock)
        self.standings = Standings(settings, self.storage, self.accounts, self.people, self.clock)
        self.sign_in = SignIn(settings, self.accounts, self.people, self.standings)
        self.models = ModelCatalog(
            self.storage.records,
            environment=settings.chat_model(),
            builtin={model.id: model for model in scripted_models},
            stall_seconds=settings.model_stall_seconds,
            vault=self.storage.vault,
            asks_servers=True,
        )

        self.memories = Memories(self.storage.blobs)
        self.memory_sweeper = open_memory_sweeper(self)
        self.repositories = Repositories(settings, self.storage, self.clock)
        self.attachments = Attachments(self.storage, self.clock, lambda id: self.sessions.transcript(id))
        self.mcp_servers = McpServers(self.storage, self.clock)
        self.meter = Meter(settings, self.storage.records)
        history = history_toolbox(lambda: self.spaces, lambda: self.undo)
        toolboxes = [
            board,
            garden,
            content,
            history,
            memory_toolbox(self.memories, self.memory_sweeper),
            delegation_toolbox(lambda: self.jobs, settings),
            media_toolbox(lambda: self.media),
            web_toolbox(lambda: self.sessions),
            attachments_toolbox(self.attachments),
            schedules_toolbox(lambda: self.schedules),
            mcp_toolbox(self.mcp_servers),
            *map(checked, [*toolboxes, *load(settings.toolboxes)]),
        ]
        toolsets = Toolset.by_space_kind(toolboxes)
        effects = Effects(
            self.accounts,
            {
                "memory": MemoryEffects(self.memories, self.memory_sweeper),
                "job": JobEffects(lambda: self.jobs),
                "schedule": ScheduleEffects(lambda: self.schedules),
            },
        )
        kinds = {kind: toolset.space_kind for kind, toolset in toolsets.items()}
        self.spaces: Spaces = Spaces(self.storage, self.clock, kinds)
        self.sessions: Sessions = Sessions(self.storage, self.clock, self.spaces)
        self.starts = Starts(settings, self.storage.records, partial(is_busy, self.clock, self.sessions))

        services = Services(
            accounts=self.accounts,
            spaces=self.spaces,
            sessions=self.sessions,
            models=self.models,
            toolsets=toolsets,
            toolbox_settings=read_settings(toolboxes, variables),
            effects=effects,
            attachments=self.attachments,
            meter=self.meter,
            starts=self.starts,
            clock=self.clock,
            threads=self._threads,
            limits=settings,
        )
        self.upkeep = Upkeep(services)
        dispatch = Dispatch(services, self.upkeep)
        self.turns = Turns(services, dispatch)
        self.jobs: Jobs = Jobs(settings, self.storage.records, services, self.turns)
        self.stages = Stages(self.jobs)
        self.media: Media = Media(settings, self.storage, self.jobs)
        self.undo: Undo = Undo(self.spaces, self.sessions, self.turns, self.jobs, effects, self.clock)
        self.replacing = Replacing(self.spaces, self.sessions, self.turns, self.jobs, self.undo)
        self.schedules: Schedules = Schedules(self.storage.records, services, self.turns, self.standings.require_of)
        self.stacks = open_stacks(self)
        self.jobs.kinds |= {**SubAgents(self.jobs).kinds, **self.media.kinds, "coding": self.stacks.coding}
        self.departures = Departures(
            self.accounts, self.spaces, self.sessions, self.turns, self.jobs, self.stacks, self.clock
        )
        self.belongings = open_belongings(self)
        self.turn_reads = TurnReads(self)

        self.clock.on(Dispatch.DUE, dispatch.take_over)
        self.clock.on(Jobs.DUE, _job_runner(settings, self.jobs, self.stages))
        self.clock.on(Upkeep.DUE, self.upkeep.summarize_if_idle)
        self.clock.on(Undo.DUE, self.undo.finish)
        self.clock.on(Departures.DUE, self.departures.finish)
        self.clock.on(Spaces.SNAPSHOT, self.spaces.take_snapshot)
        self.clock.on(Spaces.SETTINGS, self.spaces.copy_settings)

    @contextmanager
    def running(self) -> Iterator[None]:
        """Keep the clock going. Work that is still under way at the end is resumed by the next start."""
        self.models.discover()
        self.belongings.leftovers.begin()
        if self.scrubber:
            self._threads.start(self.scrubber.remove_stray_files)
        stop = threading.Event()
        self._threads.start(partial(self.clock.tick_until, stop, every=self.settings.clock_seconds))
        try:
            yield
        finally:
            stop.set()
            self._threads.join(_SHUTDOWN_SECONDS)

    def settle(self) -> None:
        """Wait for the work in the background, for as long as Lambda leaves time."""
        self._threads.join(min(seconds_left() - _SHUTDOWN_SECONDS, threading.TIMEOUT_MAX))

    def _sealed_keys(self) -> list[str | None]:
        return [*self.models.sealed_keys(), *self.media.providers.sealed_keys(), *self.mcp_servers.sealed_keys()]
