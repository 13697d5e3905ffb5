"""Upcard behind a tunnel, for which nginx stands in. Each visitor comes from a loopback address of their own."""

import sys
from contextlib import ExitStack

import pytest
import requests

from rules.errors import MalformedError
from server.sharing.addresses import public_origin
from server.web.streams import MAX_STREAMS_A_PHONE
from tests.helpers import table_picture, upcard
from tests.proxy import BARE, NAMING_VISITORS, forwarder, proxy
from tests.server.test_access import GM_PATHS, GM_POSTS, TABLE_PATHS, cookies_of
from vision.photos import as_jpeg


class FromAddress(requests.adapters.HTTPAdapter):
    def __init__(self, address):
        self.address = address
        super().__init__()

    def init_poolmanager(self, *arguments, **options):
        super().init_poolmanager(*arguments, source_address=(self.address, 0), **options)


def visitor(url, number=1):
    if number > 1 and sys.platform != "linux":
        pytest.skip("needs more than one loopback address")
    session = requests.Session()
    session.trust_env, session.headers["Origin"] = False, url
    session.mount("http://", FromAddress(f"127.0.0.{number}"))
    return session


@pytest.fixture
def public(serve, tmp_path):
    with ExitStack() as stack:

        def public(settings=NAMING_VISITORS):
            running = serve("--game", "draconis")
            running.ok("/api/campaigns", {"game": "draconis", "name": "The Sunken Keep", "characters": ["Mira"]})
            url = stack.enter_context(proxy(tmp_path, running.port, settings))
            running.ok("/api/preferences", {"public_url": url})
            return running, url, running.ok("/api/phones")["code"]

        yield public


@pytest.mark.parametrize("settings", [NAMING_VISITORS, BARE], ids=["naming visitors", "bare"])
def test_strangers_see_nothing_and_a_player_with_the_code_sends_a_photo(public, settings):
    running, url, code = public(settings)
    assert running.ok("/api/phones")["links"] == [f"{url}/play?code={code}"]
    stranger, player = visitor(url), visitor(url)
    for origin in (url, running.url):
        assert {stranger.get(origin + path).status_code for path in TABLE_PATHS + GM_PATHS} == {403}
        assert {stranger.post(origin + path, b"{}").status_code for path in GM_POSTS} == {403}
    asking = stranger.get(f"{url}/play")
    assert (asking.status_code, 'name="code"' in asking.text, "Sunken" in asking.text) == (403, True, False)
    assert stranger.get(f"{url}/play?code=WRONG").status_code == 403

    assert player.get(f"{url}/play?code={code.lower()} ").status_code == 200
    (mira,) = player.get(f"{url}/api/state?view=play").json()["characters"]
    assert stranger.post(f"{url}/api/play/join", json={"character": mira["id"]}).status_code == 403
    assert player.post(f"{url}/api/play/join", json={"character": mira["id"], "code": code}).status_code == 200
    assert player.post(f"{url}/api/play/photo", as_jpeg(table_picture("ks 7h"))).json() == {"cards": 2}
    running.command("cards", gm="9d 2c")
    (result,) = player.get(f"{url}/api/state").json()["results"]
    assert (result["name"], result["line"]) == ("Mira", "17 against 11")
    assert {player.get(url + path).status_code for path in GM_PATHS} == {403}
    assert player.get(f"{url}/gm?key={running.secret}").status_code == 200


def test_limits_count_each_visitor_whatever_they_claim_to_be(public):
    running, url, code = public()
    guesser, player, other = (visitor(url, number) for number in (2, 3, 4))
    guesses = [
        guesser.get(f"{url}/api/state?code=WRONG", headers={"X-Forwarded-For": f"10.0.0.{number}"}).status_code
        for number in range(61)
    ]
    assert (guesses[0], 429 in guesses) == (403, True)
    with ExitStack() as stack:

        def listen(session):
            session.get(f"{url}/?code={code}")
            return stack.enter_context(session.get(f"{url}/api/stream", stream=True, timeout=30))

        assert {listen(player).status_code for _ in range(MAX_STREAMS_A_PHONE)} == {200}
        assert listen(player).status_code == 503
        assert next(listen(other).iter_content(6)) == b"data: "


