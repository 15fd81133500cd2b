"""The caller's own memory, for `git clone` and `git pull`."""

import base64
import zlib
from contextlib import suppress
from typing import Annotated

from fastapi import Depends, Header, Request, Response
from fastapi.responses import PlainTextResponse, StreamingResponse
from starlette.exceptions import HTTPException

from coldframe.errors import Forbidden, Invalid, TooLarge, Unauthenticated
from coldframe.memory import Memory, smart_http
from coldframe.web.bodies import MAX_BODY_BYTES, new_router
from coldframe.web.callers import TheApp

router = new_router("/git/memory.git", "git")

_READ_ONLY = "Memory is read-only over git. Change it in Coldframe, or with PUT /api/memory/files/{path}."


def _token(authorization: str) -> str:
    scheme, _, value = authorization.partition(" ")
    if scheme.lower() == "bearer":
        return value.strip()
    if scheme.lower() == "basic":
        with suppress(ValueError):
            user, _, password = base64.b64decode(value).decode().rpartition(":")
            return password or user
    raise Unauthenticated("This route needs a token, as the password or as `Authorization: Bearer TOKEN`.")


def _memory(app: TheApp, request: Request) -> Memory:
    try:
        user, _ = app.accounts.authenticate(_token(request.headers.get("authorization", "")))
    except Unauthenticated as error:
        # Git sends a password only once it is challenged for one.
        raise HTTPException(401, str(error), {"WWW-Authenticate": 'Basic realm="Coldframe"'}) from None
    return app.memories.of(user)


OwnMemory = Annotated[Memory, Depends(_memory)]


async def _body(request: Request) -> bytes:
    body = await request.body()
    if request.headers.get("content-encoding") not in ("gzip", "x-gzip"):
        return body
    try:
        body = zlib.decompressobj(16 + zlib.MAX_WBITS).decompress(body, MAX_BODY_BYTES + 1)
    except zlib.error:
        raise Invalid("The body is not valid gzip.") from None
    if len(body) > MAX_BODY_BYTES:
        raise TooLarge(f"The request is too large: the limit is {MAX_BODY_BYTES:,} bytes.")
    return body


@router.get("/info/refs", response_class=Response)
def advertise_refs(memory: OwnMemory, service: str = "", git_protocol: Annotated[str, Header()] = "") -> Response:
    if service == "git-receive-pack":
        return PlainTextResponse(f"{_READ_ONLY}\n", 403)  # Git shows a refusal's words only if they are plain text.
    if service != "git-upload-pack":
        raise Forbidden("Only git's smart HTTP protocol is served here. Use `git clone`.")
    v2 = "version=2" in git_protocol.split(":")
    refs = smart_http.advertise_v2() if v2 else smart_http.advertise_v0(memory.snapshot())
    return Response(refs, media_type="application/x-git-upload-pack-advertisement")


@router.post("/git-upload-pack", response_class=Response)
def upload_pack(memory: OwnMemory, body: Annotated[bytes, Depends(_body)]) -> Response:
    answer = smart_http.answer(memory.snapshot(), body)
    return StreamingResponse(answer, media_type="application/x-git-upload-pack-result")


@router.post("/git-receive-pack", include_in_schema=False, dependencies=[Depends(_memory)])
def receive_pack() -> None:
    raise Forbidden(_READ_ONLY)
