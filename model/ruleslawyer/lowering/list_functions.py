"""Python's own functions on numbers and lists."""

import ast

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Symmetry
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.holes import as_number, present, require
from ruleslawyer.lowering.library import PYTHON, builtin
from ruleslawyer.lowering.loops import fold, mapped
from ruleslawyer.lowering.merging import either_value, remake
from ruleslawyer.lowering.operators import all_there, arithmetic, fitting, packed
from ruleslawyer.lowering.sorting import best_by
from ruleslawyer.lowering.values import (
    NONE,
    Container,
    Item,
    Order,
    Seq,
    Value,
    boolean,
    check_length,
    fixed_number,
    number,
    seq,
)


def listed(ctx: Context, value: Value) -> Seq:
    return present(ctx, value).items(ctx)


def numbers(ctx: Context, items: Seq, filler: int) -> list[Expr]:
    """The items as numbers, with `filler` for those that are not there."""
    entries = mapped(ctx, items, lambda value: number(as_number(ctx, value))).entries
    return [
        ex.const(filler) if there == ex.FALSE else ex.ite(there, as_number(ctx, value), ex.const(filler))
        for there, value in entries
    ]


@builtin(PYTHON)
def range_(ctx: Context, first: Value, end: Value | None = None, stride: Value | None = None, /) -> Value:
    start, limit = (as_number(ctx, first), as_number(ctx, end)) if end else (ex.ZERO, as_number(ctx, first))
    step = fixed_number(stride) if stride else 1
    if step == 0:
        raise SpecError("E209", "a range cannot go in steps of 0")
    span = limit.high - start.low if step > 0 else start.high - limit.low
    check_length(length := -(-span // abs(step)))
    ctx.work(4 * max(0, length))  # an item takes about as long as four nodes of the spec
    values = (fitting(ex.add(start, ex.const(step * at))) for at in range(length))
    return Seq(
        [Item(ex.lt(value, limit) if step > 0 else ex.lt(limit, value), number(value)) for value in values]
    )


@builtin(PYTHON)
def len_(ctx: Context, items: Value, /) -> Value:
    if isinstance(items, Container):
        return number(items.size(ctx))
    found = listed(ctx, items)
    return number(fold(ctx, "+", 0, [there for there, _ in found.entries], found.order))


@builtin(PYTHON)
def sum_(ctx: Context, items: Value, /, start: Value | None = None) -> Value:
    found = listed(ctx, items)
    total = number(fold(ctx, "+", 0, numbers(ctx, found, 0), found.order))
    return arithmetic(ctx, ast.Add(), start, total) if start else total


@builtin(PYTHON)
def any_(ctx: Context, items: Value, /) -> Value:
    found = listed(ctx, items)
    terms = [ex.both(there, value.truth(ctx)) for there, value in found.entries]
    return boolean(fold(ctx, "or", 0, terms, found.order))


@builtin(PYTHON)
def all_(ctx: Context, items: Value, /) -> Value:
    found = listed(ctx, items)
    terms = [ex.either(ex.negate(there), value.truth(ctx)) for there, value in found.entries]
    return boolean(fold(ctx, "and", 1, terms, found.order))


def extreme(ctx: Context, operation: str, items: Seq) -> Expr:
    """The least or greatest number. It means nothing where the list is empty."""
    known = numbers(ctx, items, 0) or [ex.ZERO]
    neutral = max(term.high for term in known) if operation == "min" else min(term.low for term in known)
    terms = [
        ex.ite(entry.there, term, ex.const(neutral))
        for entry, term in zip(items.entries, known, strict=False)
    ]
    return fold(ctx, operation, neutral, terms, items.order)


def _min_or_max(
    ctx: Context, operation: str, args: tuple[Value, ...], default: Value | None, key: Value
) -> Value:
    items = listed(ctx, args[0]) if len(args) == 1 else seq(args)
    if not default:
        require(ctx, items.truth(ctx), "empty_list", f"A rule asks for the {operation}imum of nothing.")
    is_plain = key is NONE and not any(isinstance(value, Seq) for _, value in items.entries)
    best = number(extreme(ctx, operation, items)) if is_plain else best_by(ctx, operation, items, key)
    return either_value(items.truth(ctx), best, default) if default else best


@builtin(PYTHON)
def min_(
    ctx: Context, first: Value, /, *others: Value, default: Value | None = None, key: Value = NONE
) -> Value:
    return _min_or_max(ctx, "min", (first, *others), default, key)


@builtin(PYTHON)
def max_(
    ctx: Context, first: Value, /, *others: Value, default: Value | None = None, key: Value = NONE
) -> Value:
    return _min_or_max(ctx, "max", (first, *others), default, key)


@builtin(PYTHON)
def abs_(ctx: Context, value: Value, /) -> Value:
    amount = as_number(ctx, value)
    size = ex.greatest(amount, ex.sub(ex.ZERO, amount))
    return number(ctx.out.pin(size, 0))


@builtin(PYTHON)
def divmod_(ctx: Context, top: Value, bottom: Value, /) -> Value:
    return seq(arithmetic(ctx, op, top, bottom) for op in (ast.FloorDiv(), ast.Mod()))


@builtin(PYTHON)
def int_(ctx: Context, value: Value, /) -> Value:
    return number(as_number(ctx, value))


@builtin(PYTHON)
def bool_(ctx: Context, value: Value, /) -> Value:
    return boolean(value.truth(ctx))


@builtin(PYTHON)
def list_(ctx: Context, items: Value, /) -> Value:
    return listed(ctx, items)


PYTHON["tuple"] = PYTHON["list"]
# These stand only in annotations.
PYTHON |= dict.fromkeys(("str", "float", "dict", "property"), Value())


@builtin(PYTHON)
def reversed_(ctx: Context, items: Value, /) -> Value:
    found = listed(ctx, items)
    return Seq(found.entries[::-1], Order.MIXED if found.order else Order.FIXED)


@builtin(PYTHON)
def enumerate_(ctx: Context, items: Value, /, start: Value | None = None) -> Value:
    first = as_number(ctx, start) if start else ex.ZERO
    entries = enumerate(packed(ctx, listed(ctx, items)))
    return Seq(
        [
            Item(there, seq([number(fitting(ex.add(first, ex.const(at)))), value]))
            for at, (there, value) in entries
        ]
    )


@builtin(PYTHON)
def zip_(ctx: Context, /, *lists: Value, strict: Value = NONE) -> Value:
    found = [listed(ctx, one) for one in lists]
    if found and all(
        one.order is Order.BY_SEAT and all(e.there == ex.TRUE for e in one.entries) for one in found
    ):
        rows = zip(*(one.entries for one in found), strict=True)
        return seq((seq(value for _, value in row) for row in rows), Order.BY_SEAT)
    if strict.truth(ctx) != ex.FALSE and len({len(all_there(ctx, one)) for one in found}) > 1:
        raise SpecError("E205", "these lists differ in length")
    packed_rows = zip(*(packed(ctx, one) for one in found), strict=False)
    return Seq(
        [Item(ex.all_of(there for there, _ in row), seq(value for _, value in row)) for row in packed_rows]
    )


@builtin(PYTHON)
def next_(ctx: Context, items: Value, default: Value | None = None, /) -> Value:
    found = listed(ctx, items)
    if found.order:
        ctx.limit_symmetry(Symmetry.NONE)
    if not default:
        require(ctx, found.truth(ctx), "empty_list", "A rule asks for the first of nothing.")
    result = default
    for there, value in reversed(found.entries):
        if there != ex.FALSE:
            result = remake(either_value(there, value, result), ctx.out.tame) if result else value
    return result or NONE
