"""What must hold after every change, whether a tool, a person or an undo makes it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from coldframe import Draft, Violation
from coldframe.toolboxes.garden.entities import OBJECTS, GardenSettings, Plot, Stored, plantings_by_plot
from coldframe.toolboxes.garden.geometry import holds
from coldframe.toolboxes.garden.grid import Grid
from coldframe.toolboxes.garden.plants import Plants, catalogue

_ONE_SPOT_CM = 1


def check(space: Draft) -> list[Violation]:
    """One rule at a time, since each counts on those before it.

    An undo asks again after it drops what was blamed, so no plant is turned away by a bed that then stays large.
    """
    for rule in (_plants_exist, _objects_are_in_the_garden, _plots_keep_their_plants, _plantings_have_room):
        if violations := list(rule(space)):
            return violations
    return []


def _plants_exist(space: Draft) -> Iterator[Violation]:
    def exists(plant_id: str) -> bool:
        return plant_id in catalogue() or _is("plant", space.value(plant_id))

    changes = space.changes
    gone = [change.id for change in changes if _is("plant", change.before) and not exists(change.id)]
    uses = Counter(value.get("plantId") for value in space.values()) if gone else Counter()
    for plant_id in gone:
        if uses[plant_id]:
            yield Violation(plant_id, f"This plant still grows in the garden ({uses[plant_id]:,} planted).")
    for change in changes:
        after = change.after or {}
        if _is("plant", after) and change.id in catalogue():
            yield Violation(change.id, "A plant in the catalogue has this id.")
        if _is("planting", after) and not exists(after["plantId"]) and after["plantId"] not in gone:
            yield Violation(change.id, f"Its plant, {after['plantId']!r}, does not exist.", "plantId")


def _objects_are_in_the_garden(space: Draft) -> Iterator[Violation]:
    """Only the centre, since a tree may overhang. An undo is exempt: the garden may have been larger then."""
    if space.undoing:
        return
    size = GardenSettings.model_validate(space.settings)
    for change in space.changes:
        before, after = change.before or {}, change.after
        if after and after["kind"] in OBJECTS:
            for axis, limit in (("x", size.width_cm), ("y", size.height_cm)):
                if after[axis] != before.get(axis) and not 0 <= after[axis] <= limit:
                    yield Violation(change.id, f"Its centre is outside the garden: {axis} must be 0 to {limit:g} cm.")


def _plots_keep_their_plants(space: Draft) -> Iterator[Violation]:
    changes = space.changes
    shrunk = {
        change.id: fields
        for change in changes
        if change.before and change.after and (fields := _shrinking(change.before, change.after))
    }
    if not shrunk:
        return
    plantings, placed = plantings_by_plot(space), {planting["id"] for planting in _placed(space)}
    for plot_id in [plot_id for plot_id in shrunk if plot_id in plantings]:
        plot = space.get(plot_id, Plot)
        if stranded := sum(p["id"] not in placed and not holds(plot, p["x"], p["y"]) for p in plantings[plot_id]):
            reason = f"That would leave {stranded:,} of its plants outside it. Move or remove them first."
            yield from (Violation(plot_id, reason, field) for field in shrunk[plot_id])


def _plantings_have_room(space: Draft) -> Iterator[Violation]:
    arrivals = defaultdict(list)
    for planting in _placed(space):
        arrivals[planting["objectId"]].append(planting)
    if not arrivals:
        return
    plantings = plantings_by_plot(space)
    for plot_id, placed in arrivals.items():
        plot = space.get(plot_id, Plot)
        yield from (
            list(_outside(plot, placed))
            or (list(_crowding_newer(space, placed, plantings[plot_id])) if space.undoing else [])
            or _on_one_spot(placed, plantings[plot_id])
        )


def _outside(plot: Plot, placed: list[Stored]) -> Iterator[Violation]:
    for planting in placed:
        if not holds(plot, planting["x"], planting["y"]):
            yield Violation(
                planting["id"],
                f"({planting['x']:g}, {planting['y']:g}) is outside its {plot.kind}, which is {plot.width:g} by "
                f"{plot.height:g} cm with (0, 0) at its centre.",
            )


def _crowding_newer(space: Draft, placed: list[Stored], everything: list[Stored]) -> Iterator[Violation]:
    plants, ids = Plants(space), {planting["id"] for planting in placed}
    standing = Grid((other for other in everything if other["id"] not in ids), plants.spacing_of)
    for planting in placed:
        if other := next(standing.crowding(planting["x"], planting["y"], plants.spacing_of(planting)), None):
            yield Violation(planting["id"], f"Another plant, {plants[other['plantId']].name}, grows there now.")


def _on_one_spot(placed: list[Stored], everything: list[Stored]) -> Iterator[Violation]:
    """People interplant, so spacing is only advice. Two stems in one hole are a mistake, and hide each other."""
    stems = Grid(everything, lambda _: _ONE_SPOT_CM)
    for planting in placed:
        if any(other["id"] != planting["id"] for other in stems.crowding(planting["x"], planting["y"], _ONE_SPOT_CM)):
            yield Violation(planting["id"], f"Another plant stands on that spot. Leave at least {_ONE_SPOT_CM} cm.")


def _placed(space: Draft) -> list[Stored]:
    return [change.after for change in space.changes if change.after and _is("planting", change.after)]


def _shrinking(before: Stored, after: Stored) -> list[str]:
    """The fields whose change takes ground away from an object."""
    if before["kind"] not in OBJECTS or after["kind"] not in OBJECTS:
        return []
    fields = [field for field in ("width", "height") if after[field] < before[field]]
    return [*fields, "shape"] if (before["shape"], after["shape"]) == ("rectangle", "ellipse") else fields


def _is(kind: str, value: Stored | None) -> bool:
    return bool(value and value["kind"] == kind)
