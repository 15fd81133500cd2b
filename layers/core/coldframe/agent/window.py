"""Fitting a conversation into a model's context window.

Whatever is left out goes as whole turns or whole steps, so no cut parts a call from its result.
"""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from coldframe import text
from coldframe.agent import prompt
from coldframe.models.chat import AssistantMessage, Message, ToolMessage, ToolSpec, UserMessage
from coldframe.sessions import Step, Turn

BYTES_PER_TOKEN = 3
"""No tokenizer serves every model. This errs on the safe side for English, JSON and CJK alike."""

MIN_ROOM = 500
_MESSAGE_OVERHEAD = 6
_STUB_LENGTH = 200


def tokens(words: str) -> int:
    return (len(words) if words.isascii() else len(words.encode())) // BYTES_PER_TOKEN


def clip(words: str, allowed: int) -> str:
    """`words`, within a number of tokens."""
    needed = tokens(words)
    return words if needed <= allowed else text.clip(words, len(words) * max(allowed, 0) // needed)


def room(context_tokens: int, system: str, tools: Sequence[ToolSpec] = ()) -> int:
    """The tokens that are left for messages, once the answer has its share."""
    schemas = "".join(f"{tool.name}{tool.description}{text.to_json(tool.parameters)}" for tool in tools)
    return max(context_tokens - min(context_tokens // 5, 16_000) - tokens(system + schemas), MIN_ROOM)


def size(messages: Iterable[Message]) -> int:
    return sum(tokens(_words(message)) + _MESSAGE_OVERHEAD for message in messages)


def as_text(turn: Turn) -> list[Message]:
    """An earlier turn. Its tool traffic is stale, since the canvas has moved on, so only its words are kept."""
    return [
        UserMessage(turn.asked.text + prompt.context(turn)),
        AssistantMessage(turn.text or "(No answer.)"),
    ]


def fit(earlier: Sequence[Turn], turn: Turn, allowed: int) -> list[Message]:
    """The messages for a turn's next step. The turn itself comes first, but leaves a third to the past."""
    steps = [_traffic(step) for step in turn.steps if step.answered]
    context = prompt.context(turn)
    traffic = sum(map(size, steps))
    present = tokens(turn.asked.text + context) + traffic
    past = _newest(map(as_text, reversed(earlier)), max(allowed - present, allowed // 3))
    allowed -= size(past) + tokens(context) + 2 * _MESSAGE_OVERHEAD
    asked = clip(turn.asked.text, max(allowed - traffic, allowed // 2))
    kept = _shrunk(steps, allowed - tokens(asked))
    if len(kept) < len(steps):
        done = f"So far this turn has {turn.tally or 'changed nothing'}"
        context += f"\n(Your first {len(steps) - len(kept)} steps are left out to save room. {done}.)"
    return [*past, UserMessage(asked + context), *(message for step in kept for message in step)]


def _newest(newest_first: Iterable[list[Message]], allowed: int) -> list[Message]:
    kept: list[list[Message]] = []
    for messages in newest_first:
        allowed -= size(messages)
        if allowed < 0:
            break
        kept.append(messages)
    return [message for messages in reversed(kept) for message in messages]


def _traffic(step: Step) -> list[Message]:
    written, state = step.written, step.answered.state if step.answered else None
    calls = list(step.calls.values())
    answer = AssistantMessage(step.text, calls, written.get("reasoning", ""), written.get("raw", ""), state)
    results = (ToolMessage(call, step.results[key].content, step.results[key].ok) for key, call in step.calls.items())
    return [answer, *results]


def _shrunk(steps: list[list[Message]], allowed: int) -> list[list[Message]]:
    """Cut the oldest results down first, then drop the oldest steps, and cut the last step only if it must be."""
    steps = steps.copy()
    excess = sum(map(size, steps)) - allowed
    for position, step in enumerate(steps[:-1]):
        if excess > 0:
            steps[position] = [step[0], *(_cut(result, _STUB_LENGTH) for result in step[1:])]
            excess -= size(step) - size(steps[position])
    while excess > 0 and len(steps) > 1:
        excess -= size(steps.pop(0))
    if excess > 0 and steps:
        whole, length = steps[0], allowed * BYTES_PER_TOKEN
        while size(steps[0]) > allowed and length > _STUB_LENGTH // 2:
            length = length * 3 // 4
            steps[0] = [_cut(message, length) for message in whole]
    return steps


def _cut(message: Message, length: int) -> Message:
    match message:
        case ToolMessage():
            return replace(message, content=text.clip_json(message.content, length))
        case AssistantMessage():
            calls = [c.model_copy(update={"arguments": text.clip_json(c.arguments, length)}) for c in message.calls]
            said, raw, reasoning = (text.clip(part, length) for part in (message.text, message.raw, message.reasoning))
            return replace(message, text=said, raw=raw, reasoning=reasoning, calls=calls)
    return message


def _words(message: Message) -> str:
    match message:
        case ToolMessage():
            return message.content
        case AssistantMessage():
            calls = "".join(call.id + call.name + call.arguments for call in message.calls)
            return message.reasoning + (message.raw or message.text + calls)
    return message.text
