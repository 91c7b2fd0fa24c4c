"""Reads a spec into a syntax tree. Nothing in it is ever run."""

import ast
import warnings
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from importlib.util import decode_source
from pathlib import Path

from ruleslawyer.errors import BadInput, Place, SpecError

MOST_BYTES = 128 * 1024
MOST_NESTING = 100

Located = ast.stmt | ast.expr | ast.arg | ast.keyword | ast.alias


@dataclass(frozen=True)
class Source:
    name: str
    lines: list[str]
    tree: ast.Module

    @cached_property
    def top_level_names(self) -> set[str]:
        names: set[str] = set()
        for stmt in self.tree.body:
            if isinstance(stmt, ast.FunctionDef | ast.ClassDef):
                names.add(stmt.name)
            else:
                names.update(name for node in ast.walk(stmt) for name in names_bound(node))
        return names

    def place(self, node: ast.AST) -> Place:
        if not isinstance(node, Located):
            return Place(self.name, 1, text=self.lines[0])
        text = self.lines[node.lineno - 1]
        # The parser counts bytes, and people count characters.
        encoded = text.encode()
        start = len(encoded[: node.col_offset].decode(errors="ignore"))
        on_one_line = node.end_lineno == node.lineno
        end = len(encoded[: node.end_col_offset].decode(errors="ignore")) if on_one_line else len(text)
        return Place(self.name, node.lineno, start + 1, max(1, end - start), text)


def names_bound(node: ast.AST) -> Iterator[str]:
    match node:
        case ast.Name(ctx=ast.Store()):
            yield node.id
        case ast.arg():
            yield node.arg
        case ast.alias():
            yield node.asname or node.name
        case ast.FunctionDef():
            yield node.name


def read_source(path: Path, name: str) -> Source:
    """`name` is what messages call the file."""
    try:
        with path.open("rb") as file:
            data = file.read(MOST_BYTES + 1)
    except OSError as error:
        raise BadInput(f"cannot read {name}: {error.strerror}") from None
    if len(data) > MOST_BYTES:
        raise SpecError("E401", f"the file is larger than {MOST_BYTES // 1024} KB", place=Place(name, 1))
    try:
        text = decode_source(data)
    except (SyntaxError, UnicodeError, LookupError) as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        raise SpecError(
            "E101", "the file is not UTF-8 text", "Save it as UTF-8.", Place(name, line)
        ) from None
    return parse_source(text, name)


def parse_source(text: str, name: str) -> Source:
    lines = text.split("\n")
    too_deep = f"this is nested more than {MOST_NESTING} deep"
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(text)
    except SyntaxError as error:
        line = min(error.lineno or 1, len(lines))
        place = Place(name, line, max(1, error.offset or 1), 1, lines[line - 1])
        raise SpecError("E102", f"this is not valid Python: {error.msg}", place=place) from None
    except ValueError as error:
        raise SpecError("E102", f"this is not valid Python: {error}", place=Place(name, 1)) from None
    except (RecursionError, MemoryError):
        raise SpecError("E402", too_deep, place=Place(name, 1)) from None
    source = Source(name, lines, tree)
    pending: list[tuple[ast.AST, int]] = [(tree, 0)]
    while pending:
        node, depth = pending.pop()
        if depth > MOST_NESTING and isinstance(node, Located):
            raise SpecError("E402", too_deep, place=source.place(node))
        pending += ((child, depth + 1) for child in ast.iter_child_nodes(node))
    return source
