"""Removing all that hangs on a deleted space, or on a deleted or cleared session. Each step is safe to repeat."""

from dataclasses import dataclass

from coldframe.attachments import Attachments
from coldframe.clock import Lease
from coldframe.jobs import Jobs
from coldframe.media import Media
from coldframe.schedules import Schedules
from coldframe.sessions import Session, Sessions
from coldframe.spaces import Space, Spaces
from coldframe.usage import Starts


@dataclass(frozen=True, slots=True, kw_only=True)
class Purges:
    spaces: Spaces
    sessions: Sessions
    jobs: Jobs
    attachments: Attachments
    media: Media
    schedules: Schedules
    starts: Starts

    def space(self, lease: Lease) -> None:
        self.spaces.purge(lease, dependants=self._of_space)

    def session(self, lease: Lease) -> None:
        self.schedules.tidy(lease.subject.partition("/")[0])
        self.sessions.purge(lease, dependants=self.within, cleared=self._of_cleared)

    def within(self, scope: str) -> None:
        """Remove what hangs on a session, or on all the sessions of a space."""
        self.jobs.directory.purge(scope)
        self.attachments.purge(scope)

    def _of_space(self, space: Space) -> None:
        self.within(space.id)
        self.media.purge_space(space.id)
        self.sessions.purge_space(space.id)
        for user_id in {*space.members, *space.former_members}:
            self.schedules.tidy(user_id)
            self.starts.forget_space(user_id, space.id)
            self.sessions.forget_threads_board(user_id, space.id)

    def _of_cleared(self, session: Session, cleared_at: int) -> None:
        self.attachments.purge_cleared(session, cleared_at)
        cleared = [job for job in self.jobs.directory.of(session) if job.cleared_at < cleared_at]
        busy = {job.transcript_id for job in cleared if job.spawned and not job.finished_at}
        for job in cleared:
            if job.transcript_id not in busy:
                self.sessions.purge_channel(job.address(job.transcript_id))
                self.jobs.directory.remove(job)
