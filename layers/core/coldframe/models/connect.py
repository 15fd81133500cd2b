"""From a configuration to the model that it describes."""

from coldframe.models.chat import ChatModel
from coldframe.models.completions.model import CompletionsModel
from coldframe.models.config import ModelConfig
from coldframe.models.remote import RETRIES


def connect(config: ModelConfig, *, stall_seconds: float = 120, retries: int = RETRIES) -> ChatModel:
    """Nothing is imported or opened until the first request. Keep the model: it holds its connections."""
    return CompletionsModel(config, stall_seconds=stall_seconds, retries=retries)
