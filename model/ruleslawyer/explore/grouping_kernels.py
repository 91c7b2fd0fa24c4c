"""Brings together the states that agree outside the bulk. The order matters only for speed.

States are first dealt into bins that fit the cache, and then each bin is sorted by counting.
"""

from ruleslawyer.explore import shapes as at
from ruleslawyer.explore.intrinsics import numbers_at, shifted_down, state_words, take_ticket, words_at
from ruleslawyer.explore.probing import agree, copy, inner, masked_hash

_BINS, _GROUPS = 1 << at.BIN_BITS, 1 << at.GROUP_BITS


@inner
def _move(
    states: int, payloads: int, source: int, to_states: int, to_payloads: int, to: int, size: int
) -> None:
    copy(states + 8 * state_words() * source, to_states + 8 * state_words() * to, state_words())
    if size == 8:
        words_at(to_payloads)[to] = words_at(payloads)[source]
    else:
        numbers_at(to_payloads)[to] = numbers_at(payloads)[source]


def deal(job_at: int, moving: int) -> int:
    """Advances each part's place in each bin, and with `moving`, copies the states there in the spare."""
    job = words_at(job_at)
    states, core, count, size = job[at.G_STATES], job[at.G_CORE], job[at.G_COUNT], job[at.G_PAYLOAD_BYTES]
    payloads, spare, spare_payloads = job[at.G_PAYLOADS], job[at.G_SPARE], job[at.G_SPARE_PAYLOADS]
    while True:
        part = take_ticket(job_at + 8 * at.G_TICKET)
        if part >= at.PARTS:
            return 0
        places = words_at(job[at.G_PLACES] + 8 * part * _BINS)
        for index in range(count * part // at.PARTS, count * (part + 1) // at.PARTS):
            own = shifted_down(masked_hash(states + 8 * state_words() * index, core), 64 - at.BIN_BITS)
            if moving:
                _move(states, payloads, index, spare, spare_payloads, places[own], size)
            places[own] += 1


@inner
def _group_of(groups: int, mixed: int) -> int:
    """The address of a group's count. Where they are crowded, two groups share one."""
    slot, name = shifted_down(mixed << at.BIN_BITS, 64 - at.GROUP_BITS), mixed | 1
    for _ in range(8):
        if words_at(groups)[2 * slot] == name or words_at(groups)[2 * slot] == 0:
            break
        slot = (slot + 1) % _GROUPS
    if words_at(groups)[2 * slot] == 0:
        words_at(groups)[2 * slot] = name
    return int(groups + 16 * slot + 8)


def sort_bins(job_at: int, groups: int) -> int:
    """Moves the states back from the spare. `groups` is this thread's room for counting."""
    job = words_at(job_at)
    states, core, size = job[at.G_STATES], job[at.G_CORE], job[at.G_PAYLOAD_BYTES]
    payloads, spare, spare_payloads = job[at.G_PAYLOADS], job[at.G_SPARE], job[at.G_SPARE_PAYLOADS]
    ends = words_at(job[at.G_PLACES] + 8 * (at.PARTS - 1) * _BINS)
    while True:
        own = take_ticket(job_at + 8 * at.G_TICKET)
        if own >= _BINS:
            return 0
        first = place = ends[own - 1] if own else 0
        if first == ends[own]:
            continue
        for word in range(2 * _GROUPS):
            words_at(groups)[word] = 0
        for index in range(first, ends[own]):
            words_at(_group_of(groups, masked_hash(spare + 8 * state_words() * index, core)))[0] += 1
        for word in range(1, 2 * _GROUPS, 2):
            words_at(groups)[word], place = place, place + words_at(groups)[word]
        for index in range(first, ends[own]):
            to = words_at(_group_of(groups, masked_hash(spare + 8 * state_words() * index, core)))
            _move(spare, spare_payloads, index, states, payloads, to[0], size)
            to[0] += 1


@inner
def _order_of(state: int, core: int) -> int:
    """The highest bits outside the bulk."""
    order, left = 0, 31 - at.WIDTH_BITS
    for bit in range(64 * state_words() - 1, -1, -1):
        if left and words_at(core)[bit >> 6] >> (bit & 63) & 1:
            order, left = order << 1 | words_at(state)[bit >> 6] >> (bit & 63) & 1, left - 1
    return order


def list_batches(job_at: int, first_number: int) -> int:
    """Each part lists its batches where its states were in the spare, and notes how many there are.

    Groups that differ only in the first seat, which is often the mover's, have much the same successors.
    The order puts them side by side, so that the table's lines are still in the cache.
    """
    job, size = words_at(job_at), 8 * state_words()
    states, core, count = job[at.G_STATES], job[at.G_CORE], job[at.G_COUNT]
    while True:
        part = take_ticket(job_at + 8 * at.G_TICKET)
        if part >= at.PARTS:
            return 0
        first, last, listed = count * part // at.PARTS, count * (part + 1) // at.PARTS, 0
        batches = words_at(job[at.G_SPARE] + 8 * first)
        while first < last:
            end, order = first, _order_of(states + size * first, core)
            while end < last and agree(states + size * first, states + size * end, core):
                end += 1
            for start in range(first, end, at.LANES):
                number = order << 32 | first_number + start
                batches[listed] = number << at.WIDTH_BITS | min(at.LANES, end - start) - 1
                listed += 1
            first = end
        words_at(job[at.G_PLACES])[part] = listed
