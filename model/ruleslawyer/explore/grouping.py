"""Orders a layer of states so that a step in lanes gets many at once, where that pays."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ruleslawyer.budget import Budget
from ruleslawyer.explore import shapes as at
from ruleslawyer.explore.bulk import bulk_of
from ruleslawyer.explore.kernel_library import Kernels
from ruleslawyer.explore.lane_variants import SearchingInLanes, WeighingInLanes
from ruleslawyer.explore.layout import Words
from ruleslawyer.explore.native import Crew, NativeStep, address
from ruleslawyer.explore.variants import Searching, Weighing

SMALLEST_LAYER = 10_000  # a smaller one says little, and is quick either way
SMALLEST_BATCH = 1.5  # on average. Below it, the ordinary step is quicker.
_TRIES = 4

Work = range | Words  # the numbers of states, or batches of them


class Grouper:
    def __init__(self, compiler: Searching | Weighing, crew: Crew, budget: Budget) -> None:
        self._compiler, self._crew, self._budget = compiler, crew, budget
        self._bulk = bulk_of(compiler.cut, compiler.reduction.symmetry)
        layout = compiler.layout
        self._core = np.array(layout.masks(set(layout.fields) - self._bulk), np.uint64).view(np.int64)
        self._core[0] |= layout.step.mask
        self._tries_left, self.pays = _TRIES if self._bulk else 0, False

    def work(self, states: Words, payloads: np.ndarray, first: int) -> Work:
        """For the states from number `first` on. It may reorder them in place, each with its payload."""
        is_telling = len(states) >= SMALLEST_LAYER
        if self._tries_left and (is_telling or (self.pays and len(states))):
            batches = self._batches(states, payloads, first)
            if is_telling:
                self.pays = len(states) >= SMALLEST_BATCH * len(batches)
                self._tries_left = _TRIES if self.pays else self._tries_left - 1
            if self.pays:
                return batches
        return range(first, first + len(states))

    @cached_property
    def step(self) -> NativeStep[SearchingInLanes | WeighingInLanes]:
        plain = self._compiler
        kind = SearchingInLanes if isinstance(plain, Searching) else WeighingInLanes
        compiler = kind(plain.cut, plain.reduction, self._bulk)
        compiler.flags = plain.flags
        return NativeStep(compiler, self._budget)

    @cached_property
    def _kernels(self) -> Kernels:
        return Kernels("grouping_kernels", self._compiler.layout.words, self._budget)

    def _batches(self, states: Words, payloads: np.ndarray, first: int) -> Words:
        groups = np.empty((self._crew.size, 2 << at.GROUP_BITS), np.int64)
        self._budget.reserve(states.nbytes + payloads.nbytes)
        spare, spare_payloads = np.empty_like(states), np.empty_like(payloads)
        places = np.zeros((at.PARTS, 1 << at.BIN_BITS), np.int64)
        arrays = map(address, (states, payloads, spare, spare_payloads))
        job = np.array([0, *arrays, payloads.itemsize, len(states), address(self._core), address(places)])

        def together(kernel: Callable[[int, int], int], argument: Callable[[int], int]) -> None:
            job[at.G_TICKET] = 0
            self._crew.run(lambda member: kernel(address(job), argument(member)))

        together(self._kernels.deal, lambda _: False)
        places[:] = (places.T.cumsum().reshape(places.T.shape) - places.T).T
        together(self._kernels.deal, lambda _: True)
        together(self._kernels.sort_bins, lambda member: address(groups[member]))
        together(self._kernels.list_batches, lambda _: first)
        lists = (
            spare.ravel()[len(states) * part // at.PARTS :][: places[0, part]] for part in range(at.PARTS)
        )
        ordered = np.sort(np.concatenate(list(lists)))
        # Each part of a round takes every PARTS-th batch, and is to get a run of neighbours.
        dealt, left_over = np.split(ordered, [len(ordered) - len(ordered) % at.PARTS])
        return np.concatenate([dealt.reshape(at.PARTS, -1).T.ravel(), left_over])


def one_by_one(batches: Words) -> Words:
    """The same states, each in a batch of its own."""
    widths = batches % at.LANES + 1
    lanes = np.arange(widths.sum()) - np.repeat(widths.cumsum() - widths, widths)
    singles: Words = (np.repeat(batches >> at.WIDTH_BITS, widths) + lanes) << at.WIDTH_BITS
    return singles
