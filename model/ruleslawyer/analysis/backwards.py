"""Measures of the ending, worked out from the end back, for a game with many positions that repeat.

Pushing chance forward goes through every position again on each lap of a loop. The solver of best play,
given a game in which every choice is chance, settles one loop at a time, but also one measure at a time.
"""

from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import NamedTuple

from ruleslawyer.budget import Budget, LimitReached
from ruleslawyer.explore.contest import LOPSIDED, Contest
from ruleslawyer.explore.solver import OutOfWork, Solver
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.program import (
    Choose,
    Each,
    Finish,
    Mark,
    Outcome,
    Picker,
    Program,
    Reward,
    Stmt,
    changed,
    walk,
)
from ruleslawyer.results import Stats

_MOST_MEASURES = 12
_MOST_PATHS = 100_000_000
_MOST_WEIGHT = 2**40
_CLOSE = 1e-10


class Settled(NamedTuple):
    sums: list[tuple[float, float]]  # for each measure, bounds on what it is given before any hole
    stopped: float  # at least the chance of meeting an open hole
    stats: Stats


class _Solved(NamedTuple):
    bounds: tuple[float, float]
    stats: Stats
    has_loops: bool
    has_holes: bool


def from_the_end(program: Program, budget: Budget) -> Settled | None:
    """None where this is not the better way."""
    choices = (stmt for step in program.steps for stmt in walk(step.body) if isinstance(stmt, Choose))
    if any(weight.high > _MOST_WEIGHT for choice in choices for weight in choice.weights):
        return None
    measures = program.measures
    if len(measures) > _MOST_MEASURES or any(not one.once and (one.low or one.high) for one in measures):
        return None
    with suppress(OutOfWork, LimitReached):
        solved = cache(partial(_solved, program, budget))
        given = [at for at, one in enumerate(measures) if one.low or one.high]
        first = solved(given[0] if given else None)
        if not first.has_loops:
            return None
        stopped = solved(None).bounds[1] if first.has_holes else 0.0
        sums = [solved(at).bounds if at in given else (0.0, 0.0) for at in range(len(measures))]
        ranges = (one.high - min(0, one.low) for one in measures)
        if all(high - low <= _CLOSE * span for (low, high), span in zip(sums, ranges, strict=True)):
            return Settled(sums, stopped, first.stats)
    return None


def _solved(program: Program, budget: Budget, measure: int | None) -> _Solved:
    """With no measure, the chance of meeting a hole."""

    def change(stmt: Stmt) -> list[Stmt]:
        match stmt:
            case Choose():
                return [Choose(stmt.pick, stmt.weights, Picker.CHANCE)]
            case Each():
                return [replace(stmt, joint=False)]
            case Reward():
                return [Reward(0, stmt.amount)] if stmt.measure == measure else []
            case Finish(outcome=Outcome.STOP):
                # Chance leaves no position out, so the contest's one flag can tell whether any hole is met.
                return [Mark(LOPSIDED), *[Reward(0, ex.ONE)] * (measure is None), Finish(Outcome.END)]
        return [stmt]

    low, high = (0, 1) if measure is None else (program.measures[measure].low, program.measures[measure].high)
    contest = Contest(changed(program, change), min(0, low), max(0, high), is_team=True)
    solver = Solver(contest, budget, most_work=_MOST_PATHS)
    bounds = solver.value(solver.state(program.start(), {}))
    stats = Stats(solver.states, solver.paths, complete=True, symmetry=solver.symmetry.name.lower())
    return _Solved(bounds, stats, solver.met_loops, solver.met_lopsided)
