"""Follows a shared strategy in the interpreter, the likeliest positions first, and checks what it claims."""

import heapq
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import combinations_with_replacement, count, groupby, product
from math import factorial, prod

from ruleslawyer.analysis.no_roles.moves import START
from ruleslawyer.analysis.no_roles.solving import Plan, Solver
from ruleslawyer.analysis.no_roles.stepping import Branch, Choices, branches
from ruleslawyer.budget import Budget
from ruleslawyer.errors import EngineFault
from ruleslawyer.ir.expr import Var
from ruleslawyer.ir.program import Picks, Position, Program

_MOST_PATHS, _MORE_PLANS = 1000, 6


@dataclass(frozen=True)
class Arrival:
    """A real position, with its seats in the order that the graph has them."""

    node: int
    position: Position
    seats: tuple[int, ...]  # where each sat a step earlier


@dataclass(frozen=True)
class Visit:
    position: Position
    groups: list[int]
    plan: Plan
    ways: list[tuple[Branch, Arrival | None]]


class Replay:
    def __init__(self, program: Program, solver: Solver, budget: Budget) -> None:
        self._program, self._solver, self._graph, self._budget = program, solver, solver.graph, budget
        self.paths = 0
        self.visits: dict[int, Visit] = {}
        order = count()
        queue = [(-1.0, next(order), Arrival(START, program.start(), ()))]
        while queue and self.paths < _MOST_PATHS:
            chance, _, arrival = heapq.heappop(queue)
            if arrival.node not in self.visits and solver.loss(arrival.node) < 1:
                for branch, later in self.visit(arrival).ways:
                    if later:
                        heapq.heappush(queue, (chance * branch.chance, next(order), later))
        self.is_whole = all(one.node in self.visits or solver.loss(one.node) == 1 for *_, one in queue)
        # The start of a plan is one path, and a strategy with none to show would be of little use.
        waiting = {one.node: one for *_, one in sorted(queue) if solver.is_sure(one.node)}
        for arrival in list(waiting.values())[:_MORE_PLANS]:
            self.visit(arrival)

    def visit(self, arrival: Arrival) -> Visit:
        if arrival.node not in self.visits:
            groups, plan = self._graph.groups(arrival.node), self._solver.plan(arrival.node)
            ways, loss, whole = [], Fraction(0), Fraction(0)
            for branch in branches(self._program, arrival.position, partial(_choices, plan, groups)):
                self._budget.tick(lambda: "Replaying the strategy")
                later = self._arrival(branch, groups) if branch.ending is None else None
                ways.append((branch, later))
                whole += branch.chance
                loss += branch.chance * self._solver.loss(later.node if later else branch.ending or 0)
            if whole != 1 or loss > self._solver.loss(arrival.node):
                raise EngineFault("a shared strategy does worse in the interpreter than it should")
            self.paths += len(ways)
            self.visits[arrival.node] = Visit(arrival.position, groups, plan, ways)
        return self.visits[arrival.node]

    def _arrival(self, branch: Branch, groups: list[int]) -> Arrival:
        program, position, players = self._program, branch.position, self._program.players
        old = (at for at, size in enumerate(groups) for _ in range(size))
        history = list(zip(old, branch.by_seat or (-1,) * players, strict=True))
        sizes = tuple(map(history.count, history))
        node = self._graph.node_of(position, sizes)
        layout = self._graph.layout
        kept = dict(zip(layout.fields, layout.unpack(self._graph.states[node].tolist()).cells, strict=True))
        real = dict(zip(program.fields, position.cells, strict=True))
        own = [var for var in self._graph.live(position.step) if var.per_seat and var in real]

        def looks(cells: dict[Var, tuple[int, ...]], seat: int) -> list[tuple[int, ...]]:
            return [_cells_of(cells[var], seat, players) for var in own]

        by_history = groupby(sorted(range(players), key=history.__getitem__), history.__getitem__)
        waiting, seats = [list(group) for _, group in by_history], list[int]()
        for size in self._graph.groups(node):
            wanted = [looks(kept, len(seats))] * size
            if not (fitting := [one for one in waiting if [looks(real, seat) for seat in one] == wanted]):
                raise EngineFault("players who have played alike do not have the same fields")
            waiting.remove(fitting[0])
            seats += fitting[0]
        cells = tuple(
            tuple(cell for seat in seats for cell in _cells_of(cells, seat, players))
            if var.per_seat
            else cells
            for var, cells in real.items()
        )
        return Arrival(node, position._replace(cells=cells), tuple(seats))


def _cells_of(cells: tuple[int, ...], seat: int, players: int) -> tuple[int, ...]:
    width = len(cells) // players
    return cells[seat * width : (seat + 1) * width]


def _choices(plan: Plan, groups: list[int], moment: int) -> Choices:
    """Each way that the dice can fall, but for the order within a group."""
    for parts in product(*map(_throws, plan[moment], groups)):
        yield (
            tuple(pick for picks, _ in parts for pick in picks),
            prod((one for _, one in parts), start=Fraction(1)),
        )


def _throws(mix: dict[int, Fraction], size: int) -> Iterator[tuple[Picks, Fraction]]:
    for picks in combinations_with_replacement(mix, size):
        orders = Fraction(factorial(size), prod(map(factorial, Counter(picks).values())))
        yield picks, prod((mix[pick] for pick in picks), start=orders)
