"""Seats and tables: the classes whose fields are the position."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, replace
from math import prod

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Block, Symmetry, Tally, Words
from ruleslawyer.lowering import turn_order
from ruleslawyer.lowering.classes import Annotation, Body, conformed
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.emitter import Arm
from ruleslawyer.lowering.expressions import Indexable
from ruleslawyer.lowering.fields import Field, read, write
from ruleslawyer.lowering.hands import Hand
from ruleslawyer.lowering.holes import as_number, culprit, fail, gap, present
from ruleslawyer.lowering.library import Builtin
from ruleslawyer.lowering.methods import list_method
from ruleslawyer.lowering.operators import all_there, checked_index, fitting
from ruleslawyer.lowering.piles import Pile
from ruleslawyer.lowering.statuses import set_status
from ruleslawyer.lowering.values import (
    INT,
    Compound,
    Item,
    Order,
    Scalar,
    Seq,
    Sort,
    Value,
    no_field,
    number,
    seq,
    split,
)
from ruleslawyer.results import seat_name


class SeatClass(Sort):
    def __init__(self, name: str, body: Body, players: int) -> None:
        super().__init__(name, "a player")
        self.body, self._players = body, players

    def labels(self) -> Mapping[int, str]:
        return {seat: seat_name(seat) for seat in range(self._players)}

    def everyone(self) -> Seq:
        return seq((Scalar(ex.const(seat), self) for seat in range(self._players)), Order.BY_SEAT)

    def attribute(self, ctx: Context, name: str) -> Value:
        if name == "all":
            return Builtin(name, lambda ctx: self.everyone())
        if name == "at":
            return Builtin(name, self._at)
        raise no_field(self.describe(), name, ("all", "at"))

    def _at(self, ctx: Context, place: Value, /) -> Value:
        ctx.limit_symmetry(Symmetry.NONE)
        return Scalar(checked_index(ctx, place, ex.const(self._players)), self)

    def attribute_of(self, ctx: Context, member: Scalar, name: str) -> Value:
        if name in self.body.members:
            return fetch(ctx, _field(ctx, self, name), member.expr)
        if name in turn_order.SEAT_WORDS and name not in self.body.methods:
            return turn_order.SEAT_WORDS[name](ctx, member)
        return self.body.method(ctx, self.name, member, name, tuple(turn_order.SEAT_WORDS))

    def assign_of(self, ctx: Context, member: Scalar, name: str, value: Value) -> None:
        if name not in self.body.members:
            return super().assign_of(ctx, member, name, value)
        return store(ctx, _field(ctx, self, name), member.expr, ex.ZERO, value)

    def add_to_of(self, ctx: Context, member: Scalar, name: str, amount: Expr) -> None:
        if name not in self.body.members:
            return super().assign_of(ctx, member, name, number(amount))
        return _add(ctx, _field(ctx, self, name), member.expr, amount)


@dataclass(eq=False)
class TableClass(Value):
    name: str
    body: Body
    made: bool = False

    def describe(self) -> str:
        return f"the class {self.name}"

    def attribute(self, ctx: Context, name: str) -> Value:
        hint = f"Write 'table = {self.name}()' once, and then table.{name}."
        raise SpecError("E204", f"the fields belong to the one {self.name}, not to its class", hint)

    def call(self, ctx: Context, args: list[Value], named: dict[str, Value]) -> Value:
        if args or named or self.made or not ctx.mode.top_level:
            raise SpecError("E303", f"there is one {self.name}, made at the top level by '{self.name}()'")
        self.made = True
        return Table(self)


@dataclass(eq=False)
class Table(Value):
    cls: TableClass

    def describe(self) -> str:
        return self.cls.name

    def attribute(self, ctx: Context, name: str) -> Value:
        if name in self.cls.body.members:
            return fetch(ctx, _field(ctx, self.cls, name), ex.ZERO)
        return self.cls.body.method(ctx, self.cls.name, self, name)

    def assign(self, ctx: Context, name: str, value: Value) -> None:
        if name not in self.cls.body.members:
            return super().assign(ctx, name, value)
        return store(ctx, _field(ctx, self.cls, name), ex.ZERO, ex.ZERO, value)

    def add_to(self, ctx: Context, name: str, amount: Expr) -> None:
        if name not in self.cls.body.members:
            return super().assign(ctx, name, number(amount))
        return _add(ctx, _field(ctx, self.cls, name), ex.ZERO, amount)


def _field(ctx: Context, owner: object, name: str) -> Field:
    ctx.must_be_in_play(f"'{name}'")
    return ctx.fields[owner, name]


@dataclass(eq=False)
class Row(Indexable, Compound):
    """A list in the position, or one row of a grid."""

    field: Field
    seat: Expr
    offset: Expr
    dims: tuple[int, ...]
    replaced_before: int  # how many lists had been replaced when this one was named

    def describe(self) -> str:
        return "a list"

    def shape(self) -> object:
        return self.field, self.dims, self.replaced_before

    def parts(self) -> list[Value]:
        return [number(self.seat), number(self.offset)]

    def with_parts(self, parts: list[Value]) -> Value:
        seat, offset = (part.expr for part in parts if isinstance(part, Scalar))
        return replace(self, seat=seat, offset=offset)

    def length(self) -> int | None:
        return self.dims[0]

    def attribute(self, ctx: Context, name: str) -> Value:
        return list_method(self, name)

    def _lies_in(self, other: Row) -> bool:
        apart = ex.FALSE in (ex.eq(self.seat, other.seat), ex.le(other.offset, self.offset))
        beyond = self.offset.low >= other.offset.high + prod(other.dims)
        return self.field is other.field and len(self.dims) <= len(other.dims) and not apart and not beyond

    def check_is_current(self, ctx: Context) -> None:
        # In Python the name would still stand for the old list.
        if any(map(self._lies_in, ctx.replaced[self.replaced_before :])):
            message = f"this list was taken from '{self.field.name}', which has been replaced since"
            raise SpecError("E202", message, "Copy it with list(...), or read the field again.")

    def _offset(self, ctx: Context, index: Value) -> Expr:
        self.check_is_current(ctx)
        at = checked_index(ctx, index, ex.const(self.dims[0]))
        return ctx.out.tame(ex.add(self.offset, ex.mul(at, ex.const(prod(self.dims[1:])))))

    def item(self, ctx: Context, index: Value) -> Value:
        return fetch(ctx, self.field, self.seat, self._offset(ctx, index), self.dims[1:])

    def set_item(self, ctx: Context, index: Value, value: Value) -> None:
        store(ctx, self.field, self.seat, self._offset(ctx, index), value, self.dims[1:])

    def refill(self, ctx: Context, values: Value) -> None:
        items, length = all_there(ctx, values), self.dims[0]
        if len(items) != length:
            raise SpecError("E205", f"'{self.field.name}' holds {length} items here, not {len(items)}")
        for at, item in enumerate(items):
            offset = ex.add(self.offset, ex.const(at * prod(self.dims[1:])))
            store(ctx, self.field, self.seat, offset, item, self.dims[1:])

    def items(self, ctx: Context) -> Seq:
        ctx.work(self.dims[0])
        return seq(self.item(ctx, number(at)) for at in range(self.dims[0]))

    def contents(self, ctx: Context) -> Value:
        return Seq([Item(there, value.contents(ctx)) for there, value in self.items(ctx).entries])

    def truth(self, ctx: Context) -> Expr:
        return ex.TRUE

    def words(self, ctx: Context) -> Words:
        return self.items(ctx).words(ctx)


def fetch(
    ctx: Context, source: Field, seat: Expr, offset: Expr = ex.ZERO, dims: tuple[int, ...] | None = None
) -> Value:
    if source.role in ("pile", "hand"):
        return (Pile if source.role == "pile" else Hand)(source, seat)
    if dims := source.dims if dims is None else dims:
        from ruleslawyer.lowering.keyed import Keyed
        from ruleslawyer.lowering.stacks import Stack

        return (Stack if source.grows else Keyed if source.keys else Row)(
            source, seat, offset, dims, len(ctx.replaced)
        )
    return source.decode(read(ctx, source, seat, offset), ctx)


def store(
    ctx: Context, target: Field, seat: Expr, offset: Expr, value: Value, dims: tuple[int, ...] | None = None
) -> None:
    ctx.must_be_able_to(f"change '{target.name}'")
    if target.role in ("pile", "hand"):
        raise SpecError("E208", f"'{target.name}' changes only through its methods, such as add() or put()")
    if dims := target.dims if dims is None else dims:
        if isinstance(value := present(ctx, value), Row):
            message = "one list cannot be in two places of the position"
            raise SpecError("E208", message, "Copy it with list(...), and a grid row by row.")
        row = fetch(ctx, target, seat, offset, dims)
        assert isinstance(row, Row)
        row.refill(ctx, value)
        ctx.replaced.append(Row(target, seat, offset, dims, 0))
        return
    value = conformed(ctx, value, Annotation(target.sort, target.optional))
    if target.role == "status":
        set_status(ctx, target, seat, value.truth(ctx))
        if value.truth(ctx).high:
            turn_order.check_status_of_the_out(ctx, target, seat)
        return
    there, inner = split(value)
    if target.sort is INT and there != ex.FALSE:
        _check_limits(ctx, target, seat, offset, as_number(ctx, inner), there)
    write(ctx, target, seat, offset, target.encode(value))


def _check_limits(ctx: Context, target: Field, seat: Expr, offset: Expr, amount: Expr, there: Expr) -> None:
    low, high = (ex.select(offset, [limit[side] for limit in target.limits]) for side in (0, 1))
    owner: tuple[Value | str, ...] = ()
    if target.var.per_seat:
        owner = (Scalar(seat, ctx.seats), "'s ")
    words = (
        *owner,
        f"{target.name} would be ",
        number(amount),
        ", but can only be from ",
        number(low),
        " to ",
    )
    names = ("out_of_bounds", target.name, culprit(ctx))
    outside = ex.both(there, ex.either(ex.lt(amount, low), ex.lt(high, amount)))
    ctx.out.when(outside, lambda: fail(ctx, gap(ctx, names, *words, number(high), ".")))


def _add(ctx: Context, target: Field, seat: Expr, amount: Expr) -> None:
    amount = ctx.out.pin(amount)

    def lower() -> None:
        total = ex.add(as_number(ctx, fetch(ctx, target, seat)), amount)
        store(ctx, target, seat, ex.ZERO, number(fitting(total)))

    body, value = ctx.out.arm(lower)
    # With both signs, one order of the additions may leave the bounds where another does not.
    direction = "+" if amount.low >= 0 else "-" if amount.high <= 0 else None
    tally = Tally(target.var, target.index(seat), direction) if direction else None
    ctx.out.splice(Arm([Block(body, None, tally)], value))
