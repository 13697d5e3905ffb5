"""The user's own game files: in the data folder, through the API, and on the command line."""

import pytest
from click.testing import CliRunner

from server.cli import main
from server.storage.library import Library

GAME = '# Ours\nformat = 1\ntitle = "{}"\n[[moves]]\nadd = {}\n'


@pytest.mark.parametrize("title", ["Grit", "Été & co.", "卓 ☂"])
def test_a_new_title_keeps_a_game_with_its_campaigns(start, title):
    running = start()
    name = running.ok("/api/games", GAME.format(title, 1).encode())["name"]
    running.ok("/api/campaigns", {"game": name})
    for added in (2, 3):
        assert running.ok(f"/api/games?replacing={name}", GAME.format(f"Nerve {added}", added).encode())["name"] == name
        assert running.ok("/api/campaigns/rules", {}) == {"applied": True}
    running.command("cards", player="2s")
    assert running.view()["results"][0]["total"] == 5
    assert [game["title"] for game in running.ok("/api/games")["games"] if game["own"]] == ["Nerve 3"]


@pytest.mark.parametrize(
    "content, said",
    [
        (b"{\\rtf1\\ansi format = 1\\par}", "rich text (RTF). Save a game as plain text"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "word processor's own file"),
        (b"<!DOCTYPE html><html>", "a web page"),
        (GAME.format("A", "0x" + "f" * 4000).encode(), "too long"),
        (b"a" + b".a" * 20_000 + b" = 1", "at most 20 parts"),
    ],
    ids=range(5),
)
def test_a_file_that_is_no_game_is_refused_with_the_cause_and_stops_nothing(start, tmp_path, content, said):
    (tmp_path / "served" / "games").mkdir(parents=True)
    (tmp_path / "served" / "games" / "odd.toml").write_bytes(content)
    running = start()
    assert said in running.ok("/api/games")["games"][-1]["problem"]
    reply = running.request("/api/games", content)
    assert (reply.status, said in reply.content.decode()) == (400, True)


@pytest.mark.parametrize(
    "names, said",
    [(["a\0.csv"], "same folder"), (["n" * 300 + ".csv"], "cannot be read"), (["days.csv"] * 5000, "limited to")],
    ids=range(3),
)
def test_the_tables_that_a_file_names_cannot_stop_the_list(tmp_path, names, said):
    (tmp_path / "days.csv").write_text("Card,Prompt\n" + "any,x\n" * 20_000)
    (tmp_path / "odd.toml").write_text(GAME.format("A", 1) + "".join(f'prompts = "{name}"\n' for name in names))
    assert said in Library(tmp_path).listed[-1].problem


@pytest.mark.parametrize("names", [["a"] * 1000, ["Wolf"] * 41], ids=range(2))
def test_too_many_combatants_are_refused_by_their_limit(start, names):
    running = start("turn-order")
    reply = running.request("/api/command", {"type": "combatants", "add": ",".join(names)})
    assert (reply.status, "combatants must be from 0 to 40" in reply.content.decode()) == (400, True)


def test_check_names_every_mistake_by_its_line_and_every_column_that_is_left_out(tmp_path):
    file, head = tmp_path / "mine.toml", GAME.format("A", 1) + 'prompts = "days.csv"\n'
    (tmp_path / "days.csv").write_text("Card,Prompt,Page\nred,Warm,4\nblack,Cold,5\n")
    file.write_text(head + 'darw = 2\nkeep = "most"\n')
    checked = CliRunner().invoke(main, ["games", "check", str(file)])
    places = [line.partition(",")[0] for line in checked.output.splitlines()]
    assert (checked.exit_code, places) == (1, ["Error: Line 7", "Line 8", "Line 6"])
    file.write_text(head)
    checked = CliRunner().invoke(main, ["games", "check", str(file)])
    assert (checked.exit_code, 'the column "Page" is left out.' in checked.output) == (0, True)
    assert '"Page"' in Library(tmp_path).listed[-1].notes[0]
