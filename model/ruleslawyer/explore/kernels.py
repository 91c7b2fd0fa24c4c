"""The inner loops of the search. They know no game: a step is the address of a compiled function.

Numba compiles these once; later runs load the machine code and do not import Numba at all.
"""

from ruleslawyer.explore import context
from ruleslawyer.explore import shapes as at
from ruleslawyer.explore.intrinsics import (
    floats_at,
    numbers_at,
    prefetch,
    read_shared,
    shifted_down,
    state_words,
    take_ticket,
    words_at,
    wrapping_product,
    write_shared,
)
from ruleslawyer.explore.probing import (
    copy,
    hash_of,
    home_of,
    inner,
    mark_of,
    probe,
    same,
    shard_of,
    successors,
)
from ruleslawyer.explore.sifting import AHEAD, combined, emptied, file_all, file_new, not_recent


@inner
def _first_of(batch: int) -> int:
    return batch >> at.WIDTH_BITS & 0xFFFFFFFF


@inner
def _expand_part(job_at: int, part: int, scratch: int, scratch_end: int, lines: int) -> None:
    job, size = words_at(job_at), 8 * state_words()
    shared = job[at.CONTEXTS] + 8 * part * job[at.CONTEXT_WORDS]
    step, payloads, batches, first = job[at.STEP], job[at.PAYLOADS], job[at.BATCHES], job[at.FIRST]
    recent, items = job[at.RECENT] + part * (size << at.RECENT_BITS), job[at.LAST] - first
    # A part takes a stretch of the states, or every PARTS-th batch.
    stride = at.PARTS if batches else 1
    first, last = (
        (part, items)
        if batches
        else (first + items * part // at.PARTS, first + items * (part + 1) // at.PARTS)
    )
    start = scratch
    for item in range(first, last, stride):
        if batches:
            index = _first_of(words_at(batches)[item])
            words_at(shared)[context.WIDTH] = words_at(batches)[item] % at.LANES + 1
            payload = payloads + 8 * index if payloads else index
            coming = words_at(batches)[item + stride if item + stride < last else item]
            for lane in range(_first_of(coming), _first_of(coming) + coming % at.LANES + 8, 8):
                prefetch(job[at.STATES] + size * lane)
                prefetch(payloads + 8 * lane if payloads else scratch)
        else:
            index, payload = item, words_at(payloads)[item] if payloads else item
        words_at(shared)[context.LIMIT] = scratch_end - at.PILED_UP + start - scratch
        end = successors(step, job[at.STATES] + size * index, payload, start, shared)
        if end == 0:
            job[at.TROUBLE] = at.TOO_MANY_PATHS
        if job[at.TROUBLE]:
            return
        words_at(shared)[context.PATHS] += (end - start) // (size + 8) + words_at(shared)[context.ENDS]
        start = end
        if end - scratch >= at.PILED_UP or item + stride >= last:
            start = scratch
            if payloads:
                file_all(job_at, part, scratch, combined(scratch, end, recent) if batches else end)
            elif state_words() > 2:
                file_all(job_at, part, scratch, not_recent(scratch, end, recent))
            else:
                end = not_recent(scratch, end, recent)
                for piece in range(scratch, end, at.SIFTED * (size + 8)):
                    file_new(job_at, part, piece, min(end, piece + at.SIFTED * (size + 8)), lines)
    if payloads and batches:
        file_all(job_at, part, scratch, emptied(recent, scratch))


def expand(job_at: int, scratch: int, scratch_end: int, lines: int) -> int:
    """Takes parts of the round until none is left, and sorts their successors into a bucket a shard."""
    while True:
        part = take_ticket(job_at + 8 * at.TICKET)
        if part >= at.PARTS:
            return 0
        _expand_part(job_at, part, scratch, scratch_end, lines)


@inner
def _absorb_bucket(shard_at: int, start: int, end: int, weighing: bool) -> int:
    """Puts records into a shard. Without weighing, the new ones are left at the front of the bucket."""
    shard, record = words_at(shard_at), 8 * (state_words() + 1)
    base, bits, stride = shard[at.BASE], shard[at.BITS], 8 * (state_words() + weighing)
    kept = start
    for found in range(start, min(end, start + AHEAD * record), record):
        prefetch(base + stride * home_of(hash_of(found), bits))
    for found in range(start, end, record):
        if found + AHEAD * record < end:
            coming = base + stride * home_of(hash_of(found + AHEAD * record), bits)
            prefetch(coming)
            if not weighing:
                prefetch(
                    coming + 8 * at.LINE_WORDS
                )  # many of these are here because their first line is full
        place = base + stride * probe(base, bits, stride, found, home_of(hash_of(found), bits))
        if words_at(place)[0] == 0:
            copy(found, place, state_words())
            if not weighing:
                copy(found, kept, state_words() + 1)
            kept += record
        if weighing:
            floats_at(place)[state_words()] += floats_at(found)[state_words()]
    shard[at.COUNT] += (kept - start) // record
    return kept - start


def absorb(job_at: int, table: int, weighing: int) -> int:
    """Takes shards until none is left. Each gets its records in the order of the states they came from."""
    job = words_at(job_at)
    room, fills = job[at.BUCKET_WORDS] * 8, words_at(job[at.FILLS])
    while True:
        shard = take_ticket(job_at + 8 * at.TICKET)
        if shard >= at.SHARDS:
            return 0
        for part in range(at.PARTS):
            bucket, row = part * at.SHARDS + shard, table + 8 * at.SHARD_ROW * shard
            start = job[at.BUCKETS] + bucket * room
            if weighing:
                fills[bucket] = _absorb_bucket(row, start, start + fills[bucket], True)
            else:
                fills[bucket] = _absorb_bucket(row, start, start + fills[bucket], False)


def gather(job_at: int, states: int, parents: int) -> int:
    """Takes parts until none is left, and lists their new states."""
    job, record = words_at(job_at), 8 * (state_words() + 1)
    fills = words_at(job[at.FILLS])
    while True:
        part, listed = take_ticket(job_at + 8 * at.TICKET), 0
        if part >= at.PARTS:
            return 0
        for bucket in range(part * at.SHARDS):
            listed += fills[bucket] // record
        for bucket in range(part * at.SHARDS, (part + 1) * at.SHARDS):
            start = job[at.BUCKETS] + bucket * job[at.BUCKET_WORDS] * 8
            for found in range(start, start + fills[bucket], record):
                copy(found, states + 8 * listed * state_words(), state_words())
                numbers_at(parents)[listed] = words_at(found)[state_words()]
                listed += 1


@inner
def _rehash(old: int, slots: int, shard_at: int, words: int) -> None:
    base, bits, stride = words_at(shard_at)[at.BASE], words_at(shard_at)[at.BITS], 8 * words
    for found in range(old, old + slots * stride, stride):
        if words_at(found)[0] != 0:
            copy(
                found, base + stride * probe(base, bits, stride, found, home_of(hash_of(found), bits)), words
            )


def rehash(old: int, slots: int, shard_at: int, weighing: int) -> int:
    if weighing:
        _rehash(old, slots, shard_at, state_words() + 1)
    else:
        _rehash(old, slots, shard_at, state_words())
    return 0


def drain(shard_at: int, states: int, chances: int) -> int:
    """Lists the states of a weighing shard with their chances, and empties it."""
    shard, stride, listed = words_at(shard_at), 8 * (state_words() + 1), 0
    for found in range(shard[at.BASE], shard[at.BASE] + (stride << shard[at.BITS]), stride):
        if words_at(found)[0] != 0:
            copy(found, states + 8 * listed * state_words(), state_words())
            words_at(chances)[listed] = words_at(found)[state_words()]
            words_at(found)[0] = words_at(found)[state_words()] = 0
            listed += 1
    shard[at.COUNT] = 0
    return listed


def read_marks(table: int, states: int, count: int, marks: int) -> int:
    for index in range(count):
        words_at(marks)[index] = read_shared(mark_of(table, states + 8 * index * state_words()))
    return 0


@inner
def _head(walk_at: int, mark: int) -> int:
    spread = shifted_down(wrapping_product(mark, -0x61C8864680B583EB), 64 - at.HEAD_BITS)
    return int(words_at(walk_at)[at.W_HEADS] + 8 * spread)


@inner
def _merged(summary: int, mark: int) -> int:
    longest = max(summary, mark) >> at.LENGTH_SHIFT << at.LENGTH_SHIFT
    return longest | (summary & (at.CAN_END | at.ENDLESS | at.ON_LOOP)) | (mark & (at.CAN_END | at.ENDLESS))


@inner
def _enter(walk_at: int, table: int, edge: int) -> bool:
    """Opens the state of the top edge, and stacks an edge for each successor that is not done."""
    walk, record = words_at(walk_at), 8 * (state_words() + 1)
    scratch, shared = walk[at.W_SCRATCH], walk[at.W_CONTEXT]
    end = successors(walk[at.W_STEP], edge, 0, scratch, shared)
    top = edge + record
    if (
        top + end - scratch > walk[at.W_EDGES] + walk[at.W_EDGE_ROOM]
        or walk[at.W_OPEN_TOP] == walk[at.W_DEPTH_ROOM]
    ):
        return False
    for found in range(scratch, end, record):
        mixed = hash_of(found)
        shard = words_at(shard_of(table, mixed))
        prefetch(shard[at.BASE] + 8 * state_words() * home_of(mixed, shard[at.BITS]))
        prefetch(shard[at.MARKS] + 4 * home_of(mixed, shard[at.BITS]))
    summary = at.CAN_END if words_at(shared)[context.ENDS] else 0
    for offset in range(0, end - scratch, record):
        found = end - record - offset if walk[at.W_BACKWARDS] else scratch + offset
        mark = mark_of(table, found)
        value = read_shared(mark)
        if value:
            summary = _merged(summary, value)
        else:
            copy(found, top, state_words())
            words_at(top)[state_words()] = mark
            top += record
    own, place = words_at(edge)[state_words()], walk[at.W_OPEN_TOP]
    entry, head = words_at(walk[at.W_OPEN] + 8 * at.OPEN_WORDS * place), words_at(_head(walk_at, own))
    entry[0], entry[1], head[0] = own, head[0], place + 1
    frame = words_at(walk[at.W_FRAMES] + 8 * at.FRAME_WORDS * walk[at.W_DEPTH])
    frame[0], frame[1], frame[2], frame[3] = edge - walk[at.W_EDGES], place, place, summary
    walk[at.W_OPEN_TOP], walk[at.W_EDGE_TOP] = place + 1, top - walk[at.W_EDGES]
    walk[at.W_DEPTH] += 1
    return True


@inner
def _leave(walk_at: int) -> None:
    """The top frame has no edges left. If it is the root of a component, that is now done."""
    walk = words_at(walk_at)
    walk[at.W_DEPTH] -= 1
    frame_at = walk[at.W_FRAMES] + 8 * at.FRAME_WORDS * walk[at.W_DEPTH]
    frame = words_at(frame_at)
    place, lowest, summary = frame[1], frame[2], frame[3]
    if lowest < place:
        parent = words_at(frame_at - 8 * at.FRAME_WORDS)
        parent[2], parent[3] = min(parent[2], lowest), _merged(parent[3], summary)
        return
    step = words_at(walk[at.W_EDGES] + frame[0])[0] & walk[at.W_STEP_MASK]
    value = (summary | at.DONE) + (words_at(walk[at.W_TURN_STEPS])[step] << at.LENGTH_SHIFT)
    walk[at.W_DOOMED] |= not summary & at.CAN_END
    for member in range(walk[at.W_OPEN_TOP] - 1, place - 1, -1):
        entry = words_at(walk[at.W_OPEN] + 8 * at.OPEN_WORDS * member)
        write_shared(entry[0], value)
        words_at(_head(walk_at, entry[0]))[0] = entry[1]
    walk[at.W_OPEN_TOP] = place


def walk_on(walk_at: int, table: int, visits: int) -> int:
    """Tarjan's walk over a complete table, for so many more states. It marks each state when it is done.

    A frame is: its own edge, its place among the open states, the lowest place that it reaches, and a
    summary of its successors. Several walks can share the marks, as long as none meets a loop.
    """
    walk, record = words_at(walk_at), 8 * (state_words() + 1)
    while True:
        edge = walk[at.W_EDGES] + walk[at.W_EDGE_TOP] - record
        frame = words_at(walk[at.W_FRAMES] + 8 * at.FRAME_WORDS * (walk[at.W_DEPTH] - 1))
        if walk[at.W_DEPTH] and frame[0] == edge - walk[at.W_EDGES]:
            _leave(walk_at)
            if walk[at.W_DEPTH] == 0:
                return at.WALK_DONE
            continue
        mark = words_at(edge)[state_words()] or mark_of(table, edge)
        words_at(edge)[state_words()] = mark
        value = read_shared(mark)
        if value:
            if walk[at.W_DEPTH] == 0:
                return at.WALK_DONE
            frame[3] = _merged(frame[3], value)
            walk[at.W_EDGE_TOP] -= record
            continue
        link = words_at(_head(walk_at, mark))[0]
        while link and words_at(walk[at.W_OPEN])[at.OPEN_WORDS * (link - 1)] != mark:
            link = words_at(walk[at.W_OPEN])[at.OPEN_WORDS * (link - 1) + 1]
        if link:
            if not walk[at.W_MAY_LOOP]:
                return at.WALK_MET_LOOP
            frame[2], frame[3] = min(frame[2], link - 1), frame[3] | at.ENDLESS | at.ON_LOOP
            walk[at.W_EDGE_TOP] -= record
        elif visits == 0:
            return at.WALK_PAUSED
        elif _enter(walk_at, table, edge):
            visits -= 1
            walk[at.W_VISITS] += 1
        else:
            return at.WALK_NEEDS_ROOM


@inner
def _chance_of(state: int, start: int, end: int) -> float:
    total = 0.0
    for found in range(start, end, 8 * (state_words() + 1)):
        if same(found, state):
            total += floats_at(found)[state_words()]
    return total


@inner
def _spread_differs(start: int, end: int, other: int, other_end: int) -> bool:
    """Whether some successor of the first list has another chance in the second."""
    for found in range(start, end, 8 * (state_words() + 1)):
        own = _chance_of(found, start, end)
        if abs(own - _chance_of(found, other, other_end)) > 1e-12 * own:
            return True
    return False


def first_difference(sides: int, states: int, first: int, last: int) -> int:
    """The first state from which two weighing steps lead to different successors or chances, or -1.

    `sides` holds for each step: its address, its context and its scratch. -2 means too many paths.
    """
    side = words_at(sides)
    for index in range(first, last):
        state = states + 8 * index * state_words()
        end = successors(side[0], state, at.CERTAIN, side[2], side[1])
        other_end = successors(side[3], state, at.CERTAIN, side[5], side[4])
        if end == 0 or other_end == 0:
            return -2
        # Nearly always the two lists are the same word for word.
        unlike = (end - side[2]) ^ (other_end - side[5])
        for word in range(0 if unlike else (end - side[2]) // 8):
            unlike |= words_at(side[2])[word] ^ words_at(side[5])[word]
        if unlike and (
            _spread_differs(side[2], end, side[5], other_end)
            or _spread_differs(side[5], other_end, side[2], end)
        ):
            return index
    return -1
