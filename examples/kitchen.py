from coldframe import Entity, Toolbox, ToolContext


class Recipe(Entity):
    title: str
    serves: int = 2


kitchen = Toolbox("kitchen", entities=[Recipe], instructions="Quantities are metric.")


@kitchen.tool
def add_recipe(ctx: ToolContext, title: str, serves: int = 2) -> Recipe:
    """Add a recipe to the space."""
    return ctx.space.create(Recipe(title=title, serves=serves))
