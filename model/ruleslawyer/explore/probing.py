"""What the kernels share: finding a state in a table, and calling a step. All of it is inlined.

A table is an open-addressed set of states, in shards. A record is a state and one word of payload.
"""

from collections.abc import Callable
from typing import TypeVar, cast

from numba import njit

from ruleslawyer.explore import context
from ruleslawyer.explore import shapes as at
from ruleslawyer.explore.intrinsics import (
    call_step,
    equal_words,
    lowest_bit,
    shifted_down,
    state_words,
    words_at,
    wrapping_product,
)

F = TypeVar("F", bound=Callable[..., object])


def inner(function: F) -> F:
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(F, njit(forceinline=True, error_model="numpy", **options)(function))


@inner
def masked_hash(state: int, mask: int) -> int:
    """Of the bits that are in the words at `mask`, or with 0, of all."""
    mixed = 0
    for word in range(state_words()):
        bits = words_at(state)[word] & words_at(mask)[word] if mask else words_at(state)[word]
        mixed = wrapping_product(mixed ^ bits, -0x61C8864680B583EB)
        mixed ^= shifted_down(mixed, 32)
    return int(wrapping_product(mixed, -0x40A7B892E31B1A47))


@inner
def hash_of(state: int) -> int:
    return masked_hash(state, 0)


@inner
def shard_of(table: int, mixed: int) -> int:
    return int(table + 8 * at.SHARD_ROW * shifted_down(mixed, 64 - at.SHARD_BITS))


@inner
def home_of(mixed: int, bits: int) -> int:
    return int(shifted_down(mixed << at.SHARD_BITS, 64 - bits))


@inner
def same(a: int, b: int) -> bool:
    differ = 0
    for word in range(state_words()):
        differ |= words_at(a)[word] ^ words_at(b)[word]
    return differ == 0


@inner
def copy(source: int, target: int, words: int) -> None:
    for word in range(words):
        words_at(target)[word] = words_at(source)[word]


@inner
def holding(line: int, state: int) -> int:
    """A bit for each word of the line at which the state begins."""
    found = 255
    for word in range(state_words()):
        found &= equal_words(line, words_at(state)[word]) >> word
    return found


@inner
def agree(a: int, b: int, mask: int) -> bool:
    differ = 0
    for word in range(state_words()):
        differ |= (words_at(a)[word] ^ words_at(b)[word]) & words_at(mask)[word]
    return differ == 0


@inner
def probe(base: int, bits: int, stride: int, state: int, slot: int) -> int:
    """The slot that holds the state, or the free one where it belongs."""
    width = stride >> 3
    if width > 4 or width == 3 or bits < 3:
        while not same(base + slot * stride, state) and words_at(base + slot * stride)[0] != 0:
            slot = (slot + 1) & ((1 << bits) - 1)
        return slot
    # A whole cache line is compared at once, which leaves no branch to mispredict.
    slot &= -(at.LINE_WORDS // width)
    while True:
        line = base + slot * stride
        found = (holding(line, state) | equal_words(line, 0)) & (255 // ((1 << width) - 1))
        if found:
            return slot + int(shifted_down(lowest_bit(found), width >> 1))
        slot = (slot + at.LINE_WORDS // width) & ((1 << bits) - 1)


@inner
def successors(step: int, state: int, payload: int, out: int, shared: int) -> int:
    words_at(shared)[context.ENDS] = 0
    words_at(shared)[context.DROPS] = 0
    return int(call_step(step, state, payload, out, shared))


@inner
def mark_of(table: int, state: int) -> int:
    """The address of the mark of a state that is in the table."""
    mixed = hash_of(state)
    shard = words_at(shard_of(table, mixed))
    slot = probe(shard[at.BASE], shard[at.BITS], 8 * state_words(), state, home_of(mixed, shard[at.BITS]))
    return int(shard[at.MARKS] + 4 * slot)
