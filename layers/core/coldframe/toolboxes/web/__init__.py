"""Searching and reading the web."""

from coldframe.toolboxes.web.tools import web

__all__ = ["web"]
