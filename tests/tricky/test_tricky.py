"""Small games in which a reduction or a shortcut could give a wrong answer."""

from pathlib import Path

import pytest

from ruleslawyer import api
from ruleslawyer.errors import BadInput
from ruleslawyer.reports.text import report_text


def spec(name):
    return Path(__file__).parent / "specs" / f"{name}.py"


def edited(name, *changes):
    text = spec(name).read_text(encoding="utf-8")
    for old, new in changes:
        assert old in text
        text = text.replace(old, new)
    Path("edited.py").write_text(text, encoding="utf-8")
    return Path("edited.py")


@pytest.mark.parametrize("engine", ["explore", "interpreter"])
@pytest.mark.parametrize(
    ("name", "ids"),
    [
        ("trap_after_optional_choice", ["trap:turn"]),
        ("trap_in_a_seat_loop", ["trap:turn"]),
        ("no_trap_after_joint_move", []),
        ("pile_order_conflict", ["conflict:hide+refill"]),
    ],
)
def test_findings(name, ids, engine):
    assert [finding.id for finding in api.explore(spec(name), engine=engine).findings] == ids


@pytest.mark.parametrize("name", ["erratum_bars_a_choice", "erratum_ends_early"])
def test_an_erratum_that_keeps_play_away_from_a_hole_is_needed(name):
    (printed,) = api.explore(spec(name), as_printed=True).findings
    assert [hole.id for hole in api.explore(spec(name)).settled] == [printed.id]
    (ruling,) = api.rulings(spec(name)).rulings
    assert (ruling.matters, ruling.play.turns) == ("yes", printed.turns)


def test_an_erratum_that_another_covers_is_not_needed():
    rulings = api.rulings(spec("redundant_erratum")).rulings
    assert [(ruling.name, ruling.matters) for ruling in rulings] == [("high", "yes"), ("four", "no")]


def test_a_conflict_between_errata_is_not_a_hole_of_the_printed_rules():
    assert "As printed: 1 hole," in report_text(api.explore(spec("errata_conflict"), without=["fix"]))


def test_a_reading_that_only_a_measure_reads_still_shifts_it():
    (ruling,) = api.rulings(spec("reading_in_a_measure")).rulings
    assert ruling.shifts["score"] == pytest.approx(6)


def test_bounds_cover_a_reward_behind_a_sure_gap():
    truth = api.odds(spec("reward_behind_a_gap")).measures["paid"].value
    bounds = api.odds(spec("reward_behind_a_gap"), as_printed=True).measures["paid"]
    assert bounds.low <= truth == 5 <= bounds.high


def test_symmetry_does_not_count_a_reward_that_comes_after_the_hole():
    assert api.odds(spec("stop_in_a_seat_loop")).measures["g"].low == 0


@pytest.mark.parametrize(
    ("name", "pair", "status"),
    [
        ("third_rule_overrides", ("low", "high"), "settled"),
        ("override_never_meets", ("low", "high"), "independent"),
        ("clash_behind_a_gap", ("any_roll", "a_four"), "unknown"),
    ],
)
def test_matrix(name, pair, status):
    assert {cell.rules: cell.status for cell in api.conflicts(spec(name)).matrix.cells}[pair] == status


def test_a_clash_behind_a_gap_that_always_arises_is_unknown():
    report = api.conflicts(edited("clash_behind_a_gap", ("return 1 if d.n <= 3 else None", "return None")))
    assert {cell.rules: cell.status for cell in report.matrix.cells}["any_roll", "a_four"] == "unknown"


ENDINGS_REORDERED = [
    ('KO = How("knock-out")\n', ""),
    ('How("points")\n', 'How("points")\nKO = How("knock-out")\n'),
]


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        (
            "placed_last",
            [("    t.deck.add(SAFE)\n", ""), ("by=mover())\n", "by=mover())\n    t.deck.add(SAFE)\n")],
        ),
        ("shows_the_secret", [("show(t.secret", "show(t.guess")]),
        ("shows_the_secret", [*ENDINGS_REORDERED, ("how=KO", "how=POINTS")]),
    ],
)
def test_a_real_change_never_plays_the_same(name, changes):
    assert api.diff(spec(name), edited(name, *changes)).comparison.parts != "no"


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        (
            "two_fields",
            [
                (" a: int", " coin: int"),
                (" b: int", " rounds: int"),
                ("t.a ", "t.rounds "),
                ("t.b ", "t.coin "),
            ],
        ),
        ("shows_the_secret", ENDINGS_REORDERED),
    ],
)
def test_a_rearrangement_never_plays_differently(name, changes):
    assert api.diff(spec(name), edited(name, *changes)).comparison.parts != "yes"


def test_a_step_split_in_two_is_not_compared():
    assert api.diff(spec("one_step"), spec("two_steps")).comparison.parts == "unknown"


def test_a_name_that_two_specs_share_is_refused():
    for folder in ("spec", "spec/old"):
        Path(folder).mkdir()
        Path(folder, "heap.py").write_text(spec("one_step").read_text(encoding="utf-8"), encoding="utf-8")
    with pytest.raises(BadInput, match="Give its path"):
        api.explore("heap")
