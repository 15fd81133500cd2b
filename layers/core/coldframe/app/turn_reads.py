"""All that a turn reads before it calls the model. In sequence, on AWS, that would be some fifteen round trips."""

from typing import TYPE_CHECKING

from coldframe.accounts import User
from coldframe.ids import space_of
from coldframe.sessions.directory import address_of
from coldframe.storage import read_ahead

if TYPE_CHECKING:
    from coldframe.app.app import App

_BEARERS_KEPT = 1024


class TurnReads:
    """This decides nothing: every check still runs where it always does, on what was read here."""

    def __init__(self, app: "App") -> None:
        self._app = app
        self._accepted: dict[str, User] = {}
        """So that a stranger's request costs one read, and not all of these."""

    def gather(self, bearer: str, session_id: str) -> read_ahead.Answers:
        app, space_id = self._app, space_of(session_id)
        user = self._accepted.get(bearer) or self._authenticate(bearer)
        return read_ahead.gather(
            [
                lambda: self._authenticate(bearer),
                lambda: app.sessions.find(address_of(user.id, session_id)),
                app.sessions.transcript(session_id).unread,
                lambda: app.spaces.directory.find(space_id),
                lambda: app.spaces.unread(space_id),
                lambda: app.meter.standing(user.id),
                lambda: app.meter.starts(user.id),
                app.memories.of(user).overview,
                app.models.list,
                app.mcp_servers.describe,
                lambda: [app.media.providers.find("image"), app.media.providers.find("video")],
            ]
        )

    def _authenticate(self, bearer: str) -> User:
        self._accepted.pop(bearer, None)
        if len(self._accepted) >= _BEARERS_KEPT:
            self._accepted.clear()
        user = self._accepted[bearer] = self._app.sign_in.authenticate(bearer)[0]
        return user
