"""Which lists may be changed in place: those that no second name can share, as far as the text shows."""

import ast
from functools import lru_cache

_ONLY_READ = {
    "all", "any", "bool", "len", "list", "max", "min", "set", "sorted", "sum", "tuple", "roll", "show",
}  # fmt: skip


def changed_name(node: ast.AST) -> str | None:
    """The name whose list this may change in place."""
    match node:
        case (
            ast.Expr(value=ast.Call(func=ast.Attribute(value=ast.Name(id=name), attr="append" | "extend")))
            | ast.Subscript(value=ast.Name(id=name), ctx=ast.Store())
            | ast.AugAssign(target=ast.Name(id=name))
        ):
            return name
    return None


@lru_cache(maxsize=4096)
def names_changed(code: ast.AST) -> frozenset[str]:
    return frozenset(filter(None, map(changed_name, ast.walk(code))))


@lru_cache(maxsize=4096)
def is_unshared(code: ast.AST, name: str) -> bool:
    """`code` is the function or the file that gives the name its list."""
    parents = {child: node for node in ast.walk(code) for child in ast.iter_child_nodes(node)}
    if any(isinstance(node, ast.arg) and node.arg == name for node in parents):
        return False
    # Once the last change is made, and its loop is over, sharing can no longer be told from copying.
    changing = (node for node in parents if isinstance(node, ast.stmt) and _changes(node, name))
    last = max((node.end_lineno or 0 for node in changing), default=0)
    called = {node.func for node in parents if isinstance(node, ast.Call)}
    uses = (node for node in parents if isinstance(node, ast.Name) and node.id == name)
    return all(
        use.lineno > last
        or parents[use] in called
        or (_is_given_a_new_list if isinstance(use.ctx, ast.Store) else _is_only_read)(use, parents[use])
        for use in uses
    )


def _changes(stmt: ast.stmt, name: str) -> bool:
    return not isinstance(stmt, ast.If | ast.FunctionDef | ast.ClassDef) and name in names_changed(stmt)


def _is_given_a_new_list(use: ast.Name, parent: ast.AST) -> bool:
    match parent:
        case ast.Assign(targets=[_], value=value) | ast.AnnAssign(value=value):
            is_copy = isinstance(value, ast.Call) and ast.unparse(value.func) in ("list", "sorted")
            return is_copy or isinstance(value, ast.List | ast.ListComp | ast.BinOp)
    return isinstance(parent, ast.AugAssign)


def _is_only_read(use: ast.Name, parent: ast.AST) -> bool:
    match parent:
        case ast.Call(func=ast.Name(id=function)):
            return function in _ONLY_READ
        case ast.For():
            return use.id not in names_changed(parent)
        case ast.IfExp():
            return use is parent.test
        case ast.BoolOp():
            return isinstance(parent.op, ast.And) and use is not parent.values[-1]
    return isinstance(
        parent,
        ast.Subscript | ast.Compare | ast.BinOp | ast.UnaryOp | ast.Starred | ast.If
        | ast.Return | ast.comprehension | ast.FormattedValue,
    )  # fmt: skip
