"""Finds a parameter whose bounds may move with another. Trying cases would miss those not yet in bounds."""

import ast
from collections.abc import Collection, Iterable

import networkx as nx

from ruleslawyer.language.sharing import names_changed
from ruleslawyer.language.subset import names_set
from ruleslawyer.lowering.spec import plain_name


def dependent(spec: ast.Module, names: Collection[str]) -> str | None:
    """One of these whose `least` or `most` reads another of them, by way of any names at the top level."""
    reads: nx.DiGraph[str] = nx.DiGraph()
    bounds: dict[str, set[str]] = {}
    for stmt in spec.body:
        is_definition = isinstance(stmt, ast.FunctionDef | ast.ClassDef)
        for name in [getattr(stmt, "name", "")] if is_definition else names_set(stmt) | names_changed(stmt):
            reads.add_edges_from((name, other) for other in _names([stmt]))
            if plain_name(name) in names and not is_definition:
                bounds.setdefault(plain_name(name), set()).update(_names(_bounds(stmt)))
    for name in names:
        read = bounds[name].union(*(nx.descendants(reads, one) for one in bounds[name]))
        if set(map(plain_name, read)).intersection(names) - {name}:
            return name
    return None


def _names(nodes: Iterable[ast.AST]) -> set[str]:
    return {one.id for node in nodes for one in ast.walk(node) if isinstance(one, ast.Name)}


def _bounds(stmt: ast.stmt) -> list[ast.AST]:
    match getattr(stmt, "value", None):
        case ast.Call(func=ast.Name(id="parameter"), keywords=keywords):
            return list(keywords)
    return [stmt]
