"""Who gets in, against a real server on this computer."""

import http.client
import json
import mimetypes
import signal
import socket
import sys
from contextlib import ExitStack, closing
from pathlib import Path
from types import SimpleNamespace

import psutil
import pytest

from benchmarks.load import delays_to_all, stalled_client
from benchmarks.running import UPCARD, Running
from server.hub import Hub
from server.sharing import addresses
from server.web.app import MAX_COMMAND, create_app
from server.web.http_server import MAX_CONNECTIONS_A_PHONE
from server.web.listener import MAX_BODY, MAX_STREAMS
from tests.helpers import gm_client, table_picture, upcard
from vision.photos import as_jpeg

STRANGER = {}
TABLE_PATHS = ["/", "/overlay", "/play", "/api/state", "/api/state?view=play", "/api/stream", "/api/stream?view=play"]
GM_PATHS = [
    "/gm",
    "/log",
    "/mat",
    "/api/state?view=gm",
    "/api/stream?view=gm",
    "/api/camera/picture",
    "/api/camera/list",
    "/api/camera/card/x",
    "/api/camera/preview/0",
    "/api/log",
    "/api/story",
    "/api/export.json",
    "/api/campaigns",
    "/api/phones",
    "/api/phones/qr/0",
    "/api/camera/phone/qr/0",
    "/camera",
]
GM_POSTS = [
    "/api/command",
    "/api/photo",
    "/api/camera/source",
    "/api/camera/zones",
    "/api/camera/layout",
    "/api/camera/mat",
    "/api/camera/facing",
    "/api/camera/teach",
    "/api/camera/forget",
    "/api/campaigns",
    "/api/campaigns/import",
    "/api/phones",
    "/api/phones/release",
    "/api/camera/phone",
    "/api/camera/frame",
    "/api/camera/trust",
    "/api/preferences",
    "/api/screen",
    "/api/quit",
    "/api/access/code",
    "/api/access/secret",
    "/api/phones/answer",
]


def listening(running):
    return [each.laddr.ip for each in psutil.Process(running.process.pid).net_connections() if each.status == "LISTEN"]


def join(running, name):
    character = next(each["id"] for each in running.view("gm")["characters"] if each["name"] == name)
    reply = running.request(
        "/api/play/join", {"character": character, "code": running.ok("/api/phones")["code"].lower()}, STRANGER
    )
    return character, cookies_of(reply)


def cookies_of(reply):
    return {"Cookie": "; ".join(each.partition(";")[0] for each in reply.headers.get_all("Set-Cookie"))}


@pytest.fixture
def party(serve):
    running = serve("--lan")
    running.ok("/api/campaigns", {"game": "d20", "characters": ["Mira", "Tom"], "virtual": True})
    return running


def test_it_listens_on_loopback_until_phones_are_switched_on(serve):
    running = serve()
    assert (listening(running), running.request("/gm", headers=STRANGER).status) == (["127.0.0.1"], 403)
    running.ok("/api/phones", {"on": True})
    assert (listening(running), running.request("/gm", headers=STRANGER).status) == (["0.0.0.0"], 403)
    running.ok("/api/phones", {"on": False})
    assert listening(running) == ["127.0.0.1"]


def test_everything_of_the_gms_needs_the_secret(party):
    for headers in (STRANGER, join(party, "Mira")[1], {"Authorization": "Bearer wrong"}):
        assert {party.request(path, headers=headers).status for path in GM_PATHS} == {403}
        assert {party.request(path, {}, headers).status for path in GM_POSTS} == {403}
    assert {party.request(path, headers=STRANGER).status for path in TABLE_PATHS} == {403}
    assert party.request(f"/gm?key={party.secret}", headers=STRANGER).status == 302


def test_a_player_needs_the_code_and_acts_only_for_their_own_character(party):
    (mira, phone), (tom, _) = join(party, "Mira"), join(party, "Tom")
    code = party.ok("/api/phones")["code"]
    assert party.request("/api/play/join", {"character": mira, "code": "WRONG"}, STRANGER).status == 403
    assert party.request("/api/play/join", {"character": mira, "code": code}, STRANGER).status == 409
    for command in (
        {"type": "undo"},
        {"type": "next_turn"},
        {"type": "play", "character": tom},
        {"type": "play", "character": "gm"},
        {"type": "damage", "dice": "d6", "character": None},
    ):
        assert party.request("/api/play/command", command, phone).status == 403
    assert party.request("/api/play/command", {"type": "damage", "dice": "d6"}, phone).status == 200
    party.ok("/api/phones/release", {"character": mira})
    assert party.request("/api/play/command", {"type": "damage", "dice": "d4"}, phone).status == 403


