"""The secret, the code and the seats: what each opens, and how each is renewed."""

import json
import stat
import sys
from contextlib import closing

import pytest

from rules.commands import Begin
from server.hub import Hub
from server.sharing import access, addresses
from server.sharing.access import Access
from server.storage.folder import DataFolder
from server.web.app import create_app
from tests.helpers import gm_client, upcard

FOR_PLAYERS = {"/", "/overlay", "/play", "/api/state", "/api/stream", "/api/screen/qr"}
FOR_PLAYERS |= {"/api/faces", "/api/packs/picture"}


@pytest.fixture
def hub(folder):
    with closing(Hub(folder, camera="none")) as hub:
        with hub.changing():
            hub.shelf.create("Test", "draconis", Begin(("Mira", "Tom")))
        yield hub


@pytest.fixture
def app(hub):
    return create_app(hub)


@pytest.fixture
def gm(app):
    return gm_client(app)


@pytest.fixture
def guest(app, hub):
    def guest():
        client = app.test_client()
        assert client.get(f"/play?code={hub.access.code}").status_code == 200
        return client

    return guest


def routes(app):
    for rule in app.url_map.iter_rules():
        if rule.endpoint != "static":
            path = rule.build(dict.fromkeys(rule.arguments, 0))[1]
            yield from ((method, path) for method in rule.methods - {"HEAD", "OPTIONS"})


def statuses(client, requests):
    return {path: client.open(path, method=method, data=b"{}").status_code for method, path in requests}


def me(phone):
    return (phone.get("/api/state?view=play").json["me"] or {}).get("name")


def test_every_route_refuses_a_stranger_and_all_but_a_few_a_guest(app, guest):
    assert set(statuses(app.test_client(), routes(app)).values()) == {403}
    opened = {path for path, status in statuses(guest(), routes(app)).items() if status != 403}
    assert opened == FOR_PLAYERS | {"/api/play/join", "/api/play/ask", "/api/play/create"}


def test_the_secret_opens_every_route(app, gm):
    harmless = [each for each in routes(app) if not any(word in each[1] for word in ("access/secret", "preview"))]
    assert [path for path, status in statuses(gm, harmless).items() if status == 403] == []


def test_a_refusal_says_how_to_get_in_and_takes_the_whole_link(app, hub):
    browser = app.test_client()
    assert 'name="code"' in browser.get("/").text
    assert "upcard link" in browser.get("/log").text
    pasted = browser.get("/log", query_string={"key": f" http://127.0.0.1:8752/gm?key={hub.access.secret} "})
    assert (pasted.location, browser.get("/log").status_code) == ("/log", 200)


def test_a_cookie_is_not_the_secret_and_belongs_to_one_port(app, hub):
    browser = app.test_client()
    browser.get(f"http://localhost:8752/gm?key={hub.access.secret}")
    cookie = browser.get_cookie("upcard_gm_8752")
    assert (cookie.http_only, cookie.secure, hub.access.secret in cookie.value) == (True, False, False)
    assert [browser.get(f"http://localhost:{port}/gm").status_code for port in (8752, 8753)] == [200, 403]
    assert app.test_client().get("/gm", headers={"Authorization": f"Bearer {cookie.value}"}).status_code == 403


def test_cookies_are_secure_behind_an_https_proxy_that_does_not_say_so(app, gm, hub):
    gm.post("/api/preferences", json={"public_url": "https://table.example"})
    for host, secure in (("table.example", True), ("localhost", False)):
        reply = app.test_client().get(f"http://{host}/?code={hub.access.code}")
        assert ("; Secure" in reply.headers["Set-Cookie"]) == secure


def test_a_new_code_shuts_out_screens_and_keeps_seats(app, gm, hub, guest):
    tv, phone, old = guest(), guest(), hub.access.code
    phone.post("/api/play/create", json={"name": "Kit"})
    gm.post("/api/preferences", json={"public_url": "table.example"})
    gm.post("/api/screen", json={"show": "invitation"})
    assert gm.post("/api/access/code").json["code"] == hub.access.code != old
    assert (tv.get(f"/api/state?code={old}").status_code, me(phone)) == (403, "Kit")
    assert gm.get("/api/state").json["screen"] is None


def test_a_new_secret_signs_out_all_but_the_browser_that_asked(app, gm, hub):
    asking, other, camera = app.test_client(), app.test_client(), hub.access.camera_token
    for browser in (asking, other):
        browser.get(f"/gm?key={hub.access.secret}")
    link = asking.post("/api/access/secret").json["link"]
    assert [each.get("/gm").status_code for each in (asking, other, gm)] == [200, 403, 403]
    assert other.get(f"/camera?token={camera}").status_code == 403
    assert link.endswith(f"/gm?key={hub.folder.preferences.secret}")


@pytest.mark.parametrize("typed", [" abc def ", "ABC-DEF", "Abcdef.", "ＡＢＣＤＥＦ", "“ABCDEF”\u200b"])
def test_the_code_may_be_typed_in_any_usual_way(app, folder, typed):
    folder.prefer(join_code="ABCDEF")
    assert app.test_client().get("/", query_string={"code": typed}).status_code == 200


