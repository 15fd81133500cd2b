"""Toolboxes' own settings, and keeping the secrets among them out of results and logs."""

from collections.abc import Iterable
from urllib.parse import quote, quote_plus

from pydantic import BaseModel, SecretStr

from coldframe import text

_SHORTEST_HIDDEN = 6
"""Anything shorter is no secret, and hiding it would garble ordinary words."""


class ToolboxSettings:
    def __init__(self, settings: Iterable[tuple[type[BaseModel], BaseModel]] = ()) -> None:
        self.by_model = dict(settings)
        values = (value for found in self.by_model.values() for _, value in found)
        secrets = (value.get_secret_value() for value in values if isinstance(value, SecretStr))
        self._spellings = {
            spelling
            for secret in secrets
            if len(secret) >= _SHORTEST_HIDDEN
            for spelling in (secret, quote(secret, safe=""), quote_plus(secret), text.to_json(secret)[1:-1])
        }

    def hide_secrets(self, words: str) -> str:
        """An HTTP library's error, say, quotes the URL with the key in it."""
        for spelling in self._spellings:
            words = words.replace(spelling, "[secret]")
        return words
