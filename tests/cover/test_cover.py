import json
import textwrap
from pathlib import Path

import pytest

BOOK = """Stones
A game as "old" as the hills, e.g. for two. On your turn, take from 1 to 3. You can't take more - ever - than the heap holds.
Whoever takes the last stone wins.
"""  # noqa: E501
MARKDOWN = """# Stones

A game as “old” as the *hills*, e.g. for two.

1. On your turn, take from **1** to 3.
2. You can\u2019t take more \u2013 ever \u2013 than the heap holds.

- Whoever takes the\tlast stone wins.
"""


@pytest.fixture
def cover(verify):
    def run(text, *args, name="book.txt"):
        Path(name).write_bytes(text.encode())
        status, printed = verify("cover", "toy.py", name, "--format", "json", *args)
        return status, json.loads(printed) if status < 2 else printed

    verify("new", "toy.py")
    cites = ["turn=3", "only_what_is_there=heap holds", "the_last_stone_wins=5"]
    assert run(BOOK, "--flavour", "1-2", *(f"--cite={one}" for one in cites))[0] == 0
    return run


def stale(found):
    return [(one["name"], one["status"], one["now"]) for one in found["stale"]]


def test_how_the_text_is_set_changes_nothing(cover):
    forms = [textwrap.fill(BOOK, width) for width in range(8, 90, 2)]
    for text in (*forms, "\ufeff" + BOOK.replace("\n", "\r\n"), BOOK.upper()):
        assert cover(text)[0] == 0, text
    assert cover(MARKDOWN, name="book.md")[0] == 0


def test_no_text_is_stored(cover):
    assert "hills" not in (stored := Path("toy_citations.txt").read_text())
    assert stored.count("\ncite ") == 3


def test_a_changed_number_names_its_rule_until_it_is_cited_again(cover):
    status, found = cover(edited := BOOK.replace("to 3", "to 4"))
    assert (status, stale(found)) == (1, [("turn", "changed", 3)])
    assert cover(edited)[0] == 1
    assert cover(edited, "--cite", "turn=3")[0] == 0


def test_a_sentence_that_is_gone_names_its_rule(cover):
    status, found = cover(edited := BOOK.replace("On your turn, take from 1 to 3. ", ""))
    assert (status, stale(found)) == (1, [("turn", "gone", None)])
    assert cover(edited, "--prune")[0] == 0


def test_a_repeated_sentence_is_not_covered_by_the_first(cover):
    assert cover(BOOK + "Whoever takes the last stone wins.")[1]["counts"]["uncited"] == 1


def test_asking_records_only_what_is_typed(cover, verify):
    cover(BOOK + "Have fun. The last stone wins the game. Nobody may take more than the heap holds.")
    assert verify("cover", "toy.py", "book.txt", "--ask", typed=["f", "nonsense", "1", ""])[0] == 1
    found = cover(Path("book.txt").read_text())[1]["sentences"][5:]
    assert [one["status"] for one in found] == ["flavour", "cited", "uncited"]
    assert found[1]["cited_by"] == ["the_last_stone_wins"]


@pytest.mark.parametrize("edit", ["nobody=1", "turn=99", "turn=the", "turn=no such words", "turn"])
def test_one_bad_edit_stops_them_all(cover, edit):
    before = Path("toy_citations.txt").read_text()
    assert cover(BOOK, "--cite", "turn=1", "--cite", edit)[0] == 2
    assert Path("toy_citations.txt").read_text() == before


def test_text_without_spaces_may_wrap_anywhere(cover):
    book = BOOK + "石を三つまで取る。最後の石を取った人が勝つ。"
    assert cover(book, "--flavour", "6,7")[0] == 0
    assert cover(book.replace("三つ", "三\nつ"))[0] == 0
    assert cover(book.replace("三", "四"))[1]["counts"]["uncited"] == 1
