"""Finding toolboxes, and what one can declare."""

import asyncio
import os
import shutil
import subprocess
import sys
import threading
from pathlib import Path
from typing import Annotated

import pytest
from pydantic import computed_field

import coldframe
from coldframe import Entity, Input, Invalid, Ref, Toolbox, ToolContext, Violation
from coldframe.testing import Call
from tests.support.people import ok, refusal

KITCHEN = Path(__file__).parents[2] / "examples/kitchen.py"
SETTINGS = """
from pydantic import BaseModel
from coldframe import Toolbox, ToolContext

class Oven(BaseModel):
    max_heat: int
    racks: list[str] = []

oven = Toolbox("big-oven", settings=Oven)

@oven.tool
def read_dial(ctx: ToolContext) -> Oven:
    "Read the settings."
    return ctx.settings(Oven)
"""


class Shelving(Input):
    shelves: int


class Shelf(Entity):
    name: str


class Book(Entity):
    title: str
    shelf_id: Annotated[str, Ref("shelf")]


library = Toolbox(
    "library",
    entities=[Shelf, Book],
    space_kind="library",
    space_settings=Shelving,
    instructions=lambda ctx: f"{ctx.space.name} has room for {ctx.space.settings['shelves']} shelves.",
)


@library.rule
def titles_differ(space):
    titles = [book.title for book in space.all(Book)]
    for change in space.changes:
        if change.after and titles.count(change.after.get("title")) > 1:
            yield Violation(change.id, "The library has that book already.")


def start_with(monkeypatch, serve, tmp_path, source):
    (tmp_path / "calendar.py").write_text(source)
    monkeypatch.setenv("COLDFRAME_TOOLBOXES", str(tmp_path / "calendar.py"))
    return serve()


def test_a_toolbox_declares_a_kind_of_space_with_its_own_settings_prompt_and_tools(serve, model):
    ann = serve(toolboxes=[library]).person("ann")
    kinds = {kind["kind"]: kind for kind in ok(ann.get("/api/space-kinds"))["items"]}
    assert kinds["library"]["settings"]["required"] == ["shelves"]
    assert "shelves: Field required" in refusal(ann.post("/api/spaces", json={"name": "A", "kind": "library"}), 422)
    space = ann.new_space("Attic", "library", shelves=3)
    model.script("Hi.")

    space.new_session().ask()

    tools = {tool["function"]["name"] for tool in model.requests[0]["tools"]}
    assert "query_content" in tools
    assert "create_shapes" not in tools
    assert "Attic has room for 3 shelves." in model.requests[0]["messages"][0]["content"]
    assert "no file format" in refusal(ann.get(f"{space.path}/export"), 422)


def test_a_rule_refuses_an_edit_and_makes_a_conflict_of_an_undo(serve):
    ann = serve(toolboxes=[library]).person("ann")
    space = ann.new_space("Attic", "library", shelves=3)
    shelves = [{"kind": "shelf", "id": id, "name": id} for id in ("top", "low")]
    space.create(*shelves, {"kind": "book", "id": "old", "title": "Emma", "shelfId": "top"})
    again = {"kind": "book", "id": "new", "title": "Emma", "shelfId": "low"}
    assert "has that book already" in refusal(space.try_edit({"op": "create", "entity": again}), 422)
    cleared = space.delete("top")
    space.create(again)

    [conflict] = ann.undo(cleared["changeSetId"])["conflicts"]

    assert (conflict["entityId"], conflict["reason"]) == ("old", "The library has that book already.")
    assert set(space.entities()) == {"top", "low", "new"}


def test_entities_outlive_their_toolbox(serve):
    space = serve(toolboxes=[library]).person("ann").new_space("Attic", "library", shelves=3)
    space.create({"kind": "shelf", "id": "top", "name": "Top"})
    without = space.seen_by(serve().person("ann"))

    without.person.undo(without.delete("top")["changeSetId"])

    assert without.entities()["top"]["name"] == "Top"


def test_an_async_tool_is_cancelled_at_the_deadline(serve, model):
    slow, cancelled = Toolbox("slow"), threading.Event()

    @slow.tool
    async def dawdle():
        """Take for ever."""
        try:
            await asyncio.sleep(600)
        finally:
            cancelled.set()

    model.script(Call("dawdle"))

    assert serve(toolboxes=[slow], turn_seconds=4).person("ann").new_space().new_session().ask().result["truncated"]
    assert cancelled.wait(30)


def test_settings_are_typed_and_come_from_variables(monkeypatch, serve, tmp_path, model):
    monkeypatch.setenv("COLDFRAME_BIG_OVEN_MAX_HEAT", "250")
    monkeypatch.setenv("COLDFRAME_BIG_OVEN_RACKS", '["top"]')
    chat = start_with(monkeypatch, serve, tmp_path, SETTINGS).person("ann").new_space().new_session()
    model.script(Call("read_dial"), "Hot.")

    assert chat.ask().tool_results == [{"max_heat": 250, "racks": ["top"]}]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (SETTINGS, "COLDFRAME_BIG_OVEN_MAX_HEAT: Field required"),
        ("x = 1", "holds no toolbox"),
        ("x = 1\n1 / 0", "calendar.py, line 2: ZeroDivisionError"),
        ("def (", "SyntaxError"),
        (KITCHEN.read_text().replace("title: str,", "title: type(len),"), "add_recipe has a type with no"),
        (KITCHEN.read_text().replace("title: str\n", "title: type(len)\n"), "Recipe has a type with no"),
        ('# /// script\n# dependencies = ["httpx2", "pydantic<1"]\n# ///\nimport absent', "pip install 'pydantic<1'$"),
        (KITCHEN.read_text().replace("add_recipe", "create_shapes"), "has a tool create_shapes, and so has another"),
        (KITCHEN.read_text().replace("Recipe", "Note"), "declare the entity kind 'note'"),
    ],
    ids=["setting", "empty", "crash", "syntax", "signature", "field", "dependency", "tool-clash", "kind-clash"],
)
def test_a_toolbox_that_cannot_load_stops_the_start_and_says_why(monkeypatch, serve, tmp_path, source, cause):
    with pytest.raises(Invalid, match=cause):
        start_with(monkeypatch, serve, tmp_path, source)


