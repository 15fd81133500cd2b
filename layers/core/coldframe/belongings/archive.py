"""All that is one person's, as a zip file of open formats."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass

import pydantic_core

from coldframe import text
from coldframe.accounts import Accounts, User
from coldframe.attachments import Attachments
from coldframe.jobs import Jobs
from coldframe.media import Media
from coldframe.memory import Memories, smart_http
from coldframe.repositories import Repositories
from coldframe.schedules import Schedules
from coldframe.sessions import Session, Sessions, reading
from coldframe.spaces import Space, Spaces
from coldframe.storage.formats import Mark
from coldframe.usage import Meter

MAX_ARCHIVE_BYTES = 400_000_000
"""It is made in memory. What does not fit is named in it."""

_Files = Iterator[tuple[str, str | bytes]]


@dataclass(frozen=True, slots=True, kw_only=True)
class Archivist:
    accounts: Accounts
    spaces: Spaces
    sessions: Sessions
    jobs: Jobs
    attachments: Attachments
    media: Media
    memories: Memories
    repositories: Repositories
    schedules: Schedules
    meter: Meter

    def archive(self, user: User) -> bytes:
        content, left_out = io.BytesIO(), []
        with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            for name, data in self._files(user):
                if isinstance(data, bytes) and content.tell() + len(data) > MAX_ARCHIVE_BYTES:
                    left_out.append(name)
                else:
                    archive.writestr(name, data)
            if left_out:
                reason = f"An export holds {MAX_ARCHIVE_BYTES:,} bytes. Download these from the page, or with git:"
                archive.writestr("LEFT OUT.txt", "\n".join([reason, *left_out]))
        return content.getvalue()

    def _files(self, user: User) -> _Files:
        yield "format.json", _json(Mark())
        account = {"user": user, "tokens": self.accounts.tokens(user), "usage": self.meter.months(user.id)}
        yield "account.json", _json(account | {"schedules": self.schedules.of(user.id)})
        yield from self._memory(user)
        for space in self.spaces.directory.ever_of(user):
            # Their sessions stay theirs when they leave a space, but what it holds, or is called now, does not.
            folder = f"spaces/{_name(space.name if user.id in space.members else 'Left', space.id)}"
            if user.id in space.members:
                yield from ((f"{folder}/{name}", data) for name, data in self._space(user, space))
            for session in self.sessions.of(user, space.id):
                within = f"{folder}/sessions/{_name(session.title, session.id[-8:])}"
                yield from ((f"{within}/{name}", data) for name, data in self._session(session))
        for repository in self.repositories.open_all(user):
            info = repository.info
            yield f"repositories/{info.name}.json", _json({"repository": info, "pullRequests": repository.pulls()})
            if not repository.is_empty:
                yield f"repositories/{info.name}.bundle", repository.bundle()

    def _memory(self, user: User) -> _Files:
        snapshot = self.memories.of(user).snapshot()
        yield from ((f"memory/{path}", snapshot.read(path)) for path in snapshot.files)
        if snapshot.commits:
            yield "memory.bundle", smart_http.bundle(snapshot)

    def _space(self, user: User, space: Space) -> _Files:
        opened = self.spaces.open(user, space.id)
        about = {"name": space.name, "kind": space.kind, "settings": space.settings, "members": space.members}
        yield "space.json", _json(about | {"entities": opened.state.entities})
        for name, exporter in opened.kind.exporters.items():
            yield f"{name}{exporter.suffix}", exporter.write(opened.draft())
        yield from ((f"media/{name}", data) for name, data in self.media.files.everything_in(space.id))

    def _session(self, session: Session) -> _Files:
        transcript = self.sessions.transcript(session.id)
        rows = [_json(batch.entries, indent=None) for batch in transcript.backwards()]
        yield "log.jsonl", "\n".join(reversed(rows))
        yield "chat.md", reading.as_markdown(session.title, transcript)
        jobs = self.jobs.directory.page(session, transcript.read().cleared_at, None, 100_000).items
        told = [job.model_dump(include={"id", "kind", "prompt", "outcome", "usage", "created_at"}) for job in jobs]
        yield (
            "chat.json",
            _json({"session": session, "messages": [*reading.newest_first(transcript)][::-1], "jobs": told}),
        )
        for channel_id, name in {job.transcript_id: job.channel_id for job in jobs}.items():
            yield (
                f"channels/{_name(name, channel_id[-8:])}.md",
                reading.as_markdown(name, self.sessions.transcript(channel_id)),
            )
        for attachment in self.attachments.of(session):
            yield (
                f"attachments/{attachment.id[-8:]} {_name(attachment.name)}",
                self.attachments.read(session, attachment),
            )


def _json(value: object, *, indent: int | None = 1) -> str:
    return pydantic_core.to_json(value, by_alias=True, exclude_none=True, indent=indent).decode()


def _name(words: str, suffix: str = "") -> str:
    """One part of a path, on any system."""
    plain = text.label(re.sub(r'[\x00-\x1f/\\:*?"<>|]', " ", words), 60).strip(". ")
    return f"{plain} {suffix}".strip() or "untitled"
