"""All that a turn reads before it calls the model. In sequence, on AWS, that would be some fifteen round trips."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from coldframe.accounts import User
from coldframe.ids import space_of
from coldframe.sessions.directory import address_of
from coldframe.storage import read_ahead

if TYPE_CHECKING:
    from coldframe.app.app import App

_KEPT = 1024


class TurnReads:
    """This decides nothing: every check still runs where it always does, on what was read here."""

    def __init__(self, app: "App") -> None:
        self._app = app
        self._accepted: dict[str, User] = {}
        """So that a stranger's request costs one read, and not all of these."""
        self._threads: dict[tuple[str, str], str | None] = {}
        """The session that each person's thread last stood for. If that has changed, its reads go unused."""

    def gather(self, bearer: str, thread: str) -> read_ahead.Answers:
        """`thread` is a session's id, or an AG-UI client's name for one."""
        app = self._app
        user = self._accepted.get(bearer) or self._authenticate(bearer)
        session_id = self._threads.get((user.id, thread)) or self._look_up(user, thread)
        return read_ahead.gather(
            [
                lambda: self._authenticate(bearer),
                lambda: self._look_up(user, thread),
                *(self._of_session(user, session_id) if session_id else ()),
                lambda: app.meter.standing(user.id),
                lambda: app.starts.read(user.id),
                app.memories.of(user).overview,
                app.models.list,
                app.mcp_servers.describe,
                lambda: [app.media.providers.find("image"), app.media.providers.find("video")],
            ]
        )

    def remember(self, user: User, thread: str, session_id: str | None) -> None:
        if len(self._threads) >= _KEPT:
            self._threads.clear()
        self._threads[user.id, thread] = session_id

    def _of_session(self, user: User, session_id: str) -> list[Callable[[], object]]:
        app, space_id = self._app, space_of(session_id)
        return [
            lambda: app.sessions.find(address_of(user.id, session_id)),
            app.sessions.transcript(session_id).unread,
            lambda: app.spaces.directory.find(space_id),
            lambda: app.spaces.unread(space_id),
        ]

    def _authenticate(self, bearer: str) -> User:
        self._accepted.pop(bearer, None)
        if len(self._accepted) >= _KEPT:
            self._accepted.clear()
        user = self._accepted[bearer] = self._app.sign_in.authenticate(bearer)[0]
        return user

    def _look_up(self, user: User, thread: str) -> str | None:
        session_id = self._app.sessions.id_of_thread(user, thread)
        self.remember(user, thread, session_id)
        return session_id
