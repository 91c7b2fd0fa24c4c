"""Exact odds where play cannot repeat: a whole layer at a time, as whole numbers over one denominator."""

from fractions import Fraction
from math import gcd, lcm

import numpy as np

from ruleslawyer.budget import Budget
from ruleslawyer.explore.layout import Words
from ruleslawyer.explore.native import NativeStep
from ruleslawyer.explore.variants import Tracing
from ruleslawyer.ir.program import Outcome

_MOST_BITS = 12_000  # Python itself refuses to print much longer numbers


def exact_sums(step: NativeStep[Tracing], start: Words, budget: Budget) -> list[Fraction]:
    """For each measure, and last for stopping at a hole. Raises OverflowError if the numbers get too long."""
    columns, measures = step.compiler.columns, len(step.program.measures)
    states, chances, denominator = start[np.newaxis], np.array([1], object), 1
    sums = [Fraction(0)] * (measures + 1)
    while len(states):
        budget.tick(lambda: "Working out exact odds")
        paths, sources = step.all_records(states)
        wholes, which = np.unique(paths[:, columns["whole"]], return_inverse=True)
        denominator *= (common := lcm(*wholes.tolist()))
        if not 0 < denominator.bit_length() <= _MOST_BITS:
            raise OverflowError
        budget.reserve(len(paths) * (40 + denominator.bit_length() // 4))
        weights = chances[sources] * ((common // wholes.astype(object))[which] * paths[:, columns["part"]])
        outcomes = paths[:, columns["outcome"]]
        rewards = [*(paths[:, columns[f"reward{at}"]] for at in range(measures)), outcomes == Outcome.STOP]
        for at, amounts in enumerate(rewards):
            given = np.flatnonzero(amounts)
            sums[at] += Fraction(int((weights[given] * amounts[given]).sum()), denominator)
        goes_on = outcomes == Outcome.NEXT
        states, chances = _merged(paths[goes_on, : step.layout.words], weights[goes_on])
        shared = gcd(denominator, *chances)
        chances, denominator = chances // shared, denominator // shared
    return sums


def _merged(states: Words, chances: np.ndarray) -> tuple[Words, np.ndarray]:
    if not len(states):
        return states, chances
    order = np.lexsort(states.T)
    states = states[order]
    firsts = np.flatnonzero(np.append(True, (states[1:] != states[:-1]).any(axis=1)))
    return states[firsts], np.add.reduceat(chances[order], firsts)
