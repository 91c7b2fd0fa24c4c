"""The fields that make up a position, and the one way to read and write them."""

from __future__ import annotations

from dataclasses import dataclass, field
from functools import partial
from math import prod

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr, Var
from ruleslawyer.ir.program import Set
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.values import Scalar, Sort, Value, maybe, number, split

NO_PAST = number(2)
"""What an onlooker gives up with if it reads the position before the step, and the step is the set-up."""


@dataclass(eq=False)
class Field:
    name: str
    var: Var
    sort: Sort
    optional: bool = False  # None is kept as var.low
    dims: tuple[int, ...] = ()
    limits: list[tuple[Expr, Expr]] = field(default_factory=list)  # of each cell of one owner, for a number
    hidden: bool = False
    role: str = "plain"  # or hand, pile, status, or internal: the last is left out of a play's changes
    until: Value | None = None  # the event that ends a status
    grows: bool = False  # a stack: its items come first, and the other cells are None
    keys: tuple[Value, ...] = ()  # of a dict, one for each cell
    key_names: tuple[str, ...] = ()
    is_scratch: bool = False  # it only carries a chain of events on, and is no part of the table
    unseen: bool = False  # scratch that may hold a secret

    @property
    def width(self) -> int:
        """The cells of one owner."""
        return prod(self.dims)

    def index(self, seat: Expr, offset: Expr = ex.ZERO) -> Expr:
        return ex.add(ex.mul(seat, ex.const(self.width)), offset) if self.var.per_seat else offset

    def decode(self, raw: Expr, ctx: Context) -> Value:
        if not self.optional:
            return Scalar(raw, self.sort)
        there = ex.ne(raw, ex.const(self.var.low))
        return maybe(there, Scalar(ctx.out.tame(ex.greatest(raw, ex.const(self.var.low + 1))), self.sort))

    def encode(self, value: Value) -> Expr:
        there, inner = split(value)
        return (
            ex.ite(there, inner.expr, ex.const(self.var.low))
            if isinstance(inner, Scalar)
            else ex.const(self.var.low)
        )


def new_field(
    ctx: Context, name: str, sort: Sort, low: int, high: int, *, per_seat: bool, dims: tuple[int, ...] = ()
) -> Field:
    size = prod(dims) * (ctx.players if per_seat else 1)
    var = Var(name, low, high, size, stored=True, per_seat=per_seat, holds_seat=sort is ctx.spec.seat)
    return Field(name.rpartition(".")[2], var, sort, dims=dims)


def own_field(
    ctx: Context, name: str, sort: Sort, high: int, *, per_seat: bool, role: str = "internal"
) -> Field:
    """A field of the language's own, which exists once it is used and starts at 0."""
    if (None, name) not in ctx.fields:
        made = ctx.fields[None, name] = new_field(ctx, name, sort, 0, high, per_seat=per_seat)
        made.role = role
    return ctx.fields[None, name]


def read(ctx: Context, source: Field, seat: Expr, offset: Expr = ex.ZERO) -> Expr:
    ctx.must_be_in_play(f"'{source.name}'")
    if ctx.mode.viewer and source.hidden and not (source.var.per_seat and seat == ctx.mode.viewer):
        raise SpecError("E310", f"this policy reads '{source.name}', which its player may not be able to see")
    index = source.index(seat, offset)
    if ctx.mode.earlier:
        ctx.earlier_reads += 1
        return ctx.out.tame(ex.select(index, [ex.load(temp) for temp in _snapshot(ctx, source.var)]))
    value = ex.load(source.var, index)
    return value if ctx.mode.read_only else ctx.out.pin(value)


def _snapshot(ctx: Context, var: Var) -> list[Var]:
    if ctx.step.is_setup:
        assert ctx.mode.bail
        ctx.out.jump(ctx.mode.bail, NO_PAST)
    if var not in ctx.step.snapshot:
        ctx.step.snapshot[var] = [ctx.out.temp(var.low, var.high_at(at)) for at in range(var.size)]
    return ctx.step.snapshot[var]


def write(ctx: Context, target: Field, seat: Expr, offset: Expr, raw: Expr) -> None:
    """The value must be known to fit."""
    ctx.must_be_able_to(f"change '{target.name}'")
    if target.var.per_seat:
        for wire in ctx.mode.tripwires:
            ctx.out.when(
                ex.select(seat, wire.armed), partial(ctx.out.emit, Set(wire.tripped, ex.ZERO, ex.ONE))
            )
    index = target.index(seat, offset)
    ctx.journal.append((target.var, index))
    ctx.out.emit(Set(target.var, index, raw))
