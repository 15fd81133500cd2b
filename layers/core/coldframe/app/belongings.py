"""Everything that holds something of a person's. A part that starts to belongs here too."""

from typing import TYPE_CHECKING

from coldframe.belongings import Archivist, Belongings, Erasure, Exports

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
    erasure = Erasure(
        accounts=app.accounts,
        people=app.people,
        departures=app.departures,
        spaces=app.spaces,
        sessions=app.sessions,
        repositories=app.repositories,
        clock=app.clock,
        purge_within=app.purge_within,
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
    app.clock.on(Erasure.LEAVE, erasure.leave)
    app.clock.on(Erasure.PURGE, erasure.purge)
    return Belongings(exports, erasure)
