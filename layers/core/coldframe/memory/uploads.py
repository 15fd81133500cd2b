"""A text file's bytes, however they were saved, as text."""

import re

from coldframe.errors import Invalid, TooLarge
from coldframe.memory.rules import MAX_FILE_BYTES

_BINARY = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def decode(data: bytes) -> str:
    from charset_normalizer import from_bytes

    if len(data) > 4 * MAX_FILE_BYTES:
        raise TooLarge(f"A file in memory can be at most {MAX_FILE_BYTES:,} bytes.")
    match = from_bytes(data).best()
    if match is None or _BINARY.search(str(match)):
        raise Invalid("This is not a text file, or its encoding is unknown. Save it as Markdown in UTF-8.")
    return re.sub(r"\r\n?", "\n", str(match).removeprefix("\ufeff"))
