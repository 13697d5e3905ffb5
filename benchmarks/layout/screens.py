"""The pages, the screens that each is shown on, and what each must keep in view."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

from playwright.sync_api import Browser, Page, Route

from benchmarks.layout.moments import Moment, Upcard

Size = tuple[int, int]
HD, FULL_HD, ULTRA_HD, LAPTOP = (1280, 720), (1920, 1080), (3840, 2160), (1366, 768)
PHONES = ((320, 568), (568, 320), (390, 664), (844, 390))
_FROM_AFAR = 0.025
"""The smallest text on a TV, as a share of its height: 17 mm on one of 55 inches."""
_IN_HAND = 12
_VERDICT = ".stage .headline"
_HAND = ".card-button, .hand .card:not(form *)"
"""A hand in a form is one of real cards, which the player is holding."""
_GM_NEEDS = f"{_VERDICT}, main .primary, .rows > *, .dock, .order [aria-current=true]"
_BUT_THE_LIMITS = "^(?!limits, .*: idle)"
_FIRST_TAB = ".tabs > :first-child"
_PHONE_DETOURS = (
    ("idle", ".tabs > :last-child", _FIRST_TAB),
    ("recap", ".tabs > :nth-last-child(2)", _FIRST_TAB),
    ("", ".fold[aria-expanded=false]", ".fold"),
)


@dataclass(frozen=True)
class Screen:
    path: str
    view: str
    """Empty for a page that looks the same whatever is being played."""
    sizes: Sequence[Size]
    needed: str
    thumbed: str = ":not(*)"
    touched: bool = True
    skips: str = "joining|invitation|recap"
    """Matches the moments that look like others on this page."""
    detours: Sequence[tuple[str, str, str]] = ()
    """What else is looked at: in which moments, after a tap on what, and the way back."""


SCREENS = {
    "tv": Screen(
        "/", "tv", (FULL_HD, HD, ULTRA_HD, LAPTOP), f"{_VERDICT}, [aria-current=true]", touched=False, skips="joining"
    ),
    "overlay": Screen("/overlay", "tv", (FULL_HD, HD, ULTRA_HD), _VERDICT, touched=False),
    "phone": Screen(
        "/play",
        "play",
        PHONES,
        f"{_VERDICT}, .last-verdict, .primary, {_HAND}, .tabs",
        ".dock .primary, .card-button",
        skips="invitation",
        detours=_PHONE_DETOURS,
    ),
    "log": Screen("/log", "gm", (LAPTOP, PHONES[0]), "h1", skips="^(?!.*(idle|recap))"),
    "camera": Screen("/camera", "", PHONES, "h1, .sending, .notice", skips=_BUT_THE_LIMITS),
    "decks": Screen("/decks", "gm", (LAPTOP, PHONES[0]), "h1", skips=_BUT_THE_LIMITS),
    "gm": Screen("/gm", "gm", (LAPTOP, FULL_HD), _GM_NEEDS),
    "gm-camera": Screen(
        "/gm", "gm with a camera", (LAPTOP,), f"{_GM_NEEDS}, div.picture", skips="dealt:|joining|invitation|recap"
    ),
}


def _swaps(view: str) -> Iterator[str]:
    """Selects the buttons of each swap that the view offers."""
    for group in json.loads(view).get("actions", ()):
        if any("swap" in action["command"]["type"] for action in group["actions"]):
            yield f"[aria-label={json.dumps(group['label'])}] :is(button, select)"


class Showing:
    """One page, which stays loaded while its size and its view change. Upcard answers it with no network."""

    def __init__(self, page: Page, upcard: Upcard, screen: Screen) -> None:
        self.page, self.upcard, self.screen = page, upcard, screen
        self.replies, self.errors = dict[str, bytes](), list[str]()
        page.on("pageerror", lambda error: self.errors.append(f"script error: {error.stack or error}"))
        page.add_init_script(path=Path(__file__).with_name("faults.js"))
        page.route("**/*", self._answer)
        page.goto(f"http://localhost{screen.path}")
        if screen.view:
            page.evaluate("listening()")
        self._veil = page.add_style_tag(content="html { opacity: 0 }")  # Painting would take most of the time.

    def screenshot(self) -> bytes:
        self._veil.evaluate("veil => { veil.disabled = true; }")
        return self.page.screenshot(type="jpeg", quality=90)

    def _answer(self, route: Route) -> None:
        url = urlsplit(route.request.url)
        if recorded := self.replies.get(f"{url.path}?{url.query}") or self.replies.get(url.path):
            return route.fulfill(body=recorded)
        with self.upcard.client.get(url.path, query_string=url.query) as reply:
            return route.fulfill(status=reply.status_code, content_type=reply.content_type, body=reply.data)

    def worth_seeing(self, moments: Sequence[Moment]) -> list[Moment]:
        return [moment for moment in moments if not re.search(self.screen.skips, moment.name)]

    def faults(self, moment: Moment, size: Size) -> list[str]:
        screen, view = self.screen, moment.views[self.screen.view] if self.screen.view else ""
        if self.page.viewport_size != (viewport := {"width": size[0], "height": size[1]}):
            self.page.set_viewport_size(viewport)  # type: ignore[arg-type]
        self.replies = moment.replies
        demands = {
            "smallest": _IN_HAND if screen.touched else min(size) * _FROM_AFAR,
            "touched": screen.touched,
            "needed": ", ".join([screen.needed, *(_swaps(view) if screen.view == "play" else ())]),
            "thumbed": screen.thumbed,
        }
        detours = [taps for when, *taps in screen.detours if when in moment.name]
        faults = self.page.evaluate("given => faultsOf(...given)", [view, demands, detours])
        errors, self.errors = self.errors, []
        return [*errors, *faults]


@contextmanager
def showing(browser: Browser, upcard: Upcard, name: str, clock: bool = False) -> Iterator[Showing]:
    """With `clock`, the page's time can be put forward."""
    with browser.new_context(reduced_motion="reduce") as device:
        if clock:
            device.clock.install()
        yield Showing(device.new_page(), upcard, SCREENS[name])
