"""The size of a game as a player would count it. The search's own count is less, by its reductions."""

from dataclasses import replace
from math import inf

from ruleslawyer.analysis.job import Job
from ruleslawyer.budget import LimitReached
from ruleslawyer.interpreter.search import count_plainly
from ruleslawyer.ir.program import Symmetry
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.results import Report

_SMALL_SEARCH = 3_000_000  # moves


def with_positions(job: Job, report: Report) -> Report:
    """Counting takes a second search, which is left out where it would take far longer than the first."""
    if not report.stats.complete or job.engine == "z3":
        return report
    try:
        positions = _counted(job, report.stats.transitions)
        why = "That takes a much longer search, which --no-symmetry makes."
    except LimitReached as limit:
        positions, why = None, f"The count stopped at {limit}."
    if positions is None:
        return replace(report, notes=(*report.notes, f"Positions were not counted as a player would. {why}"))
    return replace(report, stats=replace(report.stats, positions=positions))


def _counted(job: Job, moves: int) -> int | None:
    steps, is_large = range(1, 1 + len(job.spec.phases)), moves > _SMALL_SEARCH
    if job.engine == "interpreter":
        return count_plainly(job.lowered(Purpose(strict=True)).program, steps, job.budget)
    from ruleslawyer.explore.counting import count_positions

    is_wanted = not job.options.get("symmetry", True)
    is_folded = "put_anywhere" in job.spec.methods_used
    is_far_larger = is_folded or job.reducible(Purpose()).symmetry is Symmetry.ANY
    if is_far_larger and moves > _SMALL_SEARCH and not is_wanted:
        return None
    most = inf if is_wanted else 10 * _SMALL_SEARCH + 2 * job.spec.players * moves
    program = job.lowered(Purpose(strict=True)).program
    return count_positions(program, steps, job.budget, most, is_large=is_large)
