import json
from typing import NamedTuple

import pytest

from helpers import write_game
from ruleslawyer import cli

# From 3 stones the plays are 1+1+1, 1+2 and 2+1, so Ann takes the last with chance 1/4.
NIM = '''
    game("Little Nim", players=(2, 3))
    START_STONES = parameter("Stones at the start.", 3, least=1, most=50)
    LAST_STONE = reading("What does the last stone do?", it_wins="It wins.", it_loses="It loses.")

    class Player(Seat): ...

    class Heap(Table):
        stones: int = count(upto=START_STONES, start=START_STONES)

    heap = Heap()

    class Take(Decision):
        """{player} takes {number}."""
        player: Player
        number: int = among((1, 2))

    @step
    def turn():
        heap.stones -= decide(Take(mover())).number
        pass_turn()

    @rule("Taking")
    def only_what_is_there(take: Take):
        """Nobody takes more than the heap has."""
        return take.number <= heap.stones

    @rule("Taking")
    def two_or_more(take: Take):
        """A heap is two stones or more."""
        return heap.stones >= 2

    @rule("Winning")
    def last_stone():
        """The last stone ends the game."""
        winner = mover().previous if LAST_STONE == "it_wins" else mover()
        return ending(winners=winner) if heap.stones == 0 else None

    @erratum("Second printing", overrides=two_or_more)
    def one_is_a_heap(take: Take):
        """A single stone may be taken."""
        return True if heap.stones == 1 else None

    @policy
    def take_two(take: Take):
        return take.number == 2
'''
NIM_CLAIMS = '''
    @always(at_end=True)
    def one_winner():
        """Every game has one winner."""
        return len(winners()) == 1
'''


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out, parse_constant=pytest.fail)


@pytest.fixture
def verify(capsys):
    """Runs a command line in this process."""

    def run(*args):
        return Outcome(cli.run([str(arg) for arg in args]), *capsys.readouterr())

    return run


@pytest.fixture
def nim():
    """The path of a game with one hole, which its erratum settles, and one true claim."""
    return write_game(NIM, NIM_CLAIMS, name="little_nim")
