"""OpenAI's Responses API, with nothing stored on its side."""
