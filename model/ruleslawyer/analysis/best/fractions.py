"""Turns the solver's bounds into an exact fraction, where few enough positions decide it."""

from fractions import Fraction
from graphlib import CycleError, TopologicalSorter

from ruleslawyer.analysis.best.graphs import Graph, contenders, one_step, unfolded, way_out
from ruleslawyer.analysis.exact import TooCostly
from ruleslawyer.budget import Budget
from ruleslawyer.explore import nodes
from ruleslawyer.explore.solver import Node, Solver, State

_MOST_WORK = 150_000
_MOST_POSITIONS_ON_LOOPS = 50_000
_MOST_BITS = 12_000  # Python refuses to print much longer numbers


def exact_value(solver: Solver, start: State, budget: Budget) -> Fraction:
    """Raises TooCostly if it cannot be had, as where an open hole counts."""

    def follow(node: Node) -> list[tuple[int, int, Node]]:
        if node.low == node.high:
            return []  # the bounds are sound, so the float is the value itself
        if node.kind == nodes.HOLE:
            raise TooCostly
        return contenders(node)

    if solver.met_loops and solver.states > _MOST_POSITIONS_ON_LOOPS:
        raise TooCostly
    graph, _ = unfolded(solver, start, follow, _MOST_WORK)
    worth = [Fraction(vertex.worth) for vertex in graph]
    try:
        sorter = TopologicalSorter({at: [to for _, to in vertex.edges] for at, vertex in enumerate(graph)})
        order = list(sorter.static_order())
    except CycleError:
        return _with_loops(graph, budget)
    for at in order:
        budget.tick(lambda: "Working out exact values")
        if graph[at].edges:
            worth[at] = _affordable(Fraction(one_step(graph[at], worth)))
    return worth[0]


def _affordable(fraction: Fraction) -> Fraction:
    if fraction.denominator.bit_length() > _MOST_BITS:
        raise TooCostly
    return fraction


def _with_loops(graph: Graph, budget: Budget) -> Fraction:
    """Fixes a choice everywhere, solves that play exactly, and checks that nobody could do better.

    A side must also be able to make play end, unless endless play would suit it as well.
    """
    ways = {kind: way_out(graph, kind) for kind in (nodes.MOST, nodes.LEAST)}
    onward: list[dict[int, Fraction]] = []
    for at, vertex in enumerate(graph):
        onward.append(chances := dict[int, Fraction]())
        if vertex.kind == nodes.CHANCE:
            total = sum(weight for weight, _ in vertex.edges)
            for weight, child in vertex.edges:
                chances[child] = chances.get(child, 0) + Fraction(weight, total)
        elif vertex.edges:
            chances[ways[vertex.kind].get(at, vertex.edges[0][1])] = Fraction(1)
    worth = _solved(graph, onward, budget)
    for kind, sign in ((nodes.MOST, 1), (nodes.LEAST, -1)):
        if any(sign * own > 0 and at not in ways[kind] for at, own in enumerate(worth)):
            raise TooCostly
    if any(vertex.edges and one_step(vertex, worth) != own for vertex, own in zip(graph, worth, strict=True)):
        raise TooCostly
    return worth[0]


def _solved(graph: Graph, onward: list[dict[int, Fraction]], budget: Budget) -> list[Fraction]:
    """Takes the vertices out, last first, and then works out their values from the first on."""
    worth = [Fraction(0 if vertex.edges else vertex.worth) for vertex in graph]
    before: list[set[int]] = [set() for _ in graph]
    for at, others in enumerate(onward):
        for other in others:
            before[other].add(at)
    work = 0
    for at in reversed(range(len(graph))):
        if 0 < (stays := onward[at].pop(at, 0)) < 1:  # at 1, play is endless and the worth stays 0
            worth[at] /= 1 - stays
            onward[at] = {other: chance / (1 - stays) for other, chance in onward[at].items()}
        for earlier in (one for one in before[at] if one < at):
            budget.tick(lambda: "Working out exact values")
            through = _affordable(onward[earlier].pop(at))
            work += (1 + len(onward[at])) * (1 + through.denominator.bit_length() // 512)
            if work > _MOST_WORK:
                raise TooCostly
            worth[earlier] += through * worth[at]
            for other, chance in onward[at].items():
                onward[earlier][other] = onward[earlier].get(other, 0) + through * chance
                before[other].add(earlier)
    for at, others in enumerate(onward):
        worth[at] = _affordable(worth[at] + sum(chance * worth[other] for other, chance in others.items()))
    return worth
