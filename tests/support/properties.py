"""What property tests share: settings that make each run the same, and ways to spoil good input.

`THOROUGHNESS=50 pytest FILE` tries fifty times as many examples.
"""

import copy
import os
from itertools import pairwise

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

ODD_VALUES = [None, True, False, 0, -1, 1, 2.5, 1e308, 2**63, 10**400, float("nan"), float("inf")]
ODD_VALUES += ["", " ", "0", "null", "{", "{}", "a\0\n🌱", "\ud83c", "\udcff", "x" * 300]
ODD_VALUES += [[], [None], [[]], ["a", 1], [{}], {}, {"": None}, {"text": 1}, {"\ud83c": ["\udf31"]}]


def seeded(examples):
    """A test's examples share its fixtures."""
    return settings(
        max_examples=examples * int(os.environ.get("THOROUGHNESS", 1)),
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )


@st.composite
def spoiled_json(draw, value, odd=ODD_VALUES):
    """A copy in which a few parts, at any depth, are gone, odd, or copies of another part."""
    value = copy.deepcopy(value)
    for _ in range(draw(st.integers(1, 4))):
        if not (places := list(_places(value))):
            break
        holder, key = draw(st.sampled_from(places))
        match draw(st.sampled_from(["odd", "odd", "gone", "copy"])):
            case "odd":
                holder[key] = copy.deepcopy(draw(st.sampled_from(odd)))
            case "gone":
                del holder[key]
            case "copy":
                other, other_key = draw(st.sampled_from(places))
                holder[key] = copy.deepcopy(other[other_key])
    return value


def _places(value):
    if isinstance(value, dict | list):
        for key in list(value) if isinstance(value, dict) else range(len(value)):
            yield value, key
            yield from _places(value[key])


@st.composite
def spoiled_bytes(draw, data):
    """A copy in which a few stretches are gone, new or replaced."""
    for _ in range(draw(st.integers(1, 3))):
        at, length = draw(st.integers(0, len(data))), draw(st.sampled_from([1, 0, 4, 40, len(data)]))
        data = data[:at] + draw(st.binary(max_size=4)) + data[at + length :]
    return data


@st.composite
def pieces_of(draw, whole):
    """Text or bytes, cut anywhere: at even steps, and at a few more places."""
    cuts = {*range(0, len(whole), draw(st.integers(1, 200))), *draw(st.lists(st.integers(0, len(whole)), max_size=6))}
    return [whole[start:end] for start, end in pairwise(sorted({*cuts, len(whole)}))]
