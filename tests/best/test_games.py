"""Known values, and what is told with them."""

from fractions import Fraction
from functools import cache, reduce
from itertools import product
from operator import xor

import pytest

from ruleslawyer import api
from ruleslawyer.analysis.best import most_slips
from ruleslawyer.analysis.catalogue import find
from ruleslawyer.analysis.job import Job
from ruleslawyer.errors import BadInput


@pytest.mark.parametrize(
    ("players", "settings", "win"),
    [
        (2, {"half": "build"}, 1),
        (2, {"half": "extinguish", "totals": "on_the_base"}, 0),
        (4, {"half": "extinguish"}, 1),
    ],
)
def test_bonfire(players, settings, win):
    report = api.odds("bonfire", policy="best", players=players, settings=settings)
    assert report.measures["win"].exact == win
    assert not report.open_hands
    assert (len(report.strategy.table) - 1 if report.strategy else 0) == 5 * win


def test_pig_to_100():
    measures = api.odds("pig", policy="best").measures
    assert measures["win[0]"].value == pytest.approx(0.5305927252737, abs=1e-12)
    assert measures["win[1]"].value == pytest.approx(1 - 0.5305927252737, abs=1e-12)


def test_a_short_game_of_pig_has_a_fraction_and_a_rule_of_one_row():
    report = api.odds("pig", policy="best", settings={"goal": 2})
    assert report.measures["win[0]"].exact == Fraction(5, 6) / (1 - Fraction(1, 36))
    assert report.strategy.table[1:] == (("Ann chooses to roll.",),)


@pytest.mark.parametrize("game", ["tic-tac-toe", "connect-four"])
def test_a_draw_is_half_each(game):
    assert [value.exact for value in api.odds(game, policy="best").measures.values()] == [Fraction(1, 2)] * 2


def test_the_strategy_for_nim_leaves_heaps_that_cancel():
    rows = [play for *_, play in api.odds("nim", policy="best").strategy.table if play.startswith("Leave")]
    heaps = [map(int, play.removeprefix("Leave heaps ").removesuffix(".").split(",")) for play in rows]
    assert {reduce(xor, own) for own in heaps} == {0}


def test_hidden_cards_are_labelled_and_payoffs_keep_the_specs_name():
    report = api.odds("kuhn-poker", policy="best")
    assert report.open_hands
    assert "open hands" in report.strategy.title
    assert report.measures["chips[0]"].exact == 0


@cache
def builds(hands, target, flames, slips):
    """Whether building can be forced, written from the rulebook."""
    if target > flames or (0, 0) in hands:
        return target > flames
    options = [
        [(r, b) for r in range(red + 1) for b in range(blue + 1) if 1 <= r + b <= 3] for red, blue in hands
    ]

    def after(call, left):
        rest = tuple(sorted((red - r, blue - b) for (red, blue), (r, b) in zip(hands, call, strict=True)))
        return builds(rest, target + (target in map(sum, zip(*call, strict=True))), flames, left)

    def slipped(call):
        return ((*call[:at], one, *call[at + 1 :]) for at, own in enumerate(options) for one in own)

    return any(
        after(call, slips) and (not slips or all(after(other, slips - 1) for other in slipped(call)))
        for call in product(*options)
    )


@pytest.mark.parametrize("flames", [2, 4, 5])
def test_the_most_slips_and_the_play_that_beats_one_more(flames):
    most = next(slips for slips in range(9) if not builds(((5, 5),) * 2, 1, flames, slips + 1))
    report = api.odds("bonfire", slips=1, settings={"half": "build", "flames": flames})
    assert report.measures["win"].exact == (most >= 1)
    assert (report.slips.most, report.slips.is_tight) == (most, True)
    lines = [line for move in report.slips.play.moves for line in move.lines]
    assert sum(line.startswith("A slip, in place of") for line in lines) == most + 1
    assert lines[-1] == "The game is over: nobody wins."


def test_the_search_for_the_most_slips_gives_up_by_count():
    job = Job.of(find("bonfire"), {"players": 3})
    assert most_slips(job, 1000) is None
    assert most_slips(job, 10**7).most == 1


def test_when_every_choice_slips_best_play_is_random_play():
    settings = {"half": "build", "flames": 2, "red": 2, "blue": 2}
    best, random = (
        api.odds("bonfire", policy=name, slip_chance=1, settings=settings) for name in ("best", "random")
    )
    assert best.measures["win"].exact == random.measures["win"].exact > 0


@pytest.mark.parametrize("limit", [{"turns": 4}, {"memory_limit": 1}])
def test_a_limit_leaves_bounds(limit):
    report = api.odds("tic-tac-toe", policy="best", **limit)
    assert (report.measures["win[0]"].low, report.measures["win[0]"].high, report.exit_code) == (0, 1, 3)


def test_the_interpreter_is_refused():
    with pytest.raises(BadInput, match="only the explorer"):
        api.odds("nim", policy="best", engine="interpreter")
