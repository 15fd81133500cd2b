from pydantic_ai import Agent
from pydantic_ai.messages import ModelRequest, ModelResponse, TextPart, UserPromptPart
from pydantic_ai.models.openai import OpenAIChatModel

from tests.bench import w1

agent = Agent(OpenAIChatModel("w1"), instructions=w1.INSTRUCTIONS, tools=w1.TOOLS)


def history(exchanges):
    return [
        message
        for asked, said in exchanges
        for message in (ModelRequest([UserPromptPart(asked)]), ModelResponse([TextPart(said)]))
    ]


async def turn(earlier):
    async with agent.run_stream(w1.QUESTION, message_history=earlier) as result:
        async for delta in result.stream_text(delta=True):
            yield delta
