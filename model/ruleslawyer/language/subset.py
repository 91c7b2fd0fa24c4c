"""Refuses Python that is not part of the language, also in code that no setting reaches."""

import ast
import builtins
from collections.abc import Collection
from functools import lru_cache

from ruleslawyer.errors import SpecError, suggestion
from ruleslawyer.language.source import Located, Source, names_bound

LIBRARY = "ruleslawyer.language"

_USED_UP = ("zip", "enumerate", "reversed")  # in Python, these can be gone through only once
_ALLOWED = (
    ast.Module, ast.ImportFrom, ast.alias, ast.ClassDef, ast.FunctionDef, ast.arguments, ast.arg, ast.Return,
    ast.Assign, ast.AnnAssign, ast.AugAssign, ast.For, ast.If, ast.Expr, ast.Pass, ast.Break, ast.Continue,
    ast.BoolOp, ast.BinOp, ast.UnaryOp, ast.Lambda, ast.IfExp, ast.Dict, ast.ListComp, ast.GeneratorExp,
    ast.Compare, ast.Call, ast.JoinedStr, ast.FormattedValue, ast.Constant, ast.Attribute, ast.Subscript,
    ast.Name, ast.List, ast.Tuple, ast.Slice, ast.Starred, ast.keyword, ast.comprehension,
    ast.expr_context, ast.boolop, ast.cmpop, ast.operator, ast.unaryop, ast.Set, ast.SetComp, ast.DictComp,
)  # fmt: skip
_REFUSED: dict[type[ast.AST], tuple[str, str]] = {
    ast.While: ("'while'", "Steps repeat by themselves. Inside one, use 'for' over a range."),
    ast.Global: ("'global'", "Keep what changes in a field of a Table or a Seat."),
    ast.Try: ("'try'", ""),
    ast.With: ("'with'", ""),
    ast.Raise: ("'raise'", "Holes are found from the rules; a spec does not declare them."),
    ast.Assert: ("'assert'", "Write it as a claim."),
    ast.Match: ("'match'", "Use 'if' and 'elif'."),
    ast.Delete: ("'del'", ""),
    ast.NamedExpr: ("':='", "Give the name a line of its own."),
}


def check_forms(source: Source, modules: Collection[str]) -> None:
    """`modules` are the names that the file may import from."""
    for node in _in_order(source.tree):
        if problem := _problem(node, modules):
            problem.place = problem.place or source.place(node)
            raise problem


def check_names(source: Source, given: Collection[str], importable: Collection[str]) -> None:
    module_names = {*given, *source.top_level_names}
    for stmt in source.tree.body:
        known = module_names | {name for node in ast.walk(stmt) for name in names_bound(node)}
        for node in _in_order(stmt):
            if isinstance(node, ast.Name) and node.id not in known:
                raise _unknown_name(source, node, known, importable)


@lru_cache(maxsize=4096)
def names_set(code: ast.AST) -> frozenset[str]:
    """The names that a function or a statement assigns in its own scope."""
    found, pending = set(), [code]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            found.add(node.id)
        elif isinstance(node, ast.FunctionDef) and node is not code:
            found.add(node.name)
        elif not isinstance(node, ast.comprehension):
            pending += ast.iter_child_nodes(node)
    return frozenset(found)


def _in_order(tree: ast.AST) -> list[ast.AST]:
    located = [node for node in ast.walk(tree) if isinstance(node, Located)]
    return [*sorted(located, key=lambda node: (node.lineno, node.col_offset))]


def _problem(node: ast.AST, modules: Collection[str]) -> SpecError | None:
    if isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and node.module not in modules):
        name = node.names[0].name if isinstance(node, ast.Import) else node.module or "."
        hint = f"It is read and never run. Its words come by 'from {LIBRARY} import ...'."
        return SpecError("E104", f"a spec cannot import '{name}'", hint)
    if not isinstance(node, _ALLOWED):
        what, hint = _REFUSED.get(type(node), (f"Python's {type(node).__name__}", ""))
        return SpecError("E103", f"{what} is not part of the spec language", hint)
    if what := _refused_form(node):
        return SpecError("E103", f"{what} is not part of the spec language")
    if isinstance(node, ast.Constant) and isinstance(node.value, int) and node.value >= 2**63:
        return SpecError("E403", "this number does not fit in 64 bits")
    return None


def _refused_form(node: ast.AST) -> str:
    match node:
        case ast.Constant(value=float() | complex() | bytes()):
            return "a constant that is not a whole number or text"
        case ast.Attribute(attr=name) if name.startswith("__"):
            return f"'{name}'"
        case ast.FunctionDef(args=args) | ast.Lambda(args=args) if args.vararg or args.kwarg:
            return "'*' among a function's arguments"
        case ast.FunctionDef(args=args) | ast.Lambda(args=args) if _repeats(
            [arg.arg for arg in (*args.posonlyargs, *args.args, *args.kwonlyargs)]
        ):
            return "naming an argument twice"
        case ast.Call() if _repeats([keyword.arg for keyword in node.keywords if keyword.arg]):
            return "naming an argument twice"
        case ast.Constant(value=str(words)) if any("\ud800" <= letter <= "\udfff" for letter in words):
            return "half of a surrogate pair"
        case ast.ListComp() | ast.GeneratorExp() if any(loop.is_async for loop in node.generators):
            return "'async'"
        case ast.Assign(targets=[ast.Name()], value=ast.Call(func=ast.Name(id=name))) if name in _USED_UP:
            return f"keeping {name}() for later without list() around it"
        case ast.keyword(arg=None):
            return "'**'"
        case ast.Dict(keys=keys) if None in keys:
            return "'**'"
        case ast.For(orelse=[_, *_]):
            return "'else' after 'for'"
        case ast.FormattedValue() if node.format_spec or node.conversion != -1:
            return "a format inside braces"
        case ast.alias(name="*"):
            return "'import *'"
    return ""


def _repeats(names: list[str]) -> bool:
    return len(set(names)) < len(names)


def _unknown_name(source: Source, node: ast.Name, known: set[str], importable: Collection[str]) -> SpecError:
    if node.id in importable:
        hint = f"Add it to 'from {LIBRARY} import ...'."
    elif hasattr(builtins, node.id):
        message = f"Python's '{node.id}' is not part of the spec language"
        return SpecError("E103", message, "A spec is read and never run.", source.place(node))
    else:
        # Of two names that differ only in case, the later one is suggested.
        hint = suggestion(node.id, sorted(known, key=lambda name: (name[0] == node.id[0], name)))
    return SpecError("E201", f"nothing is called '{node.id}'", hint, source.place(node))