def test_secret_hands_and_hidden_targets_reach_nobody_else(party):
    party.command("configure", settings={"hands": "secret"})
    (_, miras), (_, toms) = join(party, "Mira"), join(party, "Tom")
    party.command("roll", text="v73", hidden=True, pinned=True)
    hand = party.request("/api/state?view=play", headers=miras).json["task"]["seats"][0]["hand"]
    guest = cookies_of(party.request(party.link("/").removeprefix(party.url), headers=STRANGER))
    audiences = [("tv", guest), ("tv", party.as_gm), ("play", toms), ("play", guest)]
    streams = [party.stream(name, headers) for name, headers in audiences]
    sent = [next(stream) for stream in streams]
    party.request("/api/play/command", {"type": "play", "cards": hand.pop()}, miras)
    sent += [next(stream) for stream in streams[:3]]
    sent += [party.request(f"/api/state?view={name}", headers=headers).json for name, headers in audiences]
    for view in sent:
        text = json.dumps(view)
        assert not [card for card in hand if f'"{card}"' in text]
        assert not [phrase for phrase in (": 73", "DC 73", '"margin": -') if phrase in text]
    assert party.view("gm")["task"]["seats"][0]["hand"] is None
    assert party.view("gm")["results"][0]["target"] == 73


def test_other_sites_and_foreign_hosts_are_refused(party):
    for headers in (
        {"Origin": "http://other.example"},
        {"Origin": "null"},
        {"Origin": "http://127.0.0.1:1"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ):
        assert party.request("/api/command", {"type": "undo"}, party.as_gm | headers).status == 403
        assert party.request("/api/camera/picture", None, party.as_gm | headers).status == 403
    for host in ("other.example", "127.0.0.1.other.example", "", "[", "localhost@other.example"):
        assert party.request("/api/state", None, {"Host": host}).status == 400


def test_a_page_cannot_make_the_server_open_a_file(party, tmp_path):
    photo = tmp_path / "private.jpg"
    photo.write_bytes(as_jpeg(table_picture("9d")))
    for source in (str(photo), photo.as_uri(), f"concat:{photo}", "http", "../x"):
        assert party.request("/api/camera/source", {"source": source}).status == 400
    assert party.request("/api/campaigns/open", {"id": "../preferences"}).status == 409
    assert party.request("/static/../app.py").status == 404


@pytest.mark.parametrize(
    "command",
    [
        b"",
        b"{",
        b"[]",
        b"\xff",
        b"[" * 5000,
        {},
        {"type": 3},
        {"type": "fly"},
        {"type": "note"},
        {"type": "note", "text": 5},
        {"type": "note", "txt": "a"},
        {"type": "note", "text": "a" * 10_001},
        {"type": "save_character", "name": " "},
        {"type": "configure", "settings": {"hands": []}},
    ],
    ids=lambda command: str(command)[:30],
)
def test_a_malformed_command_is_refused_with_a_reason_and_changes_nothing(folder, command):
    table = Hub(folder, "d20", "none")
    client, before = gm_client(create_app(table)), table.campaign.revision
    reply = client.post("/api/command", data=command if isinstance(command, bytes) else json.dumps(command))
    assert (reply.status_code, bool(reply.json["error"]), table.campaign.revision) == (400, True, before)
    table.close()


def test_sizes_rates_and_streams_have_limits(party):
    assert party.request("/api/command", b" " * 70_000).status == 413
    assert party.request("/api/photo", b" " * 51 * 2**20).status == 413
    assert party.request("/api/photo", b"not a photo").status == 400
    guesses = [party.request("/api/play/join", {"character": "x", "code": "WRONG"}, STRANGER).status for _ in range(61)]
    assert (guesses[0], 429 in guesses) == (403, True)
    with ExitStack() as stack:
        for _ in range(MAX_STREAMS):
            assert stack.enter_context(stalled_client(party)).recv(12) == b"HTTP/1.1 200"
        assert party.request("/api/stream").status == 503
        assert next(party.stream("gm"))["game"] == "d20"


def test_too_large_an_import_gets_the_json_refusal_whether_or_not_it_is_sent_whole(party):
    reply = party.request("/api/campaigns/import", b" " * (MAX_BODY + 1))
    assert (reply.status, reply.json) == (413, {"error": "That is too large: the limit is 131,072 KB."})
    for headers, status in ((party.as_gm, 413), (STRANGER, 403)):
        announced = party.request("/api/campaigns/import", b"{", headers | {"Content-Length": str(10**12)})
        assert (announced.status, "error" in announced.json) == (status, True)


def test_a_body_may_come_in_chunks(party):
    with closing(http.client.HTTPConnection("127.0.0.1", party.port, timeout=30)) as connection:
        connection.request("POST", "/api/command", iter([b'{"type": "no', b'te", "text": "Hello"}']), party.as_gm)
        assert json.load(connection.getresponse()) == {"applied": True}


def test_a_chunked_body_past_the_limit_is_refused_and_not_cut(party):
    note, before = b'{"type": "note", "text": "a"}', party.view()["revision"]
    for size, status in ((MAX_COMMAND + 1, 413), (9 * MAX_COMMAND, 413), (MAX_COMMAND, 200)):
        with closing(http.client.HTTPConnection("127.0.0.1", party.port, timeout=30)) as connection:
            connection.request("POST", "/api/command", iter([note.ljust(size)]), party.as_gm)
            assert (connection.getresponse().status, party.view()["revision"] - before) == (status, status == 200)


def test_a_header_with_underscores_cannot_pass_for_the_proxys(party):
    guesses = [party.request("/?code=WRONG", None, {"X_Forwarded_For": f"10.0.0.{n}"}).status for n in range(61)]
    assert (guesses[0], 429 in guesses) == (403, True)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such limit")
@pytest.mark.slow
@pytest.mark.parametrize("flag, last_is_served", [("-Sn", True), ("-n", False)], ids=["soft", "hard"])
def test_a_low_limit_on_open_files_is_raised_or_kept_to(tmp_path, monkeypatch, capfd, flag, last_is_served):
    monkeypatch.setattr("benchmarks.running.UPCARD", ["sh", "-c", f'ulimit {flag} 256; exec "$@"', "sh", *UPCARD])
    with ExitStack() as stack:
        running = stack.enter_context(Running(tmp_path, "--camera", "none"))
        clients = [stack.enter_context(socket.create_connection(("127.0.0.1", running.port), 30)) for _ in range(300)]
        if last_is_served:
            clients[-1].sendall(b"GET /static/icon.svg HTTP/1.1\r\nHost: localhost\r\n\r\n")
        assert clients[-1].recv(12) == (b"HTTP/1.1 200" if last_is_served else b"")
    assert capfd.readouterr().err == ""


def test_one_phone_cannot_take_every_connection(party, lan_address):
    with ExitStack() as stack:
        idle = [
            stack.enter_context(socket.create_connection((lan_address, party.port), timeout=10))
            for _ in range(MAX_CONNECTIONS_A_PHONE + 1)
        ]
        assert idle[-1].recv(1) == b""
        idle[0].sendall(f"GET /static/icon.svg HTTP/1.1\r\nHost: {lan_address}\r\n\r\n".encode())
        assert (idle[0].recv(12), party.request("/api/state").status) == (b"HTTP/1.1 200", 200)


def test_every_kind_of_file_is_served_as_what_it_is_whatever_the_registry_says(folder):
    types = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
    for suffix in types:
        mimetypes.add_type("text/plain", suffix)
    with closing(Hub(folder, camera="none")) as table:
        app = create_app(table)
        static = Path(app.static_folder)
        for path in {path.suffix: path for path in static.rglob("*.*")}.values():
            with app.test_client().get(f"/static/{path.relative_to(static).as_posix()}") as reply:
                assert reply.mimetype == types[path.suffix]


def test_the_default_routes_address_leads(monkeypatch):
    cards = {"VirtualBox": "192.168.56.1", "Docker": "172.17.0.1", "Wi-Fi": "10.0.0.7", "Loopback": "127.0.0.1"}
    monkeypatch.setattr(psutil, "net_if_stats", lambda: dict.fromkeys(cards, SimpleNamespace(isup=True)))
    listed = {name: [SimpleNamespace(family=socket.AF_INET, address=address)] for name, address in cards.items()}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: listed)
    monkeypatch.setattr(addresses, "default_route_address", lambda: "10.0.0.7")
    assert addresses.find_lan_addresses() == ["10.0.0.7", "192.168.56.1", "172.17.0.1"]


def test_a_result_reaches_every_page_past_stalled_and_vanished_clients(serve):
    assert len(delays_to_all(serve("--game", "draconis"), pages=20, results=5, stalled=3)) == 5


def test_a_busy_port_is_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        finished = upcard("--port", taken.getsockname()[1], "--data", tmp_path, "--no-browser")
    assert (finished.returncode, "is busy" in finished.stderr) == (1, True)


@pytest.mark.skipif(sys.platform == "win32", reason="Windows cannot send Ctrl-C to one process")
def test_ctrl_c_stops_cleanly_with_pages_connected(serve, capfd):
    running = serve("--camera", "demo")
    stream = running.stream()
    next(stream)
    running.process.send_signal(signal.SIGINT)
    assert (running.process.wait(30), capfd.readouterr().err) == (0, "")
