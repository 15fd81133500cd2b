"""Calls that a model writes as `<tool_call>` text, as many are trained to, and that its server left unparsed."""
