"""All routes, as one ASGI application."""

from importlib.metadata import version

from fastapi import FastAPI
from pydantic.alias_generators import to_camel

from coldframe.app import App
from coldframe.data import Json
from coldframe.web import problems
from coldframe.web.frontend import Frontend
from coldframe.web.gate import LoopbackGate
from coldframe.web.routes import ROUTERS


class _Api(FastAPI):
    def openapi(self) -> Json:
        document = super().openapi()
        document["components"]["schemas"]["Problem"] = problems.Problem.model_json_schema()
        return document


def create_api() -> FastAPI:
    """The routes alone, which is enough to describe them."""
    api = _Api(
        title="Coldframe",
        version=version("coldframe"),
        openapi_url="/api/openapi.json",
        docs_url=None,
        redoc_url=None,
        redirect_slashes=False,
        generate_unique_id_function=lambda route: to_camel(route.name),
    )
    problems.install(api)
    for router in ROUTERS:
        api.include_router(router)
    return api


def create_server(app: App) -> FastAPI:
    """For loopback: the routes and the web app, closed to other sites."""
    server = create_api()
    server.state.coldframe = app
    server.router.default = Frontend()
    server.add_middleware(LoopbackGate)
    return server
