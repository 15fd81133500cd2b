"""The openai package, used the cheap way: a body that we encode, and an answer that we parse.

Its typed requests and chunks cost twice the CPU, and reject what other servers send. Importing this module
takes most of a second, so it is imported at the first request.
"""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress

import httpx2
import openai
import pydantic_core

from coldframe.data import Json
from coldframe.models.attempt import Attempt, current_attempt
from coldframe.models.chat import ModelError
from coldframe.models.config import ModelConfig
from coldframe.models.failures import Refusal
from coldframe.models.wire import Exchange, Pool

_ERROR_BYTES = 64_000


class Client(openai.OpenAI):
    def __init__(self, config: ModelConfig, transport: httpx2.BaseTransport | None = None) -> None:
        # Whatever is left as None here would be read from an OPENAI_* variable, and sent to this server.
        super().__init__(
            base_url=config.url,
            api_key=config.key or "unused",
            admin_api_key="",
            max_retries=0,
            http_client=httpx2.Client(
                transport=transport or _Transport(config.url), event_hooks={"response": [_refuse]}, trust_env=False
            ),
        )
        self._authorization = f"Bearer {config.key}" if config.key else openai.omit

    @property
    def default_headers(self) -> dict[str, str | openai.Omit]:
        """Replaces the package's, which hold OPENAI_ORG_ID, OPENAI_PROJECT_ID and OPENAI_CUSTOM_HEADERS."""
        return {
            "Accept": "application/json, text/event-stream",
            "Accept-Encoding": "identity",
            "Content-Type": "application/json",
            "User-Agent": self.user_agent,
        }

    @contextmanager
    def stream(self, path: str, body: Json, attempt: Attempt) -> Iterator[Iterator[bytes]]:
        response = self.post(
            path,
            cast_to=httpx2.Response,
            content=_encoded(body),
            options={"headers": {"Authorization": self._authorization}},
            stream=True,
        )
        with closing(response):
            try:
                yield attempt.bounded(response.iter_bytes())
            except httpx2.DecodingError:
                raise Refusal("The answer's compression is broken.") from None


def _encoded(body: Json) -> bytes:
    try:
        return pydantic_core.to_json(body)
    except pydantic_core.PydanticSerializationError:  # Half a character. This way takes several times as long.
        return json.dumps(body, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")


def _refuse(response: httpx2.Response) -> None:
    """Ahead of openai, which would unpack an error's whole body, however large that makes it."""
    if not response.is_success:
        said = b""
        with suppress(httpx2.DecodingError, ModelError):  # The status says enough.
            for chunk in response.iter_bytes():
                if len(said := said + chunk) > _ERROR_BYTES:
                    break
        raise Refusal(said.decode(errors="replace"), response.status_code, response.headers)


class _Transport(httpx2.BaseTransport):
    def __init__(self, url: str) -> None:
        self._pool = Pool(url)

    def handle_request(self, request: httpx2.Request) -> httpx2.Response:
        headers = {name.decode(): value.decode() for name, value in request.headers.raw}
        exchange = self._pool.post(request.url.raw_path.decode(), headers, request.read(), current_attempt.get())
        raw = [(name.encode("latin-1"), value.encode("latin-1")) for name, value in exchange.headers.items()]
        return httpx2.Response(exchange.status, headers=raw, stream=_Body(exchange))


class _Body(httpx2.SyncByteStream):
    def __init__(self, exchange: Exchange) -> None:
        self._exchange = exchange

    def __iter__(self) -> Iterator[bytes]:
        return self._exchange.stream()

    def close(self) -> None:
        self._exchange.close()
