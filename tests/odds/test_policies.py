"""Named policies: one for each seat, with slips, and never seeing what is hidden."""

from fractions import Fraction
from pathlib import Path

import pytest

from helpers import write_game
from ladders import CLIMB, function, ladder
from odds.duels import duel, true_measures
from ruleslawyer import api, cli
from ruleslawyer.errors import BadInput, SpecError


def fractions(game, **options):
    return {name: value.exact for name, value in api.odds(game, **options).measures.items()}


@pytest.mark.parametrize(
    ("policy", "slip", "engine"),
    [
        ("bold,meek", 0, "explore"),
        ("meek,random", 0, "interpreter"),
        ("meek", Fraction(1, 10), "explore"),
        ("meek,bold", Fraction(1, 3), "interpreter"),
        ("bold", 1, "interpreter"),
    ],
)
def test_the_odds_are_those_of_a_list_of_every_play(policy, slip, engine):
    assert fractions(duel(), policy=policy, slip_chance=slip, engine=engine) == true_measures(policy, slip)


def test_seats_with_different_policies_are_not_taken_for_each_other():
    steady = function("policy", "steady(climb: Climb) -> bool", "return climb.rungs == 1")
    hurry = function("policy", "hurry(climb: Climb) -> bool", "return climb.rungs == 2")
    game = ladder(CLIMB, steady + hurry)
    # 1 + 2 + 1 + 2 + 1 falls short of 8, and 2 + 1 + 2 + 1 + 2 does not.
    assert fractions(game, policy="steady, Hurry", settings={"top": 8})["moves"] == 6
    assert fractions(game, policy="hurry,steady", settings={"top": 8})["moves"] == 5


@pytest.mark.parametrize("typed", ["0.1", " 1 / 10 ", "10%", "10 %", ".1", "1E-1", 0.1, 0.3 - 0.2])
def test_a_chance_may_be_written_in_any_usual_way(typed):
    hurry = function("policy", "hurry(climb: Climb) -> bool", "return climb.rungs == 2")
    options = {"policy": "hurry", "engine": "interpreter", "settings": {"top": 2}}
    assert fractions(ladder(CLIMB, hurry), slip_chance=typed, **options)["moves"] == Fraction(21, 20)


def test_a_specs_own_policy_called_best_is_still_its_own():
    steady = function("policy", "best(climb: Climb) -> bool", "return climb.rungs == 1")
    report = api.odds(ladder(CLIMB, steady), policy="best", engine="interpreter")
    assert report.measures["moves"].exact == 4
    assert "spec's own policy" in report.notes[0]


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("--policy nobody", "It has: random, bold, meek, best, no-roles."),
        ("--policy bold,", "no policy ''"),
        ("--policy bold,meek,bold", "each of the 2 seats, not 3"),
        ("--policy best,random", "not a fixed policy"),
        *(
            (f"--slip-chance {bad}", "from 0 to 1")
            for bad in ("nan", "inf", "1.5", "-0.1", "101%", "1/0", "x")
        ),
        ("--slip-chance 1e-9", "six decimal places"),
        ("--slips -1", "slips must be"),
        ("--samples 0", "samples must be"),
        ("--samples 5 --seed -1", "seed must be"),
        ("--seed 1", "--samples"),
        ("--policy bold --slips 1", "--slips is for best play"),
        ("--slips 1 --slip-chance 0.1", "either"),
        ("--policy no-roles --slip-chance 0.1", "not for no-roles"),
        ("--policy best --samples 10", "--samples is for"),
        ("--policy no-roles --balance", "--balance is for"),
        ("--samples 10 --engine interpreter", "only the explorer"),
    ],
)
def test_a_senseless_question_is_refused(options, words, capsys):
    assert cli.run(["odds", str(duel()), *options.split()]) == 2
    assert words in " ".join(capsys.readouterr().err.split())


def test_other_commands_do_not_take_best_for_a_fixed_policy():
    with pytest.raises(BadInput, match="not a fixed policy"):
        api.rulings(duel(), policy="best")
    with pytest.raises(BadInput, match="not a fixed policy"):
        api.diff(duel(), duel(), policy="no-roles")


_HELPERS = '''
def top_of(cards):
    return max([0, *(card.level for card in cards)])

class IsRich(Question[bool]): ...

@rule("Book")
def richness(_: IsRich) -> bool:
    """Words."""
    return HIGH in table.deck
'''


@pytest.mark.parametrize(
    ("reading", "line"),
    [
        ("HIGH in lay.player.next.cards", None),
        ("lay.player.next.cards.count(LOW)", None),
        ("sum(p.cards.count(LOW) for p in Player.all())", None),
        ("HIGH in (lay.player if lay.player.points else lay.player.next).cards", None),
        ("lay.player.code == lay.player.next.code", None),
        ("lay.player.next.code[0]", None),
        ("bool(table.kitty)", None),
        ("(lambda: LOW in table.deck)()", None),
        ("lay.player.next.has_high", "return HIGH in self.cards"),
        ("top_of(table.deck)", "return max([0, *(card.level for card in cards)])"),
        ("ask(IsRich())", "return HIGH in table.deck"),
    ],
)
def test_a_policy_that_peeks_is_an_error_at_that_line(reading, line):
    game = duel(_HELPERS + function("policy", "sly(lay: Lay) -> int", f"return {reading}"))
    with pytest.raises(SpecError, match="E310") as caught:
        api.odds(game, policy="random,sly")
    assert Path(game).read_text().splitlines()[caught.value.place.line - 1].strip() == (
        line or f"return {reading}"
    )


def test_a_policy_may_read_its_own_seat_and_the_size_of_a_pile():
    reading = "lay.player.has_high + lay.player.code[1] + len(table.deck) + len(lay.player.next.cards)"
    game = duel(function("policy", "fair(lay: Lay) -> int", f"return {reading}"))
    assert fractions(game, policy="fair", engine="interpreter") == true_measures()


_MATCHING = '''
game("Matching", players=2)

class Player(Seat):
    shown: int = count(upto=2)

class Show(Decision):
    player: Player
    side: int = among((1, 2))

@step
def showing() -> None:
    for one in together(Show(player) for player in Player.all()):
        one.player.shown = one.side

@rule("Book")
def alike_wins() -> Ending | None:
    """Words."""
    sides = [player.shown for player in Player.all()]
    return ending(winners=Player.all() if min(sides) == max(sides) else []) if min(sides) else None

@policy
def copy(one: Show) -> bool:
    return one.side == one.player.next.shown

@policy
def heads(one: Show) -> bool:
    return one.side == 1
'''


def test_nobody_sees_another_choice_of_the_same_joint_move_and_the_losing_play_is_shown():
    report = api.odds(write_game(_MATCHING), policy="copy")
    (check,) = report.checks
    assert report.measures["win[0]"].exact == Fraction(1, 4)
    assert (check.verdict, check.play.turns, report.exit_code) == ("refuted", 1, 0)
    assert len({words[-2] for _, words in check.play.moves[0].choices}) == 2


def test_a_team_is_told_that_its_policy_never_loses():
    report = api.odds(write_game(_MATCHING), policy="heads", engine="interpreter")
    assert [check.verdict for check in report.checks] == ["proved"]


def test_opponents_are_told_nothing_about_a_team():
    assert api.odds(duel(), policy="bold", engine="interpreter").checks == ()
