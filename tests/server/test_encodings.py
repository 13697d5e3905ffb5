import codecs

import pytest

from server.storage.library import as_text

TEXTS = ["Card,Prompt\nA,Où est le trésor?\n", "A,It’s a trap – run…", "A,Pay £5", 'title = "Épée"\n', "Card", ""]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_a_short_text_reads_the_same_however_it_was_saved(encoding):
    assert [as_text(text.encode(encoding)) for text in TEXTS] == TEXTS


def test_other_scripts_survive():
    text = "Кампания 卓 🎲"
    assert as_text(text.encode()) == as_text(codecs.BOM_UTF16_BE + text.encode("utf-16-be")) == text
