"""Goes through a contest choice by choice in the interpreter, and asks the solver the way."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

from ruleslawyer.analysis.best.goals import Goal, Side
from ruleslawyer.analysis.exact import TooCostly
from ruleslawyer.analysis.narration import sentence
from ruleslawyer.explore import nodes
from ruleslawyer.explore.solver import Node, Solver, State
from ruleslawyer.interpreter.machine import Cells, Told, trace, value_of
from ruleslawyer.ir.expr import Var
from ruleslawyer.ir.program import Choose, Finish, Picks, Position, Reward, Say

Chosen = dict[Var, int]
"""The picks so far in a step, and for each move whether it slipped."""


class Standing(NamedTuple):
    position: Position
    left: int  # slips
    slipped: bool = False  # in this turn


@dataclass(frozen=True)
class Halt:
    """How far some picks take a step: to another choice, or to its finish."""

    at: Choose | Finish
    cells: Cells
    told: list[Told]
    picks: Picks
    worth: int

    def weights(self) -> dict[int, int]:
        assert isinstance(self.at, Choose)
        weights = (value_of(weight, self.cells) for weight in self.at.weights)
        return {pick: weight for pick, weight in enumerate(weights) if weight}


class Part(NamedTuple):
    """One player's share of a move."""

    pick: Var
    seat: int
    options: list[int]


class Walker:
    def __init__(self, goal: Goal, side: Side, solver: Solver) -> None:
        self.goal, self.side, self.solver, self.contest = goal, side, solver, goal.contest
        self.work, self.most_work = 0, inf  # in statements

    def start(self, left: int) -> Standing:
        program = self.contest.program
        marks = tuple(int(seat in self.side) for seat in range(program.players))
        cells = zip(program.fields, program.start().cells, strict=True)
        return Standing(
            Position(0, tuple(marks if var is self.contest.side else own for var, own in cells)), left
        )

    def state(self, standing: Standing) -> State:
        extra = {self.contest.left: (standing.left,), self.contest.slipped: (int(standing.slipped),)}
        return self.solver.state(standing.position, extra)

    def spend(self, work: int) -> None:
        self.solver.budget.tick(lambda: "Writing out a strategy")
        self.work += work
        if self.work > self.most_work:
            raise TooCostly

    def run(self, standing: Standing, chosen: Chosen) -> Halt:
        told, picks, worth = list[Told](), list[int](), 0
        for stmt, cells in trace(self.contest.program, standing.position):
            self.work += 1
            if isinstance(stmt, Choose):
                if stmt.pick not in chosen:
                    break
                cells[stmt.pick] = (chosen[stmt.pick],)
                picks.append(chosen[stmt.pick])
            elif isinstance(stmt, Say) and stmt.role in ("choice", "event", "ending"):
                told.append(Told(stmt, dict(cells)))
            elif isinstance(stmt, Reward):
                worth += value_of(stmt.amount, cells)
        self.spend(0)
        assert isinstance(stmt, Choose | Finish)
        return Halt(stmt, cells, told, tuple(picks), worth)

    def slips_in(self, chosen: Chosen) -> int:
        return (
            sum(chosen.get(move, 0) for move in set(self.contest.moves.values())) if self.contest.slips else 0
        )

    def may_slip(self, standing: Standing, chosen: Chosen) -> bool:
        return standing.left > 0 and not standing.slipped and not self.slips_in(chosen)

    def after(self, standing: Standing, chosen: Chosen, halt: Halt) -> Standing:
        assert isinstance(halt.at, Finish)
        program, slips = self.contest.program, self.slips_in(chosen)
        position = Position(halt.at.step, tuple(halt.cells[var] for var in program.fields))
        same_turn = not program.steps[position.step].is_turn and standing.left > slips
        return Standing(position, standing.left - slips, same_turn and (standing.slipped or slips > 0))

    def parts(self, standing: Standing, chosen: Chosen, halt: Halt) -> list[Part]:
        """The move that begins where play has halted."""
        assert isinstance(halt.at, Choose)
        moves, parts = self.contest.moves, list[Part]()
        move = moves[halt.at.pick]
        while isinstance(halt.at, Choose) and halt.at.seat and moves[halt.at.pick] is move:
            parts.append(Part(halt.at.pick, value_of(halt.at.seat, halt.cells), list(halt.weights())))
            if sum(other is move for other in moves.values()) == len(parts):
                break
            halt = self.run(standing, chosen | {part.pick: part.options[0] for part in parts})
        return parts

    def words(self, standing: Standing, chosen: Chosen, parts: list[Part], part: Part, pick: int) -> str:
        """What is said of one option."""
        earlier = chosen | {one.pick: one.options[0] for one in parts[: parts.index(part)]}
        said = self.run(standing, earlier | {part.pick: pick}).told[len(self.run(standing, earlier).told) :]
        return next((sentence(told) for told in said if told.say.role == "choice"), "")

    def follow(self, node: Node, chosen: Chosen) -> Node:
        """Where the picks lead in the solver's graph, which leaves out choices that make no difference."""
        while True:
            node = node.unslipped
            if node.kind == nodes.POSITION and self.solver.is_part_made(node.state()):
                node = self.solver.choices(node.state(reduced=False))
            elif (site := node.site) in chosen:
                node = next(child for pick, _, child in node.edges() if pick == chosen[site])
            else:
                return node

    def plan(
        self, node: Node, ours: list[Part], prefer: Callable[[Var, int, Node], tuple[float, ...]]
    ) -> Chosen:
        """The best picks for the side's parts of a move. Of equally good ones, the least by `prefer`."""
        planned = {part.pick: part.options[0] for part in ours}
        while (site := node.site) in planned:
            pick, _, child = min(good_edges(node), key=lambda edge: prefer(site, edge[0], edge[2]))
            planned[site], node = pick, self.follow(child, {})
        return planned


def good_edges(node: Node) -> list[tuple[int, int, Node]]:
    """The side's choices that keep what it is known to be able to force."""
    edges = list(node.edges())
    best = max(child.low for _, _, child in edges)
    enough = best if node.low == node.high else best - 1e-12 * abs(best)
    return [edge for edge in edges if edge[2].low >= enough]


def slips_from(planned: Chosen, ours: list[Part]) -> Iterator[tuple[Part, Chosen]]:
    for part in ours:
        yield from (
            (part, planned | {part.pick: pick}) for pick in part.options if pick != planned[part.pick]
        )
