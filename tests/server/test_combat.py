"""A whole fight through the server, by buttons alone."""

ROUNDS = [("KS", "9S", "KD", "3D"), ("QS", "3S", "2D", "4D"), ("2S", "JS", "5D", "QD")]


def test_three_rounds_need_no_typing_once_the_monsters_are_entered(start):
    upcard, taps = start("d20"), []
    upcard.command("save_character", name="Ada", sheet={"ac": 15, "hp": 90, "attacks": "Sword +6 2d6+1d4+3"})
    upcard.command("save_character", name="Bo", sheet={"ac": 13, "hp": 80, "attacks": "Bow +4 1d6+2"})
    upcard.command("save_kind", name="Ghoul", sheet={"ac": 12, "hp": 99, "attacks": "Claws +4 2d4+2"})

    def tap(begins, row=None):
        groups = [group for group in upcard.view("gm")["actions"] if row in (None, group["label"])]
        action = next(a for group in groups for a in group["actions"] if a["label"].startswith(begins))
        assert not action["fields"]
        taps.append(upcard.ok("/api/command", action["command"]))

    def lay(card):
        upcard.command("cards", **{"gm" if card.endswith("D") else "player": card})
        return upcard.view()["results"][-1]

    tap("+ Ghoul")
    tap("+ Ghoul")
    for card in ("10S", "8S", "7D", "6D"):
        lay(card)
    left, headlines = {"Ada": 90, "Bo": 80, "Ghoul": 99, "Ghoul B": 99}, []
    for number, cards in enumerate(ROUNDS):
        for place, (card, victim) in enumerate(zip(cards, ("Ghoul", "Ghoul B", "Ada", "Bo"), strict=True)):
            tap("Next turn" if number or place else "First turn")
            tap(victim, "Attack")
            headlines.append((result := lay(card))["headline"])
            if result["success"]:
                tap("Roll ", "")
                left[victim] -= upcard.view()["results"][-1]["total"]
    assert headlines == [
        *("Ada hits Ghoul", "Bo hits Ghoul B", "Ghoul hits Ada", "Ghoul B misses Bo"),
        *("Ada hits Ghoul", "Bo misses Ghoul B", "Critical hit on Ada", "Ghoul B misses Bo"),
        *("Critical hit on Ghoul", "Bo hits Ghoul B", "Ghoul misses Ada", "Ghoul B hits Bo"),
    ]
    order = upcard.view("gm")["task"]["order"]
    assert {each["name"]: int(each["note"].partition("/")[0]) for each in order} == left
    assert [each["note"] for each in upcard.view()["task"]["order"]][2:] == ["", ""]
    assert len(taps) == 2 + 12 * 2 + 8
    shared, whole = (upcard.request(f"/api/export.{end}").content for end in ("md", "json"))
    assert (b"Ada hits Ghoul" in shared, b"AC 15" in shared, b"AC 12" in shared) == (True, True, False)
    upcard.ok("/api/campaigns/import", whole)
    assert upcard.view("gm")["task"]["order"] == order


def test_one_tap_passes_the_turn_and_aims_its_attack(begin):
    table = begin("d20", "Ada")
    table.do("save_kind", name="Ghoul", sheet={"ac": 12, "attacks": "Claws +4 2d4+2"})
    table.do("start_combat", monsters="Ghoul")
    table.do("cards", player="10s")
    table.do("cards", gm="3d")
    for title, side, card, headline in (
        ("Ada attacks Ghoul next", "player", "9s", "Ada misses Ghoul"),
        ("Ghoul attacks Ada next", "gm", "2d", "Critical hit on Ada"),
    ):
        table.command(next(action["command"] for action in table.offered() if action["title"] == title))
        table.do("cards", **{side: card})
        assert table.latest()["headline"] == headline
