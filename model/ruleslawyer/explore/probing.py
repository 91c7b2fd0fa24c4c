"""What the kernels share: finding a state in a table, and calling a step. All of it is inlined.

A table is an open-addressed set of states, in shards. A record is a state and one word of payload.
"""

from collections.abc import Callable
from typing import TypeVar, cast

from numba import njit

from ruleslawyer.explore import context
from ruleslawyer.explore import shapes as at
from ruleslawyer.explore.intrinsics import call_step, shifted_down, state_words, words_at, wrapping_product

F = TypeVar("F", bound=Callable[..., object])


def inner(function: F) -> F:
    options = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    return cast(F, njit(forceinline=True, error_model="numpy", **options)(function))


@inner
def hash_of(state: int) -> int:
    mixed = 0
    for word in range(state_words()):
        mixed = wrapping_product(mixed ^ words_at(state)[word], -0x61C8864680B583EB)
        mixed ^= shifted_down(mixed, 32)
    return int(wrapping_product(mixed, -0x40A7B892E31B1A47))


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
def probe(base: int, bits: int, stride: int, state: int, slot: int) -> int:
    """The slot that holds the state, or the free one where it belongs."""
    while not same(base + slot * stride, state) and words_at(base + slot * stride)[0] != 0:
        slot = (slot + 1) & ((1 << bits) - 1)
    return slot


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
