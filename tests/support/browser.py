"""People at the table, in a real browser, whose taps are counted."""

import json
import math
import shutil
from contextlib import contextmanager

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.server import HOST_KEY, ApiSeat

DESKTOP = {"viewport": {"width": 1366, "height": 768}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}
PATIENCE = 30_000
SETTLED = "body[data-connection=open]:not([aria-busy=true])"

expect.set_options(timeout=PATIENCE)


def launch(playwright):
    found = filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome")))
    return playwright.chromium.launch(executable_path=next(found, None), args=["--disable-quic"])


class Person:
    """One browser. Any script error or blocked resource on its pages fails the test."""

    def __init__(self, browser, server, *, phone=False, language="en", theme="light", **options):
        self.server, self.phone, self.taps, self.errors = server, phone, 0, []
        self.context = browser.new_context(
            base_url=server.url,
            locale=language,
            color_scheme=theme,
            **(PHONE if phone else DESKTOP) | {"reduced_motion": "reduce"} | options,
        )
        self.context.set_default_timeout(PATIENCE)
        self.page = self.context.new_page()
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.on("console", self._note_violation)
        self.page.on("dialog", lambda dialog: dialog.accept())
        self._last_tap = (-100, -100)

    def _note_violation(self, message):
        if "Content Security Policy" in message.text:
            self.errors.append(message.text)

    def become_host(self):
        self.page.goto(f"/host#{HOST_KEY}")
        self.page.wait_for_url("/")
        return self

    def sit(self, seat):
        """Open the table through a seat's personal link."""
        self.page.goto(f"/r/{seat.room}/enter#{seat.token}")
        return self.arrive()

    def join(self, gm, name):
        """Follow the invite, as a new player does."""
        self.page.goto(f"/r/{gm.room}/join/{gm.invite}")
        self.page.locator("[name=name]").fill(name)
        self.tap(self.page.locator("button.primary"), settle=False)
        return self.arrive()

    def arrive(self):
        """Wait for the table. ``api`` is then the same seat, for setting up and checking."""
        self.settle()
        room = self.page.locator("body").get_attribute("data-room").rpartition("/")[2]
        cookies = self.context.cookies(f"{self.server.url}/r/{room}")
        self.api = ApiSeat(
            self.server, room, next(c["value"] for c in cookies if c["name"] == "seat")
        )
        return self

    def settle(self):
        self.page.wait_for_selector(SETTLED)

    def catch_up(self):
        """Wait until this screen shows what the others have done."""
        expect(self.page.locator("body")).to_have_attribute(
            "data-step", str(self.api.look()["step"])
        )

    def offer(self, type, **fields):
        """The first visible button or prompt for a command with these values."""
        parts = [
            f'"{key}":{json.dumps(value, ensure_ascii=False, separators=(",", ":"))}'
            for key, value in {"type": type, **fields}.items()
        ]
        selector = ", ".join(
            "".join(f"[data-{how}*='{part}']" for part in parts) + ":not([aria-disabled])"
            for how in ("send", "ask", "command")
        )
        return self.page.locator(selector).filter(visible=True).first

    def do(self, type, **fields):
        """Tap the button for a command. One with open fields leaves its dialog open."""
        self.catch_up()
        self.tap(self.offer(type, **fields))

    def answer(self):
        """Tap the large button."""
        self.catch_up()
        self.tap(self.page.locator("#answer"))

    def confirm(self):
        """Send the open dialog."""
        self.tap(self.page.locator("#dialog button.primary"))
        expect(self.page.locator("#dialog")).to_be_hidden()

    def pick_dice(self, count):
        self.catch_up()
        self.tap(self.page.locator(f'.counts input[value="{count}"]'))

    def show(self, view):
        """Go to "act", "table", "chat", "sheet", "notes", "gm" or "room", unless already there."""
        if self.page.locator("body").get_attribute("data-view") != view:
            view = "table" if view in {"act", "chat"} and not self.phone else view
            self.tap(self.page.locator(f"[data-show={view}]"))

    def unfold(self):
        """Open every folded group, without counting taps."""
        self.page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")

    def say(self, text):
        self.page.locator("#composer textarea").fill(text)
        self.page.keyboard.press("Enter")
        self.settle()

    def tap(self, target, *, settle=True):
        """Tap a locator, or the visible button with this name."""
        if isinstance(target, str):
            target = self.page.get_by_role("button", name=target).filter(visible=True).first
        target.scroll_into_view_if_needed()
        box = target.bounding_box()
        spot = (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        if math.dist(spot, self._last_tap) < 40:
            self.page.wait_for_timeout(420)  # Any sooner would be a double tap.
        target.click()
        self._last_tap, self.taps = spot, self.taps + 1
        if settle:
            self.settle()

    def sees(self, text):
        """Wait for some text in the log."""
        expect(self.page.locator("#log")).to_contain_text(text)

    def check_accessibility(self):
        found = Axe().run(self.page).response["violations"]
        serious = [
            (violation["id"], [node["html"][:200] for node in violation["nodes"][:3]])
            for violation in found
            if violation["impact"] in {"serious", "critical"}
        ]
        assert not serious


@contextmanager
def within_taps(budget, *people):
    """Everything done inside takes the whole table no more than so many taps."""
    before = sum(person.taps for person in people)
    yield
    assert 0 < sum(person.taps for person in people) - before <= budget
