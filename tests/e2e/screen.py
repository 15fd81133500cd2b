"""The web app as a person uses it."""

from pathlib import Path

from playwright.sync_api import expect

from tests.support.people import eventually

AXE = Path(__file__).parents[2] / "frontend/node_modules/axe-core/axe.min.js"


class Screen:
    def __init__(self, page):
        self.page = page
        self.board = page.get_by_role("region", name="Board")
        self.garden = page.get_by_role("region", name="Garden")
        self.things = page.locator(".react-flow__node")
        self.connectors = page.locator(".react-flow__edge")
        self.chat = page.get_by_role("log", name="Conversation")
        self.turns = self.chat.get_by_role("article")
        self.channel = page.get_by_role("log", name="Channel")
        self.channels = page.get_by_role("list", name="Channels").get_by_role("link")
        self.jobs = page.get_by_role("list", name="Jobs").get_by_role("listitem")
        self.composer = page.get_by_role("textbox", name="Message")
        self.dialog = page.get_by_role("dialog")

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def confirm(self, action):
        self.dialog.get_by_role("button", name=action, exact=True).click()

    def to_dark_phone(self):
        self.page.emulate_media(color_scheme="dark")
        self.page.set_viewport_size({"width": 390, "height": 844})

    def choose(self, menu, item):
        self.page.get_by_role("button", name=menu).click()
        self.page.get_by_role("menu").get_by_text(item, exact=True).click()

    def pick(self, open_chooser, name, content):
        with self.page.expect_file_chooser() as chooser:
            open_chooser()
        chooser.value.set_files({"name": name, "mimeType": "application/octet-stream", "buffer": content})

    def download(self, start):
        with self.page.expect_download() as download:
            start()
        return download.value.suggested_filename, download.value.path()

    def thing(self, text):
        return self.things.filter(has_text=text)

    def say(self, message):
        self.composer.fill(message)
        # Enter does nothing until the server has answered for the last message, which may be on show before that.
        expect(self.button("Send")).to_be_enabled()
        self.composer.press("Enter")

    def until(self, look):
        """`eventually`, for a page with routes of its own.

        A request that matches a route, even a used-up one, stands still until this thread calls Playwright.
        """
        return eventually(lambda: self.page.wait_for_timeout(1) or look())

    def drag(self, locator, right, down):
        locator.hover()  # Waits until the camera has come to rest.
        box = locator.bounding_box()
        x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
        self.page.mouse.move(x, y)
        self.page.mouse.down()
        self.page.mouse.move(x + right, y + down, steps=6)
        self.page.mouse.up()

    def faults(self):
        """Serious accessibility faults, and what overflows."""
        self.page.evaluate(AXE.read_text())
        violations = self.page.evaluate("axe.run({resultTypes: ['violations']})")["violations"]
        faults = [
            f"{violation['id']}: {node['html']} {node['failureSummary']}"
            for violation in violations
            for node in violation["nodes"]
            if violation["impact"] in ("serious", "critical")
        ]
        too_wide = self.page.evaluate(
            """[...document.querySelectorAll(
                    '.bar, .floating, .turns, .composer, .sheet, .garden-card, .channel-foot, .code-page, dialog')]
                .filter(e => e.getBoundingClientRect().right > innerWidth || e.scrollWidth > e.clientWidth + 1)
                .map(e => `too wide: ${e.className}`)"""
        )
        return faults + too_wide
