"""Plays a way of choosing against everything that opponents, slips and chance can do, in the interpreter."""

from collections.abc import Callable, Hashable
from fractions import Fraction
from itertools import product
from math import prod

from ruleslawyer.analysis.best.graphs import Graph, Vertex, one_step
from ruleslawyer.analysis.best.situations import Turn
from ruleslawyer.analysis.best.walking import Chosen, Halt, Part, Standing, Walker, slips_from
from ruleslawyer.explore import nodes
from ruleslawyer.ir.program import Choose, Outcome

_MOST_SWEEPS = 3000


Chooser = Callable[[Turn], Chosen | None]
"""Gives nothing where it has no answer, which counts as the worst ending."""


class Cases:
    def __init__(self, walker: Walker, left: int) -> None:
        self._walker, self._left = walker, left
        self._halts: dict[Hashable, Halt] = {}
        self._moves: dict[Hashable, Turn] = {}

    def graph(self, chooser: Chooser) -> Graph:
        walker, graph = self._walker, [Vertex(nodes.LEAST)]
        numbers: dict[Hashable, int] = {}
        pending: list[tuple[Hashable, Standing, Chosen]] = []

        def number(standing: Standing, chosen: Chosen) -> int:
            if (key := (standing, frozenset(chosen.items()))) not in numbers:
                numbers[key] = len(graph)
                graph.append(Vertex(nodes.LEAST))
                pending.append((key, standing, chosen))
                walker.spend(0 if key in self._halts else 10)
            return numbers[key]

        graph[0].edges.append((1, number(walker.start(self._left), {})))
        for key, standing, chosen in pending:
            if key not in self._halts:
                self._halts[key] = walker.run(standing, chosen)
            halt, vertex = self._halts[key], graph[numbers[key]]
            if not isinstance(halt.at, Choose):
                if halt.at.outcome is Outcome.NEXT:
                    vertex.edges.append((1, number(walker.after(standing, chosen, halt), {})))
                vertex.worth = halt.worth if halt.at.outcome is Outcome.END else walker.contest.bottom
            elif halt.at.pick not in walker.contest.moves:
                vertex.kind = nodes.LEAST if walker.solver.is_sure else nodes.CHANCE
                for pick, weight in halt.weights().items():
                    vertex.edges.append((weight, number(standing, chosen | {halt.at.pick: pick})))
            else:
                if key not in self._moves:
                    self._moves[key] = Turn(walker, standing, chosen, halt)
                turn = self._moves[key]
                vertex.worth = walker.contest.bottom
                if (planned := chooser(turn) if turn.ours else {}) is not None:
                    for spread in self._outcomes(turn, planned):
                        edges = [(weight, number(standing, chosen | made)) for weight, made in spread]
                        vertex.edges.append((1, len(graph)))
                        graph.append(Vertex(nodes.CHANCE, 0, edges))
        return graph

    def _outcomes(self, turn: Turn, planned: Chosen) -> list[list[tuple[int, Chosen]]]:
        """For each thing that the others may do: the moves that can come of it, with their weights."""
        walker, parts = self._walker, turn.parts
        move, chance = walker.contest.moves[parts[0].pick], walker.contest.slip_chance
        ours = [planned | {move: 0}]
        if walker.may_slip(turn.standing, turn.chosen):
            ours += (other | {move: 1} for _, other in slips_from(planned, turn.ours))
        theirs = [part for part in parts if part not in turn.ours]
        walker.spend(prod(len(part.options) for part in (*theirs, *(parts if chance else ()))))
        meant = [own | other for own in ours for other in _all_picks(theirs)]
        if not chance:
            return [[(1, made)] for made in meant]

        def weight(plan: Chosen, made: Chosen, part: Part) -> Fraction:
            return chance + (1 - chance) * len(part.options) * (made[part.pick] == plan[part.pick])

        return [
            [
                (prod(int(weight(plan, made, part) * chance.denominator) for part in parts), plan | made)
                for made in _all_picks(parts)
            ]
            for plan in meant
        ]


def _all_picks(parts: list[Part]) -> list[Chosen]:
    return [
        dict(picks) for picks in product(*([(part.pick, pick) for pick in part.options] for part in parts))
    ]


def guarantee(graph: Graph) -> float:
    """What the start is worth, found by following ever longer plays."""
    worth = [0.0 if vertex.edges else float(vertex.worth) for vertex in graph]
    inner = [(at, vertex) for at, vertex in enumerate(graph) if vertex.edges][::-1]
    for _ in range(_MOST_SWEEPS):
        before = list(worth)
        for at, vertex in inner:
            worth[at] = float(one_step(vertex, worth))
        if all(abs(new - old) <= 1e-13 * abs(new) for new, old in zip(worth, before, strict=True)):
            break
    return worth[0]
