"""Makes one value out of those that several branches give."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from math import lcm
from typing import TypeVar

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Piece
from ruleslawyer.lowering.texts import one_of
from ruleslawyer.lowering.values import (
    BOOL,
    INT,
    NONE,
    Compound,
    Item,
    Mapped,
    Maybe,
    Order,
    Ratio,
    Scalar,
    Seq,
    Text,
    Unusable,
    Value,
    maybe,
    split,
)

Mix = Callable[[list[Expr | None]], Expr]
"""Joins one expression from each branch. None marks a branch on which the result is never used."""

T = TypeVar("T", bound=Value)


@dataclass
class Locals(Value):
    names: dict[str, Value]


def merge(values: Sequence[Value | None], mix: Mix) -> Value:
    given = [value for value in values if value is not None]
    first = given[0]
    if all(value is first for value in given):
        return first
    if unusable := [value for value in given if isinstance(value, Unusable)]:
        return unusable[0]
    if any(value is NONE or isinstance(value, Maybe) for value in given):
        halves = [None if value is None else split(value) for value in values]
        inner = [half[1] if half and half[1] is not NONE else None for half in halves]
        return maybe(mix([half and half[0] for half in halves]), merge(inner, mix))
    if any(isinstance(value, Ratio) for value in given):
        return _ratios(values, mix)
    match first:
        case Scalar():
            scalars = _all_of_type(values, Scalar)
            sorts = {scalar.sort for scalar in scalars if scalar}
            if len(sorts) == 1 or sorts == {INT, BOOL}:
                sort = first.sort if len(sorts) == 1 else INT
                return Scalar(mix([scalar.expr if scalar else None for scalar in scalars]), sort)
        case Seq():
            return _lists(_all_of_type(values, Seq), mix)
        case Text():
            texts = _all_of_type(values, Text)
            return one_of(texts, mix) or _texts(texts, mix)
        case Locals():
            return _locals(_all_of_type(values, Locals), mix)
        case Compound():
            compounds = _all_of_type(values, Compound)
            if all(compound.shape() == first.shape() for compound in compounds if compound):
                rows = [compound.parts() if compound else None for compound in compounds]
                columns = range(len(first.parts()))
                return first.with_parts(
                    [merge([row[at] if row else None for row in rows], mix) for at in columns]
                )
    raise _unlike(given)


def remake(value: Value, change: Callable[[Expr], Expr]) -> Value:
    """The same value, with `change` applied to each expression in it."""
    done: dict[int, tuple[Value, Value]] = {}  # holds each part too, so that its id stays its own

    def once(part: Value) -> Value:
        if id(part) not in done:
            done[id(part)] = part, _remade(part, change, once)
        return done[id(part)][1]

    return once(value)


def _remade(value: Value, change: Callable[[Expr], Expr], inside: Callable[[Value], Value]) -> Value:
    match value:
        case Scalar():
            return Scalar(change(value.expr), value.sort)
        case Maybe():
            return Maybe(change(value.present), inside(value.value))
        case Seq():
            return Seq([Item(change(there), inside(item)) for there, item in value.entries], value.order)
        case Mapped():
            return Mapped([(inside(key), inside(item)) for key, item in value.pairs])
        case Text():
            return Text(
                tuple(
                    Piece(content if isinstance(content, str) else change(content), labels, change(when))
                    for content, labels, when in value.pieces
                )
            )
        case Compound():
            return value.with_parts([inside(part) for part in value.parts()])
    return value


def pick_from(index: Expr, values: Sequence[Value]) -> Value:
    """`values[index]`, for an index that is known to fit."""
    reachable = [value if index.low <= at <= index.high else None for at, value in enumerate(values)]

    def mix(exprs: list[Expr | None]) -> Expr:
        filler = next(expr for expr in exprs if expr)
        return ex.select(index, [expr or filler for expr in exprs])

    return merge(reachable, mix)


def either_value(test: Expr, yes: Value, no: Value) -> Value:
    if test.is_const:
        return yes if test.low else no

    def mix(exprs: list[Expr | None]) -> Expr:
        given = [expr for expr in exprs if expr]
        return ex.ite(test, given[0], given[-1])

    return merge([yes, no], mix)


def _unlike(values: Sequence[Value]) -> SpecError:
    kinds = list(dict.fromkeys(value.describe() for value in values))
    if len(kinds) == 1:
        return SpecError("E206", f"which of these is meant ({kinds[0]}) must not depend on the position")
    return SpecError("E205", f"this is {kinds[0]} in one case and {kinds[1]} in another")


def _all_of_type(values: Sequence[Value | None], kind: type[T]) -> list[T | None]:
    typed = [value for value in values if value is None or isinstance(value, kind)]
    if len(typed) < len(values):
        raise _unlike([value for value in values if value])
    return typed


def _lists(lists: list[Seq | None], mix: Mix) -> Seq:
    given = [one for one in lists if one]
    entries = []
    for at in range(max(len(one.entries) for one in given)):
        column = [one.entries[at] if one and at < len(one.entries) else None for one in lists]
        there = [
            item.there if item else ex.FALSE if one else None for one, item in zip(lists, column, strict=True)
        ]
        values = [item.value if item and item.there != ex.FALSE else None for item in column]
        entries.append(Item(mix(there), merge(values, mix)) if any(values) else Item(ex.FALSE, NONE))
    orders = {one.order for one in given if one.entries}
    return Seq(entries, Order.MIXED if len(orders) > 1 else max(orders, default=Order.FIXED))


def _texts(texts: list[Text | None], mix: Mix) -> Text:
    return Text(
        tuple(
            piece._replace(when=mix([piece.when if at == own else ex.FALSE for at in range(len(texts))]))
            for own, one in enumerate(texts)
            for piece in (one.pieces if one else ())
        )
    )


def _ratios(values: Sequence[Value | None], mix: Mix) -> Ratio:
    whole = [Ratio(v.expr, 1) if isinstance(v, Scalar) and v.sort in (INT, BOOL) else v for v in values]
    ratios = _all_of_type(whole, Ratio)
    scale = lcm(*(ratio.scale for ratio in ratios if ratio))
    return Ratio(
        mix([ex.mul(one.amount, ex.const(scale // one.scale)) if one else None for one in ratios]), scale
    )


def _locals(scopes: list[Locals | None], mix: Mix) -> Locals:
    given = [scope.names for scope in scopes if scope]
    merged: dict[str, Value] = {}
    for name in {name: None for names in given for name in names}:
        if any(name not in names for names in given):
            merged[name] = Unusable("it is not given a value on every path to here")
            continue
        try:
            merged[name] = merge([scope and scope.names[name] for scope in scopes], mix)
        except SpecError as error:
            merged[name] = Unusable(error.message)
    return Locals(merged)
