"""What players may do from their phones, and what the GM puts on the TV."""

from contextlib import closing

import pytest

from rules.commands import Begin
from rules.errors import IllegalError, MalformedError
from server.hub import Hub
from server.views.play_view import player_keys
from server.views.screen import Screen
from server.web.app import create_app
from tests.helpers import gm_client


@pytest.fixture
def app(folder):
    with closing(Hub(folder, camera="none")) as table:
        with table.changing():
            table.shelf.create("Test", "draconis", Begin(("Mira",)))
        yield create_app(table)


@pytest.fixture
def gm(app):
    return gm_client(app)


@pytest.fixture
def kit(app, folder):
    phone = app.test_client()
    assert phone.post("/api/play/create", json={"name": "Kit", "code": folder.preferences.join_code}).status_code == 200
    return phone


def test_a_player_creates_and_edits_only_their_own_character(gm, kit):
    def edit(**fields):
        return kit.post("/api/play/command", json={"type": "edit_character", "name": "Kit", **fields})

    mira = gm.get("/api/state").json["party"][0]
    assert edit(name="Kat", sheet={"Guts": 4}, colour="lime").status_code == 200
    me = kit.get("/api/state?view=play").json["me"]
    assert (me["name"], me["sheet"]["Guts"], me["colour"]) == ("Kat", 4, "lime")
    assert edit(character=mira["id"]).status_code == 403
    assert edit(colour=mira["colour"]).json["error"] == "Mira has that colour already."
    assert kit.post("/api/play/create", json={"name": " mira "}).status_code == 409


@pytest.mark.parametrize(
    "power, path, body",
    [
        ("characters", "create", {"name": "Bo"}),
        ("characters", "command", {"type": "edit_character", "name": "Kat"}),
        ("tasks", "command", {"type": "start_task", "attribute": "Guts"}),
        ("cards", "command", {"type": "cards", "player": "ks"}),
        ("log", "story", None),
    ],
)
def test_the_gm_switches_each_power_off_alone(gm, kit, power, path, body):
    others = sorted({"characters", "tasks", "cards", "log"} - {power})
    for powers, status in ((others, 403), ([power], 200)):
        gm.post("/api/preferences", json={"phone_powers": powers})
        assert kit.open(f"/api/play/{path}", method="POST" if body else "GET", json=body).status_code == status


def test_a_power_that_is_off_has_no_button(begin):
    table = begin("draconis", "Mira")
    groups = player_keys(table, table.who("Mira"), powers=())["actions"]
    assert {action["command"]["type"] for group in groups for action in group["actions"]} == {"rest", "exhaust"}


def test_the_public_log_has_no_note_of_the_gms_and_no_secret(gm, app, folder):
    gm.post("/api/campaigns", json={"game": "d20"})
    (phone := app.test_client()).post("/api/play/create", json={"name": "Kit", "code": folder.preferences.join_code})
    for command in (
        {"type": "note", "text": "The abbot lies."},
        {"type": "roll", "secret": True},
        {"type": "cards", "gm": "5d"},
        {"type": "roll", "text": "v73", "hidden": True},
        {"type": "cards", "player": "9s"},
    ):
        assert gm.post("/api/command", json=command).status_code == 200
    (entry,) = phone.get("/api/play/story").json["entries"]
    assert (entry["cards"], entry["target"], len(gm.get("/api/story").json["entries"])) == (["9S"], None, 3)
    assert phone.post("/api/play/command", json={"type": "note", "text": "Hello"}).status_code == 403
    gm.post("/api/screen", json={"show": "recap"})
    screen = gm.get("/api/state").json["screen"]
    assert [(each["name"], each["margins"], each["luck"]) for each in screen["characters"]] == [("Kit", [], None)]


def test_a_player_starts_a_task_but_takes_nobody_elses(begin):
    table = begin("draconis", "Mira", "Tom")
    table.tap("Guts", "Tom")
    assert table.page("tv")["task"]["title"] == "Tom · Guts"
    with pytest.raises(IllegalError, match="not Mira's"):
        table.command({"type": "start_task", "attribute": "Mind"}, table.who("Mira"))
    table.tap("Never mind", "Tom")
    assert not table.view()["active"]


def test_cards_sent_by_mistake_can_be_taken_back_and_hold_up_nobody(begin):
    table = begin("draconis", "Mira", "Tom")
    table.enter("Tom", player="2s")
    table.tap("Never mind", "Tom")
    table.enter("Mira", player="ks")
    table.enter(gm="9d")
    assert (table.latest()["name"], table.latest()["line"], table.pile(table.who("Tom"), "discards")) == (
        "Mira",
        "10 against 9",
        [],
    )


