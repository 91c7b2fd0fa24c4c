"""Orders states so that a step in lanes gets many at once, and says when that pays."""

from collections.abc import Callable

import numpy as np

from ruleslawyer.budget import Budget
from ruleslawyer.explore import shapes as at
from ruleslawyer.explore.bulk import Bulk, bulk_of
from ruleslawyer.explore.layout import Layout, Words
from ruleslawyer.explore.native import Crew, Kernels, address
from ruleslawyer.explore.symmetry import Reduction
from ruleslawyer.ir.slicing import Slice

SMALLEST_GROUP = 4.0  # on average. Below it, the ordinary step is quicker.
_SAMPLE = 200_000


def core_mask(layout: Layout, bulk: Bulk) -> Words:
    return ~np.array(layout.masks(bulk), np.uint64).view(np.int64)


def bulk_worth_having(cut: Slice, reduction: Reduction, layout: Layout, states: Words) -> Bulk:
    """The bulk, if enough of these states agree outside it, and otherwise nothing."""
    if not (bulk := bulk_of(cut, reduction.symmetry)):
        return bulk
    cores = states[-_SAMPLE:] & core_mask(layout, bulk)
    names = cores @ (np.arange(layout.words) * 0x1E3779B97F4A7C16 + 1)
    names.sort()
    return bulk if len(cores) >= SMALLEST_GROUP * (1 + np.count_nonzero(np.diff(names))) else frozenset()


class Grouper:
    def __init__(self, core: Words, crew: Crew, budget: Budget) -> None:
        self._core, self._crew, self._budget = core, crew, budget
        self._kernels = Kernels(len(core), budget, ("grouping_kernels",))
        self._groups = np.empty((crew.size, 2 << at.GROUP_BITS), np.int64)

    def group(self, states: Words, payloads: np.ndarray) -> None:
        """In place. Each state keeps its payload."""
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
        together(self._kernels.sort_bins, lambda member: address(self._groups[member]))
