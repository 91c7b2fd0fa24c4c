"""Tidying changes no path from any position that play can reach."""

import pytest

from agreement import job_for
from edited_games import go_ash_go
from helpers import write_game
from random_games import random_game
from ruleslawyer.interpreter.machine import paths
from ruleslawyer.ir.program import Outcome
from ruleslawyer.ir.slicing import sliced
from ruleslawyer.ir.tidying import tidied
from ruleslawyer.lowering.context import Purpose

HUSHED = """
game("Hushed", players=3)

class Player(Seat):
    hushed: bool = status(until=TurnComes)
    points: int = count(upto=1)

@setup
def deal() -> None:
    {at_first}

@step
def turn() -> None:
    if roll((0, 1)):
        {turn}
    {passing}
"""


def outlines(program, position):
    return [(path.picks, path.flags, path.outcome, path.position) for path in paths(program, position)]


def assert_same_paths(program, most=300):
    tidy, found = tidied(program), [program.start()]
    for position in found:
        following = outlines(program, position)
        assert outlines(tidy, position) == following
        news = {after for _, _, outcome, after in following if outcome is Outcome.NEXT} - set(found)
        found += sorted(news)[: most - len(found)]


def program_of(game, **options):
    return job_for(game, **options).lowered(Purpose()).program


@pytest.mark.parametrize(
    ("at_first", "turn", "passing", "is_needed"),
    [
        ("pass", "mover().hushed = True", "pass_turn()", False),
        ("Player.at(1).hushed = True", "mover().hushed = True", "pass_turn()", False),
        ("Player.at(0).hushed = True", "mover().hushed = True", "pass_turn()", True),
        ("pass", "mover().previous.hushed = True", "pass_turn()", True),
        ("pass", "mover().hushed = True", "if roll((0, 1)): pass_turn()", True),
        ("pass", "mover().hushed = True", "pass_turn(); mover().hushed = bool(roll((0, 1)))", True),
        ("pass", "mover().hushed = True; mover().hushed = True", "pass_turn()", True),
    ],
)
def test_a_status_is_dropped_only_if_nobody_can_get_it_twice(at_first, turn, passing, is_needed):
    program = program_of(write_game(HUSHED.format(at_first=at_first, turn=turn, passing=passing)))
    assert_same_paths(program)
    cut = sliced(tidied(program), lambda flag: flag.is_hole).program
    assert any(flag.names[0] == "already_has" for flag in cut.flags()) == is_needed
    assert is_needed or not any("hushed" in var.name for var in cut.fields)


def test_a_deck_with_shields():
    assert_same_paths(program_of(go_ash_go(keep="MEATY FAN FIREQUACKER SPIKE GLOW ASH"), players=3), most=400)


@pytest.mark.parametrize("seed", range(8))
def test_random_games(seed):
    assert_same_paths(program_of(random_game(seed)), most=40)
