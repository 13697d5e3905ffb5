"""Frames posted by a browser, the camera link's token, and HTTPS."""

import re
import socket
import ssl
import time
from contextlib import closing
from datetime import timedelta
from queue import Queue
from urllib.parse import parse_qs, urlsplit

import cv2
import numpy as np
import pytest
import requests
from cryptography import x509
from limits import parse

from server.hub import Hub
from server.sharing.certificate import CERTIFICATE_FILE, keep_certificate
from server.web.access import RATES
from server.web.app import create_app
from tests.helpers import gm_client, table_picture
from tests.server.test_access import GM_PATHS, GM_POSTS
from vision.feed import Feed, Viewing
from vision.photos import as_jpeg
from vision.sources.browser import BrowserCamera
from vision.watcher import Watcher

EMPTY = as_jpeg(table_picture())


def show(running, picture, until, sender=""):
    jpeg, deadline = as_jpeg(picture), time.monotonic() + 60
    while not until(view := running.view("gm")):
        assert time.monotonic() < deadline, view
        running.ok(f"/api/camera/frame?sender={sender}", jpeg)
        time.sleep(0.08)
    return view


def test_posted_frames_give_a_result_which_stays_one_when_the_phone_is_turned_or_swapped(serve):
    running, picture = serve("--game", "draconis", "--camera", " Browser"), table_picture("9d", "ks")
    assert "Waiting for a phone" in running.wait_for(lambda view: view["camera"]["message"])["camera"]["message"]
    show(running, picture, lambda view: "answer_found" in str(view["actions"]), "first")
    running.command("answer_found", count=True)
    (result,) = running.view()["results"]
    for sender, turned in (("first", picture[:, 320:960]), ("second", picture)):
        before = {card["id"] for card in running.view("gm")["cards"]}
        running.ok(f"/api/camera/frame?sender={sender}", as_jpeg(turned))
        view = show(running, turned, lambda view: sum(bool(card["outline"]) for card in view["cards"]) == 2, sender)
        assert ([each["id"] for each in view["results"]], len(before)) == ([result["id"]], 2)
    assert running.request("/api/camera/frame?sender=first", EMPTY).status == 410
    assert (
        "stopped sending" in running.wait_for(lambda view: view["reader"]["state"] == "no camera")["camera"]["message"]
    )
    assert running.request("/api/camera/frame?sender=first", EMPTY).status == 200


def test_the_frame_from_before_a_turn_is_not_read_as_one_from_after_it(recogniser):
    source, sightings = BrowserCamera(), {"before": Queue(), "after": Queue()}
    before, after = (Viewing(Watcher(recogniser, {}), each.put, lambda _: None) for each in sightings.values())
    wide, feed = table_picture(), Feed(source, before)
    feed.start()
    for name, picture in (("before", wide), ("after", wide[:, 320:960])):
        while sightings[name].empty():
            source.receive(picture)
            time.sleep(0.1)
        assert sightings[name].get().picture.shape == picture.shape
        feed.view_with(after)
        time.sleep(1)
    feed.stop()


def test_frames_have_limits_and_bad_ones_a_reason(serve):
    running = serve("--game", "draconis")
    assert running.request("/api/camera/frame", EMPTY).status == 409
    running.ok("/api/camera/source", {"source": "browser"})
    speck = np.zeros((8, 8, 3), np.uint8)
    wide = cv2.imencode(".jpg", np.zeros((8, 4097, 3), np.uint8))[1].tobytes()
    for body in (b"", b"hello", EMPTY[:100], cv2.imencode(".png", speck)[1].tobytes(), wide):
        reply = running.request("/api/camera/frame", body)
        assert (reply.status, "frame" in reply.json["error"]) == (400, True)
    assert running.request("/api/camera/frame", EMPTY + bytes(4 * 2**20)).status == 413


@pytest.mark.parametrize(
    "route, rate",
    [
        *((f"camera/hands/{name}", "commands") for name in ("next", "take-back", "again")),
        *((name, "changes of settings") for name in ("camera/phone", "camera/trust", "preferences", "quit")),
        ("camera/frame", "frames"),
    ],
)
def test_each_route_refuses_past_its_rate_and_says_when_to_come_back(folder, monkeypatch, route, rate):
    monkeypatch.setitem(RATES, rate, parse("1/hour"))
    with closing(Hub(folder, "draconis", "browser")) as table:
        client = gm_client(create_app(table))
        first, second = (client.post(f"/api/{route}", json={}) for _ in range(2))
    assert (first.status_code != 429, second.status_code, second.headers["Retry-After"]) == (True, 429, "3600")


