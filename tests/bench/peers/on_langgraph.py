from langchain.agents import create_agent
from langchain_core.messages import AIMessage, AIMessageChunk, HumanMessage
from langchain_openai import ChatOpenAI

from tests.bench import w1

agent = create_agent(ChatOpenAI(model="w1"), w1.TOOLS, system_prompt=w1.INSTRUCTIONS)


def history(exchanges):
    return [message for asked, said in exchanges for message in (HumanMessage(asked), AIMessage(said))]


async def turn(earlier):
    async for message, _ in agent.astream({"messages": [*earlier, HumanMessage(w1.QUESTION)]}, stream_mode="messages"):
        if isinstance(message, AIMessageChunk) and message.content:
            yield message.content
