"""The part of a solved game that best play can reach, as a graph small enough for Python."""

from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction

from ruleslawyer.analysis.exact import TooCostly
from ruleslawyer.explore import nodes
from ruleslawyer.explore.solver import Node, Solver, State


@dataclass
class Vertex:
    kind: int  # MOST, LEAST or CHANCE, or ENDING for one whose value is known
    worth: Fraction | float = 0.0  # for the others, a guess
    edges: list[tuple[int, int]] = field(default_factory=list)  # a weight, and a vertex


Graph = list[Vertex]
"""Play starts at the first vertex."""


def contenders(node: Node) -> list[tuple[int, int, Node]]:
    """The edges that the bounds do not show to be worse than another, for whoever chooses."""
    if node.kind == nodes.MOST:
        return [edge for edge in node.edges() if edge[2].high >= node.low]
    return [edge for edge in node.edges() if node.kind == nodes.CHANCE or edge[2].low <= node.high]


def unfolded(
    solver: Solver, start: State, follow: Callable[[Node], Iterable[tuple[int, int, Node]]], most_work: int
) -> tuple[Graph, dict[Hashable, int]]:
    """Also gives the vertex of each state. A node ends play if `follow` gives no edges for it."""
    numbers: dict[Hashable, int] = {start: 0}
    pending: list[Node | State] = [start]
    graph, work = Graph(), 0

    def number(node: Node) -> int:
        key = node.state() if node.kind == nodes.POSITION else node
        if key not in numbers:
            numbers[key] = len(pending)
            pending.append(key)
        return numbers[key]

    for item in pending:
        node = item if isinstance(item, Node) else solver.choices(item)
        edges = [(1, number(node))] if node.kind == nodes.POSITION else []
        edges += ((weight, number(child)) for _, weight, child in follow(node))
        if (
            work := work + len(edges) + (0 if item is node else 3 + len(node.graph.words) // 500)
        ) > most_work:
            raise TooCostly
        kind = node.kind if node.kind in (nodes.MOST, nodes.CHANCE) else nodes.LEAST
        graph.append(Vertex(kind if edges else nodes.ENDING, node.low, edges))
    return graph, numbers


def way_out(graph: Graph, chooser: int) -> dict[int, int]:
    """Where the chooser can give play a chance to end, nearest first, each with its way on."""
    before: list[list[int]] = [[] for _ in graph]
    for at, vertex in enumerate(graph):
        for _, child in vertex.edges:
            before[child].append(at)
    needs = [1 if vertex.kind in (chooser, nodes.CHANCE) else len(vertex.edges) for vertex in graph]
    ways = {at: at for at, vertex in enumerate(graph) if not vertex.edges}
    for child in (found := list(ways)):
        for at in before[child]:
            needs[at] -= 1
            if not needs[at]:
                ways[at] = child
                found.append(at)
    return ways


def one_step(vertex: Vertex, worth: list[Fraction] | list[float]) -> Fraction | float:
    if vertex.kind == nodes.CHANCE:
        total = sum(weight for weight, _ in vertex.edges)
        return sum(weight * worth[child] for weight, child in vertex.edges) / total
    pick = max if vertex.kind == nodes.MOST else min
    return pick(worth[child] for _, child in vertex.edges)
