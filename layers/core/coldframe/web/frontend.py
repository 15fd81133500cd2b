"""The built web app. Any path that is neither a route nor a file is one of its own pages."""

from pathlib import Path

from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.staticfiles import StaticFiles
from starlette.types import Receive, Scope, Send

_BUILT = Path(__file__).parent / "static"
_NOT_PAGES = ("/api/", "/stream/", "/git/")


class Frontend(StaticFiles):
    def __init__(self) -> None:
        super().__init__(directory=_BUILT, check_dir=False)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or f"{scope['path']}/".startswith(_NOT_PAGES):
            raise HTTPException(404, "There is no such route. /api/openapi.json lists them all.")
        if not _BUILT.is_dir():
            raise HTTPException(404, "The web app has not been built. Run `make setup`.")
        await super().__call__(scope, receive, send)

    async def get_response(self, path: str, scope: Scope) -> Response:
        asset = scope["path"].startswith("/assets/")
        try:
            response = await super().get_response(path, scope)
        except HTTPException:
            if asset:
                raise
            response = await super().get_response("index.html", scope)
        # An asset's name holds a hash of its content.
        response.headers["Cache-Control"] = "max-age=31536000, immutable" if asset else "no-cache"
        return response
