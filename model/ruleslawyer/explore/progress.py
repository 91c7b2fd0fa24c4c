"""Shows that play cannot repeat, without a second pass: some count moves one way on every move.

The count is guessed from a sample of moves, and then checked by the step itself on every move of the
search. A wrong guess therefore costs time, and never a verdict.
"""

from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ruleslawyer.explore.layout import Layout, Words, column
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Var
from ruleslawyer.ir.program import Finish, Flag, If, Mark, Outcome, Program, Set, Stmt, rewritten, walk
from ruleslawyer.ir.slicing import Slice

NO_PROGRESS = Flag("surprise", ("no progress",))
_MOST_COUNTS = 8


class Count(NamedTuple):
    """A sum of cells, the same for every seat, that times `sign` goes down."""

    var: Var | None  # None counts the step's index
    cells: tuple[int, ...]
    sign: int


def guess(cut: Slice, layout: Layout, before: Words, after: Words) -> list[Count] | None:
    """Counts such that on each move of the sample, the first that changes goes down."""
    program = cut.program
    lasting = [
        var
        for var in layout.fields
        if var.stored
        and var.high - var.low < 2**32
        and not var.holds_seat
        and all(var in live for live in cut.live_at_step[1:])
    ]
    changes = {Count(None, (), 1): column(after, layout.step) - column(before, layout.step)}
    for var in lasting:
        width = var.size // program.players if var.per_seat else var.size
        moved = [column(after, spot) - column(before, spot) for spot in layout.spots[var]]
        for cells in (range(var.size), *(range(at, var.size, width) for at in range(width))):
            changes[Count(var, tuple(cells), 1)] = np.sum([moved[at] for at in cells], axis=0)
    changes |= {count._replace(sign=-1): -change for count, change in changes.items()}
    # A switch that is only ever thrown one way comes first, since the sample may be too early to show it.
    counts = [count for var in lasting if (count := one_way(program, var))]
    open_moves = np.ones(len(before), bool)
    for count in counts:
        open_moves &= changes[count] == 0
    for _ in range(_MOST_COUNTS):
        if not open_moves.any():
            return counts
        gains = {
            count: np.count_nonzero(change[open_moves])
            for count, change in changes.items()
            if change[open_moves].max() <= 0
        }
        if not any(gains.values()):
            return None
        counts.append(max(gains, key=gains.__getitem__))
        open_moves &= changes[counts[-1]] == 0
    return None


def one_way(program: Program, var: Var) -> Count | None:
    statements = (stmt for step in program.steps[1:] for stmt in walk(step.body))
    values = {stmt.value for stmt in statements if isinstance(stmt, Set) and stmt.var is var}
    for sign, end in ((1, var.low), (-1, var.high)):
        if values == {ex.const(end)}:
            return Count(var, tuple(range(var.size)), sign)
    return None


def checking(program: Program, counts: list[Count]) -> Program:
    """The program with NO_PROGRESS raised on each move on which the counts do not go down."""
    # Following the writes is nearly free, where adding up the cells twice is not.
    changes = {count: Var(f"change{at}", -(2**62), 2**62, mutable=True) for at, count in enumerate(counts)}

    def change(step: int, stmt: Stmt) -> list[Stmt]:
        if isinstance(stmt, Set):
            return [
                *(_noting(count, var, stmt) for count, var in changes.items() if count.var is stmt.var),
                stmt,
            ]
        if isinstance(stmt, Finish) and stmt.outcome is Outcome.NEXT:
            falls = ex.FALSE
            for count, var in reversed(changes.items()):
                amount = ex.load(var) if count.var else ex.const(count.sign * (stmt.step - step))
                falls = ex.ite(ex.eq(amount, ex.ZERO), falls, ex.lt(amount, ex.ZERO))
            return [If(ex.negate(falls), [Mark(NO_PROGRESS)]), stmt]
        return [stmt]

    start: list[Stmt] = [Set(var, ex.ZERO, ex.ZERO) for var in changes.values()]
    steps = [
        replace(step, body=start + rewritten(step.body, partial(change, at))) if at else step
        for at, step in enumerate(program.steps)
    ]
    return replace(program, steps=tuple(steps))


def _noting(count: Count, change: Var, write: Set) -> Stmt:
    weights = [ex.const(count.sign * (at in count.cells)) for at in range(write.var.size)]
    amount = ex.mul(ex.select(write.index, weights), ex.sub(write.value, ex.load(write.var, write.index)))
    return Set(change, ex.ZERO, ex.add(ex.load(change), amount))
