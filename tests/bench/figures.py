"""What a benchmark reports."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    measure: str
    value: float
    unit: str = ""
    most: float | None = None
    """The target. A figure without one is only reported."""
    detail: str = ""

    @property
    def missed(self):
        return self.most is not None and self.value > self.most

    def __str__(self):
        target = "" if self.most is None else f"at most {self._shown(self.most)}{', MISSED' if self.missed else ''}"
        return f"| {self.measure} | {self._shown(self.value)} | {target} | {self.detail} |"

    def _shown(self, value):
        return f"{value:.2f}{self.unit}" if self.unit == TIMES else f"{value:,.0f} {self.unit}".strip()


TIMES = "\N{MULTIPLICATION SIGN}"
HEADING = "| Measure | Figure | Target | From |\n|---|---|---|---|"