def test_an_installed_package_adds_its_toolbox_through_an_entry_point(monkeypatch, serve, tmp_path):
    shutil.copy(KITCHEN, tmp_path / "my_kitchen.py")
    (info := tmp_path / "my_kitchen-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: my-kitchen\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[coldframe.toolboxes]\nkitchen = my_kitchen:kitchen\n")
    monkeypatch.syspath_prepend(tmp_path)

    assert serve().person("ann").new_space().create({"kind": "recipe", "title": "Soup"})["changeSetId"]


def test_a_file_added_to_a_build_is_loaded_from_it(tmp_path):
    package = tmp_path / "layer/coldframe"
    shutil.copytree(Path(coldframe.__file__).parent, package, ignore=shutil.ignore_patterns("static"))
    (package / "toolboxes/added").mkdir(exist_ok=True)
    shutil.copy(KITCHEN, package / "toolboxes/added")
    script = "from coldframe.app import *; print(*App(Settings()).spaces.kinds['board'].kinds)"
    env = os.environ | {"PYTHONPATH": str(package.parent), "COLDFRAME_DATA": str(tmp_path / "data")}

    assert "recipe" in subprocess.check_output([sys.executable, "-c", script], env=env, text=True).split()


def test_the_command_names_a_toolbox_file_that_is_not_there(tmp_path):
    command = [sys.executable, "-m", "coldframe.cli", "serve", "--data", tmp_path, "--toolbox", "absent.py"]

    done = subprocess.run([*command, "--port", "0", "--no-browser"], capture_output=True, text=True)

    assert (done.returncode, done.stderr) == (1, "coldframe: There is no toolbox file absent.py.\n")


def test_a_null_that_is_not_the_default_is_kept(serve):
    class Loan(Entity):
        borrower: str | None
        days: int | None = 14
        fine: int = 0

    board = serve(toolboxes=[Toolbox("loans", entities=[Loan])]).person("ann").new_space()
    board.create({"kind": "loan", "id": "a", "borrower": None, "days": None})

    board.update("a", fine=2)

    assert board.entities()["a"] == {"id": "a", "kind": "loan", "version": 2, "borrower": None, "days": None, "fine": 2}

    assert board.update("a", days=3)["entities"]["a"]["days"] == 3
    assert board.update("a", days=None, fine=None)["entities"]["a"].items() >= {"days": None, "fine": 0}.items()


def test_a_reference_that_can_be_none_is_checked_and_cleared_however_it_is_spelled(serve):
    class Sign(Entity):
        above: Annotated[str, Ref("shelf")] | None = None
        below: Annotated[str | None, Ref("shelf")]

    board = serve(toolboxes=[Toolbox("signs", entities=[Shelf, Sign])]).person("ann").new_space()
    sign = {"kind": "sign", "id": "sign", "above": "top", "below": "top"}
    assert "does not exist" in refusal(board.try_edit({"op": "create", "entity": sign | {"below": None}}), 422)
    board.create({"kind": "shelf", "id": "top", "name": "Top"}, sign)

    board.delete("top")

    assert board.entities() == {"sign": {"kind": "sign", "id": "sign", "version": 2, "below": None}}


def test_a_list_of_references_is_refused_at_the_start_rather_than_left_to_dangle(serve):
    class Series(Entity):
        book_ids: list[Annotated[str, Ref("book")]]

    with pytest.raises(Invalid, match=r"Series\.book_ids: a Ref marks a field that holds one id"):
        serve(toolboxes=[Toolbox("series", entities=[Series])])


def test_what_a_tool_stores_reads_back(serve, model):
    class Loaf(Entity):
        grams: int

        @computed_field
        def ounces(self) -> float:
            return self.grams / 28

    bakery = Toolbox("bakery", entities=[Loaf])

    @bakery.tool
    def bake(ctx: ToolContext, grams: int | None):
        """Assign to a field, which pydantic does not check."""
        loaf = Loaf(grams=1)
        loaf.grams = grams
        return ctx.space.create(loaf)

    board = serve(toolboxes=[bakery]).person("ann").new_space()
    model.script(Call("bake", grams=None), Call("bake", grams=560), "Baked.")

    refused, baked = board.new_session().ask().tool_results

    assert ("grams" in refused["error"], baked["ounces"]) == (True, 20)
    assert len(ok(board.person.get(f"{board.path}/export"))["nodes"]) == 1


def test_a_toolbox_file_imports_its_siblings(monkeypatch, serve, tmp_path):
    shutil.copy(KITCHEN, tmp_path / "_pantry.py")
    monkeypatch.setattr(sys, "path", sys.path.copy())

    server = start_with(monkeypatch, serve, tmp_path, "from _pantry import kitchen")

    assert server.person("ann").new_space().create({"kind": "recipe", "title": "Soup"})["changeSetId"]
