"""Working from the end back gives the odds of the plain interpreter."""

import pytest

from ladders import function, ladder, safety
from ruleslawyer import api
from ruleslawyer.analysis import catalogue
from ruleslawyer.analysis.backwards import from_the_end
from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.odds import Effort, program_for, weighed
from ruleslawyer.analysis.rewriting import only_measures
from ruleslawyer.lowering.policies import following

SLIPPERY = "ladder.rung = ladder.rung + decide(Climb(mover())).rungs if roll((0, 1)) else 0"
SWING = function("measure", "swing() -> int", "return 5 if ladder.rung == TOP else -3")


def lowered(game):
    job = Job.of(catalogue.find(game), {})
    return job, program_for(job, following("random"))


@pytest.mark.parametrize(
    ("move", "rules"),
    [
        (SLIPPERY, ""),
        (f"if ladder.rung != 3:\n    {SLIPPERY}", ""),
        (f"if ask(Safe(ladder.rung)):\n    {SLIPPERY}", safety("most", True, "!= 3")),
    ],
    ids=["a loop", "play that never ends", "an open hole"],
)
def test_the_measures_of_the_ending_are_the_same(move, rules):
    game = ladder(move, SWING + rules)
    job, program = lowered(game)
    program = only_measures(program, lambda measure: measure.once)
    assert from_the_end(program, job.budget)
    found = weighed(job, program, Effort(paths=0, patience=0))
    plain = api.odds(game, engine="interpreter").measures
    assert (found.stats.states < 20, found.limit) == (True, "")
    for name, value in found.values.items():
        assert (value.low, value.high) == pytest.approx((plain[name].low, plain[name].high), abs=1e-9)


def test_a_measure_on_events_is_left_to_the_other_way():
    job, program = lowered(ladder(SLIPPERY))
    assert from_the_end(program, job.budget) is None
