"""Plants turn with their bed. Their positions are by the compass, so that takes a change to each."""

from coldframe import Draft
from coldframe.toolboxes.garden.entities import Stored, plantings_by_plot
from coldframe.toolboxes.garden.geometry import as_stored, turned


def rotation_of(value: Stored | None) -> float:
    return float((value or {}).get("rotation", 0)) % 360


def turn_plants_with_their_plots(space: Draft) -> None:
    changes = space.changes
    turns = {
        change.id: degrees
        for change in changes
        if change.before and change.after and (degrees := rotation_of(change.after) - rotation_of(change.before))
    }
    if not turns:
        return
    # A planting that the same edit places is where its author wants it.
    plantings, placed = plantings_by_plot(space), {change.id for change in changes}
    for plot_id, degrees in turns.items():
        for planting in plantings[plot_id]:
            if planting["id"] not in placed:
                x, y = as_stored(turned((planting["x"], planting["y"]), degrees))
                space.update(planting["id"], {"x": x, "y": y})
