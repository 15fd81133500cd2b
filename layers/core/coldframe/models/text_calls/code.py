"""Whether the end of some Markdown is inside code."""

import re

_FENCE = re.compile(r"[ \t>]*(?:(?:[-*+]|\d+[.)])[ \t]+)?(`{3,}(?=[^`]*$)|~{3,})(.*)")
_TICKS = re.compile(r"\\?`+")


class Code:
    """Text is only kept as it arrives, and is read when somebody asks."""

    def __init__(self) -> None:
        self.unread: list[str] = []
        self._fence = self._ticks = ""

    def openers(self) -> tuple[str, str]:
        """The fence that is open, and the backticks that would start inline code if the paragraph closes them."""
        *lines, last = "".join(self.unread).split("\n")
        for line in lines:
            self._fence, self._ticks = self._after(line) if line.strip() else (self._fence, "")
        self.unread = [last]
        return self._after(last)

    def _after(self, line: str) -> tuple[str, str]:
        fence = _FENCE.match(line)
        if self._fence:
            closes = fence and fence[1].startswith(self._fence) and not fence[2].strip()
            return "" if closes else self._fence, ""
        if fence:
            return fence[1], ""
        ticks = self._ticks
        for run in _TICKS.findall(line):
            if not ticks:
                ticks = run.removeprefix("\\`")
            elif run.removeprefix("\\") == ticks:
                ticks = ""
        return "", ticks
