"""Marker mode: tool calls written as `[MI_ACTION:{...}]` in the text, for a model with no tool calling."""
