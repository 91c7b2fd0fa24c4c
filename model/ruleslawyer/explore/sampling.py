"""Plays many games at random, on every thread, and adds up what they come to."""

import ctypes
import sys
import time
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from ruleslawyer.budget import Budget, LimitReached
from ruleslawyer.errors import BadInput
from ruleslawyer.explore import jit
from ruleslawyer.explore.native import Crew, address
from ruleslawyer.explore.sampling_code import (
    CUT_OFF,
    MEASURES,
    MOST_STEPS,
    STEPS,
    STOPPED,
    TOTAL_WORDS,
    Playout,
)
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.program import Choose, Finish, Program, Reward, Stmt, rewritten, walk
from ruleslawyer.ir.slicing import sliced

_GAMES_WORTH_OPTIMISING = 100_000
_SECONDS_A_ROUND = 0.05
_MOST_CUT_OFF = 1000


@dataclass(frozen=True)
class Sample:
    """The first `games` games of a seed."""

    games: int
    stopped: int  # at an open hole
    cut_off: int  # after MOST_STEPS steps
    steps: int
    sums: list[int]  # for each measure
    squares: list[int]  # of what each game came to
    limit: str


def sample(program: Program, games: int, seed: int, budget: Budget) -> Sample:
    playout = Playout(_lean(program))
    # Rows are whole cache lines apart, since each thread writes to its own.
    totals = np.zeros((budget.threads, playout.counters + 8, TOTAL_WORDS), np.int64)
    played, limit = 0, ""

    def total(counter: int) -> int:
        return sum(int.from_bytes(row[counter].tobytes(), sys.byteorder, signed=True) for row in totals)

    try:
        library = _compiled(playout.assembly(), games >= _GAMES_WORTH_OPTIMISING, budget)
        play = ctypes.CFUNCTYPE(None, *[ctypes.c_int64] * 4)(library.address("play"))

        def share(first: int, count: int, member: int) -> None:
            start, end = (first + count * at // budget.threads for at in (member, member + 1))
            play(seed, start, end, address(totals[member]))

        with closing(Crew(budget.threads)) as crew:
            size = 1
            while played < games and not limit:
                budget.tick(lambda: f"Simulating: {played:,} of {games:,} games")  # noqa: B023
                # Rounds go by the clock, but each ends at a power of two, where giving up is weighed.
                count = min(size, games - played, (1 << played.bit_length()) - played)
                began = time.monotonic()
                crew.run(partial(share, played, count))
                played += count
                size = max(size, 2 * count) if time.monotonic() - began < _SECONDS_A_ROUND else size
                if played.bit_count() == 1 and played < games and total(CUT_OFF) >= _MOST_CUT_OFF:
                    limit = f"the limit of {_MOST_CUT_OFF:,} games that do not end"
    except LimitReached as reached:
        limit = str(reached)
    figures = list(map(total, range(playout.counters)))
    sums, squares = figures[MEASURES::2], figures[MEASURES + 1 :: 2]
    return Sample(played, figures[STOPPED], figures[CUT_OFF], figures[STEPS], sums, squares, limit)


def _lean(program: Program) -> Program:
    def blameless(stmt: Stmt) -> list[Stmt]:
        if isinstance(stmt, Choose):
            return [replace(stmt, blame=None)]
        return [replace(stmt, blame=ex.ZERO) if isinstance(stmt, Finish) else stmt]

    steps = tuple(replace(step, body=rewritten(step.body, blameless)) for step in program.steps)
    most = [0] * len(program.measures)
    for stmt in (stmt for step in steps for stmt in walk(step.body) if isinstance(stmt, Reward)):
        most[stmt.measure] += max(-stmt.amount.low, stmt.amount.high)
    for measure, in_a_step in zip(program.measures, most, strict=True):
        if not measure.once and in_a_step * MOST_STEPS >= 2**63:
            raise BadInput(f"the measure {measure.name} can add up to too much for a simulation")
    return sliced(replace(program, steps=steps), lambda _: False).program


def _compiled(assembly: str, optimised: bool, budget: Budget) -> jit.Library:
    def compile_it() -> bytes:
        effort = 2 if optimised else 0
        return budget.wait_for("Compiling the rules", lambda: jit.object_code(jit.parse(assembly), effort))

    return jit.Library(jit.stored(f"True {assembly}") or jit.cached(f"{optimised} {assembly}", compile_it))
