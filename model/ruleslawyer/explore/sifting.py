"""What happens to successors on their way to the table. Most are repeats, and never get there."""

from ruleslawyer.explore import shapes as at
from ruleslawyer.explore.intrinsics import (
    as_float,
    floats_at,
    prefetch,
    shifted_down,
    state_words,
    words_at,
    wrapping_product,
)
from ruleslawyer.explore.probing import copy, hash_of, holding, home_of, inner, same, shard_of

AHEAD = 24  # one probe is a cache miss, and this many overlap


@inner
def _file(job_at: int, part: int, found: int, mixed: int) -> None:
    job, record = words_at(job_at), 8 * (state_words() + 1)
    bucket, room = part * at.SHARDS + shifted_down(mixed, 64 - at.SHARD_BITS), job[at.BUCKET_WORDS] * 8
    fill = words_at(job[at.FILLS])[bucket]
    if fill + record > room:
        job[at.TROUBLE] = at.BUCKET_FULL
    else:
        copy(found, job[at.BUCKETS] + bucket * room + fill, state_words() + 1)
        words_at(job[at.FILLS])[bucket] = fill + record


@inner
def file_all(job_at: int, part: int, start: int, end: int) -> None:
    for found in range(start, end, 8 * (state_words() + 1)):
        _file(job_at, part, found, hash_of(found))


@inner
def _quick_hash(state: int, bits: int) -> int:
    mixed = 0
    for word in range(state_words()):
        mixed = wrapping_product(mixed + words_at(state)[word], -0x61C8864680B583EB)
    return int(shifted_down(mixed, 64 - bits))


@inner
def not_recent(start: int, end: int, recent: int) -> int:
    """Drops the records whose state is in a small cache, which spares the table most repeats."""
    kept, size = start, 8 * state_words()
    for found in range(start, end, size + 8):
        place = recent + size * _quick_hash(found, at.RECENT_BITS)
        prefetch(recent + size * _quick_hash(found + AHEAD * (size + 8), at.RECENT_BITS))
        is_news = not same(place, found)
        copy(found, place, state_words())
        copy(found, kept, state_words() + 1)
        kept += is_news * (size + 8)
    return kept


@inner
def combined(start: int, end: int, recent: int) -> int:
    """Adds chances up in a small cache of records, and leaves in their stead those that it pushes out."""
    kept, record = start, 8 * (state_words() + 1)
    for found in range(start, end, record):
        place = recent + record * _quick_hash(found, at.RECENT_BITS - 1)
        prefetch(recent + record * _quick_hash(found + AHEAD * record, at.RECENT_BITS - 1))
        is_same, is_taken = same(place, found), words_at(place)[0] != 0
        for word in range(state_words()):
            words_at(kept)[word], words_at(place)[word] = words_at(place)[word], words_at(found)[word]
        old, new = words_at(place)[state_words()], floats_at(found)[state_words()]
        words_at(kept)[state_words()] = old
        floats_at(place)[state_words()] = new + as_float(old & -int(is_same))  # with no branch to mispredict
        kept += (is_taken & ~is_same) * record
    return kept


@inner
def emptied(recent: int, out: int) -> int:
    record = 8 * (state_words() + 1)
    for place in range(recent, recent + (record << at.RECENT_BITS - 1), record):
        copy(place, out, state_words() + 1)
        out += (words_at(place)[0] != 0) * record
        words_at(place)[0] = 0
    return out


@inner
def file_new(job_at: int, part: int, start: int, end: int, lines_at: int) -> None:
    """Nobody writes to the table meanwhile. A successor that is in its first line goes no further."""
    table, size = words_at(job_at)[at.TABLE], 8 * state_words()
    lines, count, kept = words_at(lines_at), (end - start) // (size + 8), 0
    for index in range(count + AHEAD):
        if index < count:
            mixed = hash_of(start + index * (size + 8))
            shard = words_at(shard_of(table, mixed))
            line = shard[at.BASE] + size * home_of(mixed, shard[at.BITS])
            prefetch(line)
            lines[index] = line & -8 * at.LINE_WORDS
        if index >= AHEAD:
            # This pass has no branch to mispredict.
            found, line = start + (index - AHEAD) * (size + 8), lines[index - AHEAD]
            lines[kept] = index - AHEAD
            kept += not holding(line, found) & (0x55 if state_words() == 2 else 0xFF)
    for index in range(kept):
        found = start + lines[index] * (size + 8)
        _file(job_at, part, found, hash_of(found))
