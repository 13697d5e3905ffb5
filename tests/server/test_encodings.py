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


@pytest.mark.parametrize(
    "encoding, prompts",
    [
        ("cp1252", ["A stranger waits at the café.", "What do you ask?"]),
        ("cp1252", ["Un étranger frappe à la porte.", "Où est le trésor ?"]),
        ("mac-roman", ["Un étranger frappe à la porte.", "Où est le trésor ?"]),
        ("mac-roman", ["“Halt,” she says.", "It’s a trap – what do you do?"]),
        ("cp1250", ["Ktoś się zbliża.", "Co słyszysz w ciemności?"]),
        ("cp1250", ["Někdo přichází.", "Co slyšíš za dveřmi?"]),
        ("cp1251", ["Кто стучит в дверь?", "Что ты оставляешь позади?"]),
        ("cp1253", ["Ποιος χτυπά την πόρτα;", "Τι αφήνεις πίσω σου;"]),
        ("shift-jis", ["誰かが扉を叩いている。", "古い井戸を見つけた。"]),
        ("gbk", ["有人在敲门。", "你看到了什么？"]),
    ],
)
def test_a_table_in_an_old_code_page_has_the_right_letters(encoding, prompts):
    table = "Card,Prompt\r\nred,{}\r\nblack,{}\r\n".format(*prompts)
    assert as_text(table.encode(encoding)) == table
