"""Coldframe's real Chat Completions client, wired to a script instead of the network."""

from typing import TYPE_CHECKING

from coldframe.models.completions.model import CompletionsModel
from coldframe.models.config import ModelConfig
from coldframe.testing.server import Handle

if TYPE_CHECKING:
    import httpx2


class InProcessModel(CompletionsModel):
    def __init__(self, handle: Handle, *, key: str | None = None) -> None:
        config = ModelConfig(url="http://scripted.invalid/v1", model="scripted", key=key)
        super().__init__(config, stall_seconds=120)
        self._handle = handle

    def _transport(self) -> "httpx2.BaseTransport":
        from coldframe.testing.transport import ScriptedTransport

        return ScriptedTransport(self._handle)
