"""HTTP: routes and encoders. This is the only async code, and it holds no rule of its own."""

from coldframe.web.server import create_server

__all__ = ["create_server"]
