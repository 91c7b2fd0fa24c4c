"""Reads from the shape of a claim what it is conditional on, as a function that says where that arises.

Where a shape can be read in two ways, the condition arises if it does on either reading.
"""

import ast
from copy import copy
from dataclasses import dataclass, field
from functools import cached_property

from ruleslawyer.errors import SpecError
from ruleslawyer.language.source import names_bound
from ruleslawyer.lowering.statements import Function
from ruleslawyer.lowering.values import Value

_DENIALS = (ast.NotEq, ast.IsNot, ast.NotIn)


class _NoCondition(Exception):
    """The tests lead to a plain False, so they are what is claimed and not a condition on it."""


def condition_of(function: Function, name: str, callers: tuple[ast.AST, ...] = ()) -> Function | None:
    """A function with the same arguments, which is true where this one has something to judge."""
    node = function.node
    if not isinstance(node, ast.FunctionDef) or node in callers or not _returns(node.body):
        return None
    reader, made = _Reader(function, (*callers, node)), copy(node)
    try:
        made.name, made.body = name, reader.body(node.body)
    except (_NoCondition, SpecError):
        return None
    first = next(stmt for stmt in made.body if any(isinstance(one, ast.Return) for one in ast.walk(stmt)))
    if isinstance(first, ast.Return) and isinstance(first.value, ast.Constant):
        return None
    return Function(ast.fix_missing_locations(made), function.scope.child(reader.helpers), function.defaults)


def _returns(body: list[ast.stmt]) -> bool:
    last = body[-1] if body else None
    return isinstance(last, ast.Return) or (
        isinstance(last, ast.If) and _returns(last.body) and _returns(last.orelse)
    )


def _not(test: ast.expr) -> ast.expr:
    return ast.UnaryOp(ast.Not(), test)


def _is_not(test: ast.expr) -> bool:
    return isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not)


def _denies(test: ast.expr) -> bool:
    return _is_not(test) or (isinstance(test, ast.Compare) and isinstance(test.ops[0], _DENIALS))


def _lists_values(tests: list[ast.expr]) -> bool:
    """As `x == 1 or x == 2` does."""
    subjects = [
        ast.dump(test.left)
        for test in tests
        if isinstance(test, ast.Compare) and isinstance(test.ops[0], ast.Eq | ast.Is)
    ]
    return len(subjects) == len(tests) and len(set(subjects)) == 1


def _is_over_all(loop: ast.comprehension) -> bool:
    match loop:
        case ast.comprehension(iter=ast.Call(func=ast.Attribute(attr="all")), ifs=[]):
            return True
    return False


@dataclass
class _Reader:
    function: Function
    callers: tuple[ast.AST, ...]
    helpers: dict[str, Value] = field(default_factory=dict)

    @cached_property
    def _own_names(self) -> set[str]:
        return {name for node in ast.walk(self.function.node) for name in names_bound(node)}

    def body(self, body: list[ast.stmt]) -> list[ast.stmt]:
        return [ast.copy_location(self._statement(stmt), stmt) for stmt in body]

    def _statement(self, stmt: ast.stmt) -> ast.stmt:
        match stmt:
            case ast.If(body=[ast.Return(value=ast.Constant(value=False))], orelse=[]):
                return ast.Return(ast.Constant(True))
            case ast.Return():
                return ast.Return(self.value(stmt.value))
            case ast.If() | ast.For():
                made = copy(stmt)
                made.body, made.orelse = self.body(stmt.body), self.body(stmt.orelse)
                return made
        return stmt

    def value(self, claimed: ast.expr | None) -> ast.expr:
        match claimed:
            case ast.Constant(value=True):
                return ast.Constant(False)
            case ast.Constant() | None:
                raise _NoCondition
            case ast.IfExp():
                return ast.IfExp(claimed.test, self.value(claimed.body), self.value(claimed.orelse))
            case ast.BoolOp(op=ast.And()):
                parts = list(map(self.value, claimed.values))
                if not any(isinstance(part, ast.Constant) and part.value for part in parts):
                    return ast.BoolOp(ast.Or(), parts)
            case ast.BoolOp(op=ast.Or()) if not _lists_values(claimed.values):
                return self._either(claimed.values)
            case ast.Call(func=ast.Name(id="all"), args=[ast.GeneratorExp() | ast.ListComp() as each]):
                return self._some(self.value(each.elt), each.generators)
            case ast.UnaryOp(
                op=ast.Not(),
                operand=ast.Call(func=ast.Name(id="any"), args=[ast.GeneratorExp() | ast.ListComp() as each]),
            ) if not isinstance(each.elt, ast.Constant | ast.Name):
                return self._some(ast.Constant(True), each.generators)
            case ast.Call(func=ast.Name(id=name)) if name not in self._own_names:
                helper, alias = self.function.scope.find(name), f"condition of {name}"
                if isinstance(helper, Function) and not helper.receiver:
                    made = self.helpers.get(alias) or condition_of(helper, alias, self.callers)
                    if made:
                        self.helpers[alias] = made
                        return ast.Call(ast.Name(alias, ast.Load()), claimed.args, claimed.keywords)
        return ast.Constant(True)

    def _either(self, tests: list[ast.expr]) -> ast.expr:
        first, *rest = tests
        if not _denies(first) and (denied := [_not(test) for test in rest if _is_not(test)]):
            return ast.BoolOp(ast.Or(), [_not(first), *denied])
        conditions = [_not(first)]
        while len(rest) > 1 and _is_not(rest[0]):
            conditions.append(_not(rest.pop(0)))
        last = self.value(rest[0]) if len(rest) == 1 else ast.Constant(True)
        return ast.BoolOp(ast.And(), [*conditions, last])

    def _some(self, test: ast.expr, loops: list[ast.comprehension]) -> ast.expr:
        if {"any", "all"} & (self._own_names | self.function.scope.source.top_level_names):
            raise _NoCondition
        if isinstance(test, ast.Constant) and all(map(_is_over_all, loops)):
            return test
        return ast.Call(ast.Name("any", ast.Load()), [ast.GeneratorExp(test, loops)], [])


def everywhere(function: Function, name: str) -> Function:
    """A function that is always true, at the place of this one."""
    made = copy(function.node)
    assert isinstance(made, ast.FunctionDef)
    made.name, made.body = name, [ast.Return(ast.Constant(True))]
    return Function(ast.fix_missing_locations(made), function.scope, function.defaults)
