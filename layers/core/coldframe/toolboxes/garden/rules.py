"""What must hold after every change, whether a tool, a person or an undo makes it."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from coldframe import Draft, Violation
from coldframe.toolboxes.garden.entities import OBJECTS, GardenSettings, Plot, Stored, plantings_by_plot
from coldframe.toolboxes.garden.geometry import holds
from coldframe.toolboxes.garden.grid import Grid
from coldframe.toolboxes.garden.plants import Plants, catalogue
from coldframe.toolboxes.garden.turning import rotation_of

_ONE_SPOT_CM = 1


class _Changes:
    """A draft's changes, sorted out once: there can be tens of thousands."""

    def __init__(self, space: Draft) -> None:
        self.placed: list[Stored] = []
        """The plantings that are new or changed."""
        self.objects: list[tuple[Stored, Stored]] = []
        """Each object that is new or changed, before and after. A new one was empty before."""
        self.plant_ids: list[str] = []
        for change in space.changes:
            before, after = change.before or {}, change.after or {}
            if after.get("kind") == "planting":
                self.placed.append(after)
            elif after.get("kind") in OBJECTS:
                self.objects.append((before if before.get("kind") in OBJECTS else {}, after))
            if "plant" in (before.get("kind"), after.get("kind")):
                self.plant_ids.append(change.id)


def check(space: Draft) -> list[Violation]:
    """One rule at a time, since each counts on those before it.

    An undo asks again after it drops what was blamed, so no plant is turned away by a bed that then stays large.
    """
    changes = _Changes(space)
    for rule in (_plants_exist, _objects_are_in_the_garden, _plots_keep_their_plants, _plantings_have_room):
        if violations := list(rule(space, changes)):
            return violations
    return []


def _plants_exist(space: Draft, changes: _Changes) -> Iterator[Violation]:
    def exists(plant_id: str) -> bool:
        return plant_id in catalogue() or (space.value(plant_id) or {}).get("kind") == "plant"

    uses = Counter(value.get("plantId") for value in space.values()) if changes.plant_ids else Counter()
    for plant_id in changes.plant_ids:
        if plant_id in catalogue() and space.value(plant_id):
            yield Violation(plant_id, "A plant in the catalogue has this id.")
        elif uses[plant_id] and not exists(plant_id):
            yield Violation(plant_id, f"This plant still grows in the garden ({uses[plant_id]:,} planted).")
    for planting in changes.placed:
        if not exists(plant_id := planting["plantId"]) and plant_id not in changes.plant_ids:
            yield Violation(planting["id"], f"Its plant, {plant_id!r}, does not exist.", "plantId")


def _objects_are_in_the_garden(space: Draft, changes: _Changes) -> Iterator[Violation]:
    """Only the centre, since a tree may overhang. An undo is exempt: the garden may have been larger then."""
    if space.undoing:
        return
    size = GardenSettings.model_validate(space.settings)
    for before, after in changes.objects:
        for axis, limit in (("x", size.width_cm), ("y", size.height_cm)):
            if after[axis] != before.get(axis) and not 0 <= after[axis] <= limit:
                yield Violation(after["id"], f"Its centre is outside the garden: {axis} must be 0 to {limit:.10g} cm.")


def _plots_keep_their_plants(space: Draft, changes: _Changes) -> Iterator[Violation]:
    shrunk = {after["id"]: fields for before, after in changes.objects if (fields := _shrinking(before, after))}
    if not shrunk:
        return
    plantings, placed = plantings_by_plot(space), {planting["id"] for planting in changes.placed}
    for plot_id in [plot_id for plot_id in shrunk if plot_id in plantings]:
        plot = space.get(plot_id, Plot)
        if stranded := sum(p["id"] not in placed and not holds(plot, p["x"], p["y"]) for p in plantings[plot_id]):
            reason = f"That would leave {stranded:,} of its plants outside it. Move or remove them first."
            yield from (Violation(plot_id, reason, field) for field in shrunk[plot_id])


def _plantings_have_room(space: Draft, changes: _Changes) -> Iterator[Violation]:
    if not changes.placed:
        return
    plantings, arrivals = plantings_by_plot(space), defaultdict(list)
    for planting in changes.placed:
        arrivals[planting["objectId"]].append(planting)
    plants = Plants(space) if space.undoing else None
    for plot_id, placed in arrivals.items():
        violations = list(_turning_alone(space, plot_id, placed)) or list(_outside(space.get(plot_id, Plot), placed))
        if plants and not violations:
            violations = list(_crowding_newer(space, plants, placed, plantings[plot_id]))
        yield from violations or _on_one_spot(placed, plantings[plot_id])


def _turning_alone(space: Draft, plot_id: str, placed: list[Stored]) -> Iterator[Violation]:
    """If an undo cannot turn a plot back, it must not turn the plants back without it."""
    standing = [planting for planting in placed if space.undoing and planting["id"] in space.base.entities]
    if standing and rotation_of(space.earlier(plot_id)) != rotation_of(space.value(plot_id)):
        yield from (Violation(planting["id"], "Its bed is no longer turned as it was.") for planting in standing)


def _outside(plot: Plot, placed: list[Stored]) -> Iterator[Violation]:
    for planting in placed:
        if not holds(plot, planting["x"], planting["y"]):
            yield Violation(
                planting["id"],
                f"({planting['x']:g}, {planting['y']:g}) is outside its {plot.kind}, which is {plot.width:g} by "
                f"{plot.height:g} cm with (0, 0) at its centre.",
            )


def _crowding_newer(
    space: Draft, plants: Plants, placed: list[Stored], everything: list[Stored]
) -> Iterator[Violation]:
    """Plants that stood close before the undone change may do so again. Any others keep their distance."""

    def stood_there(planting: Stored) -> bool:
        earlier = space.earlier(planting["id"]) or {}
        return all(earlier.get(field) == planting[field] for field in ("objectId", "plantId", "x", "y"))

    ids = {planting["id"] for planting in placed}
    standing = Grid((other for other in everything if other["id"] not in ids), plants.spacing_of)
    for planting in placed:
        for other in standing.crowding(planting["x"], planting["y"], plants.spacing_of(planting)):
            if not (stood_there(other) and stood_there(planting)):
                yield Violation(planting["id"], f"A newer plant, {plants[other['plantId']].name}, grows there now.")
                break


def _on_one_spot(placed: list[Stored], everything: list[Stored]) -> Iterator[Violation]:
    """People interplant, so spacing is only advice. Two stems in one hole are a mistake, and hide each other."""
    stems = Grid(everything, lambda _: _ONE_SPOT_CM)
    for planting in placed:
        if any(other["id"] != planting["id"] for other in stems.crowding(planting["x"], planting["y"], _ONE_SPOT_CM)):
            yield Violation(planting["id"], f"Another plant stands on that spot. Leave at least {_ONE_SPOT_CM} cm.")


def _shrinking(before: Stored, after: Stored) -> list[str]:
    """The fields whose change takes ground away from an object."""
    if not before:
        return []
    fields = [field for field in ("width", "height") if after[field] < before[field]]
    fields += ["rotation"] if rotation_of(before) != rotation_of(after) else []
    return [*fields, "shape"] if (before["shape"], after["shape"]) == ("rectangle", "ellipse") else fields
