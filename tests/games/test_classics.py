"""The classic games give their known answers, and agree with plain models of them."""

from fractions import Fraction
from functools import cache

import pytest

from games import plain_classics as plain
from ruleslawyer import api
from ruleslawyer.analysis import catalogue
from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.narration import spoken
from ruleslawyer.interpreter.machine import paths
from ruleslawyer.ir.program import Outcome
from ruleslawyer.lowering.context import Purpose


def program_of(game, **options):
    return Job.of(catalogue.find(game), options).lowered(Purpose()).program


def verdicts(game, **options):
    report = api.verify(game, **options)
    assert report.exit_code == 0
    return {check.id: check.verdict for check in report.checks}


def test_tic_tac_toe_has_its_known_counts_and_is_a_draw():
    positions, games, random, best = plain.in_a_row(3, 3, 3, gravity=False)
    assert (positions, games, best) == (5478, 255_168, Fraction(1, 2))
    program = program_of("tic-tac-toe")

    @cache
    def games_from(position):
        return sum(
            games_from(one.position) if one.outcome is Outcome.NEXT else 1 for one in paths(program, position)
        )

    assert games_from(program.start()) == games
    assert api.explore("tic-tac-toe").stats.positions == positions
    assert api.odds("tic-tac-toe").measures["win[0]"].exact == random
    found = verdicts("tic-tac-toe")
    assert [found[name] for name in ("first_can_draw", "second_can_draw")] == ["proved", "proved"]


@pytest.mark.parametrize(("width", "height"), [(4, 3), (2, 5), (7, 1), (1, 4)])
def test_connect_four_agrees_with_a_plain_model(width, height):
    positions, _, random, best = plain.in_a_row(width, height, 4, gravity=True)
    settings = {"width": width, "height": height}
    report = api.explore("connect-four", settings=settings)
    assert (report.stats.positions, report.findings) == (positions, ())
    for policy, expected in (("random", random), ("best", best)):
        found = api.odds("connect-four", policy=policy, settings=settings)
        assert found.measures["win[0]"].value == pytest.approx(expected)


def test_connect_four_of_four_by_four_has_its_known_count_and_is_a_draw():
    assert api.explore("connect-four").stats.positions == 161_029
    assert api.odds("connect-four", policy="best").measures["win[0]"].value == 0.5


@pytest.mark.parametrize("heaps", [(0, 0, 0), (0, 0, 1), (0, 2, 2), (1, 2, 3), (3, 4, 5)])
def test_the_first_player_wins_nim_unless_the_xor_is_zero(heaps):
    found = verdicts("nim", settings=dict(zip("abc", heaps, strict=True)))
    assert (found["first_can_win"] == "proved") == (heaps[0] ^ heaps[1] ^ heaps[2] != 0)


@pytest.mark.parametrize("goal", [1, 12])
def test_pig_agrees_with_value_iteration(goal):
    assert set(verdicts("pig", settings={"goal": goal}).values()) == {"proved"}
    found = api.odds("pig", policy="best", settings={"goal": goal}).measures["win[0]"]
    assert found.value == pytest.approx(plain.pig(goal), abs=1e-9)


def test_pig_to_a_hundred_has_its_known_value():
    assert api.odds("pig", policy="best").measures["win[0]"].value == pytest.approx(0.5305927252737, abs=1e-9)


def test_chutes_and_ladders_agrees_with_linear_algebra():
    assert set(verdicts("chutes-and-ladders").values()) == {"proved"}
    assert api.odds("chutes-and-ladders").measures["turns"].value == pytest.approx(plain.chutes_alone())
    found = api.odds("chutes-and-ladders", players=2).measures
    assert (found["turns"].value, found["win[0]"].value) == pytest.approx(plain.chutes_for_two())


def test_kuhn_poker_pays_as_its_table_says():
    assert set(verdicts("kuhn-poker").values()) == {"proved"}
    program, paid = program_of("kuhn-poker"), {}
    pending = [(deal.position, deal.picks, "") for deal in paths(program, program.start())]
    while pending:
        position, cards, moves = pending.pop()
        for path in paths(program, position):
            history = moves + "pb"[path.picks[0]]
            if path.outcome is Outcome.NEXT:
                pending.append((path.position, cards, history))
            else:
                told = next(paths(program, position, path.picks)).told[-1]
                paid[cards, history] = spoken(told.say.words, told.cells)
    assert len(paid) == 30
    for ((mine, theirs), history), words in paid.items():
        higher = 1 if mine > theirs else -1
        chips = {"pp": higher, "bb": 2 * higher, "pbb": 2 * higher, "bp": 1, "pbp": -1}[history]
        assert f"the payoffs are {chips}, {-chips}" in words
