"""The odds under a fixed policy: probability is pushed forward step by step, two layers at a time."""

from collections.abc import Generator, Iterator
from fractions import Fraction
from math import fsum, inf

import numpy as np

from ruleslawyer.budget import Budget
from ruleslawyer.explore import context
from ruleslawyer.explore.layout import Words
from ruleslawyer.explore.native import NativeStep
from ruleslawyer.explore.pausing import WaitingRoom
from ruleslawyer.explore.rational import exact_sums
from ruleslawyer.explore.search import reduced
from ruleslawyer.explore.symmetry import Reduction
from ruleslawyer.explore.table import Table
from ruleslawyer.explore.variants import Tracing, Weighing
from ruleslawyer.ir.odds import Edge, Tally
from ruleslawyer.ir.program import Flag, Outcome, Program

LARGE = 2_000_000  # moves in the coming layer, from which on lanes are tried
_NEGLIGIBLE = 1e-13
_MOST_LAYERS_OF_A_LOOP = 200_000


class Pusher:
    def __init__(self, program: Program, budget: Budget, *, in_stages: bool = True) -> None:
        self._budget = budget
        self._cut = reduced(program, Flag("cut_short").__eq__, in_stages=in_stages)
        self._reduction = Reduction.of(self._cut)
        self._step = NativeStep(Weighing(self._cut, self._reduction), budget)
        self.start = self._step.layout.pack(self._cut.program, self._cut.program.start())
        self.symmetry = self._reduction.symmetry
        self.states = self.transitions = self.widest = 0
        self.loops = self.settled = False
        self.is_cut_short = (
            False  # play stopped in a loop over seats, so their order decides the rewards so far
        )

    def layers(self) -> Generator[Tally, None, None]:
        """What is known after each layer. Can raise LimitReached."""
        table, slots = Table(self._step, self._budget), self._step.compiler.slots
        states, chances = self.start[np.newaxis], np.ones(1)
        sums, every_step = [0.0] * slots, context.FREE | context.TURNS
        landmark, is_large = _Landmark(states, chances, sums), False
        room = WaitingRoom(self._cut, self._step.layout, self._budget)
        try:
            for layer in range(1, 2**62):
                parts = [sums]
                coming = len(states) * table.paths / max(1, self.states - len(states))
                is_large |= coming > LARGE
                work = table.grouper.work(states, chances, 0) if is_large else range(len(states))
                for _ in table.rounds(states.view, work, every_step, chances.view(np.int64)):
                    parts.append(
                        table.contexts[:, context.SLOTS : context.SLOTS + slots]
                        .view(np.float64)
                        .sum(axis=0)
                        .tolist()
                    )
                    self._budget.tick(lambda: f"Working out the odds: {self.states + len(table):,} positions")
                sums = [fsum(column) for column in zip(*parts, strict=True)]
                del states, chances
                states, raw = table.drain()
                self.states, self.transitions = self.states + len(states), table.paths
                self.is_cut_short = bool(table.contexts[:, context.MARKED].any())
                self.widest = max(self.widest, len(states))
                states, chances = room.sort_out(states, raw.view(np.float64))
                # A chance can round to 0 and yet be there, so only an empty layer is the end.
                running = max(float(chances.sum()) + room.chance, 5e-324) if len(states) else 0.0
                # While plays wait, a layer is not all that is left, and so says nothing about the tail.
                may_recur = not room.is_open and landmark.may_recur(states)
                tail = landmark.tail(states, chances, sums) if may_recur else None
                self.loops |= tail is not None
                yield Tally(sums[:-1], sums[-1], running, tail and tail[:-1], tail[-1] if tail else inf)
                small = tail and all(
                    abs(more) <= _NEGLIGIBLE * abs(so_far) for more, so_far in zip(tail, sums, strict=True)
                )
                self.settled = not running or bool(small and running < _NEGLIGIBLE)
                if self.settled or (self.loops and layer > _MOST_LAYERS_OF_A_LOOP):
                    return
                if layer >= 16 and layer & (layer - 1) == 0 and not room.is_open:
                    if self.loops and running > (1 - 1e-9) * landmark.running:
                        return  # what is left goes round for ever, or as good as
                    landmark = _Landmark(states, chances, sums)
        finally:
            table.close()

    def exact_sums(self) -> list[Fraction]:
        """Once the layers have come to an end."""
        return exact_sums(
            NativeStep(Tracing(self._cut, self._reduction), self._budget), self.start, self._budget
        )

    def edges(self) -> "_Edges":
        return _Edges(NativeStep(Tracing(self._cut, self._reduction), self._budget))


class _Landmark:
    """An earlier layer. Once a later one is at most `ratio` times it, state by state, each further stretch
    of as many layers adds at most `ratio` times what the last one did.
    """

    def __init__(self, states: Words, chances: np.ndarray, sums: list[float]) -> None:
        self._states, self._chances, self._sums = states, chances, sums
        self.running = float(chances.sum())
        self._fingerprint = len(states), states.sum(axis=0).tolist()

    def may_recur(self, states: Words) -> bool:
        return self._fingerprint[0] == len(states) and self._fingerprint[1] == states.sum(axis=0).tolist()

    def tail(self, states: Words, chances: np.ndarray, sums: list[float]) -> list[float] | None:
        """A bound on what is still to come of each sum, if its rewards all have one sign."""
        then, now = np.lexsort(self._states.T), np.lexsort(states.T)
        if not np.array_equal(self._states[then], states[now]):
            return None
        with np.errstate(all="ignore"):
            ratio = float(np.nan_to_num(chances[now] / self._chances[then], nan=0.0).max())
        if ratio > 1 - 1e-9:
            return [inf] * len(sums)
        return [(new - old) * ratio / (1 - ratio) for new, old in zip(sums, self._sums, strict=True)]


class _Edges:
    """The paths from a reduced state, with exact chances."""

    def __init__(self, step: NativeStep[Tracing]) -> None:
        self._step = step

    def __call__(self, state: tuple[int, ...]) -> Iterator[Edge[tuple[int, ...]]]:
        columns, words = self._step.compiler.columns, self._step.layout.words
        part, whole, outcome = columns["part"], columns["whole"], columns["outcome"]
        rewards = slice(columns["first_pick"] - len(self._step.program.measures), columns["first_pick"])
        for row in self._step.records(np.array(state, np.int64)).tolist():
            if not row[whole]:
                raise OverflowError
            following = tuple(row[:words]) if row[outcome] == Outcome.NEXT else None
            yield Edge(row[part], row[whole], row[rewards], following, row[outcome] == Outcome.STOP)
