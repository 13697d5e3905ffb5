import json
from random import Random

from rules.cards import codes, parse_cards
from rules.decks import STOCK
from rules.events import Moved, Shuffled
from rules.views import Viewer, reveal
from server.play.campaign import Campaign
from server.play.matching import Spot
from server.storage.journal import Journal
from server.views import play_view
from server.views.log import show_result
from tests.forking import upcard as upcard
from vision.scenes import demo
from vision.scenes.camera import Camera
from vision.scenes.film import row
from vision.scenes.table import Placed, draw_table

GM_VIEWER = Viewer(is_gm=True, seats=frozenset({"gm"}))


def gm_client(app):
    """Calls the app in this process, with the GM's secret."""
    client = app.test_client()
    client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {app.extensions['upcard'].hub.preferences.secret}"
    return client


def lines(finished):
    return [json.loads(line) for line in finished.stdout.splitlines()]


def cards(text):
    return codes(parse_cards(text))


def sprites(text):
    return [demo.back() if word == "back" else demo.face(*parse_cards(word)) for word in text.split()]


def table_picture(gm="", player="", seed=0):
    rng, width, height = Random(seed), *demo.SIZE
    things = [
        Placed(sprite, x * width, y * height, demo.CARD_WIDTH, rng.gauss(0, 0.05))
        for text, line in ((gm, 0.25), (player, 0.75))
        for sprite, (x, y) in zip(sprites(text), row(len(text.split()), line), strict=True)
    ]
    return Camera().shoot(draw_table(demo.felt(), things)[0], rng)


def count_what_lies_there(running):
    """Answers the question about the cards that were in view when the camera started."""
    running.wait_for(lambda view: "answer_found" in json.dumps(view["actions"]))
    running.command("answer_found", count=True)


def names(reading):
    return sorted(str(card.card) for card in reading.faces)


class Playing(Campaign):
    def do(self, command, /, **fields):
        return self.command({"type": command, **fields})

    def restart(self):
        self.journal.close()
        self.__init__(Journal(self.journal.path))

    def who(self, name):
        return next(key for key, character in self.state.characters.items() if character.name == name)

    def sees(self, gm="", player="", run="run", owner=None, live=False, places=None):
        """Each word is one physical card: `KS`, `KS?` for one in doubt, or `back`. `KS.2` is another king of spades.
        A space in a name is written `_`.

        `places` has more of them by their place's id, and those keep their id when they are pushed to another.
        """
        spots = [
            Spot(
                f"{run} {side} {word.rstrip('?')}",
                side,
                word.rstrip("?").partition(".")[0].replace("_", " "),
                owner if side == "player" else None,
                "?" not in word,
                at=(Random(word.rstrip("?")).random(), Random(side + word.rstrip("?")).random()),
            )
            for side, text in (("gm", gm), ("player", player))
            for word in text.split()
        ]
        for place, word in ((place, word) for place, text in (places or {}).items() for word in text.split()):
            card, at = word.rstrip("?").replace("_", " "), (Random(word).random(), Random(place).random())
            spots.append(Spot(f"{run} {card}", "", card.partition(".")[0], sure="?" not in word, at=at, place=place))
        self.see(spots, run, live=live)

    def view(self, viewer=GM_VIEWER):
        return reveal(self.task, viewer)

    def latest(self, viewer=GM_VIEWER):
        return show_result(self.game, self.state.latest, viewer)

    def page(self, who="gm"):
        """The view of the GM's page, the TV, or a character's phone."""
        if who == "gm":
            return play_view.gm_keys(self, Viewer(is_gm=True, seats=frozenset({"gm", *self.state.characters})))
        return play_view.shared_keys(self, Viewer()) if who == "tv" else play_view.player_keys(self, self.who(who))

    def offered(self, on="gm"):
        return [action for group in self.page(on)["actions"] for action in group["actions"]]

    def tap(self, label, on="gm", **values):
        """Sends the first listed action with this label whose fields take the values, as a page would."""
        return self._send(on, values, lambda action: action["label"] == label)

    def enter(self, on="gm", **values):
        """Types into boxes, and presses Enter."""
        return self._send(on, values, lambda action: True)

    def _send(self, on, values, fits):
        for action in filter(fits, self.offered(on)):
            fields = {field["name"].rpartition(".")[2]: field for field in action["fields"]}
            if values.keys() <= fields.keys():
                assert action["enabled"]
                command = dict(action["command"])
                for key, field in fields.items():
                    if (value := values.get(key, field["value"])) is not None:
                        command |= {"details": {key: value}} if "." in field["name"] else {key: value}
                return self.command(command, None if on == "gm" else self.who(on))
        raise AssertionError("no such action is listed")

    @property
    def results(self):
        return [*self.state.results, *filter(None, [self.state.open])]

    @property
    def outcome(self):
        return self.state.latest.outcome

    def pile(self, deck, name):
        return list(self.state.decks[deck].pile(name))

    def _force(self, *events):
        referee = self._referee(None)
        for event in events:
            referee.tx.emit(event)
        self._commit(referee, {"type": "test"}, None)

    def stack(self, deck, text):
        """Puts these cards on top of a virtual deck."""
        self._force(Moved(deck, tuple(cards(text)), STOCK), Shuffled(deck, (), tuple(cards(text))))

    def move(self, deck, moved, to):
        self._force(Moved(deck, tuple(moved), to))
