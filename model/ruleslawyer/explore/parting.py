"""Finds the shortest play on which two versions of a game part.

Up to that play the two have the same positions, so one search serves both. They part at a position
from which the successors, or their chances under random play, differ.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ruleslawyer.budget import Budget
from ruleslawyer.explore import context
from ruleslawyer.explore.native import NativeStep, address, too_many_paths
from ruleslawyer.explore.search import NativeSearch
from ruleslawyer.explore.symmetry import Reduction
from ruleslawyer.explore.tracer import Tracer
from ruleslawyer.explore.variants import Weighing
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Var
from ruleslawyer.ir.program import (
    Finish,
    Flag,
    Outcome,
    Program,
    Route,
    Set,
    Step,
    Stmt,
    Symmetry,
    rewritten,
    walk,
)
from ruleslawyer.ir.slicing import sliced

_PATHS_A_PAUSE = 1_000_000


class Unlike(Exception):
    """The two versions do not have the same pieces or steps, so their positions cannot be compared."""


class Parting(NativeSearch):
    """The programs must stop at holes, and must not be in use elsewhere: their fields are widened."""

    def __init__(self, one: Program, other: Program, real: Callable[[], Program], budget: Budget) -> None:
        cuts = [
            sliced(program, Flag("stopped").__eq__, whole=True) for program in _on_common_ground(one, other)
        ]
        # The successors are compared as they are: "Ann wins" and "Bob wins" are alike up to symmetry.
        self._sides = [NativeStep(Weighing(cut, Reduction(Symmetry.NONE)), budget) for cut in cuts]
        without_anchor = Reduction(Reduction.of(cuts[0]).symmetry)
        super().__init__(cuts[0], lambda: Tracer(real(), budget), budget, reduction=without_anchor)
        self.parts_at: int | None = None

    def _expand(self, first: int, last: int, wanted: int, turns: int) -> None:
        if self.parts_at is None:
            self.parts_at = self._first_difference(first, last, wanted, turns)
        if self.parts_at is None:
            super()._expand(first, last, wanted, turns)

    def _first_difference(self, first: int, last: int, wanted: int, turns: int) -> int | None:
        crew, rows, held = self._table.crew, [], []
        for _ in range(crew.size):
            row = []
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


def _on_common_ground(*programs: Program) -> list[Program]:
    """The programs with one layout and one symmetry, and with how play ends kept as a last position."""
    if len({tuple(step.is_turn for step in program.steps) for program in programs}) > 1:
        raise Unlike
    common: dict[str, Var] = {}
    for var in (var for program in programs for var in program.fields):
        known = common.setdefault(var.name, replace(var))
        if (known.low, known.size, known.per_seat, known.holds_seat) != (
            var.low,
            var.size,
            var.per_seat,
            var.holds_seat,
        ):
            raise Unlike
        known.highs = tuple(max(known.high_at(at), var.high_at(at)) for at in range(var.size))
        known.high = max(known.highs)
    results = [
        stmt.result
        for p in programs
        for step in p.steps
        for stmt in walk(step.body)
        if isinstance(stmt, Finish) and stmt.result
    ]
    payoffs = [ex.ZERO, *(amount for result in results for amount in result.payoffs)]
    players = programs[0].players
    endings = (
        Var("won", 0, 1, players, stored=True, per_seat=True),
        Var(
            "paid",
            min(p.low for p in payoffs),
            max(p.high for p in payoffs),
            players,
            stored=True,
            per_seat=True,
        ),
        Var("how", -1, max([-1, *(result.how.high for result in results)]), stored=True),
    )
    symmetry = min(program.symmetry for program in programs)
    return [
        replace(_ending_in_a_step(_with_fields(program, common), *endings), symmetry=symmetry)
        for program in programs
    ]


def _with_fields(program: Program, common: dict[str, Var]) -> Program:
    own = {var.name: var for var in program.fields}
    for name, var in own.items():
        var.high, var.highs = common[name].high, common[name].highs
    return replace(program, fields=tuple(own.get(name, var) for name, var in common.items()))


def _ending_in_a_step(program: Program, won: Var, paid: Var, how: Var) -> Program:
    # Once the game is over, only its result counts.
    cleared = [Set(var, ex.const(at), ex.const(var.low)) for var in program.fields for at in range(var.size)]

    def change(stmt: Stmt) -> list[Stmt]:
        if not isinstance(stmt, Finish) or not stmt.result:
            return [stmt]
        rows = ((won, stmt.result.wins), (paid, stmt.result.payoffs), (how, (stmt.result.how,)))
        noted = [Set(var, ex.const(at), value) for var, values in rows for at, value in enumerate(values)]
        return [*noted, *cleared, Finish(Outcome.NEXT, len(program.steps))]

    steps = [replace(step, body=rewritten(step.body, change)) for step in program.steps]
    steps.append(Step("over", [Finish(Outcome.END)], is_turn=False))
    return replace(program, fields=(*program.fields, won, paid, how), steps=tuple(steps), blamed=())
