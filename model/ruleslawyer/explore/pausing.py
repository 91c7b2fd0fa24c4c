"""Lets the plays that are furthest on wait for the others, so that a position is mostly pushed only once.

Probability may be pushed in any order, so a wrong guess at what is furthest on costs only time.
"""

import numpy as np

from ruleslawyer.budget import Budget
from ruleslawyer.explore.layout import Layout, Words, column
from ruleslawyer.explore.progress import one_way
from ruleslawyer.ir.expr import Var
from ruleslawyer.ir.program import Block, Program, walk
from ruleslawyer.ir.slicing import Slice

_MOST_STALLS = 24  # the plays that are waited for may go on for ever
_SWITCH = 2**32  # a switch that is thrown, such as the start of a second half, outweighs any stock


def _stocks(program: Program) -> list[Var]:
    """The players' counts that are taken from and never added to."""
    statements = (stmt for step in program.steps[1:] for stmt in walk(step.body))
    tallies = {
        (stmt.tally.var, stmt.tally.operation)
        for stmt in statements
        if isinstance(stmt, Block) and stmt.tally
    }
    own = (var for var in program.fields if var.per_seat and var.high - var.low < 2**16)
    return [var for var in own if {operation for one, operation in tallies if one is var} == {"-"}]


class WaitingRoom:
    def __init__(self, cut: Slice, layout: Layout, budget: Budget) -> None:
        program = cut.program
        lasting = [
            var for var in layout.fields if var.stored and all(var in live for live in cut.live_at_step[1:])
        ]
        flags = (var for var in lasting if var.size == 1 and var.high - var.low == 1 and not var.per_seat)
        stocks = [(spot, 1) for var in _stocks(program) if var in lasting for spot in layout.spots[var]]
        switches = [
            (layout.spots[var][0], _SWITCH * count.sign) for var in flags if (count := one_way(program, var))
        ]
        self._weights = stocks and stocks + switches  # a switch alone is not worth the sorting
        self._step, self._budget = layout.step, budget
        self._is_whole = np.array([False, *(not step.seats_done for step in program.steps)])
        self._waiting: dict[int, list[tuple[Words, np.ndarray]]] = {}
        self._level, self._stalls = 2**62, 0

    @property
    def is_open(self) -> bool:
        return bool(self._weights) and self._stalls <= _MOST_STALLS

    @property
    def chance(self) -> float:
        """That of the plays that wait."""
        return sum(float(chances.sum()) for parts in self._waiting.values() for _, chances in parts)

    def sort_out(self, states: Words, chances: np.ndarray) -> tuple[Words, np.ndarray]:
        """The states to push next. It gives none only if none wait."""
        if not self.is_open or (len(states) and not self._is_whole[column(states, self._step)].any()):
            return states, chances  # a part-made joint move never waits
        self._budget.reserve(2 * (states.nbytes + chances.nbytes))
        levels = np.zeros(len(states), np.int64)
        for spot, weight in self._weights:
            levels += weight * column(states, spot)
        order = np.argsort(levels, kind="stable")
        found, starts = np.unique(levels[order], return_index=True)
        for level, at in zip(found.tolist(), np.split(order, starts[1:]), strict=False):
            self._waiting.setdefault(level, []).append((states[at], chances[at]))
        if self._waiting:
            self._stalls += max(self._waiting) >= self._level
            self._level = max(self._waiting)
        called = sorted(self._waiting, reverse=True)[: 1 if self.is_open else None]
        parts = [(states[:0], chances[:0]), *(part for level in called for part in self._waiting.pop(level))]
        return np.concatenate([part[0] for part in parts]), np.concatenate([part[1] for part in parts])
