"""The ladder of a small team game, and who counts as a team."""

from fractions import Fraction

import pytest

from helpers import write_game
from ruleslawyer import api
from ruleslawyer.analysis.best.goals import Goals
from ruleslawyer.analysis.catalogue import find
from ruleslawyer.analysis.job import Job

GIVING = '''
game("Giving", players=2)

class Player(Seat):
    given: int = count(upto=2)

class Board(Table):
    over: bool = False

board = Board()

class Give(Decision):
    """{player} gives {coins}."""
    player: Player
    coins: int = among(range(3))

@step
def giving() -> None:
    for gift in together(Give(player) for player in Player.all()):
        gift.player.given = gift.coins
    board.over = True

@rule("Book")
def the_end() -> Ending | None:
    """Three coins win."""
    is_enough = sum(player.given for player in Player.all()) >= 3
    return ending(ENDING) if board.over else None
'''
TOGETHER = "winners=Player.all() if is_enough else []"


@pytest.mark.parametrize("payoff", ["", ", payoff=lambda player: -player.given"])
def test_those_who_win_together_are_a_team_whatever_their_payoffs(payoff):
    game = write_game(GIVING.replace("ENDING", TOGETHER + payoff))
    rungs = {rung.name: rung for rung in api.verify(game).ladder}
    assert rungs["random play"].win.exact == Fraction(3, 9)
    assert rungs["agreed plan"].answer == "Always."
    best = {name: value.exact for name, value in api.odds(game, policy="best").measures.items()}
    assert best["win[0]"] == best["win[1]"] == Fraction(1, 2)  # a sure win, shared
    assert best.get("payoff[0]") == (0 if payoff else None)


def test_a_shared_win_among_rivals_is_no_win_alone():
    winners = "winners=[player for player in Player.all() if player.given == 2]"
    measure = "@measure\ndef win(player: Player) -> bool:\n    return player in winners()\n"
    report = api.odds(write_game(GIVING.replace("ENDING", winners) + measure), slips=0)
    assert report.measures["win[0]"].exact == 1
    assert report.slips.most is None


HELPERS = """
PRIZES = [0, 3, 1]

def pot() -> int:
    return sum(player.given for player in Player.all())

def prize() -> int:
    if pot() > 3:
        return 9
    return PRIZES[pot() - 1] if pot() else 0

def running() -> int:
    total = 0
    for player in Player.all():
        if player.given:
            total += 2
    return total

def unless_given(player: Player) -> int:
    for _ in range(1):
        if player.given:
            break
        if pot() > 1:
            return 1
    return 0
"""


@pytest.mark.parametrize(
    ("payoff", "is_team"),
    [
        ("PRIZES[pot() - 2]", True),
        ("prize()", True),
        ("running()", True),
        ("12 // pot()", True),
        ("PRIZES[player.given]", False),
        ("prize() if player.given else 0", False),
        ("unless_given(player)", False),
    ],
)
def test_a_payoff_that_is_worked_out_for_each_seat_may_be_the_same_for_all(payoff, is_team):
    spec = GIVING.replace("ENDING", f"payoff=lambda player: {payoff}") + HELPERS
    assert Goals(Job.of(find(str(write_game(spec))), {})).is_team == is_team
