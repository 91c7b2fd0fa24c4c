"""Counts positions as a player would: every field matters, seats are told apart, and finished ones count."""

from contextlib import closing
from dataclasses import replace

from ruleslawyer.budget import Budget
from ruleslawyer.explore.search import NativeSearch, reduced
from ruleslawyer.explore.tracer import Tracer
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.program import Finish, Outcome, Program, Reward, Step, Stmt, Symmetry, rewritten


def count_positions(
    program: Program, steps: range, budget: Budget, most_moves: float, *, is_large: bool
) -> int | None:
    """Those at which one of `steps` begins, and those at which play has ended. None past `most_moves`."""
    over = len(program.steps)
    # A search does nothing with a reward, but slicing keeps what one reads.
    looks: list[Stmt] = [Reward(0, ex.Expr("load", (ex.ZERO,), 0, 0, var=var)) for var in program.fields]

    def going_on(stmt: Stmt) -> list[Stmt]:
        is_end = isinstance(stmt, Finish) and stmt.outcome is Outcome.END
        return [Finish(Outcome.NEXT, over) if is_end else stmt]

    changed = [replace(step, body=looks + rewritten(step.body, going_on)) for step in program.steps]
    changed.append(Step("over", [*looks, Finish(Outcome.DROP)], is_turn=True))
    whole = replace(program, steps=tuple(changed), symmetry=Symmetry.NONE, blamed=())
    cut = reduced(whole, lambda _: False, in_stages=True)
    with closing(NativeSearch(cut, lambda: Tracer(program, budget), budget, is_large=is_large)) as search:
        if any(search.transitions > most_moves for _ in search.run()):
            return None
        return search.count_at([*steps, over])
