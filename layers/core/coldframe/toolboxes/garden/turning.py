"""Plants turn with their bed. Their positions are by the compass, so that takes a change to each."""

from coldframe import Draft
from coldframe.toolboxes.garden.entities import Stored, by_plot, plantings_by_plot
from coldframe.toolboxes.garden.geometry import placed, turned


def rotation_of(value: Stored | None) -> float:
    return float((value or {}).get("rotation", 0)) % 360


def turn_plants_with_their_plots(space: Draft) -> None:
    changes = space.changes
    turns = {
        change.id: (rotation_of(change.before), rotation_of(change.after))
        for change in changes
        if change.before and change.after and rotation_of(change.before) != rotation_of(change.after)
    }
    if turns:
        # A planting that the same edit places is where its author wants it.
        plantings, edited = plantings_by_plot(space), {change.id for change in changes}
        for plot_id, turn in turns.items():
            _turn(space, [planting for planting in plantings[plot_id] if planting["id"] not in edited], *turn)
    if space.undoing:
        # A plant that returns finds its place in the bed, though the bed has turned since.
        returning = [change.after for change in changes if change.after and not change.before]
        for plot_id, held in by_plot(returning).items():
            if (then := space.earlier(plot_id)) and (now := space.value(plot_id)):
                _turn(space, held, rotation_of(then), rotation_of(now))


def _turn(space: Draft, plantings: list[Stored], old: float, new: float) -> None:
    for planting in plantings if old != new else ():
        x, y = placed(turned((planting["x"], planting["y"]), -old), new)
        space.update(planting["id"], {"x": x, "y": y})
