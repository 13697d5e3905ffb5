"""Posting to Discord, for which a server on loopback stands in."""

import json
import socket
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from queue import Queue
from types import SimpleNamespace

import pytest

from rules.errors import MalformedError
from server.sharing.discord import checked_webhook

TOKEN = "s3cret-token"
PASTED, HOOK = f"/api/webhooks/1/{TOKEN}", f"/api/v10/webhooks/1/{TOKEN}"


@pytest.fixture
def discord():
    """`refusals` are answered first, and status 0 hangs up. Nothing is answered while `answering` is clear."""
    calls, ids = Queue(), iter(range(100, 10_000))
    stand_in = SimpleNamespace(
        refusals=[], answering=threading.Event(), next=lambda: calls.get(timeout=60), calls=calls
    )
    stand_in.answering.set()

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"] or 0)) or "{}")
            status, reply = stand_in.refusals.pop(0) if stand_in.refusals else (200, None)
            call = SimpleNamespace(method=self.command, path=self.path, body=body, headers=self.headers, at=time.time())
            calls.put(call)
            stand_in.answering.wait()
            if not status:
                return
            content = json.dumps(reply or {"id": str(next(ids))}).encode()
            self.send_response(status)
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            self.wfile.write(content)

        do_PATCH = do_DELETE = do_POST

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        stand_in.url = f"http://127.0.0.1:{server.server_port}{PASTED}"
        yield stand_in
        stand_in.answering.set()
        server.shutdown()


@pytest.fixture
def posting(start, discord):
    def posting(game, *characters):
        running = start(game)
        running.ok("/api/campaigns", {"game": game, "characters": characters})
        running.ok("/api/preferences", {"discord_webhook": f" {discord.url} "})
        return running

    return posting


def test_a_result_is_posted_edited_after_a_restart_and_deleted_when_undone(start, posting, discord):
    running = posting("draconis", "@everyone *Mira*")
    running.command("cards", gm="9d 8c", player="ks 7h")
    post = discord.next()
    assert (post.method, post.path, post.body["allowed_mentions"]) == ("POST", f"{HOOK}?wait=true", {"parse": []})
    assert post.body["content"].startswith("@\u200beveryone \\*Mira\\*")
    assert post.body["content"].endswith("17 against 17 · **Narrow success**")
    assert "python" not in post.headers["User-Agent"].lower()
    first = running.view()["results"][0]["id"]
    running.command("cards", gm="kd", player="2h")
    assert "**Failure**" in discord.next().body["content"]
    running.command("undo")
    assert ((undone := discord.next()).method, undone.path) == ("DELETE", f"{HOOK}/messages/101")
    running.stop()

    running = start("draconis")
    running.command("correct", result=first, player="2s 3h")
    edit = discord.next()
    assert (edit.method, edit.path, edit.body["allowed_mentions"]) == ("PATCH", f"{HOOK}/messages/100", {"parse": []})
    assert "5 against 17" in edit.body["content"]


def test_no_secret_is_sent_and_the_webhook_reaches_no_page_export_or_log(posting, discord, capfd, caplog):
    running = posting("d20", "Mira")
    running.command("roll", seat="gm", secret=True)
    running.command("cards", gm="qs")
    running.command("roll", seat="", text="v73", hidden=True, secret=False)
    running.command("cards", player="9h")
    running.command("confirm")
    text = discord.next().body["content"]
    assert ("9H" in text, "73" in text, "Catastrophic" in text) == (True, False, False)
    discord.refusals.append((400, {"message": f"No {TOKEN}"}))
    running.command("cards", player="2h")
    running.command("confirm")
    assert "400" in running.wait_for(lambda view: view["discord"]["trouble"])["discord"]["trouble"]
    paths = ["/api/state?view=gm", "/api/state", "/api/log", *(f"/api/export.{kind}" for kind in ("json", "md", "csv"))]
    assert TOKEN not in "".join(
        [*(running.request(path).content.decode() for path in paths), *capfd.readouterr(), caplog.text]
    )


def test_a_prompt_is_posted_with_its_card(posting, discord):
    posting("journey").command("cards", player="5s")
    verdict, story = discord.next().body["content"].splitlines()
    assert (verdict.endswith("**Shade**"), story.startswith("> A leaning slab of salt")) == (True, True)


def test_play_goes_on_while_discord_hangs_and_429_is_honoured_in_order(posting, discord):
    running = posting("draconis")
    discord.answering.clear()
    discord.refusals += [(429, {"retry_after": 1.5}), (502, {"message": "Bad gateway"})]
    for card in ("2s", "3s", "4s"):
        running.command("cards", gm="kd", player=card)
    first = discord.next()
    assert (len(running.view()["results"]), discord.calls.empty()) == (3, True)
    released = time.time()
    discord.answering.set()
    later = [discord.next() for _ in range(4)]
    assert later[0].at >= released + 1.5
    assert totals([first, *later]) == list("22234")


