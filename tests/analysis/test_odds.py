"""Odds that can be worked out by hand: with loops, with play that cannot end, and with holes."""

from fractions import Fraction
from math import inf

import pytest

from ladders import ASK_THEN_CLIMB, CLIMB, function, ladder, safety
from ruleslawyer import api
from ruleslawyer.errors import BadInput

both_engines = pytest.mark.parametrize("engine", ["explore", "interpreter"])
SLIPPERY = "ladder.rung = ladder.rung + 1 if roll((0, 1)) else 0"


def fractions(game, **options):
    return {name: value.exact for name, value in api.odds(game, **options).measures.items()}


@both_engines
def test_a_short_game_has_exact_fractions(engine):
    # Two moves with chance 1/4, four with chance 1/8, and otherwise three.
    assert fractions(ladder(), engine=engine) == {"won": 1, "moves": Fraction(23, 8)}


@both_engines
def test_a_loop_has_exact_fractions(engine):
    # Four heads in a row take 2 + 4 + 8 + 16 tosses on average.
    assert fractions(ladder(SLIPPERY), engine=engine) == {"won": 1, "moves": 30}


@both_engines
def test_rewards_of_both_signs_in_a_loop(engine):
    # One toss in two is a head, so half the tosses gain 1 and half lose 3.
    swing = function("measure", "swing(_: Moved) -> int", "return 1 if ladder.rung else -3")
    assert fractions(ladder(SLIPPERY, swing), engine=engine)["swing"] == -30


@both_engines
def test_play_that_cannot_end_wins_for_nobody_and_has_no_mean_length(engine):
    stuck_on_one = "if ladder.rung != 1:\n    ladder.rung += roll((1, 4, 4))"
    measures = api.odds(ladder(stuck_on_one), engine=engine).measures
    assert measures["won"].exact == Fraction(2, 3)
    assert (measures["moves"].value, measures["moves"].high) == (None, inf)


@both_engines
def test_a_game_that_never_ends_at_all(engine):
    measures = api.odds(ladder("ladder.rung = roll((0, 1))"), engine=engine).measures
    assert (measures["won"].exact, measures["moves"].value) == (0, None)


@both_engines
@pytest.mark.parametrize(
    "rules",
    [
        safety("most_rungs", True, "!= 1"),
        safety("all_rungs", True, ">= 0") + safety("first_rung", False, "== 1"),
    ],
    ids=["gap", "conflict"],
)
def test_an_open_hole_makes_the_figures_bounds(rules, engine):
    report = api.odds(ladder(ASK_THEN_CLIMB, rules), engine=engine)
    won, moves = report.measures["won"], report.measures["moves"]
    assert (won.low, won.high, won.value, won.exact) == (0.5, 1, None, None)
    assert (moves.low, moves.high) == (1 / 2 + 2 / 4 + 3 / 4, inf)
    assert "open hole" in report.notes[0]
    assert report.exit_code == 0


@both_engines
def test_a_limit_on_turns_makes_the_figures_bounds(engine):
    report = api.odds(ladder(), engine=engine, turns=2)
    assert (report.measures["won"].low, report.measures["won"].high) == (0.25, 1)
    assert (report.exit_code, report.stats.complete) == (3, False)


@both_engines
def test_running_out_of_time_gives_bounds_that_hold(engine):
    report = api.odds(ladder(), engine=engine, time_limit=1e-9)
    assert report.measures["moves"].low <= 23 / 8 <= report.measures["moves"].high
    assert (report.measures["moves"].value, report.exit_code) == (None, 3)


@both_engines
def test_a_policy_narrows_the_choices(engine):
    hurry = function("policy", "hurry(climb: Climb) -> bool", "return climb.rungs == 2")
    assert fractions(ladder(CLIMB, hurry), policy="hurry", engine=engine)["moves"] == 2


def test_a_chance_too_small_for_a_float_is_not_taken_for_none():
    one_miss_ends_it = "ladder.rung = ladder.rung + 1 if roll(range(10)) == 0 else TOP + 1"
    flawless = function("measure", "flawless() -> bool", "return ladder.rung == TOP")
    assert fractions(ladder(one_miss_ends_it, flawless), settings={"top": 400})["flawless"] == Fraction(
        1, 10**400
    )


def test_a_loop_too_wide_for_fractions_is_still_worked_out():
    dial = "\nclass Dial(Table):\n    at: int = count(upto=2**15 - 1)\n\ndial = Dial()\n"
    last = function("measure", "is_high() -> bool", "return dial.at >= 2**14")
    move = "dial.at = (dial.at * 2 + roll((0, 1))) % 2**15\nladder.rung = TOP if roll(range(4)) == 0 else 0"
    measures = api.odds(ladder(move, dial + last)).measures
    assert measures["moves"].exact is None
    # The first bit reaches the top of the dial with the fifteenth move.
    expected = {"won": 1, "moves": 4, "is_high": 0.75**14 / 2}
    assert {name: value.value for name, value in measures.items()} == pytest.approx(expected, rel=1e-9)


@pytest.mark.parametrize(("options", "words"), [({"policy": "randon"}, "random"), ({"engine": "z3"}, "Z3")])
def test_what_cannot_be_worked_out_is_refused(options, words):
    with pytest.raises(BadInput, match=words):
        api.odds(ladder(), **options)
