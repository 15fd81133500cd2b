"""The base of the two dialects that go through the openai package."""

from functools import cache, cached_property
from typing import TYPE_CHECKING

from coldframe import garbage
from coldframe.models.remote import RemoteModel

if TYPE_CHECKING:
    import httpx2

    from coldframe.models.openai_client import Client


class OpenAIModel(RemoteModel):
    @cached_property
    def _client(self) -> "Client":
        return _client_class()(self._config, self._transport())

    def _transport(self) -> "httpx2.BaseTransport | None":
        """What carries requests, if not the network."""
        return None


@cache
def _client_class() -> "type[Client]":
    with garbage.uncollected():
        from coldframe.models.openai_client import Client
    return Client
