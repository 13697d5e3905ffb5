"""The scripts' types are those of the views, and the views hold what their types say."""

import json
from collections.abc import Mapping, Sequence
from types import UnionType
from typing import Annotated, Any, Literal, NotRequired, Union, get_args, get_origin

import pytest

from rules.views import Secret
from server.views import script_types, views
from server.views.log import Outcome
from tests.in_process import InProcess


def test_the_scripts_types_are_up_to_date():
    written = script_types.FILE.read_text(encoding="utf-8")
    assert written == script_types.text(), "Run: python -m server.views.script_types"


def misfits(value, hint, where):
    """Where a piece of JSON is not what its type says."""
    origin, inner = get_origin(hint), get_args(hint)
    if records := list(filter(script_types.is_record, inner[1:] if origin is Annotated else [hint])):
        if not isinstance(value, dict):
            return [where]
        keys = script_types.keys(*records)
        missing = [key for key, each in keys.items() if key not in value and get_origin(each) is not NotRequired]
        extra = [] if Outcome in records else value.keys() - keys
        deeper = (misfits(value[key], keys[key], f"{where}.{key}") for key in value.keys() & keys)
        return [*(f"{where}.{key}" for key in (*missing, *extra)), *(each for found in deeper for each in found)]
    if origin in (Annotated, Secret, NotRequired):
        return misfits(value, inner[0], where)
    if origin in (Union, UnionType):
        return min((misfits(value, each, where) for each in inner), key=lambda found: (where in found, len(found)))
    if origin in (list, tuple, Sequence) and isinstance(value, list):
        hints = inner if origin is tuple and ... not in inner else inner[:1] * len(value)
        return [each for item in zip(value, hints, strict=True) for each in misfits(*item, f"{where}[]")]
    if origin in (dict, Mapping) and isinstance(value, dict):
        return [each for item in value.values() for each in misfits(item, inner[1], f"{where}[]")]
    if origin:
        return [] if origin is Literal and value in inner else [where]
    return [] if hint is Any or isinstance(value, (int, float) if hint is float else hint) else [where]


@pytest.mark.parametrize(
    ("game", "cards"),
    [("draconis", {"gm": "9d 8c", "player": "ks 7h"}), ("d20", {"player": "7h"}), ("solo", {"player": "7h"})],
)
def test_each_page_is_sent_what_its_type_says(tmp_path, game, cards):
    running = InProcess(tmp_path, game)
    try:
        running.ok("/api/campaigns", {"game": game, "characters": ["Mira"]})
        running.command("cards", **cards)
        running.command("note", text="A door")
        running.command("undo")
        hub = running.hub
        sent = {
            views.View: views.tv_view(hub),
            views.GmView: views.gm_view(hub),
            views.JoinView: views.player_view(hub, None),
            views.PlayerView: views.player_view(hub, next(iter(hub.campaign.state.characters))),
        }
    finally:
        running.stop()
    assert sent[views.View]["results"]
    for page, view in sent.items():
        assert misfits(json.loads(json.dumps(view)), page, page.__name__) == []
