"""Plays a way of choosing against everything that opponents, slips and chance can do, in the interpreter."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass
from fractions import Fraction
from itertools import product
from math import prod

from ruleslawyer.analysis.best.graphs import Graph, Vertex, one_step
from ruleslawyer.analysis.best.rows import Situation
from ruleslawyer.analysis.best.walking import Chosen, Halt, Part, Standing, Walker, slips_from
from ruleslawyer.analysis.narration import _subscripts, label, sentence
from ruleslawyer.explore import nodes
from ruleslawyer.ir.program import Choose, Outcome
from ruleslawyer.lowering.fields import Field
from ruleslawyer.results import seat_name

_MOST_SWEEPS = 3000


@dataclass(frozen=True, eq=False)
class Turn:
    """A point at which the side must choose."""

    standing: Standing
    chosen: Chosen
    ours: list[Part]
    situation: Situation


Chooser = Callable[[Turn], Chosen | None]
"""Gives nothing where it has no answer, which counts as the worst ending."""


class Cases:
    """With `shown_only`, a situation holds only what every player of the side can see."""

    def __init__(self, walker: Walker, left: int, *, shown_only: bool) -> None:
        self._walker, self._left, self._shown_only = walker, left, shown_only
        self._halts: dict[Hashable, Halt] = {}
        self._moves: dict[Hashable, tuple[list[Part], Turn]] = {}

    def graph(self, chooser: Chooser) -> Graph:
        walker, graph = self._walker, [Vertex(nodes.LEAST)]
        numbers: dict[Hashable, int] = {}
        pending: list[tuple[Hashable, Standing, Chosen]] = []

        def number(standing: Standing, chosen: Chosen) -> int:
            if (key := (standing, frozenset(chosen.items()))) not in numbers:
                numbers[key] = len(graph)
                graph.append(Vertex(nodes.LEAST))
                pending.append((key, standing, chosen))
                walker.spend(10)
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
                    self._moves[key] = self._move(standing, chosen, halt)
                parts, turn = self._moves[key]
                vertex.worth = walker.contest.bottom
                if (planned := chooser(turn) if turn.ours else {}) is not None:
                    for spread in self._outcomes(turn, parts, planned):
                        edges = [(weight, number(standing, chosen | made)) for weight, made in spread]
                        vertex.edges.append((1, len(graph)))
                        graph.append(Vertex(nodes.CHANCE, 0, edges))
        return graph

    def _outcomes(self, turn: Turn, parts: list[Part], planned: Chosen) -> list[list[tuple[int, Chosen]]]:
        """For each thing that the others may do: the moves that can come of it, with their weights."""
        walker = self._walker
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

    def _move(self, standing: Standing, chosen: Chosen, halt: Halt) -> tuple[list[Part], Turn]:
        walker = self._walker
        parts = walker.parts(standing, chosen, halt)
        ours = [part for part in parts if part.seat in walker.side]
        offered: list[dict[str, int]] = []
        for part in ours:
            offered.append(own := {})
            for pick in part.options:
                words = walker.words(standing, chosen, parts, part, pick)
                own[f"{words} (Option {pick + 1}.)" if words in own else words] = pick
        facts = self._facts(standing, chosen, halt, ours) if ours else {}
        return parts, Turn(standing, chosen, ours, Situation(facts, offered))

    def _facts(
        self, standing: Standing, chosen: Chosen, halt: Halt, ours: list[Part]
    ) -> dict[str, int | str]:
        walker, facts = self._walker, dict[str, int | str]()
        for made in walker.goal.lowered.fields:
            for at, value in enumerate(halt.cells[made.var]):
                owner, cell = divmod(at, made.width)
                if not self._shown_only or self._is_shown(made, owner):
                    name = made.name.replace("_", " ").replace(".", " ")
                    name = f"{seat_name(owner)}'s {name}" if made.var.per_seat else name
                    if made.role == "pile":
                        facts[f"the number of {label(made, cell)} in {name}"] = value
                    else:
                        is_number = not made.sort.labels() and not (made.optional and value == made.var.low)
                        facts[name + _subscripts(made.dims, cell)] = (
                            value if is_number else label(made, value)
                        )
        facts["the chooser"] = " and ".join(seat_name(part.seat) for part in ours)
        facts["the step"] = walker.contest.program.steps[standing.position.step].name.replace("_", " ")
        facts["the number of slips to come"] = standing.left - walker.slips_in(chosen)
        facts["a slip now"] = "possible" if walker.may_slip(standing, chosen) else "impossible"
        if not self._shown_only:
            news = " ".join(map(sentence, halt.told))
            facts["the step so far"] = f'"{news}"' if news else "empty"
        return facts

    def _is_shown(self, made: Field, owner: int) -> bool:
        if made.role == "internal":
            return made.name in ("mover", "out")
        return not made.hidden or (made.var.per_seat and self._walker.side == {owner})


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
