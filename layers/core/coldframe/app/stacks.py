"""Which back end runs the stacks."""

from typing import TYPE_CHECKING

from coldframe.app.settings import Settings
from coldframe.stacks.backends import Backend
from coldframe.stacks.stacks import Stacks

if TYPE_CHECKING:
    from coldframe.app.app import App


def open_stacks(app: "App") -> Stacks:
    stacks = Stacks(
        app.settings,
        _backend(app.settings),
        app.storage,
        clock=app.clock,
        accounts=app.accounts,
        jobs=app.jobs,
        memories=app.memories,
        repositories=app.repositories,
        lease_seconds=app.settings.lease_seconds,
    )
    if app.settings.public_url:
        stacks.serve_at(str(app.settings.public_url).rstrip("/"))
    return stacks


def _backend(settings: Settings) -> Backend:
    if settings.stacks == "ecs":
        from coldframe.stacks.backends.ecs import Fargate

        return Fargate(settings)
    # Also when stacks are off, to clear up after a run in which they were on.
    from coldframe.stacks.backends.local import LocalProcesses

    return LocalProcesses(
        settings.data.expanduser().absolute(), settings.stack_command, unconfined=settings.stack_unconfined
    )
