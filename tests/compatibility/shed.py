"""Somebody's toolbox, with an entity of its own and a tool that needs approval and no network."""

from coldframe import Entity, Toolbox


class Spade(Entity):
    owner: str


shed = Toolbox("shed", entities=[Spade])


@shed.tool(outside_effect=True)
def ring_bell(times: int) -> dict[str, int]:
    """Ring the shed's bell."""
    return {"rang": times}
