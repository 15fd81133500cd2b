"""One configured model in one process, corrected by what its server says that it can do."""

import logging
import threading
from collections.abc import Callable
from dataclasses import dataclass

from coldframe.models.chat import Abort, ChatModel, ChatRequest, OnDelta, Reply
from coldframe.models.config import ModelConfig
from coldframe.models.connect import connect
from coldframe.models.discovery import GENERAL_ADVICE, Findings, discover, is_hosted

log = logging.getLogger(__name__)

_QUESTION_SECONDS = 5
_MAX_ROUNDS = 3


class Connection:
    """The server is asked once, on a thread that no turn waits for.

    It is asked again only if it gave no answer, or had not loaded the model, and the model has answered since.
    That also covers a Lambda sandbox that froze in the middle of the questions.
    """

    def __init__(self, config: ModelConfig, stall_seconds: float) -> None:
        self._configured = config
        self._stall_seconds = stall_seconds
        self._lock = threading.Lock()
        self._asking: threading.Thread | None = None
        self._rounds_left = 0 if is_hosted(config) else _MAX_ROUNDS
        self.findings: Findings | None = None
        self.in_force = self._connect(config)
        """The settings, and the model that follows them. They change together."""

    @property
    def window_advice(self) -> str:
        """How to get a larger window: from the server if its limit is the one in force, or else from the settings."""
        found, configured = self.findings, self._configured.context_tokens
        if found and found.context_tokens and found.context_tokens > configured:
            return f"Its server allows {found.context_tokens:,} tokens: raise the window in the model's settings."
        return found.window_advice if found else GENERAL_ADVICE

    def ask_server(self, *, wait: bool = False) -> None:
        if not self._asking:
            self._start_asking()
        if wait and self._asking:
            self._asking.join()

    def _answered(self) -> None:
        if self._asking:
            self._start_asking()

    def _start_asking(self) -> None:
        with self._lock:
            if self._rounds_left and not (self._asking and self._asking.is_alive()):
                self._rounds_left -= 1
                thread = threading.Thread(target=self._ask, name="model-discovery", daemon=True)
                thread.start()
                self._asking = thread

    def _ask(self) -> None:
        if not (found := discover(self._configured, _QUESTION_SECONDS)):
            return
        self.findings = found
        if not found.window_assumed:
            self._rounds_left = 0
        config = found.applied_to(self._configured)
        if config != self.in_force[0]:
            self.in_force = self._connect(config)
            log.info(
                "After asking its server, %s has a window of %d tokens and calls tools in %s mode",
                *(config.label, config.context_tokens, config.tool_mode),
            )

    def _connect(self, config: ModelConfig) -> tuple[ModelConfig, ChatModel]:
        return config, _Watched(connect(config, stall_seconds=self._stall_seconds), self._answered)


@dataclass(frozen=True)
class _Watched:
    chat: ChatModel
    answered: Callable[[], None]

    def answer(self, request: ChatRequest, on_delta: OnDelta, abort: Abort) -> Reply:
        reply = self.chat.answer(request, on_delta, abort)
        self.answered()
        return reply
