"""The `coldframe` command."""

from coldframe.cli.commands import main

__all__ = ["main"]
