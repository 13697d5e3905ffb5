"""The pages, the screens that each is shown on, and what each must keep in view."""

import json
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


@dataclass(frozen=True)
class Screen:
    path: str
    view: str
    sizes: Sequence[Size]
    needed: str
    thumbed: str = ":not(*)"
    touched: bool = True


SCREENS = {
    "tv": Screen("/", "tv", (FULL_HD, HD, ULTRA_HD, LAPTOP), f"{_VERDICT}, [aria-current=true]", touched=False),
    "overlay": Screen("/overlay", "tv", (FULL_HD, HD, ULTRA_HD), _VERDICT, touched=False),
    "phone": Screen("/play", "play", PHONES, f"{_VERDICT}, .primary, .hand .card, .tabs", ".primary, .card-button"),
    "log": Screen("/log", "gm", (LAPTOP, PHONES[0]), "h1"),
    "gm": Screen(
        "/gm", "gm", (LAPTOP, FULL_HD), f"{_VERDICT}, main .primary, .rows > *, .dock, .order [aria-current=true]"
    ),
}


def _swaps(view: str) -> Iterator[str]:
    """Selects the buttons of each swap that the view offers."""
    for group in json.loads(view)["actions"]:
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

    def _answer(self, route: Route) -> None:
        url = urlsplit(route.request.url)
        if url.path in self.replies:
            return route.fulfill(body=self.replies[url.path])
        with self.upcard.client.get(url.path, query_string=url.query) as reply:
            return route.fulfill(status=reply.status_code, content_type=reply.content_type, body=reply.data)

    def faults(self, moment: Moment, size: Size) -> list[str]:
        screen, view = self.screen, moment.views[self.screen.view]
        if self.page.viewport_size != (viewport := {"width": size[0], "height": size[1]}):
            self.page.set_viewport_size(viewport)  # type: ignore[arg-type]
        self.replies = moment.replies
        demands = {
            "smallest": _IN_HAND if screen.touched else min(size) * _FROM_AFAR,
            "touched": screen.touched,
            "needed": ", ".join([screen.needed, *(_swaps(view) if screen.view == "play" else ())]),
            "thumbed": screen.thumbed,
        }
        faults = self.page.evaluate(
            "([view, asked]) => showView(view).then(() => layoutFaults(asked))", [view, demands]
        )
        errors, self.errors = self.errors, []
        return [*errors, *faults]


@contextmanager
def showing(browser: Browser, upcard: Upcard, name: str, clock: bool = False) -> Iterator[Showing]:
    """With `clock`, the page's time can be put forward."""
    with browser.new_context(reduced_motion="reduce") as device:
        if clock:
            device.clock.install()
        yield Showing(device.new_page(), upcard, SCREENS[name])
