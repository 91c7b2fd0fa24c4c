"""The claims about a fixed policy, which are proved only where that is sound."""

from fractions import Fraction

import pytest

from ladders import ASK_THEN_CLIMB, CLIMB, claim, function, ladder, safety
from odds.duels import duel, every_duel
from ruleslawyer import api
from ruleslawyer.analysis import catalogue
from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.odds_claims import check
from ruleslawyer.errors import SpecError

both_engines = pytest.mark.parametrize("engine", ["explore", "interpreter"])
POLICIES = function("policy", "hurry(climb: Climb) -> bool", "return climb.rungs == 2") + function(
    "policy", "steady(climb: Climb) -> bool", "return climb.rungs == 1"
)
SLIPPERY = "ladder.rung = ladder.rung + 1 if roll((0, 1)) else 0"
STUCK_ON_ONE = "if ladder.rung != 1:\n    ladder.rung += roll((1, 4, 4))"
GAP = safety("most_rungs", True, "!= 1")


def judged(decorator, test="ladder.rung == TOP", move=CLIMB, rules="", **options):
    job = Job.of(catalogue.find(ladder(move, POLICIES + rules, claim(decorator, test))), options)
    return check(job, job.spec.claims[0])


@both_engines
def test_a_policy_wins_or_is_beaten_by_a_play_that_it_allows(engine):
    assert judged('policy_wins(policy="hurry")', engine=engine).verdict == "proved"
    beaten = judged('policy_wins(policy="hurry,random")', engine=engine)
    assert beaten.verdict == "refuted"
    assert [move.lines[0] for move in beaten.play.moves] == [
        "Ann climbs 2.",
        "Bob climbs 1.",
        "Ann climbs 2.",
    ]


@both_engines
def test_a_play_that_repeats_beats_a_policy_but_not_a_chance_of_one(engine):
    beaten = judged('policy_wins(policy="random")', move=SLIPPERY, engine=engine)
    assert (beaten.verdict, beaten.play.repeats_from is not None) == ("refuted", True)
    assert judged("probability(at_least=1)", move=SLIPPERY, engine=engine).verdict == "proved"


@pytest.mark.parametrize(
    ("bounds", "verdict"),
    [("at_least=1", "refuted"), ("at_least=2 / 3, at_most=2 / 3", "proved"), ("at_least=7 / 10", "refuted")],
)
def test_a_game_that_never_ends_does_not_end_as_claimed(bounds, verdict):
    assert judged(f"probability({bounds})", "True", STUCK_ON_ONE).verdict == verdict


@pytest.mark.parametrize(
    ("decorator", "verdict"),
    [
        ('policy_wins(policy="steady")', "unknown"),
        ('policy_wins(policy="hurry")', "proved"),
        ("probability(at_least=1)", "unknown"),
        ("probability(at_least=49 / 100)", "proved"),
        ("probability(at_least=3 / 4)", "unknown"),
        ("probability(at_most=3 / 4)", "unknown"),
        ("probability(at_most=1 / 4)", "refuted"),
    ],
)
def test_an_open_hole_counts_for_neither_side(decorator, verdict):
    assert judged(decorator, "True", ASK_THEN_CLIMB, GAP, engine="interpreter").verdict == verdict


@pytest.mark.parametrize("decorator", ['policy_wins(policy="hurry")', "probability(at_least=1 / 2)"])
def test_a_claim_that_cannot_be_worked_out_is_unknown(decorator):
    assert judged(decorator, "1 // (ladder.rung - TOP) > 0", engine="interpreter").verdict == "unknown"


@pytest.mark.parametrize("decorator", ['policy_wins(policy="steady")', "probability(at_least=1 / 2)"])
@pytest.mark.parametrize("limit", [{"turns": 1}, {"time_limit": 1e-9}, {"engine": "z3", "turns": 2}])
def test_a_limit_leaves_it_unknown(decorator, limit):
    assert judged(decorator, **limit).verdict == "unknown"


def test_a_chance_too_small_for_a_float_is_not_zero():
    one_miss_ends_it = "ladder.rung = ladder.rung + 1 if roll(range(10)) == 0 else TOP + 1"
    assert judged("probability(at_most=0)", move=one_miss_ends_it, settings={"top": 400}).verdict == "refuted"


def test_floats_do_not_decide_a_chance_that_lies_on_the_bound():
    dial = "\nclass Dial(Table):\n    at: int = count(upto=2**15 - 1)\n\ndial = Dial()\n"
    move = "dial.at = (dial.at * 2 + roll((0, 1))) % 2**15\nladder.rung = roll((0, 0, TOP, TOP + 1))"
    move += "\nladder.rung += dial.at * dial.at == 2"  # never, but it keeps the dial in play
    verdicts = [
        judged(f"probability(at_least={a} / 1000)", move=move, rules=dial).verdict for a in (499, 500, 501)
    ]
    assert verdicts == ["proved", "unknown", "refuted"]


def test_verify_judges_them_without_disturbing_its_search():
    tied = sum(game.chance for game in every_duel("bold,meek") if game.points[0] == game.points[1])
    claims = ""
    for name, bound in (("on", tied), ("above", tied + Fraction(1, 10**12))):
        decorator = f'probability(policy="bold,meek", at_least={bound.numerator} / {bound.denominator})'
        claims += function(
            decorator, f"{name}() -> bool", "return Player.at(0).points == Player.at(1).points"
        )
    report = api.verify(duel(claims=claims))
    assert [one.verdict for one in report.checks] == ["proved", "refuted"]
    alone = api.explore(duel()).stats
    assert (report.stats.states, report.stats.symmetry) == (alone.states, alone.symmetry)


@pytest.mark.parametrize(
    ("decorator", "words"),
    [
        ('policy_wins(policy="hury")', "Did you mean 'hurry'"),
        ('policy_wins(policy="best")', "@can_force"),
        ("probability", "at_least or at_most"),
        ("probability(at_least=90)", "from 0 to 1"),
        ("probability(at_least=2 / 3, at_most=1 / 3)", "no chance is"),
    ],
)
def test_a_senseless_claim_is_an_error(decorator, words):
    with pytest.raises(SpecError, match=words) as caught:
        judged(decorator)
    assert caught.value.place.file.endswith("toy_claims.py")