def test_commit_waits_for_an_attribute_also_while_nobody_is_chosen(begin):
    table = begin("draconis", "Mira", "Tom", virtual=True)
    table.do("difficulty", difficulty=2)
    assert [action["enabled"] for action in table.offered("Tom") if action["label"] == "Commit"] == [False]
    table.tap("Guts", "Tom")
    table.tap("Commit", "Tom")
    assert len(table.pile(table.who("Tom"), "hand")) == 2


def test_a_players_own_set_up_adds_to_the_gms_and_waits_for_them(begin):
    table = begin("d20", "Ada", "Bo")
    table.tap("Ada")
    table.enter(text="+2 ac15")
    for name in ("Bo", "Ada"):
        table.enter(name, text="+5")
    table.tap("Attack", "Bo")
    table.tap("Advantage", "Bo")
    table.enter("Ada", player="8s")
    table.enter("Bo", player="3s 9h")
    assert [(each["title"], each["total"], each["target"]) for each in table.page()["results"]] == [
        ("Ada · attack", 15, 15),
        ("Bo · attack with advantage", 14, None),
    ]
    for text in ("v2", "5 15"):
        with pytest.raises(IllegalError, match="The GM sets the target"):
            table.enter("Bo", text=text)
    with pytest.raises(MalformedError, match='Type your modifier, as in "\\+5"'):
        table.enter("Bo", text="five")


def test_both_pages_show_what_a_roll_will_use_and_the_gm_can_change_its_modifier(begin):
    table = begin("d20")
    table.do("save_character", name="Ada", sheet={"modifiers": {"Sword attack": 5, "Stealth": 3}})

    def pressed(on):
        return {action["label"] for action in table.offered(on) if action["pressed"]} - {"Ada"}

    table.tap("Sword attack", "Ada")
    assert pressed("gm") == pressed("Ada") == {"Attack", "Sword attack"}
    table.tap("Stealth")
    table.tap("Save")
    assert (pressed("gm"), pressed("Ada")) == ({"Save", "Stealth"},) * 2
    table.enter("Ada", player="8s")
    assert (table.latest()["title"], table.latest()["total"]) == ("Ada · Stealth save", 11)


def test_stakes_go_with_their_task_alone(begin):
    table = begin("draconis", "Mira")
    table.do("stakes", text=" The  bridge ")
    assert table.page("tv")["task"]["stakes"] == "The bridge"
    for player in ("ks", "qs"):
        table.enter(gm="9d", player=player)
    assert [each["stakes"] for each in table.page("tv")["results"]] == ["The bridge", ""]


def test_the_recap_tells_the_closest_call_the_wildest_success_and_gives_way(gm):
    assert gm.post("/api/screen", json={"show": "recap"}).status_code == 409
    for laid, played in (("9d", "8s"), ("2d", "ks qs"), ("kd", "2s"), ("3d", "9s")):
        gm.post("/api/command", json={"type": "cards", "gm": laid, "player": played})
    gm.post("/api/screen", json={"show": "recap"})
    moments = gm.get("/api/state").json["screen"]["moments"]
    assert {each["label"]: each["result"]["line"] for each in moments} == {
        "The closest call": "8 against 9",
        "The wildest success": "20 against 2",
    }
    gm.post("/api/command", json={"type": "difficulty", "difficulty": 2})
    assert gm.get("/api/state").json["screen"] is None


def test_the_invitation_needs_phones_to_be_on(gm):
    assert gm.post("/api/screen", json={"show": "invitation"}).json["error"] == "Switch phones on first."
    assert gm.get("/api/screen/qr").status_code == 404


def test_the_invitation_stays_while_newcomers_fill_a_round(begin):
    table = begin("turn-order")
    (screen := Screen()).show(table, {"show": "invitation", "code": "ABCDEF"})
    for name in ("Ada", "Bo"):
        table.do("save_character", name=name)
        screen.follow(table, "ABCDEF")
        assert screen.showing
    table.enter(player="9s")
    screen.follow(table, "ABCDEF")
    assert screen.showing is None


@pytest.mark.parametrize(
    ("game", "before", "command"),
    [("d20", None, "start_combat"), ("d20", "start_combat", "next_turn"), ("turn-order", "draw", "next_turn")],
)
def test_the_invitation_gives_way_to_a_fight_with_dealt_cards(begin, game, before, command):
    table = begin(game, "Ada", "Bo", virtual=True)
    if before:
        table.do(before)
    (screen := Screen()).show(table, {"show": "invitation", "code": "ABCDEF"})
    table.do(command)
    screen.follow(table, "ABCDEF")
    assert screen.showing is None
