"""A stack: a list in the position that grows and shrinks. Its items come first, and then empty cells."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.lowering.classes import Annotation, conformed
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.fields import read, write
from ruleslawyer.lowering.holes import present, require
from ruleslawyer.lowering.library import Builtin
from ruleslawyer.lowering.methods import place_of
from ruleslawyer.lowering.operators import checked_index, packed
from ruleslawyer.lowering.state import Row, store
from ruleslawyer.lowering.values import NONE, Item, Seq, Value, number, split


@dataclass(eq=False)
class Stack(Row):
    def length(self) -> int | None:
        return None

    def _cells(self, ctx: Context) -> list[Expr]:
        self.check_is_current(ctx)
        return [read(ctx, self.field, self.seat, ex.const(at)) for at in range(self.dims[0])]

    def _size(self, ctx: Context) -> Expr:
        return ctx.out.pin(ex.total(ex.ne(cell, self.field.encode(NONE)) for cell in self._cells(ctx)))

    def items(self, ctx: Context) -> Seq:
        return Seq([Item(*split(self.field.decode(cell, ctx))) for cell in self._cells(ctx)])

    def truth(self, ctx: Context) -> Expr:
        return ex.ne(self._cells(ctx)[0], self.field.encode(NONE))

    def item(self, ctx: Context, index: Value) -> Value:
        at = checked_index(ctx, index, self._size(ctx))
        return split(self.field.decode(read(ctx, self.field, self.seat, at), ctx))[1]

    def set_item(self, ctx: Context, index: Value, value: Value) -> None:
        self._put(ctx, checked_index(ctx, index, self._size(ctx)), value)

    def _put(self, ctx: Context, at: Expr, value: Value) -> None:
        store(ctx, self.field, self.seat, at, conformed(ctx, value, Annotation(self.field.sort)), ())

    def attribute(self, ctx: Context, name: str) -> Value:
        methods: dict[str, Callable[..., Value | None]] = {
            "append": self._append,
            "extend": self._extend,
            "pop": self._pop,
            "remove": self._remove,
            "clear": self._clear,
        }
        return Builtin(name, methods[name]) if name in methods else super().attribute(ctx, name)

    def _append(self, ctx: Context, value: Value, /) -> None:
        ctx.must_be_able_to(f"change '{self.field.name}'")
        size, most = self._size(ctx), self.dims[0]
        words = f"There would be more than {most} items in {self.field.name}."
        require(ctx, ex.lt(size, ex.const(most)), "full_stack", words)
        self._put(ctx, ex.least(size, ex.const(most - 1)), value)

    def _extend(self, ctx: Context, values: Value, /) -> None:
        items = present(ctx, values).items(ctx)
        for there, value in packed(ctx, items) if items.order else items.entries:
            ctx.out.when(there, partial(self._append, ctx, value))

    def _pop(self, ctx: Context, index: Value | None = None, /) -> Value:
        ctx.must_be_able_to(f"change '{self.field.name}'")
        if not index:
            require(
                ctx, self.truth(ctx), "empty_list", f"A rule takes from {self.field.name}, which is empty."
            )
            index = number(ex.sub(self._size(ctx), ex.ONE))
        at = checked_index(ctx, index, self._size(ctx))
        taken, cells = self.item(ctx, number(at)), [*self._cells(ctx), self.field.encode(NONE)]
        for place in range(at.low, self.dims[0]):
            cell = ex.ite(ex.lt(ex.const(place), at), cells[place], cells[place + 1])
            write(ctx, self.field, self.seat, ex.const(place), cell)
        return taken

    def _remove(self, ctx: Context, value: Value, /) -> None:
        self._pop(ctx, place_of(self, ctx, value))

    def _clear(self, ctx: Context) -> None:
        self.check_is_current(ctx)
        for at in range(self.dims[0]):
            write(ctx, self.field, self.seat, ex.const(at), self.field.encode(NONE))

    def refill(self, ctx: Context, values: Value) -> None:
        self._clear(ctx)
        self._extend(ctx, values)