def test_a_deleted_webhook_is_named_and_left_alone_until_another_is_pasted(posting, discord):
    running = posting("draconis")
    discord.refusals.append((404, {"code": 10015}))
    running.command("cards", gm="kd", player="2s")
    running.wait_for(lambda view: "Paste a new one" in view["discord"]["trouble"])
    running.command("cards", gm="kc", player="3s")
    running.ok("/api/preferences", {"discord_webhook": f"{discord.url}2"})
    running.command("cards", gm="kh", player="4s")
    assert [discord.next().path for _ in range(2)] == [f"{HOOK}?wait=true", f"{HOOK}2?wait=true"]
    assert running.view("gm")["discord"] == {"on": True, "trouble": ""}


def trouble(running):
    return running.wait_for(lambda view: view["discord"]["trouble"])["discord"]["trouble"]


def totals(calls):
    return [call.body["content"].split(" against 10")[0][-1] for call in calls]


def test_a_long_wait_is_shown_and_a_result_and_an_undo_outlast_a_quit(start, posting, discord):
    running = posting("draconis")
    running.command("cards", gm="kd", player="2s")
    discord.next()
    discord.refusals.append((429, {"retry_after": 1500}))
    running.command("undo")
    assert (discord.next().method, "wait 25 min" in trouble(running)) == ("DELETE", True)
    running.command("cards", gm="kc", player="3s")
    running.stop()
    start()
    undone, post = discord.next(), discord.next()
    assert (undone.method, undone.path, totals([post])) == ("DELETE", f"{HOOK}/messages/100", ["3"])


FORUM = {"code": 220001, "message": "Webhooks posted to forum channels must have a thread_name or thread_id"}


@pytest.mark.parametrize(
    "answer, words", [((400, FORUM), FORUM["message"]), ((0, None), "may be missing"), ((504, None), "may be missing")]
)
def test_a_refused_or_unanswered_post_is_not_repeated_and_is_shown_until_dismissed(
    start, posting, discord, answer, words
):
    running = posting("draconis")
    discord.refusals.append(answer)
    for card in ("2s", "3s"):
        running.command("cards", gm="kd", player=card)
    assert (totals([discord.next(), discord.next()]), words in trouble(running)) == (["2", "3"], True)
    running.stop()
    assert words in trouble(running := start())
    running.ok("/api/notices/dismiss", {})
    assert running.view("gm")["discord"]["trouble"] == ""


def test_a_post_that_was_under_way_at_a_kill_is_not_repeated(serve, start, discord):
    killed = serve("--game", "draconis")
    killed.ok("/api/preferences", {"discord_webhook": discord.url})
    discord.answering.clear()
    for card in ("2s", "3s"):
        killed.command("cards", gm="kd", player=card)
    first = discord.next()
    killed.stop()
    discord.answering.set()
    running = start()
    assert (totals([first, discord.next()]), "may be missing" in trouble(running)) == (["2", "3"], True)


def test_a_post_that_never_went_out_is_kept(start):
    with socket.socket() as relay:
        relay.bind(("127.0.0.1", 0))  # It refuses connections until it listens.
        running = start("draconis")
        running.ok("/api/preferences", {"discord_webhook": f"http://127.0.0.1:{relay.getsockname()[1]}{PASTED}"})
        running.command("cards", gm="kd", player="2s")
        assert "cannot be reached" in trouble(running)
        running.stop()
        relay.listen()
        relay.settimeout(60)
        start()
        with relay.accept()[0] as connection:
            assert connection.recv(4) == b"POST"


def test_it_is_off_by_default_and_the_demo_is_never_posted(serve, discord):
    running = serve("--camera", "demo")
    assert not running.view("gm")["discord"]["on"]
    running.ok("/api/preferences", {"discord_webhook": discord.url})
    running.command("cards", gm="kd", player="2s")
    running.ok("/api/camera/source", {"source": "none"})
    running.command("cards", gm="kd", player="9s")
    assert "9 against 10" in discord.next().body["content"]


def test_only_a_webhook_is_taken_for_one():
    real = "https://discord.com/api/webhooks/123/abc-DEF_9?thread_id=4"
    assert (checked_webhook(f" {real}\n"), checked_webhook(" ")) == (real, "")
    mistakes = [real.replace("https", "http"), real.replace(".com", ".com.example"), "https://discord.com/channels/1/2"]
    for text in (*mistakes, "https://discord.gg/invite", "webhook", "http://[", "http://localhost:port/"):
        with pytest.raises(MalformedError, match="Copy Webhook URL"):
            checked_webhook(text)
