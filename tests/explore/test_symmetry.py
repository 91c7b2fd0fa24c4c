"""A claim that can tell the seats apart, by whatever means, is not judged on relabelled seats."""

import pytest

from agreement import assert_same_answers
from helpers import write_game
from ruleslawyer import api

SPEC = '''
game("Ranks", players=3)

class Player(Seat):
    rank: int = count(upto=2)

class Clock(Table):
    ticks: int = count(upto=2)

clock = Clock()

@setup
def ranking() -> None:
    """No sorting or turning of the seats leaves this order as it is."""
    Player.at(0).rank, Player.at(1).rank, Player.at(2).rank = 1, 0, 2

@step
def ticking() -> None:
    """Time passes."""
    clock.ticks += 1

@rule("Book")
def time_is_up() -> Ending | None:
    """Two ticks end it."""
    return ending(winners=[p for p in Player.all() if p.rank]) if clock.ticks == 2 else None
'''
CLAIMS = '''
from toy import Player

SEATS = Player.all()

def first_of(players: list[Player]) -> Player:
    for player in players:
        return player
    return players[-1]

def last_rank() -> int:
    rank = 0
    for player in Player.all():
        rank = player.rank
    return rank

@always(at_end=True)
def it() -> bool:
    """It is so at the real table."""
    return {test}
'''
TELLING_SEATS_APART = [
    "Player.at(0).rank == 1",
    "SEATS[1].rank == 0",
    "winners()[0].rank == 1",
    "first_of(Player.all()).rank == 1",
    "last_rank() == 2",
    "[p.rank for p in Player.all()] == [1, 0, 2]",
    "sum(at * p.rank for at, p in enumerate(Player.all())) == 4",
    "all(p.rank == rank for p, rank in zip(Player.all(), (1, 0, 2)))",
    "sum(one.rank > other.rank for one, other in pairs(Player.all())) == 1",
    "all(p.next.rank == (p.rank + 2) % 3 for p in Player.all())",
    "all(p.opponents()[0].rank == (p.rank + 2) % 3 for p in Player.all())",
]


@pytest.mark.parametrize("test", TELLING_SEATS_APART)
def test_a_claim_that_tells_the_seats_apart(test):
    plain = assert_same_answers(write_game(SPEC, CLAIMS.format(test=test)), [{}])
    assert [check.verdict for check in plain.checks] == ["proved"]


@pytest.mark.parametrize(
    ("test", "symmetry"),
    [("sum(p.rank for p in Player.all()) == 3", "any"), (TELLING_SEATS_APART[-2], "rotation")],
)
def test_a_claim_that_cannot_keeps_the_symmetry(test, symmetry):
    game = write_game(SPEC, CLAIMS.format(test=test))
    assert api.verify(game, only="it").stats.symmetry == symmetry
