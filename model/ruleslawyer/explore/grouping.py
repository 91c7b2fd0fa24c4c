"""Orders a layer of states so that a step in lanes gets many at once, where that pays."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from ruleslawyer.budget import Budget
from ruleslawyer.explore import shapes as at
from ruleslawyer.explore.bulk import bulk_of
from ruleslawyer.explore.lane_variants import SearchingInLanes, WeighingInLanes
from ruleslawyer.explore.layout import Words
from ruleslawyer.explore.native import Crew, Kernels, NativeStep, address
from ruleslawyer.explore.variants import Searching, Weighing

SMALLEST_LAYER = 10_000  # a smaller one says little, and is quick either way
SMALLEST_GROUP = 1.5  # on average. Below it, the ordinary step is quicker.
_TRIES = 4


class Grouper:
    def __init__(self, compiler: Searching | Weighing, crew: Crew, budget: Budget) -> None:
        self._compiler, self._crew, self._budget = compiler, crew, budget
        self._bulk = bulk_of(compiler.cut, compiler.reduction.symmetry)
        self.core = ~np.array(compiler.layout.masks(self._bulk), np.uint64).view(np.int64)
        self._tries_left, self._pays = _TRIES if self._bulk else 0, False

    def pays_after_ordering(self, states: Words, payloads: np.ndarray) -> bool:
        """Orders them in place, each with its payload."""
        if len(states) >= SMALLEST_LAYER and self._tries_left:
            self._pays = len(states) >= SMALLEST_GROUP * self._group(states, payloads)
            self._tries_left = _TRIES if self._pays else self._tries_left - 1
        return self._pays

    @cached_property
    def step(self) -> NativeStep[SearchingInLanes | WeighingInLanes]:
        plain = self._compiler
        kind = SearchingInLanes if isinstance(plain, Searching) else WeighingInLanes
        compiler = kind(plain.cut, plain.reduction, self._bulk)
        compiler.flags = plain.flags
        return NativeStep(compiler, self._budget, is_worth_it=True)

    @cached_property
    def _kernels(self) -> Kernels:
        return Kernels(len(self.core), self._budget, ("grouping_kernels",))

    def _group(self, states: Words, payloads: np.ndarray) -> int:
        """Gives the number of groups."""
        groups = np.empty((self._crew.size, 2 << at.GROUP_BITS), np.int64)
        self._budget.reserve(states.nbytes + payloads.nbytes)
        spare, spare_payloads = np.empty_like(states), np.empty_like(payloads)
        places = np.zeros((at.PARTS, 1 << at.BIN_BITS), np.int64)
        arrays = map(address, (states, payloads, spare, spare_payloads))
        job = np.array([0, *arrays, payloads.itemsize, len(states), address(self.core), address(places)])

        def together(kernel: Callable[[int, int], int], argument: Callable[[int], int]) -> int:
            job[at.G_TICKET] = 0
            return sum(self._crew.run(lambda member: kernel(address(job), argument(member))))

        together(self._kernels.deal, lambda _: False)
        places[:] = (places.T.cumsum().reshape(places.T.shape) - places.T).T
        together(self._kernels.deal, lambda _: True)
        return together(self._kernels.sort_bins, lambda member: address(groups[member]))
