"""Kernel code: bounds on a node from those of its children, and the table of solved positions."""

from typing import cast

from numba import njit

from ruleslawyer.explore import nodes as at
from ruleslawyer.explore.intrinsics import floats_at, state_words, words_at
from ruleslawyer.explore.probing import F, copy, hash_of, home_of, inner, probe

_ROUNDING = 2.0**-52
_SMALLEST = 1e-300


def called(function: F) -> F:
    """For code that is too long to compile again at each use."""
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(F, njit(error_model="numpy", **options)(function))


@inner
def slot_of(job_at: int, state: int) -> int:
    """The address of a state's entry, which is the state and its two bounds, or of a free one."""
    job, stride = words_at(job_at), 8 * (state_words() + 2)
    home = home_of(hash_of(state), job[at.BITS])
    return int(job[at.TABLE] + stride * probe(job[at.TABLE], job[at.BITS], stride, state, home))


@inner
def finish(job_at: int, node: int) -> None:
    """The node's bounds are final."""
    base = words_at(job_at)[at.NODES] + 8 * node
    words_at(base)[at.MARK] = at.DONE
    if words_at(base)[at.KIND] == at.POSITION:
        copy(base + 8 * at.LOW, slot_of(job_at, base + 8 * at.STATE) + 8 * state_words(), 2)


@inner
def bounds(base: int, node: int) -> tuple[float, float]:
    """A mean is rounded outwards, so it reaches the top or the bottom only if every child is there."""
    words, floats = words_at(base), floats_at(base)
    kind, first = words[node + at.KIND], node + at.EDGES
    end = first + 2 * words[node + at.COUNT]
    low, high = floats[words[first] + at.LOW], floats[words[first] + at.HIGH]
    if kind == at.MOST:
        for edge in range(first + 2, end, 2):
            low, high = max(low, floats[words[edge] + at.LOW]), max(high, floats[words[edge] + at.HIGH])
        return low, high
    if kind != at.CHANCE:
        for edge in range(first + 2, end, 2):
            low, high = min(low, floats[words[edge] + at.LOW]), min(high, floats[words[edge] + at.HIGH])
        return low, high
    lows = highs = low_size = high_size = total = 0.0
    for edge in range(first, end, 2):
        weight = float(words[edge + 1] >> at.PICK_BITS)
        below, above = floats[words[edge] + at.LOW], floats[words[edge] + at.HIGH]
        low, high, total = min(low, below), max(high, above), total + weight
        lows, low_size = lows + weight * below, low_size + weight * abs(below)
        highs, high_size = highs + weight * above, high_size + weight * abs(above)
    error, share = _ROUNDING * (0.5 * words[node + at.COUNT] + 2.5), 1 / total
    return (
        max(low, (lows - error * low_size) * share - _SMALLEST),
        min(high, (highs + error * high_size) * share + _SMALLEST),
    )


@inner
def is_decided(job_at: int, node: int) -> bool:
    """Whether the bounds already answer what is asked, so that no other child can matter."""
    own, job = floats_at(words_at(job_at)[at.NODES] + 8 * node), floats_at(job_at)
    return bool(own[at.LOW] >= job[at.ENOUGH] or own[at.HIGH] <= job[at.TOO_LITTLE])


@called
def appraise(job_at: int, node: int) -> bool:
    """Gives the node its bounds so far, and says whether they are final."""
    base = words_at(job_at)[at.NODES]
    words, floats = words_at(base), floats_at(base)
    floats[node + at.LOW], floats[node + at.HIGH] = bounds(base, node)
    all_done = True
    for edge in range(node + at.EDGES, node + at.EDGES + 2 * words[node + at.COUNT], 2):
        all_done &= words[words[edge] + at.MARK] == at.DONE
    return all_done or is_decided(job_at, node)
