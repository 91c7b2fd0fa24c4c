"""Simulation: the true figures lie inside its intervals, and no game is dropped."""

from fractions import Fraction
from math import comb, inf

import pytest

from edited_games import go_ash_go
from games.plain_go_ash_go import GoAshGo
from ladders import ASK_THEN_CLIMB, function, ladder, safety
from odds.duels import duel, true_measures
from ruleslawyer import api
from ruleslawyer.analysis.estimates import chance_of


def assert_inside(measures, truth):
    for name, true in truth.items():
        assert measures[name].low <= true <= measures[name].high, name
        assert measures[name].high - measures[name].low < 0.05
        assert (measures[name].exact, measures[name].value) == (None, measures[name].estimate)


def test_policies_and_slips_are_simulated():
    report = api.odds(duel(), policy="bold,meek", slip_chance="1/4", samples=200_000, seed=1)
    assert_inside(report.measures, true_measures("bold,meek", Fraction(1, 4)))
    assert (report.stats.samples, report.stats.seed, report.exit_code) == (200_000, 1, 0)


def test_a_card_game_agrees_with_its_plain_model():
    keep = "MEATY SPIKE LUAU FAN THRUSTY FIERY ASH"
    report = api.odds(go_ash_go(keep=keep), policy="keep-ash", samples=90_000, seed=1)
    assert_inside(report.measures, GoAshGo(2, keep, "keep-ash").odds())


def test_the_seed_decides_the_result_and_the_threads_do_not():
    one, three, other = (
        api.odds(duel(), samples=5003, seed=seed, threads=threads).measures
        for seed, threads in ((7, 1), (7, 3), (8, 1))
    )
    assert one == three != other


@pytest.mark.parametrize("games", [1, 10, 300])
@pytest.mark.parametrize("chance", [0.0006, 0.0035, 0.017, 0.1, 0.5, 0.98])
def test_an_interval_covers_a_chance_at_least_nineteen_times_in_twenty(games, chance):
    intervals = [chance_of("", hits, games) for hits in range(games + 1)]
    covering = (hits for hits, one in enumerate(intervals) if one.low <= chance <= one.high)
    assert sum(comb(games, k) * chance**k * (1 - chance) ** (games - k) for k in covering) >= 0.95


def test_a_jackpot_that_was_never_seen_is_allowed_for():
    move = "ladder.rung = TOP + (roll(range(1000)) + roll(range(10)) == 0)"
    jackpot = function("measure", "prize() -> int", "return 10**12 * (ladder.rung > TOP)")
    prize = api.odds(ladder(move, jackpot), samples=100).measures["prize"]
    assert prize.estimate == 0 == prize.low < 10**8 < prize.high


def test_large_rewards_of_both_signs_do_not_overflow():
    swing = function("measure", "swing() -> int", "return 2**61 if ladder.rung == TOP else -(2**61)")
    value = api.odds(ladder(rules=swing), samples=10_000).measures["swing"]
    assert 0.3 * 2**61 < value.low < 0.375 * 2**61 < value.high < 0.45 * 2**61


def test_games_that_meet_a_hole_are_counted_and_widen_the_interval():
    report = api.odds(ladder(ASK_THEN_CLIMB, safety("most", True, "!= 1")), samples=1000)
    won = report.measures["won"]
    assert (won.low < 0.5, won.high, report.measures["moves"].high) == (True, 1, inf)
    assert f"{round(1000 * (1 - won.estimate))} ran into an open hole" in report.notes[0]


def test_games_that_never_end_are_reported_and_not_played_for_ever():
    report = api.odds(ladder("ladder.rung = 1 - ladder.rung % 2"), samples=10**9)
    assert (report.stats.samples, report.exit_code) == (1024, 3)
    assert (report.measures["won"].low, report.measures["won"].high) == (0, 1)
    assert "1,024 had not ended" in report.unknowns[1]


def test_a_time_limit_keeps_the_games_that_were_played():
    report = api.odds(ladder(), samples=10**12, time_limit=1e-9)
    assert (report.stats.samples < 10**12, report.exit_code) == (True, 3)
    assert report.measures["moves"].low <= 23 / 8 <= report.measures["moves"].high
