"""Plays that wait for the others change the work, and never the odds."""

import pytest

from agreement import job_for
from helpers import write_game
from ruleslawyer import api
from ruleslawyer.explore import pausing
from ruleslawyer.explore.pushing import Pusher
from ruleslawyer.lowering.context import Purpose

# Nobody has to spend, so the plays that are waited for can go on for ever.
MISERS = '''
    game("Misers", players=2)

    class Player(Seat):
        coins: int = count(upto=3, start=3)

    class Shop(Table):
        sale: bool = False

    shop = Shop()

    class Spend(Decision):
        player: Player
        coins: int = among(range(2))

    class Spent(Event): ...

    @step
    def shopping():
        for spend in together(Spend(player) for player in Player.all()):
            spend.player.coins -= spend.coins

    @step
    def weather():
        announce(Spent())
        if roll(range(3)) == 0:
            shop.sale = True

    @rule("End")
    def broke():
        """An empty purse ends the game, and in a sale it wins."""
        if all(player.coins for player in Player.all()):
            return None
        return ending(winners=Player.all()) if shop.sale else ending()

    @measure
    def win():
        return bool(winners())

    @measure
    def days(_: Spent):
        return 1
'''


def pushed(game, **options):
    job = job_for(game, **options)
    pusher = Pusher(program := job.reducible(Purpose(policy="random", strict=True)), job.budget)
    return pusher, list(pusher.layers()), [measure.name for measure in program.measures]


def test_waiting_saves_work(monkeypatch):
    settings = {"red": 4, "blue": 4, "flames": 2}
    waited, tallies, _ = pushed("bonfire", settings=settings)
    monkeypatch.setattr(pausing, "_MOST_STALLS", -1)
    plain, expected, _ = pushed("bonfire", settings=settings)
    assert tallies[-1].sums == pytest.approx(expected[-1].sums, rel=1e-12)
    assert 2 * waited.transitions < plain.transitions


def test_the_bounds_hold_on_the_way_and_a_loop_ends_the_waiting():
    game = write_game(MISERS)
    pusher, tallies, names = pushed(game)
    exact = api.odds(game, engine="interpreter").measures
    win = names.index("win")
    for tally in tallies:
        assert tally.sums[win] - 1e-12 <= exact["win"].low <= tally.sums[win] + tally.running + 1e-12
    assert (pusher.settled, pusher.loops) == (True, True)
    assert tallies[-1].sums == pytest.approx([exact[name].low for name in names], rel=1e-11)
