"""The methods of lists and dicts that only look."""

from collections.abc import Callable
from functools import partial

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.holes import require
from ruleslawyer.lowering.library import Builtin
from ruleslawyer.lowering.merging import either_value, remake
from ruleslawyer.lowering.operators import equal, first_of, looked_up, packed
from ruleslawyer.lowering.values import NONE, Mapped, Value, no_field, number, seq

_CHANGING = ("append", "extend", "insert", "pop", "remove", "clear", "sort", "reverse")


def _count(items: Value, ctx: Context, wanted: Value, /) -> Value:
    entries = (entry for entry in items.items(ctx).entries if entry.there != ex.FALSE)
    return number(ctx.out.tame(ex.total(ex.both(there, equal(ctx, item, wanted)) for there, item in entries)))


def place_of(items: Value, ctx: Context, wanted: Value, /) -> Value:
    hits = [ex.both(there, equal(ctx, item, wanted)) for there, item in packed(ctx, items.items(ctx))]
    require(ctx, ex.any_of(hits), "not_listed", "A rule looks for ", wanted, " in a list that lacks it.")
    return number(first_of(ctx, hits))


def list_method(items: Value, name: str) -> Value:
    methods: dict[str, Callable[..., Value]] = {"count": _count, "index": place_of, "copy": _copy}
    if name in _CHANGING:
        hint = "Make a new list, or keep it in a field that is a stack()."
        raise SpecError("E208", f"this list cannot be changed by {name}()", hint)
    if name not in methods:
        raise no_field("a list", name, methods)
    return Builtin(name, partial(methods[name], items))


def _copy(items: Value, ctx: Context) -> Value:
    return items.items(ctx)


def dict_method(table: Mapped, name: str) -> Value:
    def get(ctx: Context, key: Value, default: Value = NONE, /) -> Value:
        there, value = looked_up(ctx, table, key)
        return remake(either_value(ctx.out.tame(there), value, default), ctx.out.tame)

    methods: dict[str, Callable[..., Value]] = {
        "get": get,
        "keys": table.items,
        "values": lambda ctx: seq(value for _, value in table.pairs),
        "items": lambda ctx: seq(map(seq, table.pairs)),
    }
    if name not in methods:
        raise no_field("a dict", name, methods)
    return Builtin(name, methods[name])
