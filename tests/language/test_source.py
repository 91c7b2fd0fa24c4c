"""Reading a file: how it is saved makes no difference, and nothing in it runs."""

from pathlib import Path

import pytest

from helpers import with_imports, write_game
from ruleslawyer import api
from ruleslawyer.errors import BadInput, SpecError
from ruleslawyer.language.source import MOST_BYTES

SPEC = with_imports("""
    game("Toy", players=2)
    class Player(Seat):
        coins: int = count(upto=2)
    @step
    def turn():
        "Take a coin."
        for player in Player.all():
            player.coins += 1
""")


def explored(data):
    Path("toy.py").write_bytes(data)
    report = api.explore("toy.py", engine="interpreter")
    return report.stats.states, [(found.id, found.turns, found.rules) for found in report.findings]


def refusal(data):
    with pytest.raises(SpecError) as raised:
        explored(data)
    return raised.value.code, raised.value.place.line, raised.value.place.column


@pytest.mark.parametrize(
    "data",
    [
        SPEC.replace("\n", "\r\n").encode(),
        SPEC.replace("\n", "\r").encode(),
        SPEC.encode("utf-8-sig"),
        SPEC.replace("    ", "\t").encode(),
        SPEC.replace("Player", "Spielerin_ä")
        .replace("player ", "玩家 ")
        .replace("player.", "玩家.")
        .encode(),
        SPEC.rstrip().encode(),
        SPEC.ljust(MOST_BYTES, "#").encode(),
    ],
    ids=["CRLF", "CR", "BOM", "tabs", "non-ASCII", "no last newline", "largest"],
)
def test_the_same_spec_saved_another_way_gives_the_same_result(data):
    plain = explored(SPEC.encode())
    assert [found[:2] for found in plain[1]] == [("gap:out_of_bounds+coins+turn", 3)]
    assert explored(data) == plain


@pytest.mark.parametrize(
    ("data", "expected"),
    [
        (b"", ("E301", 1, 1)),
        (b"x = 1\n", ("E301", 1, 1)),
        (b"x = 1\n\ny = '\xe4'\n", ("E101", 3, 1)),
        (SPEC.encode("utf-16"), ("E101", 1, 1)),
        (b"x = 1\0\n", ("E102", 1, 1)),
        (b"x = '\\ud800'\n", ("E103", 1, 5)),
        ("größe = 'ä' + nichts\n".encode(), ("E201", 1, 15)),
        (SPEC.ljust(MOST_BYTES + 1, "#").encode(), ("E401", 1, 1)),
    ],
    ids=["empty", "no game", "Latin-1", "UTF-16", "null", "surrogate", "columns count letters", "too large"],
)
def test_a_file_that_is_no_spec_is_refused(data, expected):
    assert refusal(data) == expected


def test_a_missing_file_is_bad_input():
    with pytest.raises(BadInput, match=r"gone\.py"):
        api.explore("gone.py")


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("import os; os.mkdir('ran')", "E104"),
        ("from os import mkdir; mkdir('ran')", "E104"),
        ("from . import ran", "E104"),
        ("open('ran', 'w')", "E103"),
        ("__import__('os').mkdir('ran')", "E103"),
        ("exec(\"open('ran', 'w')\")", "E103"),
        ("x = ().__class__", "E103"),
        ("def unused(x: open('ran', 'w')): ...", "E103"),
        ("def unused():\n    import os", "E104"),
    ],
)
def test_nothing_in_a_spec_runs(line, code):
    assert refusal(f"{SPEC}{line}\n".encode())[0] == code
    assert [path.name for path in Path().iterdir()] == ["toy.py"]


def test_a_spec_for_a_later_language_is_refused():
    text = 'game("Toy", players=2, language={})\nclass Player(Seat): ...\n@step\ndef wait() -> None: ...\n'
    assert api.explore(write_game(text.format(1)), engine="interpreter").game.title == "Toy"
    with pytest.raises(SpecError, match="version 1 of the language, not 2"):
        api.explore(write_game(text.format(2)))
