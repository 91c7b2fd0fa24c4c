"""Ways to take several items at once: pairs(), and what a spec may import from itertools."""

import itertools
from collections.abc import Iterable, Sequence
from math import comb, perm, prod

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.library import ITERTOOLS, builtin
from ruleslawyer.lowering.list_functions import listed
from ruleslawyer.lowering.operators import packed
from ruleslawyer.lowering.values import Item, Order, Seq, Value, check_length, fixed_number, number, seq


def _entries(ctx: Context, items: Value) -> list[Item]:
    """Which of two items comes first is decided by the order of the list."""
    found = listed(ctx, items)
    return packed(ctx, found) if found.order else [one for one in found.entries if one.there != ex.FALSE]


def _size(value: Value) -> int:
    if (size := fixed_number(value)) < 0:
        raise SpecError("E209", "this cannot take fewer than 0 items")
    check_length(size)
    return size


def _rows(ctx: Context, count: int, rows: Iterable[Sequence[Item]], order: Order = Order.FIXED) -> Seq:
    check_length(count)
    made = []
    for row in rows:
        ctx.work(len(row))
        made.append(Item(ex.all_of(there for there, _ in row), seq(value for _, value in row)))
    return Seq(made, order)


@builtin()
def pairs(ctx: Context, items: Value, /) -> Value:
    return combinations(ctx, items, number(2))


@builtin(ITERTOOLS)
def combinations(ctx: Context, items: Value, /, r: Value) -> Value:
    entries, size = _entries(ctx, items), _size(r)
    return _rows(ctx, comb(len(entries), size), itertools.combinations(entries, size))


@builtin(ITERTOOLS)
def permutations(ctx: Context, items: Value, /, r: Value | None = None) -> Value:
    entries = _entries(ctx, items)
    if not r and any(there != ex.TRUE for there, _ in entries):
        raise SpecError("E206", "the length of this list must be the same in every position")
    size = _size(r) if r else len(entries)
    return _rows(ctx, perm(len(entries), size), itertools.permutations(entries, size))


@builtin(ITERTOOLS)
def product(ctx: Context, /, *lists: Value, repeat: Value | None = None) -> Value:
    found = [listed(ctx, one) for one in lists] * (_size(repeat) if repeat else 1)
    order = Order.MIXED if any(one.order for one in found) else Order.FIXED
    check_length(len(found))
    columns = [[entry for entry in one.entries if entry.there != ex.FALSE] for one in found]
    return _rows(ctx, prod(map(len, columns)), itertools.product(*columns), order)
