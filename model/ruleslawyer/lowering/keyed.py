"""A dict in the position. Its keys are fixed, so it is a list whose places have names."""

from dataclasses import dataclass

from ruleslawyer.errors import SpecError
from ruleslawyer.lowering.context import Context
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
        return dict_method(self.contents(ctx), name)

    def refill(self, ctx: Context, values: Value) -> None:
        raise SpecError("E208", f"'{self.field.name}' changes only key by key")
