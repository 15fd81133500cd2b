"""Finding a place for things that were created without one."""

import math
from collections import defaultdict
from collections.abc import Iterable, Sequence

from coldframe.toolboxes.board.entities import Connector, Placed

_GAP = 40
_CONNECTOR_GAP = 120
"""Room for an arrow and its label."""


def lay_out(new: Sequence[Placed], connectors: Iterable[Connector], existing: Sequence[Placed]) -> None:
    """Set each new thing's position, below all that is there: connected ones as a diagram, the rest in a grid."""
    left = min((thing.x for thing in existing), default=0)
    top = max((thing.y + thing.size[1] + 2 * _GAP for thing in existing), default=0)
    ids = {thing.id for thing in new}
    arrows = [(c.from_id, c.to_id) for c in connectors if c.from_id != c.to_id and {c.from_id, c.to_id} <= ids]
    depths = _depths([thing.id for thing in new], arrows)

    layers: dict[int, list[Placed]] = defaultdict(list)
    for thing in new:
        if thing.id in depths:
            layers[depths[thing.id]].append(thing)
    if layers:
        top += _columns([layers[depth] for depth in sorted(layers)], left, top, _CONNECTOR_GAP) + 2 * _GAP

    loose = [thing for thing in new if thing.id not in depths]
    across = max(math.ceil(math.sqrt(len(loose))), 4)
    for start in range(0, len(loose), across):
        top += _columns([[thing] for thing in loose[start : start + across]], left, top, _GAP) + _GAP


def _depths(order: Sequence[str], arrows: Sequence[tuple[str, str]]) -> dict[str, int]:
    """Each connected thing's column: right of all that point at it. A cycle is cut at its earliest member."""
    sources: dict[str, set[str]] = defaultdict(set)
    for source, target in arrows:
        sources[target].add(source)
    connected = {end for arrow in arrows for end in arrow}
    waiting = [key for key in order if key in connected]
    depths: dict[str, int] = {}
    while waiting:
        for key in [key for key in waiting if sources[key] <= depths.keys()] or waiting[:1]:
            depths[key] = max((depths[source] + 1 for source in sources[key] if source in depths), default=0)
        waiting = [key for key in waiting if key not in depths]
    return depths


def _columns(columns: Sequence[Sequence[Placed]], left: float, top: float, gap: float) -> float:
    """Place columns side by side, centred on one line, and return their height."""
    heights = [sum(thing.size[1] + _GAP for thing in column) - _GAP for column in columns]
    for column, height in zip(columns, heights, strict=True):
        y = top + (max(heights) - height) // 2
        for thing in column:
            thing.x, thing.y = left, y
            y += thing.size[1] + _GAP
        left += max(thing.size[0] for thing in column) + gap
    return max(heights)
