"""The exact set of states seen, and the rounds in which states are expanded into it."""

from collections.abc import Callable, Iterator

import numpy as np

from ruleslawyer.budget import Budget
from ruleslawyer.explore import context
from ruleslawyer.explore import shapes as at
from ruleslawyer.explore.grouping import Grouper, Work, one_by_one
from ruleslawyer.explore.kernel_library import Kernels
from ruleslawyer.explore.layout import Words
from ruleslawyer.explore.native import Crew, NativeStep, address, aligned_zeros, too_many_paths
from ruleslawyer.explore.variants import Searching, Weighing
from ruleslawyer.ir.program import MOST_SUCCESSORS

_FIRST_BITS = 6
_FULLEST = 0.7
_PATHS_A_ROUND = 4_000_000  # few enough that Ctrl-C is heard
_FILED_A_ROUND = 800_000  # few enough that the buckets stay in the cache
_LANE_GAIN = 3  # so many moves in lanes take about as long as one of the ordinary step
_PATHS_FOR_A_CREW = 8_000  # below this, waking a thread costs more than it saves


class Table:
    """With `weighing`, each state has a chance beside it."""

    def __init__(self, step: NativeStep[Searching] | NativeStep[Weighing], budget: Budget) -> None:
        self.step, self._budget = step, budget
        self.words, self._weighing = step.layout.words, isinstance(step.compiler, Weighing)
        self.kernels, self.crew = Kernels("kernels", self.words, budget), Crew(min(budget.threads, at.PARTS))
        self.rows = np.zeros((at.SHARDS, at.SHARD_ROW), np.int64)
        self._shards = [self._new_shard(shard, _FIRST_BITS) for shard in range(at.SHARDS)]
        # Beyond one state's records, there is room for those that pile up.
        self.scratch = [
            step.new_scratch(MOST_SUCCESSORS + (1 << at.RECENT_BITS)) for _ in range(self.crew.size)
        ]
        # One for each part and not each thread, so that the rounds do not depend on the number of threads.
        self._recent = np.zeros((at.PARTS, 1 << at.RECENT_BITS, self.words), np.int64)
        self._lines = np.empty((self.crew.size, at.SIFTED), np.int64)
        self.grouper = Grouper(step.compiler, self.crew, budget)
        self.contexts = step.new_context(at.PARTS)
        self._job = np.zeros(at.ROUND_ROW, np.int64)
        self._fills = np.zeros((at.PARTS, at.SHARDS), np.int64)
        self._buckets = np.empty((at.PARTS * at.SHARDS, 0), np.int64)
        self._grow_buckets()
        self.paths = self._plain_paths = 0

    def __len__(self) -> int:
        return int(self.rows[:, at.COUNT].sum())

    def _new_shard(self, shard: int, bits: int) -> Words:
        slots = aligned_zeros(1 << bits, self.words + self._weighing)
        self.rows[shard, [at.BASE, at.BITS]] = address(slots), bits
        return slots

    def _grow_buckets(self) -> None:
        # An odd number of cache lines, or the ends of the buckets would all compete for the same ones.
        words = 4 * self._buckets.shape[1] + 8 * 21
        self._budget.reserve(8 * words * len(self._buckets))
        self._buckets = np.empty((len(self._buckets), words), np.int64)

    def rounds(
        self, states: Callable[[], Words], work: Work, wanted: int, chances: Words | None = None
    ) -> Iterator[int]:
        """Expands the states into the table. Pauses after each round with the number of new states.

        Until the next round, `contexts` holds what the step wrote there, and `gather` lists the new states.
        The states may move meanwhile.
        """
        size = 2 * at.PARTS
        while len(items := work[:size]):
            if not self._expand(states(), items, wanted, chances):
                if isinstance(work, range) or not (work % at.LANES).any():
                    raise too_many_paths()
                work = one_by_one(work)
                continue
            paths = int(self.contexts[:, context.PATHS].sum())
            before, filed = len(self), int(self._fills.sum()) // (8 * (self.words + 1))
            self._make_room()
            self._together(
                lambda _: self.kernels.absorb(address(self._job), address(self.rows), self._weighing), filed
            )
            self.paths += paths
            self._plain_paths += paths * isinstance(work, range)
            yield len(self) - before
            growth = min(4, _PATHS_A_ROUND / (paths + 1), _FILED_A_ROUND / (filed + 1))
            work, size = work[size:], max(1, min(1 << 18, int(len(items) * growth)))
            size -= size % at.PARTS * (size > at.PARTS)  # each part then goes on where it left off

    def _together(self, work: Callable[[int], int], paths: int) -> None:
        self._job[at.TICKET] = 0
        self.crew.run(work, 1 if paths < _PATHS_FOR_A_CREW else None)

    def _expand(self, states: Words, items: Work, wanted: int, chances: Words | None) -> bool:
        """False if one of the items has too many paths."""
        job = self._job
        if isinstance(items, range):
            self.step.keep_up_with(self._plain_paths)
            step, batches, first, paths = self.step.address, 0, items.start, 16 * len(items)
        else:
            self.grouper.step.keep_up_with((self.paths - self._plain_paths) // _LANE_GAIN)
            step, batches, first, paths = self.grouper.step.address, address(items), 0, 256 * len(items)

        def work(member: int) -> int:
            scratch = self.scratch[member]
            room = MOST_SUCCESSORS * scratch.strides[0] + at.PILED_UP
            lines = address(self._lines[member])
            return self.kernels.expand(address(job), address(scratch), address(scratch) + room, lines)

        while True:
            self._fills.fill(0)
            self.contexts[:, context.SLOTS :] = 0 if self._weighing else -1
            self.contexts[:, context.WANTED], self.contexts[:, context.PATHS] = wanted, 0
            job[at.STEP :] = (
                step, address(states), 0 if chances is None else address(chances), first, first + len(items),
                address(self.contexts), self.contexts.shape[1],
                address(self._buckets), self._buckets.shape[1], address(self._fills),
                address(self.rows), batches, address(self._recent), 0,
            )  # fmt: skip
            self._together(work, paths)
            if job[at.TROUBLE]:
                self._recent.fill(0)  # the round starts again, and its successors are not in the table yet
            if job[at.TROUBLE] != at.BUCKET_FULL:
                return not job[at.TROUBLE]
            self._grow_buckets()

    def _make_room(self) -> None:
        needed = self.rows[:, at.COUNT] + self._fills.sum(axis=0) // (8 * (self.words + 1))
        crowded = np.flatnonzero(needed > _FULLEST * (1 << self.rows[:, at.BITS])).tolist()
        # A few shards at a time, so that the old and the new table never stand side by side.
        for start in range(0, len(crowded), self.crew.size):
            batch = crowded[start : start + self.crew.size]
            bits = [int(needed[shard] / _FULLEST).bit_length() for shard in batch]
            self._budget.tick(lambda: "Making room")
            self._budget.reserve(sum(8 * (self.words + self._weighing) << size for size in bits))

            def move(member: int, batch: list[int] = batch, bits: list[int] = bits) -> None:
                shard = batch[member]
                old, self._shards[shard] = self._shards[shard], self._new_shard(shard, bits[member])
                self.kernels.rehash(address(old), len(old), address(self.rows[shard]), self._weighing)

            self.crew.run(move, len(batch))

    def gather(self, states: Words, parents: np.ndarray) -> None:
        targets = address(states), address(parents)
        self._together(lambda _: self.kernels.gather(address(self._job), *targets), len(parents) // 4)

    def drain(self) -> tuple[Words, Words]:
        """Empties a weighing table into its states and their chances, the latter as raw words."""
        self._budget.reserve(8 * (self.words + 1) * len(self))
        states, chances = np.empty((len(self), self.words), np.int64), np.empty(len(self), np.int64)
        starts = [0, *self.rows[:, at.COUNT].cumsum().tolist()]
        members = self.crew.size if len(self) > _PATHS_FOR_A_CREW else 1

        def work(member: int) -> None:
            for shard in range(member, at.SHARDS, members):
                if starts[shard] < starts[shard + 1]:
                    targets = (
                        address(states) + 8 * self.words * starts[shard],
                        address(chances) + 8 * starts[shard],
                    )
                    self.kernels.drain(address(self.rows[shard]), *targets)

        self.crew.run(work, members)
        return states, chances

    def forget(self) -> None:
        """Empties the table, and keeps its size."""

        def clear(member: int) -> None:
            for shard in self._shards[member :: self.crew.size]:
                shard.fill(0)

        self.crew.run(clear)
        self._recent.fill(0)
        self.rows[:, at.COUNT] = 0

    def close(self) -> None:
        self.crew.close()
        self._shards, self.scratch = [], []
