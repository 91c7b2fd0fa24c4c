"""The wording of a report, from made-up results."""

from fractions import Fraction
from math import inf

import pytest

from ruleslawyer.reports.layout import WIDTH, columns
from ruleslawyer.reports.plays import plan_lines, play_lines
from ruleslawyer.reports.text import finding_text, report_text
from ruleslawyer.results import Check, Citation, Finding, Game, Move, Play, Report, Setting, Stats, Value

READING = Setting(
    "aces", "reading", "Aces?", "low", "high", {"high": "Aces are high.", "low": "Aces are low."}
)
GAME = Game("toy", "Toy", "", "toy.py", (2,), "round", (READING,), (), ("Ann deals.",), ("random",))
YES = Citation("high_wins", "The higher card wins.", "Page 1", "toy.py", 10, "yes")
NO = Citation("trumps_win", "A trump wins.", "Page 2", "toy.py", 20, "no")
RULING = Citation("trumps_first", "Trumps come first.", "FAQ", "toy.py", 30)


def move(turn, *lines, changes=(), choices=(), passes=()):
    return Move(turn, "turn", "", lines, changes, choices, passes, ())


def conflict(name="conflict:high_wins+trumps_win", **more):
    play = Play((move(1, "Ann plays a king."),), 2, shortest=True)
    return Finding(name, "conflict", "Two rules disagree: does the king win?", (YES, NO), play, **more)


def report(*, complete=True, shown=(), **more):
    return report_text(Report("verify", GAME, 2, (), Stats(5, 9, complete), **more), shown)


def test_a_conflict_sets_the_two_rules_side_by_side():
    assert finding_text(GAME, conflict()).splitlines() == [
        "conflict  Two rules disagree: does the king win?",
        "  yes  high_wins  toy.py:10  (Page 1)",
        "       The higher card wins.",
        "  no   trumps_win  toy.py:20  (Page 2)",
        "       A trump wins.",
        "",
        "  Shortest play, 1 round",
        "    Ann plays a king.",
        "",
        "  id: conflict:high_wins+trumps_win",
    ]


@pytest.mark.parametrize(
    ("results", "line"),
    [
        ({}, "As printed: no holes."),
        ({"complete": False}, "As printed: no holes so far."),
        ({"settled": (conflict(settled_by=(RULING,)),)}, "As printed: 1 hole, settled by 1 erratum."),
        ({"findings": (conflict(accepted="Rare."),)}, "As printed: 1 hole, 1 open."),
        (
            {"settled": (conflict(settled_by=(RULING,)),), "findings": (conflict("conflict:a+b"),)},
            "As printed: 2 holes, 1 settled by 1 erratum, 1 open.",
        ),
    ],
)
def test_the_summary_does_not_flatter_the_rulebook(results, line):
    assert line in report(**results).splitlines()


def test_a_pass_names_what_it_rests_on():
    assert "aces=low: Aces are low." in report()
    assert "Ann deals." in report()


def test_a_finding_is_printed_once():
    finding = conflict()
    assert report(findings=(finding,)).count(finding.title) == 1
    assert finding.title not in report(findings=(finding,), shown={finding.id})


@pytest.mark.parametrize(
    ("expected", "remark"), [("proved", "(Expected: proved.)"), ("refuted", "(As expected.)")]
)
def test_a_refuted_claim_says_whether_that_was_expected(expected, remark):
    check = Check("fair", "It is fair.", "refuted", expected, ("explore",), "")
    assert f"refuted  fair: It is fair. {remark}" in report(checks=(check,))


@pytest.mark.parametrize(
    ("value", "figure"),
    [
        (Value("", 0.25, 0.25, is_chance=True), "25%"),
        (Value("", 1, 1, is_chance=True), "100%"),
        (Value("", 0.999999, 0.999999, is_chance=True), "99.9999%"),
        (Value("", 1 - 1e-16, 1, is_chance=True), "nearly 100%"),
        (Value("", 0.999929, 0.9999356, is_chance=True), "99.9929% to 99.9936%"),
        (Value("", 0.0005, 0.0005, is_chance=True), "1 in 2,000"),
        (Value("", 0.25, 0.5, is_chance=True), "25% to 50%"),
        (Value("", 2.5, 2.5), "2.5"),
        (Value("", 2.5, inf), "at least 2.5"),
        (Value("", -inf, 2.5), "at most 2.5"),
    ],
)
def test_figures(value, figure):
    assert f"  luck   {figure}" in report(policy="random", measures={"luck": value}).splitlines()


def test_only_a_short_fraction_is_spelt_out():
    def text(fraction):
        return report(
            policy="random", measures={"luck": Value("", float(fraction), float(fraction), fraction)}
        )

    assert "luck is exactly 15/16" in text(Fraction(15, 16))
    assert "exactly" not in text(Fraction(15, 16) ** 50)


def test_a_play_shows_changes_holes_passed_and_where_it_repeats():
    moves = (move(1, "Ann bids.", changes=("Ann: coins 2",), passes=("gap:tie",)), move(2, "Bob waits."))
    assert [line.strip() for line in play_lines(Play(moves, 2, repeats_from=1), "round", 0)] == [
        "A play, 2 rounds",
        "1. Ann bids.",
        "-> Ann: coins 2",
        "(This passes the open hole gap:tie.)",
        "From here it repeats:",
        "2. Bob waits.",
    ]


def test_a_plan_has_a_column_for_each_player():
    moves = tuple(
        move(turn, choices=(("Ann", f"Ann bids {turn}."), ("Bob", "Bob bids 0."))) for turn in (1, 2)
    )
    rows = [line.split() for line in plan_lines(Play(moves, 2), "round", 0)]
    assert rows == [["round", "Ann", "bids", "Bob", "bids"], ["1", "1", "0"], ["2", "2", "0"]]


def test_long_sentences_are_wrapped_and_kept_whole():
    text = report(notes=("many words " * 40,))
    assert max(map(len, text.splitlines())) <= WIDTH
    assert text.count("many") == 40


def test_columns_allow_for_wide_characters():
    assert columns([["花札", "1"], ["ace", "2"]], 0) == ["花札   1", "ace    2"]
