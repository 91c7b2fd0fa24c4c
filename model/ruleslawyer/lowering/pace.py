"""Refuses a loop that is far too long after its first round, and not only once it has used up the limit."""

import ast
from collections.abc import Callable, Sequence
from functools import lru_cache

from ruleslawyer.language.source import names_bound
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.values import Item

_UNEVEN = (ast.If, ast.IfExp, ast.BoolOp, ast.Break, ast.Continue, ast.Return, ast.Lambda)
_EVEN_CALLS = frozenset({"abs", "int", "len", "max", "min", "mover", "range", "roll", "show", "sum"})
_MARGIN = 2  # later rounds may fold a little better than the first


def _names(node: ast.AST) -> set[str]:
    return {part.id for part in ast.walk(node) if isinstance(part, ast.Name)}


@lru_cache(maxsize=4096)
def _is_even(*parts: ast.AST) -> bool:
    """Whether each round of a loop with this target and body has the same code to unfold."""
    nodes = [node for part in parts for node in ast.walk(part)]
    changing = {name for node in nodes for name in names_bound(node)}
    for node in nodes:
        if isinstance(node, _UNEVEN) or (isinstance(node, ast.comprehension) and node.ifs):
            return False
        if isinstance(node, ast.For | ast.comprehension) and _names(node.iter) & changing:
            return False
        if isinstance(node, ast.Call):
            name = node.func.id if isinstance(node.func, ast.Name) else ""
            if name not in _EVEN_CALLS or (name == "range" and _names(node) & changing):
                return False
    return True


def paced(
    ctx: Context, code: Sequence[ast.AST], entries: Sequence[Item], visit: Callable[[Item], None]
) -> Callable[[Item], None]:
    """`visit`, for a loop whose target and body are `code`."""
    rounds = sum(entry.there.high for entry in entries)
    if rounds < 4 * _MARGIN or not _is_even(*code):
        return visit

    def first_measured(entry: Item) -> None:
        before = ctx.spent
        visit(entry)
        if entry is entries[0]:
            ctx.expect(
                *((now - then) * (rounds // _MARGIN) for now, then in zip(ctx.spent, before, strict=True))
            )

    return first_measured
