"""Solves a contest natively, and shows Python the choices within any position's step."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from math import inf
from typing import NamedTuple

import numpy as np

from ruleslawyer.budget import Budget
from ruleslawyer.explore import context
from ruleslawyer.explore import nodes as at
from ruleslawyer.explore.contest import Contest
from ruleslawyer.explore.contesting import Contesting
from ruleslawyer.explore.kernel_library import Kernels
from ruleslawyer.explore.layout import Spot, Words
from ruleslawyer.explore.native import NativeStep, address, too_many_paths
from ruleslawyer.ir.expr import Var
from ruleslawyer.ir.program import MOST_SUCCESSORS, Position

_WORK_BETWEEN_LOOKS = 1_000_000

State = tuple[int, ...]


class OutOfWork(Exception):
    """The solver has looked at as many moves as it was allowed to."""


@dataclass(frozen=True, eq=False)
class _Graph:
    words: memoryview
    floats: "memoryview[float]"
    state_words: int
    sites: list[Var]


class Node(NamedTuple):
    """A choice within a step, or a leaf. One that the solver had no need of has the widest bounds."""

    graph: _Graph
    place: int

    @property
    def kind(self) -> int:
        return self.graph.words[self.place + at.KIND]

    @property
    def low(self) -> float:
        return self.graph.floats[self.place + at.LOW]

    @property
    def high(self) -> float:
        return self.graph.floats[self.place + at.HIGH]

    @property
    def site(self) -> Var | None:
        """The pick that is made here."""
        site = self.graph.words[self.place + at.SITE]
        return self.graph.sites[site - 1] if site > 0 else None

    @property
    def unslipped(self) -> "Node":
        """After a planned move: what follows if that move is the one made."""
        site = self.graph.words[self.place + at.SITE]
        return Node(self.graph, -site) if site < 0 else self

    def state(self, *, reduced: bool = True) -> State:
        first = self.place + at.STATE + (0 if reduced else self.graph.state_words)
        return tuple(self.graph.words[first : first + self.graph.state_words])

    def edges(self) -> Iterator[tuple[int, int, "Node"]]:
        """Each pick, with its weight and where it leads."""
        words, first = self.graph.words, self.place + at.EDGES
        for edge in range(first, first + 2 * words[self.place + at.COUNT], 2):
            weight, pick = divmod(words[edge + 1], 1 << at.PICK_BITS)
            yield pick, weight, Node(self.graph, words[edge])


class Solver:
    """With `is_sure`, chance is against the side as well. After an exception, only the counts are of use."""

    def __init__(
        self, contest: Contest, budget: Budget, *, is_sure: bool = False, most_work: float = inf
    ) -> None:
        self.contest, self.is_sure, self.budget, self._most_work = contest, is_sure, budget, most_work
        self._step = NativeStep(compiler := Contesting(contest.cut()), budget)
        self._words, self._sites = compiler.layout.words, list(compiler.sites)
        shared = (var for var in contest.program.fields if not var.per_seat)
        self._shared = [spot for var in shared for spot in compiler.layout.spots.get(var, ())]
        self.symmetry = compiler.reduction.symmetry
        self._kernels = Kernels("solving", self._words, budget)
        self._context = self._step.new_context()[0]
        self._job = job = np.zeros(at.JOB_WORDS, np.int64)
        job.view(np.float64)[at.BOTTOM : at.ENOUGH + 1] = (contest.bottom, contest.top) * 2
        self._forgotten = 0
        job[[at.SLIP_PART, at.SLIP_WHOLE]] = contest.slip_chance.as_integer_ratio()
        axes = compiler.most_choices if contest.slips or contest.slip_chance else 0
        job[[at.CONTEXT, at.IS_SURE, at.GROWTH]] = address(self._context), is_sure, at.STATE + 12 * axes
        self._arrays: dict[int, Words] = {}
        for need in (at.NEEDS_NODES, at.NEEDS_LEAVES, at.NEEDS_DEPTH, at.NEEDS_TABLE):
            self._provide(need)

    @property
    def states(self) -> int:
        return self._forgotten + int(self._job[at.STATES])

    @property
    def paths(self) -> int:
        return int(self._job[at.PATHS])

    @property
    def met_loops(self) -> bool:
        return bool(self._job[at.LOOPS])

    @property
    def met_lopsided(self) -> bool:
        return bool(self._context[context.MARKED])

    def state(self, position: Position, extra: Mapping[Var, tuple[int, ...]]) -> State:
        """`extra` has the fields that the position lacks. Any other starts at its lowest."""
        program, left = self._step.program, extra.get(self.contest.left, (0,))[0]
        known = dict(zip(self.contest.program.fields, position.cells, strict=False)) | dict(extra)
        cells = tuple(known.get(var, (var.low,) * var.size) for var in program.fields)
        step = self.contest.step_for(position.step, left)
        return tuple(self._step.layout.pack(program, Position(step, cells)).tolist())

    def is_part_made(self, state: State) -> bool:
        return bool(self._step.program.steps[(state[0] & self._step.layout.step.mask) - 1].seats_done)

    def changed_on_the_table(self, state: State, other: State) -> list[Spot]:
        """The cells that differ, of those that belong to no seat."""
        differ = [own ^ theirs for own, theirs in zip(state, other, strict=True)]
        return [spot for spot in self._shared if differ[spot.word] >> spot.shift & spot.mask]

    def aim_for(self, worth: int | None) -> None:
        """From now on, values are worked out only far enough to tell whether they reach `worth`."""
        window = self._job.view(np.float64)[at.TOO_LITTLE : at.ENOUGH + 1]
        wanted = [self.contest.bottom, self.contest.top] if worth is None else [worth - 1, worth]
        if window.tolist() != wanted:
            window[:], self._forgotten, self._job[at.STATES] = wanted, self.states, 0
            self._arrays[at.TABLE].fill(0)

    def value_by_halving(self, state: State) -> tuple[float, float]:
        """Without chance, a few questions of yes or no need far fewer positions than the value does."""
        low, high = self.contest.bottom, self.contest.top
        while low < high:
            self.aim_for(worth := (low + high) // 2 + 1)
            least, most = self.value(state)
            if least < worth <= most:  # an open hole is in the way
                self.aim_for(None)
                return self.value(state)
            low, high = max(low, int(least)), min(high, int(most))
        return low, high

    def value(self, state: State) -> tuple[float, float]:
        """Sound bounds on what the side can force."""
        job, start = self._job, self._arrays[at.NODES]
        start[: at.STATE + self._words] = at.POSITION, *[0] * (at.STATE - 1), *state
        start.view(np.float64)[[at.LOW, at.HIGH]] = self.contest.bottom, self.contest.top
        job[at.NODE_TOP] = at.STATE + self._words
        while True:
            self.budget.tick(lambda: f"Working back from the endings: {self.states:,} positions")
            if self.paths > self._most_work:
                raise OutOfWork
            self._step.keep_up_with(self.paths)
            job[at.STEP], job[at.WORK] = self._step.address, _WORK_BETWEEN_LOOKS
            if (need := self._kernels.solve(address(job))) == at.SOLVED:
                low, high = self._arrays[at.NODES].view(np.float64)[[at.LOW, at.HIGH]].tolist()
                return low, high
            self._provide(need)

    def choices(self, state: State) -> Node:
        """Where the state's step begins, with the bounds that are known so far."""
        job, packed = self._job, np.array(state, np.int64)
        paths, job[at.NODE_TOP], job[at.STEP] = self.paths, 0, self._step.address
        while (root := self._kernels.branch(address(job), address(packed))) < 0:
            self._provide(root)
        job[at.PATHS] = paths
        raw = memoryview(self._arrays[at.NODES][: job[at.NODE_TOP]].tobytes())
        return Node(_Graph(raw.cast("q"), raw.cast("d"), self._words, self._sites), root)

    def _provide(self, need: int) -> None:
        job = self._job
        if need == at.NEEDS_NODES:
            job[at.NODE_ROOM] = max(1 << 16, 2 * job[at.NODE_ROOM])
            self._resize(at.NODES, job[at.NODE_ROOM], job[at.NODE_TOP])
        elif need == at.NEEDS_LEAVES:
            if job[at.MOST_LEAVES] == MOST_SUCCESSORS:
                raise too_many_paths()
            job[at.MOST_LEAVES] = min(MOST_SUCCESSORS, max(256, 4 * job[at.MOST_LEAVES]))
            tokens = (job[at.MOST_LEAVES] + 2) * (3 * self._step.compiler.most_choices + 2)
            self._resize(at.TOKENS, tokens, 0)
            self._resize(at.STACK, 2 * tokens, 0)
        elif need == at.NEEDS_DEPTH:
            job[at.DEPTH_ROOM] = max(1024, 2 * job[at.DEPTH_ROOM])
            self._resize(at.FRAMES, at.FRAME_WORDS * job[at.DEPTH_ROOM], at.FRAME_WORDS * job[at.DEPTH])
            self._resize(at.WAITING, job[at.DEPTH_ROOM], job[at.WAITING_TOP])
        elif need == at.NEEDS_TABLE:
            bits = max(12, int(job[at.BITS]) + (2 if job[at.BITS] < 20 else 1))
            self.budget.reserve(8 * (self._words + 2) << bits)
            old = self._arrays.get(at.TABLE, np.zeros((0, 1), np.int64))
            self._arrays[at.TABLE] = table = np.zeros((1 << bits, self._words + 2), np.int64)
            job[at.TABLE], job[at.BITS] = address(table), bits
            self._kernels.rehash(address(job), address(old), len(old))

    def _resize(self, name: int, words: int, in_use: int) -> None:
        """Pages that are never touched cost nothing."""
        self.budget.reserve(8 * int(in_use))
        grown = np.empty(words, np.int64)
        grown[:in_use] = self._arrays.get(name, grown)[:in_use]
        self._arrays[name], self._job[name] = grown, address(grown)