@pytest.fixture
def invited(serve, lan_address):
    """The server, its HTTPS origin, the token, and a phone that trusts its certificate."""
    running = serve("--game", "draconis")
    with requests.Session() as phone:
        phone.trust_env, phone.verify = False, str(running.data / CERTIFICATE_FILE)
        explanation = phone.get(running.ok("/api/camera/phone", {})["links"][0]).text
        link = urlsplit(re.search(r'href="(https:.*?)"', explanation)[1])
        assert link.hostname == lan_address
        yield running, f"https://{link.netloc}", parse_qs(link.query)["token"][0], phone


def test_the_token_permits_frames_and_nothing_else(invited):
    running, origin, token, phone = invited
    assert phone.get(f"{origin}/camera?token={token}").status_code == 200
    assert phone.post(f"{origin}/api/camera/frame?token={token}", EMPTY).json()["cards"] == 0
    assert phone.post(f"{origin}/api/camera/frame?token=wrong", EMPTY).status_code == 403
    phone.headers["Authorization"] = f"Bearer {token}"
    assert phone.post(f"{origin}/api/camera/frame", EMPTY).status_code == 200
    for each in (origin, f"http://{urlsplit(origin).hostname}:{running.port}"):
        assert {phone.get(each + path).status_code for path in ("/", "/play", "/gm", "/api/state")} == {403}
    for phones in (False, True):
        running.ok("/api/phones", {"on": phones})
        assert {phone.get(origin + path).status_code for path in GM_PATHS if path != "/camera"} == {403}
        assert {phone.post(origin + path, b"{}").status_code for path in GM_POSTS if "frame" not in path} == {403}
    assert running.ok("/api/phones")["links"][0].startswith("http://")


def test_https_listens_only_for_a_camera_phone_and_keeps_its_link_and_certificate(invited, serve):
    running, origin, token, phone = invited
    certificate, address = (running.data / CERTIFICATE_FILE).read_bytes(), urlsplit(origin)
    running.stop()
    again = serve("--camera", "browser", port=running.port)
    assert phone.post(f"{origin}/api/camera/frame?token={token}", EMPTY).status_code == 200
    assert (running.data / CERTIFICATE_FILE).read_bytes() == certificate
    again.ok("/api/camera/source", {"source": "none"})
    for port in (address.port, running.port):
        with pytest.raises(ConnectionRefusedError):
            socket.create_connection((address.hostname, port))


def test_silent_and_distrustful_clients_hold_up_no_other(invited, capfd):
    _, origin, token, phone = invited
    address = urlsplit(origin).hostname, urlsplit(origin).port
    with socket.create_connection(address), socket.create_connection(address) as distrustful:
        with pytest.raises(ssl.SSLCertVerificationError):
            ssl.create_default_context().wrap_socket(distrustful, server_hostname=address[0])
        assert phone.post(f"{origin}/api/camera/frame?token={token}", EMPTY, timeout=10).status_code == 200
    assert capfd.readouterr().err == ""


def test_the_certificate_suits_apple_and_is_made_anew_only_when_it_must_be(tmp_path):
    path = tmp_path / CERTIFICATE_FILE

    def kept(*hosts):
        keep_certificate(path, hosts)
        return x509.load_pem_x509_certificate(path.read_bytes())

    at_home = kept("laptop.local", "192.168.1.5", "büro")
    assert at_home.not_valid_after_utc - at_home.not_valid_before_utc < timedelta(days=825)
    assert kept("192.168.1.5") == at_home != (at_both := kept("10.0.0.2"))
    names = at_both.extensions.get_extension_for_class(x509.SubjectAlternativeName).value
    assert {str(name.value) for name in names} == {"laptop.local", "192.168.1.5", "10.0.0.2"}
    path.write_bytes(path.read_bytes()[100:])
    assert kept("10.0.0.2") != at_both