def test_a_script_may_give_the_code_as_often_as_it_likes(app, hub):
    script = app.test_client(use_cookies=False)
    assert {script.get(f"/api/state?code={hub.access.code}").status_code for _ in range(70)} == {200}


def test_a_short_secret_cannot_be_guessed_but_an_outdated_one_locks_nobody_out(folder):
    with closing(Hub(folder, camera="none", access=Access(folder, secret="short"))) as hub:
        client = create_app(hub).test_client()

        def attempt(key):
            return client.get(f"/api/state?view=gm&key={key}").status_code

        assert ({attempt("old") for _ in range(70)}, attempt("short")) == ({403}, 200)
        assert (429 in [attempt(number) for number in range(70)], attempt("short")) == (True, 429)


def test_a_returning_player_is_let_in_with_one_tap(gm, hub, guest):
    mira = {"character": next(iter(hub.campaign.state.characters))}
    lost, found, pretender = guest(), guest(), guest()
    lost.post("/api/play/join", json=mira)

    def ask(phone):
        phone.post("/api/play/ask", json=mira)
        (request,) = gm.get("/api/state?view=gm").json["seat_requests"]
        return request["id"]

    def answer(request, approve):
        return gm.post("/api/phones/answer", json={"request": request, "approve": approve}).status_code

    seen, later = ask(found), ask(pretender)
    assert (answer(seen, True), answer(later, False)) == (409, 200)
    assert [me(each) for each in (lost, found, pretender)] == ["Mira", None, None]
    answer(ask(found), True)
    assert [me(each) for each in (lost, found, pretender)] == [None, "Mira", None]
    assert gm.get("/api/state?view=gm").json["seat_requests"] == []


def test_a_seat_from_the_first_release_is_kept_but_a_removed_characters_opens_nothing(app, gm, hub):
    mira, phone = next(iter(hub.campaign.state.characters)), app.test_client()
    hub.folder.prefer(seats={mira: "token"})
    phone.set_cookie("upcard_player", "token")
    assert me(phone) == "Mira"
    gm.post("/api/command", json={"type": "remove_character", "id": mira})
    assert phone.get("/api/state").status_code == 403


def test_phones_stay_on_only_on_the_network_where_they_were_switched_on(folder, monkeypatch):
    def start(router):
        monkeypatch.setattr(addresses.getmac, "get_mac_address", lambda **_: router)
        return Access(folder)

    monkeypatch.setattr(addresses, "find_lan_addresses", lambda: ["192.168.1.5"])
    monkeypatch.setattr(addresses.netifaces, "gateways", lambda: {"default": {2: ("192.168.1.1", "wlan0")}})
    start("the router at home").switch_phones(True)
    monkeypatch.setattr(addresses, "find_lan_addresses", lambda: ["192.168.1.77"])
    assert [start(router).phones for router in ("a café's router", None, "the router at home")] == [False, False, True]


def test_an_upgrade_renews_the_secret_once_and_keeps_the_rest(tmp_path, monkeypatch):
    stored = {"format": 1, "secret": "leaked", "join_code": "ABCDEF", "phones": True, "seats": {"a": "b"}}
    (tmp_path / "preferences.json").write_text(json.dumps(stored))

    def start(network):
        monkeypatch.setattr(access, "network_name", lambda: network)
        with closing(DataFolder(tmp_path)) as folder:
            return (started := Access(folder)).secret, started.code, started.phones, folder.preferences.seats

    secret, *rest = start("home")
    assert (secret != "leaked", rest) == (True, ["ABCDEF", True, {"a": "b"}])
    assert start("café") == (secret, "ABCDEF", False, {"a": "b"})


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_the_data_folder_is_its_owners_alone(tmp_path):
    (tmp_path / "old").mkdir(0o755)
    for name in ("old", "new"):
        DataFolder(tmp_path / name).close()
        assert stat.S_IMODE((tmp_path / name).stat().st_mode) == 0o700


def test_the_link_command_prints_the_current_link(serve):
    running = serve()
    renewed = running.ok("/api/access/secret", {})["link"]
    assert upcard("link", "--data", running.data).stdout.strip() == renewed != running.link("/gm")
    running.stop()
    assert "No Upcard is running" in upcard("link", "--data", running.data).stderr


def test_a_script_sets_the_secret_for_one_run(serve, monkeypatch, tmp_path):
    monkeypatch.setenv("UPCARD_SECRET", "a=b&c+d\n")
    running = serve()
    running.as_gm = {"Authorization": "Bearer a=b&c+d"}
    assert running.request(f"/gm?key={running.secret}", headers={}).status == 302
    assert running.request("/api/access/secret", {}).status == 409
    assert upcard("link", "--data", running.data, "--secret").stdout == "a=b&c+d\n"
    assert "a=b" not in (running.data / "preferences.json").read_text()
    monkeypatch.setenv("UPCARD_SECRET", "two words")
    assert "no spaces" in upcard("--data", tmp_path / "other", "--no-browser").stderr
