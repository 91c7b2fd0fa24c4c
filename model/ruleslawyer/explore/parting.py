"""Finds the shortest play on which two versions of a game part.

Up to that play the two have the same positions, so one search serves both. They part at a position
from which the successors, their chances under random play, or the trails that lead to them differ.
"""

from collections.abc import Callable

import numpy as np

from ruleslawyer.budget import Budget
from ruleslawyer.explore import context
from ruleslawyer.explore.alignment import forgetting_trails
from ruleslawyer.explore.native import NativeStep, address, too_many_paths
from ruleslawyer.explore.search import NativeSearch
from ruleslawyer.explore.symmetry import Reduction
from ruleslawyer.explore.tracer import Tracer
from ruleslawyer.explore.variants import Weighing
from ruleslawyer.ir.program import (
    Program,
    Route,
    Symmetry,
)
from ruleslawyer.ir.slicing import sliced

_PATHS_A_PAUSE = 1_000_000


def _side(program: Program) -> Weighing:
    # The successors are compared as they are: "Ann wins" and "Bob wins" are alike up to symmetry.
    return Weighing(sliced(program, lambda _: False, whole=True), Reduction(Symmetry.NONE))


def same_code(one: Program, other: Program) -> bool:
    return _side(one).assembly() == _side(other).assembly()


class Parting(NativeSearch):
    """The programs must stop at holes, and come from alignment.with_trails()."""

    def __init__(self, one: Program, other: Program, real: Callable[[], Program], budget: Budget) -> None:
        self._sides = [NativeStep(_side(program), budget) for program in (one, other)]
        cut = sliced(forgetting_trails(one), lambda flag: flag.kind in ("stopped", "surprise"), whole=True)
        super().__init__(
            cut, lambda: Tracer(real(), budget), budget, reduction=Reduction(Reduction.of(cut).symmetry)
        )
        self.parts_at: int | None = None

    def _expand(self, first: int, last: int, wanted: int, turns: int) -> None:
        if self.parts_at is None:
            self.parts_at = self._first_difference(first, last, wanted, turns)
        if self.parts_at is None:
            super()._expand(first, last, wanted, turns)

    def _first_difference(self, first: int, last: int, wanted: int, turns: int) -> int | None:
        crew, rows, held = self._table.crew, [], []
        for side in self._sides:
            side.keep_up_with(self.transitions)
        for _ in range(crew.size):
            row: list[int] = []
            for side in self._sides:
                shared, scratch = side.new_context()[0], side.new_scratch()
                shared[[context.WANTED, context.LIMIT]] = wanted, address(scratch) + scratch.nbytes
                row += side.address, address(shared), address(scratch)
                held.append((shared, scratch))
            rows.append(np.array(row, np.int64))
        size = max(1, _PATHS_A_PAUSE * (self.states + 1) // (self.transitions + 1000))
        for start in range(first, last, size * crew.size):

            def compare(member: int, start: int = start) -> int:
                bounds = (min(last, start + size * at) for at in (member, member + 1))
                return self._table.kernels.first_difference(
                    address(rows[member]), address(self._states), *bounds
                )

            for index in crew.run(compare):
                if index == -2:
                    raise too_many_paths()
                if index >= 0:
                    return index
            self._budget.tick(lambda: f"Comparing turn {turns}: {self.states:,} positions")
        return None

    def lead_in(self) -> Route:
        """A shortest play to the position at which the versions part."""
        assert self.parts_at is not None
        return self._follow(self._chain_to(self.parts_at), None)
