"""What the bundled Bonfire Party says, with its errata and as printed."""

from fractions import Fraction
from itertools import product

import pytest

from agreement import searched
from games.plain_bonfire import random_odds
from ruleslawyer import api, cli

SMALL = {"red": 3, "blue": 3, "most": 2, "flames": 3}
ON_THE_BASE = {"totals": "on_the_base"}
# players, half, other settings, then win, score and calls
REFERENCE = [
    (2, "build", {}, 4.4810313708631446e-05, 1.909335675090031, 4.747010447366099),
    (2, "extinguish", {}, 0.0007478132179535235, 0.41541048481515336, 4.746982855263756),
    (2, "both", {}, 3.350974489195857e-08, 1.9093542897641733, 4.747223161157013),
    (2, "build", ON_THE_BASE, 0.00011840069425094833, 0.6107961190642099, 4.746848889188962),
    (2, "extinguish", ON_THE_BASE, 0.0, 0.6831944942141305, 4.7470142795779315),
    (2, "both", ON_THE_BASE, 0.0, 0.6108770097666334, 4.747410938975284),
    (2, "build", SMALL, 0.1312735, 1.788075, 3.7660708333333335),
    (2, "extinguish", SMALL, 0.210246, 1.3709310833333332, 3.736244722222222),
    (2, "both", SMALL, 0.027599728281, 1.9680419215679583, 4.256540754875973),
    (3, "build", {}, 0.0006620693431220041, 1.3754818698930817, 4.532277257951803),
    (3, "extinguish", {}, 0.005575175987007165, 1.2728228807336774, 4.532052212373723),
    (3, "both", {}, 3.6911531035074042e-06, 1.3763245669016397, 4.535277790783043),
    (4, "build", {}, 0.00031757379489995215, 0.6934786738058465, 4.401383266553195),
    (4, "extinguish", {}, 0.0017431803695064497, 1.4706466034547883, 4.401340513016494),
    (4, "both", {}, 5.53588405139264e-07, 0.6939457126286623, 4.40278101696256),
]  # fmt: skip
EXACT_WINS = [
    ("build", {}, "322547413127/7198061928873984"),
    ("extinguish", {}, "5537866105/7405413507072"),
    ("build", ON_THE_BASE, "106531941205/899757741109248"),
    ("both", SMALL, "27599728281/1000000000000"),
]
HIT_AND_MISS = "conflict:a_hit_clears+a_miss_fails"
LAST_FLAME = "conflict:an_empty_hand_ends_extinguishing+the_fire_is_out"


@pytest.mark.parametrize(
    ("row", "symmetry"),
    [(row, symmetry) for row in REFERENCE for symmetry in (True, False) if symmetry or row[0] < 4],
    ids=lambda value: str(value[:3]) if isinstance(value, tuple) else f"symmetry={value}",
)
def test_the_odds_match_the_reference(row, symmetry):
    players, half, settings, *figures = row
    report = api.odds("bonfire", players=players, settings={"half": half, **settings}, symmetry=symmetry)
    found = [report.measures[name].value for name in ("win", "score", "calls")]
    assert found == pytest.approx(figures, rel=1e-9, abs=0)


@pytest.mark.parametrize(("half", "settings", "win"), EXACT_WINS)
def test_the_fractions_match_the_reference(half, settings, win):
    assert api.odds("bonfire", settings={"half": half, **settings}).measures["win"].exact == Fraction(win)


@pytest.mark.parametrize(
    ("totals", "colours"), list(product(("this_call", "on_the_base"), ("any_mix", "one_colour")))
)
def test_every_reading_means_what_the_plain_model_does(totals, colours):
    settings = {"red": 3, "blue": 2, "most": 2, "flames": 2, "totals": totals, "colours": colours}
    report = api.odds("bonfire", settings=settings)
    for half, measures in {"both": report.measures, **report.parts}.items():
        expected = random_odds(2, half=half.removeprefix("half="), **settings)
        assert {name: value.exact for name, value in measures.items()} == expected
    assert len(report.parts) == 2


@pytest.mark.parametrize(("players", "longest"), [(2, 17), (3, 19)])
def test_with_its_errata_the_game_passes(players, longest):
    report = api.verify("bonfire", players=players)
    checks = {check.id: check for check in report.checks}
    assert (report.exit_code, report.findings, report.stats.complete) == (0, (), True)
    assert {hole.id for hole in report.settled} == {HIT_AND_MISS, LAST_FLAME}
    assert {name: check.verdict for name, check in checks.items()} == {
        "team_can_win": "proved",
        "every_play_wins": "refuted",
        "always_ends": "proved",
        "matches_conserved": "proved",
    }
    assert set(checks["team_can_win"].engines) == {"explore", "z3"}
    assert "for every" in checks["matches_conserved"].detail
    # Ten matches last four to ten calls a half, less those that building the large flames uses up.
    assert (checks["every_play_wins"].play.turns, checks["always_ends"].play.turns) == (4, longest)


def test_as_printed_there_are_two_conflicts():
    report = api.explore("bonfire", players=3, as_printed=True)
    assert report.exit_code == 1
    assert [(one.id, one.turns, [rule.name for rule in one.settled_by]) for one in report.findings] == [
        (HIT_AND_MISS, 1, ["one_colour_is_enough"]),
        (LAST_FLAME, 10, ["last_flame_counts"]),
    ]


@pytest.mark.parametrize(
    ("erratum", "hole"), [("one_colour_is_enough", HIT_AND_MISS), ("last_flame_counts", LAST_FLAME)]
)
def test_leaving_out_one_erratum_opens_its_hole_alone(erratum, hole):
    assert [finding.id for finding in api.explore("bonfire", without=[erratum]).findings] == [hole]


def test_the_endings_do_not_collide_while_building():
    assert api.explore("bonfire", without=["last_flame_counts"], settings={"half": "build"}).exit_code == 0


def test_counting_the_whole_base_makes_a_printed_example_impossible():
    findings = api.explore("bonfire", settings=ON_THE_BASE).findings
    assert [one.id for one in findings if "cannot arise" in one.title] == ["example:both_colours_hit"]


def test_four_matches_each_are_too_few_to_win():
    report = searched("bonfire", settings={"red": 2, "blue": 2})
    assert {check.id: check.verdict for check in report.checks}["team_can_win"] == "refuted"
    assert report.exit_code == 1


def test_five_players_are_refused_because_of_the_box(capsys):
    assert cli.run(["bonfire", "--players", "5"]) == 2
    assert "box" in capsys.readouterr().err
