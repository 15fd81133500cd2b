"""What holds on every screen: accessibility, a phone's width, and the weight of the first load."""

import gzip

import pytest
from playwright.sync_api import expect

from coldframe.testing import Call, Step, Think
from tests.support.people import connector, note

pytestmark = pytest.mark.slow

FIRST_LOAD_BYTES = 250_000
"""Script and styles together, gzipped."""

EVERY_KIND = [
    note("## Goal\nSee [the brief](https://outside.invalid)", id="goal", color="3"),
    {"kind": "task", "id": "task", "title": "Dig", "assignee": "Ann", "due": "2030-03-01", "x": 300, "y": 0},
    {"kind": "event", "title": "Frost", "start": "2030-03-02T09:00", "x": 300, "y": 140, "color": "5"},
    {"kind": "shape", "shape": "diamond", "text": "Dry?", "x": 0, "y": 180},
    {"kind": "frame", "title": "Spring", "x": -20, "y": -20},
    {"kind": "link", "url": "https://outside.invalid", "x": 0, "y": 300},
    connector("goal", "task", label="first"),
]
ANSWER = "Done.\n\n| Crop | Week |\n|---|---|\n| Peas | 9 |\n\n- [x] Dig\n\n```python\nsow('peas')  # early\n```"


@pytest.mark.parametrize(("scheme", "width"), [("light", 1440), ("dark", 390)])
def test_no_screen_has_a_serious_accessibility_fault_or_overflows(board, model, open_space, scheme, width):
    model.script(Step(Think("Hmm."), Call("create_shapes", shapes=EVERY_KIND)), ANSWER)
    screen = open_space(board, color_scheme=scheme, viewport={"width": width, "height": 844}, reduced_motion="reduce")
    screen.say("Plan the spring")
    expect(screen.chat.locator(".hljs-comment")).to_have_text("# early")
    expect(screen.button("Undo")).to_be_visible()
    screen.thing("Dig").click()
    assert screen.faults() == []

    screen.button("History").click()
    screen.page.locator(".history-head").click()
    expect(screen.page.get_by_text("Undo would")).to_be_visible()
    assert screen.faults() == []

    screen.choose("Plans", "Members")
    expect(screen.button("Add member")).to_be_visible()
    assert screen.faults() == []

    screen.button("Close").click()
    screen.button("Chat").click()
    screen.choose("Model: scripted", "Manage models")
    expect(screen.button("Edit scripted")).to_be_visible()
    assert screen.faults() == []

    screen.button("Connect a model").click()
    expect(screen.button("Test")).to_be_visible()
    assert screen.faults() == []


def test_the_keyboard_alone_reaches_the_chat_and_keeps_its_place_past_dialogs_and_pages(board, model, open_space):
    model.script("Hello yourself.")
    screen = open_space(board, viewport={"width": 390, "height": 844})
    keys = screen.page.keyboard
    keys.press("Tab")
    expect(screen.button("Skip to the chat")).to_be_in_viewport()
    keys.press("Enter")
    keys.type("Hello\n")
    expect(screen.chat).to_contain_text("Hello yourself.")
    expect(screen.composer).to_be_focused()
    screen.chat.focus()
    screen.chat.dispatch_event("keydown", {"key": "/", "shiftKey": True})  # As on a German keyboard.
    expect(screen.composer).to_be_focused()

    screen.button("Spaces and chats").press("Enter")
    expect(screen.link("Memory")).to_be_focused()
    screen.button("New space").press("Enter")
    expect(screen.dialog.get_by_label("Name")).to_be_focused()
    keys.press("Escape")
    expect(screen.button("New space")).to_be_focused()
    screen.link("Memory").press("Enter")
    expect(screen.page.get_by_role("main")).to_be_focused()


def test_the_first_load_of_a_board_and_its_chat_stays_within_its_budget(site, board, model, open_space):
    model.script(Call("create_shapes", shapes=EVERY_KIND), "Done.")
    screen = open_space(board)
    screen.say("Plan the spring")
    expect(screen.button("Undo")).to_be_visible()
    screen.page.reload()
    expect(screen.button("Undo")).to_be_visible()
    expect(screen.board.get_by_role("heading", name="Goal")).to_be_visible()

    loaded = screen.page.evaluate("performance.getEntriesByType('resource').map(entry => entry.name)")
    sizes = [len(gzip.compress(site.admin.get(url).content)) for url in loaded if url.endswith((".js", ".css"))]
    assert 0 < sum(sizes) <= FIRST_LOAD_BYTES
