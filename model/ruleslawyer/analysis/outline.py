"""Which lines of a spec and its claims file hold each name, for reports that point at them."""

import ast
from dataclasses import dataclass

from ruleslawyer.analysis.catalogue import Files
from ruleslawyer.language.source import Source
from ruleslawyer.lowering.spec import plain_name


@dataclass(frozen=True)
class Span:
    file: str
    first: int = 1
    last: int = 1


@dataclass(frozen=True)
class Outline:
    files: Files

    @property
    def start(self) -> Span:
        return Span(self.files.spec.name)

    def in_spec(self, name: str) -> Span:
        """A rule, a measure or a setting. The start of the spec stands in for one that is not there."""
        return _definition(self.files.spec, name) or self.start

    def in_claims(self, name: str) -> Span:
        claims = self.files.claims
        return (_definition(claims, name) or Span(claims.name)) if claims else self.start

    def acceptance(self, finding: str) -> Span:
        if not (claims := self.files.claims):
            return self.start
        for stmt in claims.tree.body:
            if any(isinstance(node, ast.Constant) and node.value == finding for node in ast.walk(stmt)):
                return _span(claims, stmt)
        return Span(claims.name)


def _definition(source: Source, name: str) -> Span | None:
    defined: dict[str, ast.stmt] = {}
    for stmt in source.tree.body:
        match stmt:
            case ast.FunctionDef(name=own):
                defined[own] = stmt
            case ast.Assign(targets=[ast.Name(id=own)]) | ast.AnnAssign(target=ast.Name(id=own)):
                defined.setdefault(plain_name(own), stmt)
    return _span(source, defined[name]) if name in defined else None


def _span(source: Source, stmt: ast.stmt) -> Span:
    return Span(source.name, stmt.lineno, stmt.end_lineno or stmt.lineno)
