"""What a stack's runner calls, with its stack's token. No person's token opens these, and that one opens no others."""

from typing import Annotated

from fastapi import Depends, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.security import HTTPAuthorizationCredentials, HTTPBearer

from coldframe.data import Data
from coldframe.errors import ColdframeError, Unauthenticated
from coldframe.repositories import Repository
from coldframe.stacks import protocol
from coldframe.stacks.directory import Bearer
from coldframe.web.bodies import new_router
from coldframe.web.callers import TheApp
from coldframe.web.completions import Completion, refuse
from coldframe.web.git_http import FETCH, PUSH, GitBody, advertised, check_service, fetched, refused

router = new_router("", "runner")

_stack_token = HTTPBearer(scheme_name="StackToken", auto_error=False)


class Noted(Data):
    """Not a 204, which can hang in a streaming Lambda."""


def _runner(app: TheApp, given: Annotated[HTTPAuthorizationCredentials | None, Depends(_stack_token)]) -> Bearer:
    if not given:
        raise Unauthenticated("This route needs a stack's token, sent as `Authorization: Bearer TOKEN`.")
    return app.stacks.desk.authenticate(given.credentials)


Runner = Annotated[Bearer, Depends(_runner)]


@router.post(protocol.HELLO)
def runner_hello(app: TheApp, runner: Runner) -> protocol.Welcome:
    return app.stacks.desk.hello(runner)


@router.post(protocol.POLL)
def runner_poll(app: TheApp, runner: Runner, body: protocol.Heartbeat) -> protocol.Orders:
    app.standings.watch(runner.stack.user_id)
    return app.stacks.desk.poll(runner, body)


@router.post(protocol.UPLOADS)
def runner_upload(app: TheApp, runner: Runner, body: protocol.UploadRequest) -> protocol.UploadOffer:
    return app.stacks.desk.offer_upload(runner, body.size)


@router.post(protocol.STATE)
def runner_saved(app: TheApp, runner: Runner, body: protocol.SavedState) -> Noted:
    app.stacks.desk.save(runner, body)
    return Noted()


@router.post(protocol.GOODBYE)
def runner_goodbye(app: TheApp, runner: Runner, body: protocol.Goodbye) -> Noted:
    app.stacks.desk.goodbye(runner, body)
    return Noted()


@router.get(protocol.MEMORY)
def runner_memory(app: TheApp, runner: Runner, job_id: str) -> protocol.MemoryFiles:
    return app.stacks.desk.memory(runner, job_id)


@router.post(protocol.PROGRESS)
def runner_progress(app: TheApp, runner: Runner, job_id: str, body: protocol.Progress) -> Noted:
    app.stacks.desk.progress(runner, job_id, body)
    return Noted()


@router.post(protocol.RESULT)
def runner_result(app: TheApp, runner: Runner, job_id: str, body: protocol.TaskResult) -> Noted:
    app.stacks.desk.result(runner, job_id, body)
    return Noted()


@router.post(f"{protocol.MODEL}/chat/completions", response_class=Response)
async def runner_completion(app: TheApp, runner: Runner, request: Request) -> Response:
    """The running task's model, in OpenAI's Chat Completions protocol."""
    try:
        exchange = await run_in_threadpool(app.stacks.relay.open, runner, await request.body())
    except ColdframeError as error:
        return refuse(error)
    return Completion(exchange, app.settings.keep_alive_seconds)


def _repository(app: TheApp, runner: Runner, name: str) -> Repository:
    return app.stacks.desk.repository(runner, name)


TasksRepository = Annotated[Repository, Depends(_repository)]


@router.get(f"{protocol.GIT}/info/refs", response_class=Response)
def advertise_read_only(repository: TasksRepository, service: str = "") -> Response:
    check_service(service)
    if service == PUSH:
        return refused(403, "This address is only for fetching.")
    return advertised(FETCH, repository.advertise_for_fetch())


@router.post(f"{protocol.GIT}/{FETCH}", response_class=Response)
def fetch_read_only(repository: TasksRepository, body: GitBody) -> Response:
    return fetched(repository.fetch(body))
