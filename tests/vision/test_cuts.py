"""A cut from one laid table to another, as when a phone's Wi-Fi stalls over a sweep."""

import pytest

from tests.vision.filming import Table, marbled

FIRST = {"4d": (300, 130), "qd": (420, 130), "7h": (300, 400), "5s": (420, 400)}


@pytest.mark.parametrize(
    "second",
    [
        {"7h": (700, 140), "qd": (640, 410), "2s": (760, 410)},
        {"7h": (360, 150), "qd": (345, 390), "2s": (470, 410)},
        {"back": (700, 140), "9c": (640, 410)},
    ],
    ids=["elsewhere", "across the old places", "with a back"],
)
def test_no_report_holds_cards_of_both_tables(recogniser, second):
    table = Table(recogniser, marbled())
    before, after = table.lay(FIRST), table.lay(second, then=2)
    assert sorted(name.lower() for name in after.values()) == sorted(second)
    assert before.keys().isdisjoint(after)
    assert [report for report in table.reports if report not in (before, {}, after)] == []
