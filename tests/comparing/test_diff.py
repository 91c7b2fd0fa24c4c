import ast
import json
import subprocess
from pathlib import Path

import pytest

from agreement import job_for
from helpers import ROOT, write_game
from ruleslawyer import api, cli
from ruleslawyer.analysis.comparison import compare

BONFIRE = (ROOT / "spec" / "bonfire.py").read_text(encoding="utf-8")
SMALL = {"settings": {"red": 3, "blue": 3, "flames": 3}}
PICK = '''
game("Pick", players=2)

class Player(Seat): ...

class Board(Table):
    number: int = count(upto=3)

board = Board()

class Pick(Decision):
    player: Player
    number: int = among((1, 2, 3))

@step
def turn() -> None:
    board.number = decide(Pick(mover())).number

@rule("p1")
def over() -> Ending | None:
    """A three wins for the first player."""
    return ending(winners=Player.at(int(board.number < 3))) if board.number else None
'''


def edited(text, *changes):
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    return text


def bonfire_diff(text, **options):
    Path("new.py").write_text(text, encoding="utf-8")
    return api.diff("bonfire", "new.py", **options)


def test_a_changed_number_shows_a_play_the_odds_and_the_claim():
    found = bonfire_diff(edited(BONFIRE, ('in a call.", 3,', 'in a call.", 2,')))
    assert (found.comparison.parts, found.comparison.play.turns, found.exit_code) == ("yes", 1, 1)
    assert [(new.id, new.verdict) for _, new in found.flipped] == [("team_can_win", "refuted")]
    assert found.old.measures["win"].value > found.new.measures["win"].value == 0


def test_renaming_and_rewording_play_the_same():
    changes = [("a_hit_clears", "hit"), ("base.flames", "base.lit"), ("    flames: int", "    lit: int")]
    found = bonfire_diff(edited(BONFIRE, *changes, ("fails the call", "is a failure")), **SMALL)
    assert (found.comparison.parts, found.exit_code) == ("no", 0)
    assert found.edits.renamed == {"a_hit_clears": "hit"}
    assert found.edits.reworded_only == ("a_miss_fails",)


def test_reordering_rules_and_fields_plays_the_same():
    tree = ast.parse(BONFIRE)
    rules = [at for at, node in enumerate(tree.body) if ast.unparse(node).startswith("@rule")]
    for at, node in zip(rules, [tree.body[at] for at in reversed(rules)], strict=True):
        tree.body[at] = node
    next(node for node in tree.body if getattr(node, "name", "") == "Base").body.reverse()
    assert bonfire_diff(ast.unparse(tree), **SMALL).comparison.parts == "no"


def test_a_sentence_that_follows_a_changed_number_is_not_half_done():
    changes = [
        ('in a call.", 3,', 'in a call.", 2,'),
        ("at most three", "at most two"),
        ("fails the call", "fails"),
    ]
    assert bonfire_diff(edited(BONFIRE, *changes), **SMALL).edits.reworded_only == ("a_miss_fails",)


def test_a_finding_of_a_renamed_rule_is_the_same_finding():
    found = bonfire_diff(edited(BONFIRE, ("a_hit_clears", "hit")), as_printed=True, **SMALL)
    assert found.new.findings
    assert found.appeared == found.went == ()


def test_a_difference_at_the_very_end_is_found():
    change = (
        "not base.building and base.flames == 0 else None\n\n\n@measure",
        "False else None\n\n\n@measure",
    )
    found = bonfire_diff(edited(BONFIRE, change), **SMALL)
    assert (found.comparison.parts, found.comparison.play.turns) == ("yes", 6)
    assert [finding.id for finding in found.appeared] == [
        "conflict:an_empty_hand_ends_extinguishing+the_fire_is_out"
    ]


@pytest.mark.parametrize(
    ("old", "new", "parts"),
    [
        ("Pick(mover())", "Pick(mover().next)", "yes"),
        ("decide(Pick(mover())).number", "roll((1, 2, 3))", "yes"),
        ("board.number < 3", "board.number < 2", "yes"),
        ("= count(upto=3)", "= hidden(count(upto=3))", "yes"),
        ("(1, 2, 3)", "(3, 2, 1)", "unknown"),
        ("board.number < 3", "board.number != 3", "no"),
        ("upto=3", "upto=30", "no"),
    ],
)
def test_the_same_odds_are_not_enough_to_play_the_same(old, new, parts):
    found = api.diff(write_game(PICK, name="old"), write_game(edited(PICK, (old, new)), name="new"))
    assert found.comparison.parts == parts


def git(*args):
    subprocess.run(["git", "-c", "user.name=t", "-c", "user.email=t@example.com", *args], check=True)


def test_against_compares_with_history(capsys):
    write_game(PICK)
    git("init", "-q")
    git("add", ".")
    git("commit", "-qm", "First")
    write_game(edited(PICK, ("board.number < 3", "board.number < 2")))
    assert cli.run(["diff", "toy.py", "--against", "HEAD", "--format", "json"]) == 0
    printed = json.loads(capsys.readouterr().out)
    assert (printed["plays_the_same"], printed["difference"]["turns"]) == (False, 1)
    assert [one["measures"]["win[0]"]["value"] for one in (printed["old"], printed)] == pytest.approx(
        [1 / 3, 2 / 3]
    )
    for revision in ("nowhere", "--output=x", ""):
        assert cli.run(["diff", "toy.py", f"--against={revision}"]) == 2
        assert "cannot read toy.py" in capsys.readouterr().err
    assert not list(Path().glob("x*"))


@pytest.mark.parametrize("args", [["bonfire"], ["bonfire", "bonfire", "--against", "HEAD"]])
def test_it_needs_exactly_two_versions(args, capsys):
    assert cli.run(["diff", *args]) == 2
    assert "either two specs" in capsys.readouterr().err


def test_with_two_players_left_is_the_same_as_right():
    jobs = [job_for("go-ash-go", settings={"pass_direction": way}) for way in ("with_play", "against_play")]
    assert compare(*jobs).parts == "no"
