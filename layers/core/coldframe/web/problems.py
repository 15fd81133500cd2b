"""The one place where errors become RFC 9457 problem documents."""

from collections.abc import Mapping
from http import HTTPStatus

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException

from coldframe import errors
from coldframe.data import Data, explain
from coldframe.models.chat import ModelError

MEDIA_TYPE = "application/problem+json"

_STATUSES: dict[type[Exception], int] = {
    errors.TooLarge: 413,
    errors.Invalid: 422,
    errors.Unauthenticated: 401,
    errors.Forbidden: 403,
    errors.NotFound: 404,
    errors.Conflict: 409,
    errors.Unavailable: 503,
    ModelError: 424,
}


class Problem(Data):
    type: str = "about:blank"
    title: str
    status: int
    detail: str


def problem(status: int, detail: str, headers: Mapping[str, str] | None = None) -> Response:
    body = Problem(title=HTTPStatus(status).phrase, status=status, detail=detail.encode(errors="replace").decode())
    challenge = {"WWW-Authenticate": "Bearer"} if status == HTTPStatus.UNAUTHORIZED else {}
    return Response(body.to_json(), status, {**challenge, **(headers or {})}, MEDIA_TYPE)


async def _answer(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        found = [{**item, "loc": item["loc"][1:] or item["loc"]} for item in error.errors()]
        return problem(422, f"{explain(found)}.")
    if isinstance(error, HTTPException):
        return problem(error.status_code, error.detail, error.headers)
    for kind, status in _STATUSES.items():
        if isinstance(error, kind):
            return problem(status, str(error))
    return problem(500, "Something went wrong inside Coldframe; the server's log has the details.")


def install(server: FastAPI) -> None:
    for kind in (errors.ColdframeError, RequestValidationError, HTTPException, Exception):
        server.add_exception_handler(kind, _answer)
