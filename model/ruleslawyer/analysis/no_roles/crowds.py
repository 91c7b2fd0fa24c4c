"""Good dice for larger groups, or for several groups at once, and a loss that no dice get below.

Both take an array of losses with an axis for each seat, and the sizes of the groups in the same order.
"""

from functools import cache, reduce
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
N = TypeVar("N", bound=np.generic)

_DICE = (60, 10_000)  # their faces. The small one is used where it does as well.
_MOST_CELLS = 2_000_000
TINY = 1e-100
MARGIN = 1e-9  # far more than the rounding of a few powers and sums of positive floats


def as_one(losses: NDArray[N], groups: list[int]) -> NDArray[N]:
    """The entries in which each group picks one option, with an axis for each group."""
    picks = np.ix_(*(range(losses.shape[sum(groups[:at])]) for at in range(len(groups))))
    return losses[tuple(own for own, size in zip(picks, groups, strict=True) for _ in range(size))]


def loss_bound(losses: Floats, groups: list[int]) -> float:
    """Counts only the times that each group picks as one. By Hölder's inequality, that has a closed form."""
    floor = losses.min()
    # The margin is taken before the difference, which could otherwise magnify the rounding.
    least = np.maximum(as_one(losses, groups) * (1 - MARGIN) - floor, 0)
    for size in reversed(groups):
        lowest = least.min(axis=-1)
        if size > 1:
            spread = (np.maximum(least, TINY) ** (-1 / (size - 1))).sum(axis=-1) ** (1 - size)
            lowest = np.where(lowest > TINY, spread, 0)
        least = lowest
    bound = float((floor + least) * (1 - MARGIN))
    return bound if bound > TINY else 0.0


def good_mixes(losses: Floats, groups: list[int], tries: int, rounds: int) -> list[NDArray[np.int64]]:
    """For each group, the faces that each option gets. Starts from several mixes, and improves them all."""
    firsts = np.cumsum([0, *groups[:-1]]).tolist()
    widths = [losses.shape[first] for first in firsts]
    tries = max(2, min(tries, _MOST_CELLS // losses.size))
    mixes = [_starts(tries, width, at).copy() for at, width in enumerate(widths)]
    by_group = losses.reshape([width**size for width, size in zip(widths, groups, strict=True)])
    last = [np.moveaxis(by_group, at, -1).reshape(-1, many) for at, many in enumerate(by_group.shape)]
    paces = np.resize([1, 3, 1, 9], (tries, 1))  # a brisk one suits losses that hardly differ
    for done in range(rounds + 1):
        for at, size in enumerate(groups):
            others = [mixes[one] for one, many in enumerate(groups) for _ in range(many - (one == at))]
            before = sum(groups[:at])
            mates, others = others[before : before + size - 1], others[:before] + others[before + size - 1 :]
            if others:
                slopes = (_together(others) @ last[at]).reshape(tries, widths[at], -1)
                slopes = (slopes @ _together(mates)[:, :, None] if mates else slopes)[:, :, 0]
            else:
                slopes = _together(mates) @ last[at].reshape(-1, widths[at])
            loss = (slopes * mixes[at]).sum(axis=1)
            if done == rounds:
                break
            # Ratios do not mind that losses range over many powers of ten.
            pace = paces * 0.9 / (size - 1) if size > 1 else 1 + done / 4
            mix = mixes[at] * np.minimum((loss[:, None] + TINY) / (slopes + TINY), 4) ** pace + 1e-30
            mixes[at] = mix / mix.sum(axis=1, keepdims=True)
    best = [mix[loss.argmin()] for mix in mixes]

    def loss_of(faces: list[NDArray[np.int64]]) -> float:
        seats = [own[None] / own.sum() for own, size in zip(faces, groups, strict=True) for _ in range(size)]
        return float(_together(seats)[0] @ losses.ravel())

    return min(
        ([_in_faces(*own, die) for own in zip(best, groups, strict=True)] for die in _DICE), key=loss_of
    )


def _together(mixes: list[Floats]) -> Floats:
    return reduce(lambda a, b: (a[:, :, None] * b[:, None, :]).reshape(len(a), -1), mixes)


@cache
def _starts(tries: int, width: int, seed: int) -> Floats:
    """One even mix, and others that each favour a few options."""
    weights = np.random.default_rng(seed).random((tries, width)) ** 4 + 1e-3
    weights[0] = 1
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))


def _in_faces(mix: Floats, size: int, die: int) -> NDArray[np.int64]:
    # A player who is alone in a group gains nothing by dice.
    shares = die * (mix if size > 1 else np.eye(len(mix))[mix.argmax()])
    faces = shares.astype(np.int64)
    faces[np.argsort(faces - shares, kind="stable")[: die - faces.sum()]] += 1
    return faces
