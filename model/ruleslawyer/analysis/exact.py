"""Exact odds, as fractions, for games small enough to hold as a graph in Python."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable
from dataclasses import dataclass, field
from fractions import Fraction
from math import lcm
from typing import TypeVar

from ruleslawyer.budget import Budget
from ruleslawyer.ir.odds import Edge

S = TypeVar("S", bound=Hashable)

_MOST_DIGITS = 4000  # Python itself refuses to print much longer numbers


class TooCostly(Exception):
    pass


@dataclass
class Node:
    """A state. Its chances and mean rewards are all over the one denominator `whole`."""

    whole: int
    onward: dict[int, int] = field(default_factory=dict)
    gains: list[int] = field(default_factory=list)  # for each measure, and last for stopping at a hole
    can_finish: bool = False


@dataclass(frozen=True)
class Exact:
    sums: list[Fraction]  # as in Node.gains
    unbounded: set[int]  # the measures that go on being rewarded in play that cannot end
    states: int
    paths: int


def solve(
    start: S, edges: Callable[[S], Iterable[Edge[S]]], measures: int, budget: Budget, most_work: float
) -> Exact:
    nodes, paths = _graph(start, edges, measures, budget, most_work)
    waiting = Counter(other for node in nodes for other in node.onward)
    order = [0]
    for at in order:
        waiting.subtract(nodes[at].onward.keys())
        order += (other for other in nodes[at].onward if not waiting[other])
    if len(order) == len(nodes):
        return Exact(_without_loops(nodes, order), set(), len(nodes), paths)
    doomed = _doomed(nodes)
    unbounded = {measure for at in doomed for measure, gain in enumerate(nodes[at].gains) if gain}
    sums = (
        _with_loops(nodes, doomed, budget, most_work) if 0 not in doomed else [Fraction(0)] * (measures + 1)
    )
    return Exact(sums, unbounded, len(nodes), paths)


def _graph(
    start: S, edges: Callable[[S], Iterable[Edge[S]]], measures: int, budget: Budget, most: float
) -> tuple[list[Node], int]:
    states, numbers, nodes, paths = [start], {start: 0}, list[Node](), 0
    for state in states:
        budget.tick(lambda: f"Working out exact odds: {len(nodes):,} positions")
        found = list(edges(state))
        paths += len(found)
        if paths > most:
            raise TooCostly
        nodes.append(node := Node(lcm(*(edge.whole for edge in found)), gains=[0] * (measures + 1)))
        for part, whole, rewards, following, stops in found:
            part *= node.whole // whole
            if stops or any(rewards):
                node.gains = [
                    gain + part * reward for gain, reward in zip(node.gains, (*rewards, stops), strict=True)
                ]
            if following is None:
                node.can_finish = True
                continue
            if (number := numbers.setdefault(following, len(states))) == len(states):
                states.append(following)
            node.onward[number] = node.onward.get(number, 0) + part
    return nodes, paths


def _without_loops(nodes: list[Node], order: list[int]) -> list[Fraction]:
    """Whole numbers over one large denominator are many times quicker than fractions."""
    needs = [1] * len(nodes)
    for at in reversed(order):
        needs[at] = nodes[at].whole * lcm(*{needs[other] for other in nodes[at].onward})
        if needs[at].bit_length() > 3 * _MOST_DIGITS:
            raise TooCostly
    chances, sums = [needs[0], *[0] * (len(nodes) - 1)], [0] * len(nodes[0].gains)
    for at in order:
        share = chances[at] // nodes[at].whole
        for other, part in nodes[at].onward.items():
            chances[other] += share * part
        if any(nodes[at].gains):
            sums = [so_far + share * gain for so_far, gain in zip(sums, nodes[at].gains, strict=True)]
    return [Fraction(total, needs[0]) for total in sums]


def _doomed(nodes: list[Node]) -> set[int]:
    """The states from which play cannot finish."""
    before: list[list[int]] = [[] for _ in nodes]
    for at, node in enumerate(nodes):
        for other in node.onward:
            before[other].append(at)
    pending = [at for at, node in enumerate(nodes) if node.can_finish]
    doomed = set(range(len(nodes))) - set(pending)
    for at in pending:
        pending += (saved := doomed.intersection(before[at]))
        doomed -= saved
    return doomed


def _with_loops(nodes: list[Node], doomed: set[int], budget: Budget, most_work: float) -> list[Fraction]:
    """Takes the states out one by one, last first, and joins what led to each with what it led to."""
    onward = [
        {o: Fraction(part, node.whole) for o, part in node.onward.items() if o not in doomed}
        for node in nodes
    ]
    gains = [[Fraction(gain, node.whole) for gain in node.gains] for node in nodes]
    before: list[set[int]] = [set() for _ in nodes]
    for at, others in enumerate(onward):
        for other in others:
            before[other].add(at)
    work = 0
    for at in sorted(set(range(len(nodes))) - doomed, reverse=True):
        visits = 1 / (1 - onward[at].pop(at, Fraction(0)))
        for earlier in (one for one in before[at] if one < at):
            budget.tick(lambda: "Working out exact odds")
            through = onward[earlier].pop(at) * visits
            size = through.denominator.bit_length()
            work += (len(onward[at]) + len(gains[at])) * (3 + size // 256)
            if work > most_work or size > 3 * _MOST_DIGITS:
                raise TooCostly
            gains[earlier] = [
                own + through * gain for own, gain in zip(gains[earlier], gains[at], strict=True)
            ]
            for other, chance in onward[at].items():
                onward[earlier][other] = onward[earlier].get(other, 0) + through * chance
                before[other].add(earlier)
    if any(gain.denominator.bit_length() > 3 * _MOST_DIGITS for gain in gains[0]):
        raise TooCostly
    return gains[0]
