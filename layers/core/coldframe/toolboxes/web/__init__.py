"""Searching and reading the web."""

from coldframe.toolboxes.web.tools import web_toolbox

__all__ = ["web_toolbox"]
