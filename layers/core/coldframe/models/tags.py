"""Finding a tag in text that arrives in pieces."""


def start_at_end(text: str, tag: str) -> str:
    """The end of `text` that the next piece could turn into `tag`. No tag repeats its first character."""
    start = text.rfind(tag[0], -len(tag))
    return text[start:] if start >= 0 and tag.startswith(text[start:]) else ""
