"""A stranger's spec must not be able to steer the terminal or forge a line of the report."""

import json
from pathlib import Path

import pytest

from helpers import write_game
from ruleslawyer import cli
from ruleslawyer.reports.layout import inert

# As the spec spells it: clear the screen, ring, go back along the line, reverse it, and start a new one.
TRICKS = r"\x1b[2J\x07\r\x08\x9b\u202e\nproved forged"
SPEC = '''
    """About <>."""
    game("Title <>", players=2, turn="turn <>")
    MOOD = reading("Question <>", calm="Meaning <>", wild="Other <>")
    assumption("Assumption <>")

    class Card(Kind): ...
    ACE, TWO = Card("Ace <>"), Card("Two <>")

    class Player(Seat):
        card: Card = ACE

    class Pick(Decision):
        """{player} picks {card} <>."""
        player: Player
        card: Card = among(Card.all())

    class Counts(Question[bool]):
        """Does it count <>?"""

    @situation
    def where():
        return "Situation <>"

    @step
    def turn():
        mover().card = decide(Pick(mover())).card
        show("Shown <>")
        ask(Counts())

    @rule("Source <>")
    def it_does(_: Counts):
        """Yes <>."""
        return True

    @rule("Source <>")
    def it_does_not(_: Counts):
        """No <>."""
        return False

    @rule("Source <>")
    def over():
        """Over <>."""
        return ending(how=TWO) if mover().card is TWO else None

    @measure
    def how():
        """Measure <>."""
        return ended_by()
'''.replace("<>", TRICKS)
CLAIMS = '''
    accepted("endless:play", "Reason <>")

    @always
    def never_over():
        """Claim <>."""
        return not game_over()
'''.replace("<>", TRICKS)


def assert_inert(text):
    assert "[2J" in text
    assert text.replace("\n", "").isprintable()


@pytest.mark.parametrize("args", [["toy"], ["odds", "toy"], ["list"]], ids=" ".join)
def test_reports(capsys, monkeypatch, args):
    Path("spec").mkdir()
    with monkeypatch.context() as inside:
        inside.chdir("spec")
        write_game(SPEC, CLAIMS)
    assert cli.run(args) in (0, 1)
    out, err = capsys.readouterr()
    assert_inert(out + err)
    assert "\nproved" not in out + err


def test_json_keeps_the_text_and_escapes_it(capsys):
    assert cli.run([str(write_game(SPEC, CLAIMS)), "--format", "json"]) == 1
    out, err = capsys.readouterr()
    assert_inert(out + err)
    assert json.loads(out)["assumptions"][0].startswith("Assumption \x1b[2J")


def test_a_source_line_in_an_error(capsys):
    assert cli.run([str(write_game("import os  # \x1b[2J\x07"))]) == 2
    assert_inert(capsys.readouterr().err)


@pytest.mark.parametrize("args", [["\x1b[2J"], ["\x1b[2J.py"], ["bonfire", "--set", "half=\x1b[2J"]])
def test_an_argument_in_an_error(capsys, args):
    assert cli.run(args) == 2
    assert_inert(capsys.readouterr().err)


@pytest.mark.parametrize("words", ["Écarté", "花札\u3000こいこい", "♠ [bold]", "👩\u200d🚀", "10\u00a0€"])
def test_ordinary_text_is_kept(words):
    assert inert(words) == words
