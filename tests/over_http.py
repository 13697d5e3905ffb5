"""A campaign that is played through the server's routes, by the GM and by phones that have joined."""

from random import Random

from tests.helpers import Playing


class Refused(Exception):
    pass


class OverHttp:
    """It has the methods of `Playing`. Only the camera, stacking a deck and looking at the books go round the API."""

    do, sees, offered, enter, _send = Playing.do, Playing.sees, Playing.offered, Playing.enter, Playing._send
    who, results, outcome, pile = Playing.who, Playing.results, Playing.outcome, Playing.pile
    stack, move = Playing.stack, Playing.move

    def __init__(self, server, game, characters, virtual):
        """`game` is a shipped game's name, or the text of a file."""
        self.server, self._phones = server, {}
        name = server.ok("/api/games", game.encode())["name"] if "\n" in game else game
        server.ok("/api/campaigns", {"game": name, "characters": characters, "virtual": virtual})
        if name != game:  # The campaign has its own copy, and the next one may need the name.
            server.ok("/api/games/remove", {"name": name})
        server.hub.campaign.rng = Random(0)

    state = property(lambda self: self.server.hub.campaign.state)
    game = property(lambda self: self.server.hub.campaign.game)

    def _phone(self, key):
        if key not in self._phones:
            seat = {"character": key, "code": self.server.ok("/api/phones")["code"]}
            cookies = self.server.request("/api/play/join", seat, {}).headers.getlist("Set-Cookie")
            self._phones[key] = {"Cookie": "; ".join(cookie.partition(";")[0] for cookie in cookies)}
        return self._phones[key]

    def command(self, payload, player=None):
        path, headers = ("/api/play/command", self._phone(player)) if player else ("/api/command", None)
        if (reply := self.server.request(path, payload, headers)).status != 200:
            raise Refused(reply.json["error"])

    def page(self, who="gm"):
        if who in ("gm", "tv"):
            return self.server.view(who)
        return self.server.request("/api/state?view=play", headers=self._phone(self.who(who))).json

    def tap(self, label, on="gm", row=None, **values):
        rows = [group["actions"] for group in self.page(on)["actions"] if group["label"] == row] if row else None
        return self._send(on, values, lambda action: action["label"] == label and (not rows or action in rows[0]))

    def view(self):
        return self.page()["task"]

    def latest(self):
        return self.page()["results"][-1]

    def see(self, spots, run, live):
        with self.server.hub.changing():
            self.server.hub.campaign.see(spots, run, live=live)

    def _force(self, *events):
        with self.server.hub.changing():
            Playing._force(self.server.hub.campaign, *events)
