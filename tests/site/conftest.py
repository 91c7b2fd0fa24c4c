from contextlib import chdir

import pytest

from helpers import write_game
from ruleslawyer import cli
from ruleslawyer.analysis.dossier import gather

# From 3 stones, one is left unless Ann takes 1 and Bob 2: so 3 of 4 random games need the erratum.
STONES = '''
    """Take one or two."""
    game("Stones", players=(2, 3))
    LAST = reading("What does the last stone do?", it_wins="It wins.", it_loses="It loses.")

    class Player(Seat): ...

    class Heap(Table):
        stones: int = count(upto=3, start=3)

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

    @rule("Heaps")
    def two_or_more(take: Take):
        """A heap is two stones or more."""
        return heap.stones >= 2

    @rule("Winning")
    def last_stone():
        """The last stone ends the game."""
        winner = mover().previous if LAST == "it_wins" else mover()
        return ending(winners=winner) if heap.stones == 0 else None

    @rule("Greed")
    def no_greed(take: Take):
        """Nobody takes two from no stones."""
        return take.number == 1 or heap.stones > 0

    @erratum("Second printing", overrides=two_or_more)
    def one_is_a_heap(take: Take):
        """A single stone may be taken."""
        return True if heap.stones == 1 else None
'''
STONES_CLAIMS = '''
    @ends_within
    def short():
        """Every game ends within three turns."""
        return 3
'''


@pytest.fixture
def stones():
    return write_game(STONES, STONES_CLAIMS, name="stones")


@pytest.fixture
def stones_spec():
    return STONES


@pytest.fixture
def dossier_of():
    return lambda game, counts=(2,), **options: gather(str(game), counts, options)


@pytest.fixture(scope="session")
def bonfire_site(tmp_path_factory):
    folder = tmp_path_factory.mktemp("bonfire")
    with chdir(folder):
        assert cli.run(["report", "bonfire", "--players", "2"]) == 0
    return folder / "report"