def test_a_tunnel_that_is_left_running_makes_nobody_the_gm(public):
    running, url, _ = public()
    running.ok("/api/preferences", {"public_url": ""})
    assert {visitor(url).get(url + path).status_code for path in TABLE_PATHS + GM_PATHS} == {403}
    assert running.request("/gm", headers={}).status == 403


@pytest.mark.parametrize("way", ["a TCP forwarder", "nginx"])
def test_a_way_in_that_upcard_was_not_told_of_gives_a_stranger_nothing(serve, tmp_path, way):
    running = serve("--game", "draconis")
    with proxy(tmp_path, running.port, BARE) if way == "nginx" else forwarder(running.port) as url:
        stranger = visitor(url)
        del stranger.headers["Origin"]
        replies = [stranger.get(url + path) for path in TABLE_PATHS + GM_PATHS]
        replies += [stranger.post(url + path, b"{}") for path in GM_POSTS]
        replies += [stranger.post(f"{url}/api/play/create", json={"name": "Kit"})]
        assert ({reply.status_code for reply in replies}, list(stranger.cookies)) == ({403}, [])
        assert stranger.get(f"{url}/api/export.json", headers=running.as_gm).status_code == 200
        assert stranger.get(running.link("/").replace(running.url, url)).status_code == 200
        assert [stranger.get(f"{url}/api/state?view={name}").status_code for name in ("tv", "gm")] == [200, 403]


def test_no_longer_being_public_ends_the_streams_that_came_that_way(serve):
    running = serve("--public-url", "table.example")
    guest = cookies_of(running.request(running.link("/").removeprefix(running.url), headers={}))
    stream = running.stream(headers=guest | {"Host": "table.example"})
    next(stream)
    running.ok("/api/preferences", {"public_url": ""})
    assert list(stream) == []


def test_this_networks_links_come_before_a_remembered_tunnels(serve, lan_address):
    running = serve("--lan")
    running.ok("/api/preferences", {"public_url": "last-week.example"})
    invitation = running.ok("/api/phones")
    assert invitation["remote"] == f"https://last-week.example/play?code={invitation['code']}"
    for links in (invitation["links"], running.ok("/api/camera/phone", {})["links"]):
        assert (lan_address in links[0], "last-week" in links[-1]) == (True, True)


def test_the_flag_sets_the_links_and_the_host_for_one_run(serve):
    running = serve("--public-url", "HTTPS://Table.Example:443/")
    assert running.ok("/api/phones")["links"][0].startswith("https://table.example/play?code=")
    assert running.ok("/api/camera/phone", {})["links"][-1].startswith("https://table.example/camera?token=")
    from_outside = running.as_gm | {"Host": "table.example", "Origin": "https://table.example"}
    assert running.request("/api/command", {"type": "note", "text": "a"}, from_outside).status == 200
    assert running.request("/api/state", None, from_outside | {"Host": "other.example"}).status == 400
    running.stop()
    assert serve().view("gm")["public_url"] == ""


@pytest.mark.parametrize(
    "typed, origin",
    [
        (" a-b.trycloudflare.com ", "https://a-b.trycloudflare.com"),
        ("https://a.example/play?code=ABCDEF", "https://a.example"),
        ("http://a.example:8080/", "http://a.example:8080"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
        ("http://[2001:db8::1]:80", "http://[2001:db8::1]"),
    ],
)
def test_a_public_url_may_be_typed_in_any_usual_way(typed, origin):
    assert public_origin(typed) == origin


@pytest.mark.parametrize(
    "typed", ["ftp://a", "https://", "a b", "a.example/upcard", "a:b", "https://u:p@a", "[", "a..b"]
)
def test_what_is_no_public_url_is_refused(typed):
    with pytest.raises(MalformedError, match="Give one such as"):
        public_origin(typed)


def test_a_bad_public_url_stops_the_start_with_a_reason(tmp_path):
    finished = upcard("--public-url", "a.example/upcard", "--data", tmp_path)
    assert (finished.returncode, "no path" in finished.stderr) == (1, True)
