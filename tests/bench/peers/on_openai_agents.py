from agents import Agent, OpenAIChatCompletionsModel, Runner, function_tool, set_tracing_disabled
from openai import AsyncOpenAI

from tests.bench import w1

set_tracing_disabled(True)
agent = Agent(
    name="W1",
    instructions=w1.INSTRUCTIONS,
    model=OpenAIChatCompletionsModel("w1", AsyncOpenAI()),
    tools=[function_tool(function) for function in w1.TOOLS],
)


def history(exchanges):
    return [
        {"role": role, "content": text}
        for exchange in exchanges
        for role, text in zip(("user", "assistant"), exchange, strict=True)
    ]


async def turn(earlier):
    async for event in Runner.run_streamed(agent, [*earlier, {"role": "user", "content": w1.QUESTION}]).stream_events():
        if event.type == "raw_response_event" and event.data.type == "response.output_text.delta":
            yield event.data.delta
