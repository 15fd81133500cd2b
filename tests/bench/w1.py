"""Workload W1: one turn of five steps, with twelve tools declared. Four cheap calls, then 500 one-word deltas.

The peers import this too, from environments of their own, so it needs the standard library alone.
"""

from random import Random
from string import ascii_lowercase

INSTRUCTIONS = "You help with sums and lists."
QUESTION = "Work through the sums."
CALLS = [{"a": step, "b": 10} for step in range(4)]
# Made of random letters, so that they compress no better than prose.
_random = Random(1)
WORDS = ["".join(_random.choices(ascii_lowercase, k=_random.randint(2, 8))) + " " for _ in range(500)]
ANSWER = "".join(WORDS)

SMALL_TALK = "What should I sow in the north bed, which gets about four hours of sun in spring and stays damp?"
SMALL_ANSWER = "Try lettuce, chard and spinach there. They take shade well, and like soil that does not dry out. " * 2


def add(a: int, b: int) -> int:
    """Add two whole numbers."""
    return a + b


def subtract(a: int, b: int) -> int:
    """Subtract one whole number from another."""
    return a - b


def multiply(a: int, b: int) -> int:
    """Multiply two whole numbers."""
    return a * b


def divide(a: float, b: float) -> float:
    """Divide one number by another."""
    return a / b


def rounded(number: float, digits: int = 0) -> float:
    """Round a number to some digits."""
    return round(number, digits)


def total(numbers: list[float]) -> float:
    """Add up a list of numbers."""
    return sum(numbers)


def largest(numbers: list[float]) -> float:
    """Find the largest of some numbers."""
    return max(numbers)


def in_order(items: list[str], reverse: bool = False) -> list[str]:
    """Sort some texts."""
    return sorted(items, reverse=reverse)


def joined(items: list[str], separator: str = ", ") -> str:
    """Join some texts into one."""
    return separator.join(items)


def count_words(text: str) -> int:
    """Count the words in a text."""
    return len(text.split())


def capitals(text: str) -> str:
    """Write a text in capitals."""
    return text.upper()


def replaced(text: str, old: str, new: str) -> str:
    """Replace one part of a text with another."""
    return text.replace(old, new)


TOOLS = [add, subtract, multiply, divide, rounded, total, largest, in_order, joined, count_words, capitals, replaced]
