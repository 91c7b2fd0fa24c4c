"""The game as a graph: numbered positions with their groups, and the moves from each."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction
from itertools import pairwise
from math import prod

import numpy as np
from numpy.typing import NDArray

from ruleslawyer.analysis.no_roles.fitness import Unfit, singled_out
from ruleslawyer.analysis.no_roles.programs import with_groups
from ruleslawyer.budget import Budget
from ruleslawyer.errors import EngineFault
from ruleslawyer.explore import listing, reaching_words
from ruleslawyer.explore.layout import Words, column
from ruleslawyer.explore.listing import Listing, Numbering
from ruleslawyer.explore.native import NativeStep
from ruleslawyer.ir.expr import Var
from ruleslawyer.ir.program import Position, Program

# The ways that play ends are numbered before the positions.
WIN, LOSS, HOLE, START = range(4)
_ENDINGS = np.zeros(8, np.int64)
_ENDINGS[[reaching_words.WIN, reaching_words.LOSS, reaching_words.HOLE]] = WIN, LOSS, HOLE


class TooMuchWork(Exception):
    """The work went past the count that it was given."""


class Work:
    """Counts the paths followed, and minds the limits."""

    def __init__(self, budget: Budget, most: float = float("inf")) -> None:
        self.budget, self._most, self.paths = budget, most, 0

    def add(self, paths: int) -> None:
        self.paths += paths
        self.budget.tick(lambda: f"Looking for the best shared strategy: {self.paths:,} moves")
        if self.paths > self._most:
            raise TooMuchWork


@dataclass(frozen=True, slots=True)
class Moment:
    """The players decide, or nobody does. A step has several if chance comes first."""

    chance: Fraction
    options: tuple[tuple[int, ...], ...]  # each seat's picks, or just -1 if it does not choose
    leads_to: NDArray[np.int32]  # for each path, in the order of the picks
    starts: list[int] | None  # if chance follows: where the paths of each joint choice start
    chances: list[Fraction] | None  # and each path's, given the choice

    def cases(self) -> Iterator[list[tuple[int, Fraction]]]:
        """For each joint choice, what it may lead to."""
        nodes = self.leads_to.tolist()
        paths = list(zip(nodes, self.chances or [Fraction(1)] * len(nodes), strict=True))
        return (
            paths[start:end] for start, end in pairwise([*(self.starts or range(len(nodes))), len(nodes)])
        )


class Graph:
    def __init__(self, program: Program, sizes: Var, work: Work, *, as_one: bool) -> None:
        self._sizes, self._work, self._as_one, self._paths = sizes, work, as_one, 0
        self._program = with_groups(program, sizes, as_one=as_one)
        self.step = NativeStep(Listing(self._program, in_full=True), work.budget)
        self.layout = self.step.layout
        self._numbering = Numbering(self.layout.words, work.budget)
        self.states = np.zeros((1024, self.layout.words), np.int64)
        self._numbered(self.layout.pack(self._program, self._program.start())[None])

    def __len__(self) -> int:
        return START + len(self._numbering)

    def _numbered(self, states: Words) -> Words:
        nodes = self._numbering.numbers(states) + (START - 1)
        if len(self) > len(self.states):
            self.states = np.resize(self.states, (2 * len(self), self.layout.words))
        self.states[nodes] = states
        return nodes

    def node_of(self, position: Position, sizes: tuple[int, ...]) -> int:
        state = self.layout.pack(self._program, position._replace(cells=(*position.cells, sizes)))[None]
        if not position.step:
            return START
        self.step.reduce(state, np.zeros(1, np.int64))
        return int(self._numbered(state)[0])

    def live(self, step: int) -> frozenset[Var]:
        return self.step.compiler.cut.live_at_step[step]

    def largest_groups(self, states: Words) -> Words:
        largest = np.zeros(len(states), np.int64)
        for spot in self.layout.spots.get(self._sizes, ()):
            np.maximum(largest, column(states, spot), out=largest)
        return largest + 1

    def groups(self, node: int) -> list[int]:
        """Their sizes, in the order of the seats."""
        state, spots = self.states[node].tolist(), self.layout.spots.get(self._sizes)
        if node == START or not spots:
            return [self._sizes.size]
        groups: list[int] = []
        while (seat := sum(groups)) < len(spots):
            groups.append((state[spots[seat].word] >> spots[seat].shift & spots[seat].mask) + 1)
        return groups

    def moments(self, node: int) -> list[Moment]:
        moments, state, groups = self._moments(node), self.states[node].tolist(), self.groups(node)
        fields = [[state[one.word] >> one.shift & one.mask for one in own] for own in self.layout.seat_chunks]
        heads = [sum(groups[:at]) for at, size in enumerate(groups) for _ in range(size)]
        for by_seat in (fields, *(moment.options for moment in moments)):
            if len(heads) != len(by_seat) or any(
                by_seat[seat] != by_seat[head] for seat, head in enumerate(heads)
            ):
                raise singled_out()
        return moments

    def _moments(self, node: int) -> list[Moment]:
        self.step.keep_up_with(self._paths)
        records = self.step.records(self.states[node])
        self._paths += len(records)
        self._work.add(len(records))
        states, told = records[:, : self.layout.words], records[:, self.layout.words :]
        if told[:, listing.MOMENTS].max() > 1:
            name = self._program.steps[self.layout.unpack(self.states[node].tolist()).step].name
            raise Unfit("one round of choices in a step", f"'{name}' has more. Split it into several steps")
        nodes, goes_on = _ENDINGS[told[:, listing.ENDING]], told[:, listing.ENDING] == 0
        nodes[goes_on] = self._numbered(states[goes_on])
        if (told[:, listing.WHOLE] == 1).all():
            return [Moment(Fraction(1), self._options(told, len(told)), nodes.astype(np.int32), None, None)]
        if not told[:, listing.WHOLE].all():
            raise Unfit("the chances of a step to fit in 62 bits", "here they do not. Split the step")
        cuts = np.flatnonzero(np.diff(told[:, listing.MOMENT])) + 1
        return list(map(self._with_chance, np.split(told, cuts), np.split(nodes, cuts)))

    def _with_chance(self, told: Words, nodes: Words) -> Moment:
        starts = [0, *(np.flatnonzero(np.diff(told[:, listing.PICKS :], axis=0).any(axis=1)) + 1).tolist()]
        options, leads_to = self._options(told, len(starts)), nodes.astype(np.int32)
        if len(starts) == len(nodes):
            return Moment(
                Fraction(*told[0, [listing.PART, listing.WHOLE]].tolist()), options, leads_to, None, None
            )
        chances = [Fraction(*pair) for pair in told[:, [listing.PART, listing.WHOLE]].tolist()]
        chance = sum(chances[: [*starts, len(nodes)][1]], Fraction(0))
        return Moment(chance, options, leads_to, starts, [one / chance for one in chances])

    def _options(self, told: Words, choices: int) -> tuple[tuple[int, ...], ...]:
        options = tuple(
            tuple((np.flatnonzero(np.bincount(picks)) - 1).tolist()) for picks in told[:, listing.PICKS :].T
        )
        if not self._as_one and prod(map(len, options)) != choices:
            raise EngineFault("what one player may choose depends on what another chooses at the same time")
        return options
