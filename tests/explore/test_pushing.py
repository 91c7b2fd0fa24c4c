"""Probability pushed forward in floats brackets the interpreter's fractions after every layer."""

import pytest

from agreement import job_for
from helpers import write_game
from ruleslawyer import api
from ruleslawyer.explore.pushing import Pusher
from ruleslawyer.lowering.context import Purpose
from toys import TOYS


@pytest.mark.parametrize(("name", "loops"), [("dice", True), ("grid", False)])
def test_the_layers_close_in_on_the_exact_odds(name, loops):
    game = write_game(TOYS[name])
    job, exact = job_for(game), api.odds(game, engine="interpreter").measures
    program = job.reducible(Purpose(policy="random", strict=True))
    expected = [exact[measure.name].low * measure.scale for measure in program.measures]
    pusher = Pusher(program, job.budget)
    for tally in pusher.layers():
        for at, total in enumerate(expected):
            assert tally.sums[at] <= total + 1e-12
            assert not tally.tails or total <= tally.sums[at] + tally.tails[at] + 1e-12
    assert (pusher.settled, pusher.loops) == (True, loops)
    assert tally.sums == pytest.approx(expected, rel=1e-11)
