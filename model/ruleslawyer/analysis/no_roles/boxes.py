"""A closer bound on the loss of one large group, by branch and bound over boxes of mixes.

In a box, a mix is the lowest corner plus a rest. No coefficient of the loss is negative, so it only falls if
the products of two different options' rests are left out. What remains is a sum of convex functions of one
option each, and spending the rest on the gentlest slopes first gives a floor for that.
"""

from math import comb

import numpy as np

from ruleslawyer.analysis.no_roles.crowds import MARGIN, TINY, Floats

_BATCH = 128
_GRID = 2.0**30  # corners lie on it, so their sums are exact
_MARKS = np.round(np.r_[0, np.geomspace(1 / 24, 1, 12)] * 1024) / 1024  # where slopes are taken, along a side


def closer_bound(losses: Floats, rounds: int, enough: float) -> float:
    """`losses` has an axis for each member. The search ends early if the bound gets to `enough`."""
    lows, highs = np.zeros((1, len(losses))), np.ones((1, len(losses)))
    floors, rests = _floors(losses, lows, highs)
    for _ in range(rounds):
        order = np.argsort(floors, kind="stable")
        split, kept = np.split(order, [min(_BATCH, int((floors < enough).sum()))])
        if not len(split):
            break
        low, high, rest, rows = lows[split], highs[split], rests[split], np.arange(len(split))
        side = (rest * (_slopes(losses, low + rest) - _slopes(losses, low))).argmax(axis=1)
        cut = low[rows, side] + np.floor(rest[rows, side] * 0.6 * _GRID) / _GRID
        above, below = low.copy(), high.copy()
        above[rows, side] = below[rows, side] = cut
        low, high = np.r_[low, above], np.r_[below, high]
        low = np.maximum(low, high + 1 - high.sum(axis=1, keepdims=True))
        has_a_mix = (high.sum(axis=1) >= 1) & (low.sum(axis=1) <= 1)
        low, high = low[has_a_mix], high[has_a_mix]
        floor, rest = _floors(losses, low, high)
        floor = np.maximum(floor, np.tile(floors[split], 2)[has_a_mix])
        lows, highs = np.r_[lows[kept], low], np.r_[highs[kept], high]
        floors, rests = np.r_[floors[kept], floor], np.r_[rests[kept], rest]
    bound = float(floors.min()) * (1 - MARGIN)
    return bound if bound > TINY else 0.0


def _contractions(losses: Floats, mixes: Floats) -> list[Floats]:
    """For each mix, the loss with the picks of 0, 1, 2 and more members left open, as flat rows."""
    width = len(losses)
    found = [mixes @ losses.reshape(width, -1)]
    while len(found) < losses.ndim:
        found.append((mixes[:, None, :] @ found[-1].reshape(len(mixes), width, -1))[:, 0])
    return [*found[::-1], losses.reshape(1, -1)]


def _slopes(losses: Floats, mixes: Floats) -> Floats:
    return _contractions(losses, mixes)[1]


def _floors(losses: Floats, lows: Floats, highs: Floats) -> tuple[Floats, Floats]:
    """For each box a loss that no mix in it gets below, and the rest that comes nearest."""
    size, width = losses.ndim, len(losses)
    corner, *left_open = _contractions(losses, lows)
    spare = 1 - lows.sum(axis=1, keepdims=True)
    marks = np.minimum(highs - lows, spare)[:, :, None] * _MARKS
    slopes = np.zeros_like(marks[:, :, 1:])
    for power, flat in reversed(list(enumerate(left_open, 1))):
        same_pick = flat[:, np.arange(width) * sum(width**axis for axis in range(power))]
        slopes = slopes * marks[:, :, :-1] + power * comb(size, power) * same_pick[:, :, None]
    slopes, lengths = slopes.reshape(len(lows), -1), np.diff(marks).reshape(len(lows), -1)
    order = np.argsort(slopes, axis=1, kind="stable")
    lengths = np.take_along_axis(lengths, order, axis=1)
    spent = np.empty_like(lengths)
    np.put_along_axis(spent, order, np.clip(spare - (lengths.cumsum(axis=1) - lengths), 0, lengths), axis=1)
    return corner[:, 0] + (spent * slopes).sum(axis=1), spent.reshape(len(lows), width, -1).sum(axis=2)
