"""A dict in the position. Its keys are fixed, so it is a list whose places have names."""

from dataclasses import dataclass

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Words
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.expressions import Indexable
from ruleslawyer.lowering.library import Builtin
from ruleslawyer.lowering.methods import dict_method
from ruleslawyer.lowering.operators import item_of
from ruleslawyer.lowering.state import Row
from ruleslawyer.lowering.values import Mapped, Seq, Value, number, seq


@dataclass(eq=False)
class Keyed(Row):
    def describe(self) -> str:
        return "a dict"

    def length(self) -> int | None:
        return None

    def _place(self, ctx: Context, key: Value) -> Value:
        return item_of(ctx, Mapped([(own, number(at)) for at, own in enumerate(self.field.keys)]), key)

    def item(self, ctx: Context, index: Value) -> Value:
        return super().item(ctx, self._place(ctx, index))

    def set_item(self, ctx: Context, index: Value, value: Value) -> None:
        super().set_item(ctx, self._place(ctx, index), value)

    def items(self, ctx: Context) -> Seq:
        return seq(self.field.keys)

    def contents(self, ctx: Context) -> Mapped:
        return Mapped([(key, Row.item(self, ctx, number(at))) for at, key in enumerate(self.field.keys)])

    def attribute(self, ctx: Context, name: str) -> Value:
        if name in ("values", "items"):
            return Builtin(name, lambda ctx: _View(self, with_keys=name == "items"))
        dict_method(Mapped([]), name)  # refuses any other name

        def call(ctx: Context, /, *args: Value) -> Value:
            return dict_method(self.contents(ctx), name).call(ctx, list(args), {})

        return Builtin(name, call)

    def refill(self, ctx: Context, values: Value) -> None:
        raise SpecError("E208", f"'{self.field.name}' changes only key by key")


@dataclass(eq=False)
class _View(Indexable):
    """values() or items(). As in Python, it shows the dict as it is when an item is read."""

    source: Keyed
    with_keys: bool

    def describe(self) -> str:
        return "a list"

    def length(self) -> int | None:
        return len(self.source.field.keys)

    def item(self, ctx: Context, index: Value) -> Value:
        key = item_of(ctx, self.source.items(ctx), index)
        value = Row.item(self.source, ctx, index)
        return seq([key, value]) if self.with_keys else value

    def set_item(self, ctx: Context, index: Value, value: Value) -> None:
        self.source.refill(ctx, value)

    def items(self, ctx: Context) -> Seq:
        return seq(self.item(ctx, number(at)) for at in range(len(self.source.field.keys)))

    def contents(self, ctx: Context) -> Value:
        return self.items(ctx)

    def truth(self, ctx: Context) -> Expr:
        return ex.TRUE

    def words(self, ctx: Context) -> Words:
        return self.items(ctx).words(ctx)
