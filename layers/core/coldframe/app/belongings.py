"""Everything that holds something of a person's. A part that starts to belongs here too."""

from typing import TYPE_CHECKING

from coldframe.belongings import Archivist, Belongings, Erasure, Exports, Leftovers, Purges
from coldframe.sessions import Sessions
from coldframe.spaces import Spaces

if TYPE_CHECKING:
    from coldframe.app.app import App


def open_belongings(app: "App") -> Belongings:
    archivist = Archivist(
        accounts=app.accounts,
        spaces=app.spaces,
        sessions=app.sessions,
        jobs=app.jobs,
        attachments=app.attachments,
        media=app.media,
        memories=app.memories,
        repositories=app.repositories,
        schedules=app.schedules,
        meter=app.meter,
    )
    exports = Exports(app.storage, app.clock, archivist)
    purges = Purges(
        spaces=app.spaces,
        sessions=app.sessions,
        jobs=app.jobs,
        attachments=app.attachments,
        media=app.media,
        schedules=app.schedules,
        starts=app.starts,
    )
    erasure = Erasure(
        accounts=app.accounts,
        people=app.people,
        departures=app.departures,
        spaces=app.spaces,
        sessions=app.sessions,
        repositories=app.repositories,
        clock=app.clock,
        exports=exports,
        dependants=purges,
        purges=[
            app.memories.purge,
            app.schedules.purge,
            app.meter.purge,
            app.starts.purge,
            app.stacks.purge,
            app.jobs.directory.purge_index,
            app.sessions.purge_threads,
            exports.purge,
            app.spaces.directory.purge_memberships,
        ],
    )
    leftovers = Leftovers(
        app.storage.records,
        app.clock,
        accounts=app.accounts,
        spaces=app.spaces,
        sessions=app.sessions,
        jobs=app.jobs,
        media=app.media,
        sweeps=[
            app.schedules.sweep,
            app.sessions.sweep_threads,
            app.repositories.sweep,
            app.memory_sweeper.expect_leftovers,
        ],
    )
    app.clock.on(Erasure.LEAVE, erasure.leave)
    for kind, purge in (
        (Sessions.PURGE, purges.session),
        (Spaces.PURGE, purges.space),
        (Erasure.PURGE, erasure.purge),
        (Leftovers.DUE, leftovers.look),
    ):
        app.clock.on(kind, app.scrubber.after(purge) if app.scrubber else purge)
    return Belongings(exports, erasure, leftovers)
