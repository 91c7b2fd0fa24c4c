"""Changes to a list in a variable. If no other name shares the list, the variable just gets a new one."""

import ast

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.language.sharing import is_unshared
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.merging import either_value, remake
from ruleslawyer.lowering.operators import checked_index, packed
from ruleslawyer.lowering.spec import Scope
from ruleslawyer.lowering.values import Item, Seq, Value


def own_list(scope: Scope, node: ast.expr) -> tuple[str, Seq] | None:
    """The variable and its list, if that is what the expression is."""
    if not isinstance(node, ast.Name) or not isinstance(items := scope.find(node.id), Seq):
        return None
    if node.id not in scope.names or not scope.code or not is_unshared(scope.code, node.id):
        message = "this list cannot be changed in place, since another name may share it"
        raise SpecError("E208", message, "Write 'items = items + [...]', or copy it first with list(...).")
    return node.id, items


def with_item(ctx: Context, items: Seq, index: Value, value: Value) -> Seq:
    entries = packed(ctx, items)
    at = checked_index(ctx, index, ex.total(there for there, _ in entries))
    ctx.work(len(entries))
    return Seq(
        [
            Item(there, remake(either_value(ex.eq(at, ex.const(place)), value, old), ctx.out.tame))
            for place, (there, old) in enumerate(entries)
        ]
    )
