"""What the page says of an undo, and what its undo keys act on."""

import pytest
from playwright.sync_api import expect

from coldframe.testing import Call
from tests.support.people import eventually, note, ok

pytestmark = pytest.mark.slow


def test_a_turn_says_what_its_undo_kept_and_the_keys_follow_the_history(board, model, open_space):
    model.script(Call("create_shapes", shapes=[note("Dig", id="dig"), note("Sow", 300, id="sow")]), "Added.")
    screen = open_space(board)
    page, keys = screen.page, screen.page.keyboard
    screen.say("Plan the week")
    expect(screen.button("Undo")).to_be_visible()
    board.update("sow", color="2")
    moved = board.update("dig", y=40)

    screen.button("Undo").click()
    expect(screen.chat).to_contain_text("Nothing could be undone.")
    expect(screen.chat.locator(".badge")).to_have_count(0)
    board.person.undo(moved["changeSetId"])
    screen.button("Undo").click()
    expect(screen.chat).to_contain_text("Partly undone")
    page.reload()
    expect(screen.chat).to_contain_text("Undid the note “Dig”.")
    expect(screen.chat).to_contain_text("Kept the note “Sow”. It has been edited since.")

    screen.button("Redo my last undo").click()
    expect(screen.things).to_have_count(2)

    screen.things.filter(has_text="Dig").click()
    keys.press("Shift+ArrowRight")
    keys.press("ControlOrMeta+z")
    eventually(lambda: [item["source"] for item in board.change_sets()[:3]] == ["undo", "edit", "redo"])
    assert (board.entities()["dig"]["x"], board.entities()["sow"]["color"]) == (0, "2")

    board.update("sow", color="3")
    keys.press("ControlOrMeta+Shift+z")
    expect(page.get_by_text("Nothing of yours to redo.")).to_be_visible()


def test_the_undo_key_takes_back_a_gardens_new_size(site, open_space):
    garden = site.admin.new_space("Plot", "garden", widthCm=800, heightCm=600)
    garden.create({"kind": "bed", "name": "Salad", "x": 300, "y": 200, "width": 200, "height": 100})
    screen = open_space(garden)
    lawn = screen.garden.locator(".lawn")

    def shape():
        box = lawn.bounding_box()
        return round(box["width"] / box["height"], 1)

    ok(site.admin.patch(garden.path, json={"widthCm": 1200}))
    eventually(lambda: shape() == 2)
    screen.button("Undo my last change").click()

    eventually(lambda: shape() == 1.3)
    assert len(garden.entities()) == 1
    screen.button("History").click()
    screen.page.locator(".history-head").nth(1).click()
    expect(screen.page.locator(".history")).to_contain_text("6 m → 12 m")
