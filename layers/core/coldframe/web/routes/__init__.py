"""The routes, one module a subject. Importing a module builds its routes, so a function imports only its own."""

from collections.abc import Iterable
from importlib import import_module

from fastapi import APIRouter

STREAMED = ("health", "turns", "git", "git_repositories", "runner")
"""Those with a route under /stream or /git, and the check that the Lambda Web Adapter waits for."""

ALL = (
    *("health", "account", "people", "spaces", "change_sets", "files", "sessions", "turns", "models", "memory", "git"),
    *("jobs", "media", "blobs", "repositories", "git_repositories", "stacks", "runner"),
    *("attachments", "session_search", "schedules", "mcp_servers", "usage", "belongings"),
)


def routers(modules: Iterable[str]) -> list[APIRouter]:
    return [import_module(f"{__name__}.{module}").router for module in modules]
