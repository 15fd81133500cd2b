import openai
from strands import Agent, tool
from strands.agent.conversation_manager import NullConversationManager
from strands.models.openai import OpenAIModel

from tests.bench import w1

# Left to itself, it makes a client for each request.
model = OpenAIModel(client=openai.AsyncOpenAI(), model_id="w1")
agent = Agent(
    model,
    tools=[tool(function) for function in w1.TOOLS],
    system_prompt=w1.INSTRUCTIONS,
    callback_handler=None,
    conversation_manager=NullConversationManager(),
)


def history(exchanges):
    return [
        {"role": role, "content": [{"text": text}]}
        for exchange in exchanges
        for role, text in zip(("user", "assistant"), exchange, strict=True)
    ]


async def turn(earlier):
    agent.messages = [*earlier]
    async for event in agent.stream_async(w1.QUESTION):
        if "data" in event:
            yield event["data"]
