"""verify play, as a person types at it."""

import io
import json
from pathlib import Path

import pytest

from helpers import write_game
from ruleslawyer import cli
from ruleslawyer.analysis import catalogue
from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.playing.stage import Stage
from ruleslawyer.interpreter.machine import paths
from ruleslawyer.lowering.context import Purpose

TAKING = '''
game("Taking", players=2)

class Player(Seat): ...

class Heap(Table):
    stones: int = count(upto=6, start=6)

heap = Heap()

class Take(Decision):
    """{player} takes {n}."""
    player: Player
    n: int = among((1, 2, 3))

@step
def turn() -> None:
    """Take stones."""
    heap.stones -= decide(Take(mover())).n
    pass_turn()

@rule("Page 1")
def never_three(take: Take) -> bool:
    """Nobody takes three."""
    return take.n != 3

@rule("Page 2")
def empty() -> Ending | None:
    """Whoever cannot take wins."""
    return ending(winners=mover()) if heap.stones == 0 else None

@policy
def timid(take: Take) -> bool:
    """Take one."""
    return take.n == 1
'''


def play(verify, *typed, spec=TAKING, options=()):
    return verify("play", write_game(spec), "--policy", "timid", *options, typed=typed)


def test_a_game_is_played_to_its_end(verify):
    status, out = play(verify, 2, 2)
    assert status == 0
    assert out.count("\n  Bob takes 1.") == 2
    assert "The game is over: Ann wins." in out


def test_the_policy_does_not_narrow_the_menu(verify):
    assert play(verify)[1].endswith("   1) Ann takes 1.\n   2) Ann takes 2.\n> \n")


def test_why_names_a_rule_that_bars_an_option_in_every_position(verify):
    _, out = play(verify, "why")
    assert "  never_three  toy.py:23  (Page 1)\n    Nobody takes three.\n    bars: Ann takes 3.\n" in out


def test_undo_goes_back_to_the_last_own_choice(verify):
    _, out = play(verify, "undo", 2, "undo", "quit", options=("--save", "play.json"))
    assert "There is nothing to undo." in out
    assert "stones: 6" in out.partition("Undone.")[2]
    assert [step["choices"] for step in json.loads(Path("play.json").read_text())["steps"]] == [[], []]


def test_a_hole_is_told_with_its_rule(verify):
    status, out = play(verify, 1, 2, 2)
    assert status == 1
    assert "gap  stones would be -1" in out
    assert "turn  toy.py:" in out


def test_an_unfinished_play_does_not_fit_once_its_next_choice_is_a_hole(verify):
    play(verify, options=("--save", "play.json"))
    write_game(TAKING.replace("take.n != 3", "take.n > 3"))
    status, out = verify("replay", "play.json")
    assert status == 1
    assert "Now: Play stops at the hole gap:no_choice+Take." in out


def test_a_conflict_names_both_rules_and_the_erratum_left_out(verify):
    status, out = verify("play", "bonfire", "--as-printed", "--seed", 1, "--seat", "bob", typed=[2])
    assert status == 1
    assert all(words in out for words in ("yes  a_hit_clears", "no   a_miss_fails", "one_colour_is_enough"))


@pytest.mark.parametrize("typed", ["0", "3", "-1", "²", "", "take one", "9" * 5000, "\x1b[2J"])
def test_anything_else_gets_a_hint(verify, typed):
    status, out = play(verify, typed)
    assert status == 0
    assert "Type a number from 1 to 2" in out
    assert "\x1b" not in out


def test_a_seed_fixes_the_game_and_undo_does_not_change_the_luck(verify):
    def run(seed, *typed):
        return verify("play", "go-ash-go", "--seed", seed, typed=typed)[1].partition("\n")[2]

    once = run(5, 1)
    assert once != run(6, 1)
    assert run(5, 1, "undo", 1).endswith(once.partition("> 1")[2])


def test_a_game_without_choices_does_not_run_for_ever(verify):
    status, out = play(verify, spec=TAKING.replace("decide(Take(mover())).n", "0"))
    assert status == 0
    assert "steps have gone by without a choice of yours" in out


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        (("--seat", "Cy"), "there is no seat 'Cy'"),
        (("--policy", "timd"), "Did you mean 'timid'?"),
        (("--save", "toy.py"), "toy.py is there already and is not a saved play"),
        (("--save", "toy.py/play.json"), "cannot write"),
        (("--all",), "--all goes with --from"),
        (("--from", "p.toml"), "takes no --seat, --policy"),
    ],
)
def test_bad_options_are_refused(verify, options, complaint):
    status, out = play(verify, options=options)
    assert status == 2
    assert complaint in out


@pytest.mark.parametrize("game", ["bonfire", "go-ash-go"])
def test_menus_change_nothing_about_the_game(game):
    job = Job.of(catalogue.find(game), {})
    programs = Stage(job).program, job.lowered(Purpose(strict=True)).program
    position = programs[0].start()
    for _ in range(4):
        ours, plain = ([(p.picks, p.position, p.chance) for p in paths(one, position)] for one in programs)
        assert ours == plain
        position = [after for _, after, _ in ours if after.step][-1]


def test_input_that_is_not_text_is_bad_input(monkeypatch, capsys):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"\xff\n"), encoding="utf-8"))
    assert cli.run(["play", "bonfire"]) == 2
    assert "the input is not utf-8 text" in capsys.readouterr().err
