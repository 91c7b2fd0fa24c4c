"""Kernel code: narrows the bounds of nodes among which play can go round. Endless play is worth 0.

Taking each node's bounds from its children's, over and over, is always sound, but a loop can hold up a
bound for ever. Two passes over the graph take that away. Each is written for one bound, and works on the
other with the sign turned round.
"""

from ruleslawyer.explore import nodes as at
from ruleslawyer.explore.intrinsics import floats_at, words_at
from ruleslawyer.explore.probing import inner
from ruleslawyer.explore.valuing import bounds, called

_CLOSE_ENOUGH = 2e-14
_MOST_SWEEPS = 2_000_000


@inner
def _is_helpful(kind: int, sign: float) -> bool:
    """Whether one good child is enough to make the node good, or at least possibly good."""
    return kind == at.CHANCE or (kind == at.MOST) == (sign > 0)


@inner
def _drop_to_exits(base: int, members: int, count: int, sign: float) -> bool:
    """Nothing is worth more than 0 or the best way out that can be forced. Says whether a bound moved.

    This is what collapses end components, and what finds the values that are exactly 0.
    """
    words, floats, bound = words_at(base), floats_at(base), at.HIGH if sign > 0 else at.LOW
    for index in range(count):
        node = words_at(members)[index]
        floats[node + at.SPARE] = min(0.0, sign * floats[node + bound])
    rising = True
    while rising:
        rising = False
        for index in range(count):
            node = words_at(members)[index]
            is_helpful, own = _is_helpful(words[node + at.KIND], sign), sign * floats[node + bound]
            best = 0.0 if is_helpful else own
            for edge in range(node + at.EDGES, node + at.EDGES + 2 * words[node + at.COUNT], 2):
                child = words[edge]
                is_done = words[child + at.MARK] == at.DONE
                worth = sign * floats[child + bound] if is_done else floats[child + at.SPARE]
                best = max(best, worth) if is_helpful else min(best, worth)
            if min(best, own) > floats[node + at.SPARE]:
                floats[node + at.SPARE], rising = min(best, own), True
    moved = False
    for index in range(count):
        node = words_at(members)[index]
        moved |= floats[node + at.SPARE] < sign * floats[node + bound]
        floats[node + bound] = sign * floats[node + at.SPARE] + 0.0
    return moved


@inner
def _lift_certainties(base: int, members: int, count: int, sign: float, best: float) -> None:
    """Finds the nodes from which the best ending comes with probability 1."""
    words, floats, bound = words_at(base), floats_at(base), at.LOW if sign > 0 else at.HIGH
    # A node's spare word is the last round in which it was seen to lead there without any risk.
    for index in range(count):
        words[words_at(members)[index] + at.SPARE] = 0
    turn, kept, found = 0, count + 1, count
    while 0 < found < kept:
        turn, kept, found, before = turn + 1, found, 0, -1
        while before < found:
            before = found
            for index in range(count):
                node = words_at(members)[index]
                if words[node + at.SPARE] != turn - 1:
                    continue
                some, every, safe = False, True, True
                for edge in range(node + at.EDGES, node + at.EDGES + 2 * words[node + at.COUNT], 2):
                    child = words[edge]
                    seen = words[child + at.SPARE]
                    if words[child + at.MARK] == at.DONE:
                        seen = turn if floats[child + bound] == best else -1
                    some, every, safe = (
                        some | (seen == turn),
                        every & (seen == turn),
                        safe & (seen >= turn - 1),
                    )
                kind = words[node + at.KIND]
                if (some and (safe or kind != at.CHANCE)) if _is_helpful(kind, sign) else every:
                    words[node + at.SPARE] = turn
                    found += 1
    for index in range(count):
        node = words_at(members)[index]
        if words[node + at.SPARE] == turn:
            floats[node + bound] = best


@inner
def _sweep(base: int, members: int, count: int) -> bool:
    """Says whether a bound moved by enough to matter."""
    floats, moved = floats_at(base), False
    for index in range(count):
        node = words_at(members)[index]
        low, high = bounds(base, node)
        old_low, old_high = floats[node + at.LOW], floats[node + at.HIGH]
        low, high = max(low, old_low), min(high, old_high)
        moved |= (low != old_low or high != old_high) and high - low > _CLOSE_ENOUGH * abs(high)
        moved |= (low - old_low) + (old_high - high) > _CLOSE_ENOUGH * abs(high)
        floats[node + at.LOW], floats[node + at.HIGH] = low, high
    return moved


@called
def settle(job_at: int, members: int, count: int) -> bool:
    """Works until the bounds stand still, and says so, or until the job's work runs out."""
    job, base = words_at(job_at), words_at(job_at)[at.NODES]
    bottom, top = floats_at(job_at)[at.BOTTOM], floats_at(job_at)[at.TOP]
    while job[at.WORK] > 0:
        is_first = job[at.SWEEPS] == 0
        job[at.SWEEPS], job[at.WORK] = job[at.SWEEPS] + 1, job[at.WORK] - count
        moved = _sweep(base, members, count)
        if is_first or not moved or job[at.SWEEPS] >= job[at.NEXT_TRAP]:
            dropped = False
            for side in range(2):
                sign, best = (1.0, top) if side else (-1.0, bottom)
                if best != 0:
                    if is_first:
                        _lift_certainties(base, members, count, sign, best)
                    dropped |= _drop_to_exits(base, members, count, sign)
            moved |= dropped or is_first
            job[at.NEXT_TRAP] = job[at.SWEEPS] + 1 if dropped else 4 * job[at.SWEEPS] + 16
        if not moved or job[at.SWEEPS] > _MOST_SWEEPS:
            return True
    return False
