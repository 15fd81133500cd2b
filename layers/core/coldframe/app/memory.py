"""Gives memory's sweeper what it must know of the spaces and the export, which lie above it."""

from datetime import datetime
from itertools import takewhile
from typing import TYPE_CHECKING

from coldframe.accounts import User
from coldframe.memory.sweeping import Sweeper

if TYPE_CHECKING:
    from coldframe.app.app import App


def open_memory_sweeper(app: "App") -> Sweeper:
    def decided(user: User, since: datetime) -> set[str]:
        refs: set[str] = set()
        for ledger in map(app.spaces.ledger, app.spaces.directory.ever_of(user)):
            newest_first = map(ledger.commit_at, range(ledger.read().seq, 0, -1))
            recent = takewhile(lambda commit: commit.at >= since, newest_first)
            refs.update(effect.ref for commit in recent for effect in commit.effects or ())
        return refs

    def discard_export(user: User) -> bool:
        exports = app.belongings.exports
        if exports.get(user).status == "preparing":
            return False
        exports.purge(user.id)
        return True

    sweeper = Sweeper(app.memories, app.accounts, app.clock, decided, discard_export)
    app.clock.on(Sweeper.SWEEP, sweeper.sweep)
    app.clock.on(Sweeper.ERASE, sweeper.erase)
    return sweeper
