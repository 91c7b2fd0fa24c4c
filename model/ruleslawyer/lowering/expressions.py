"""Evaluates a spec's expressions as far as the settings allow, and emits IR for the rest."""

import ast
from collections.abc import Callable
from functools import partial

from ruleslawyer.errors import SpecError, suggestion
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.lowering import operators
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.emitter import giving
from ruleslawyer.lowering.holes import as_number, present
from ruleslawyer.lowering.library import LAZY, PYTHON, Builtin
from ruleslawyer.lowering.local_lists import own_list, with_item
from ruleslawyer.lowering.merging import remake
from ruleslawyer.lowering.spec import Scope
from ruleslawyer.lowering.values import (
    BOOL,
    NONE,
    Container,
    Scalar,
    Seq,
    Text,
    Value,
    boolean,
    number,
    seq,
    split,
    text,
)


class SpecialForm(Value):
    """Called like a function, but given its argument unevaluated."""

    def __init__(self, apply: Callable[[Context, Scope, ast.expr], Value]) -> None:
        self.apply = apply


class Indexable(Value):
    """A part of the position that is indexed without reading all of it."""

    def item(self, ctx: Context, index: Value) -> Value:
        raise NotImplementedError

    def set_item(self, ctx: Context, index: Value, value: Value) -> None:
        raise NotImplementedError

    def length(self) -> int | None:
        """None if it depends on the position."""
        raise NotImplementedError


def evaluate(ctx: Context, scope: Scope, node: ast.expr) -> Value:
    ctx.work()
    try:
        return _evaluate(ctx, scope, node)
    except SpecError as error:
        error.place = error.place or scope.source.place(node)
        raise


def test(ctx: Context, scope: Scope, node: ast.expr) -> Expr:
    """Whether the expression counts as true."""
    if isinstance(node, ast.BoolOp):
        return short_circuit(
            ctx, isinstance(node.op, ast.And), [partial(test, ctx, scope, v) for v in node.values]
        )
    value = evaluate(ctx, scope, node)
    try:
        return value.truth(ctx)
    except SpecError as error:
        error.place = error.place or scope.source.place(node)
        raise


def _evaluate(ctx: Context, scope: Scope, node: ast.expr) -> Value:
    match node:
        case ast.Name():
            if value := scope.find(node.id):
                return value
            if node.id in scope.source.top_level_names:
                raise SpecError("E202", f"'{node.id}' is used before it has a value")
            raise SpecError("E201", f"nothing is called '{node.id}'", suggestion(node.id, scope.visible()))
        case ast.Constant():
            return _constant(node.value)
        case ast.Attribute():
            return present(ctx, evaluate(ctx, scope, node.value)).attribute(ctx, node.attr)
        case ast.Call():
            return _call(ctx, scope, node)
        case ast.Compare():
            return boolean(_comparison(ctx, scope, node))
        case ast.BinOp():
            left = evaluate(ctx, scope, node.left)
            return operators.arithmetic(ctx, node.op, left, evaluate(ctx, scope, node.right))
        case ast.BoolOp():
            return _and_or(ctx, scope, isinstance(node.op, ast.And), node.values)
        case ast.UnaryOp(op=ast.Not()):
            return boolean(ex.negate(test(ctx, scope, node.operand)))
        case ast.UnaryOp():
            amount = as_number(ctx, evaluate(ctx, scope, node.operand))
            if isinstance(node.op, ast.Invert):
                return number(operators.fitting(ex.sub(ex.const(-1), amount)))
            return number(ex.sub(ex.ZERO, amount) if isinstance(node.op, ast.USub) else amount)
        case ast.IfExp():
            yes, no = (partial(evaluate, ctx, scope, arm) for arm in (node.body, node.orelse))
            return remake(ctx.out.branch(test(ctx, scope, node.test), yes, no), ctx.out.tame)
        case ast.Tuple() | ast.List():
            return _listed(ctx, scope, node.elts)
        case ast.Dict():
            pairs = ((key, item) for key, item in zip(node.keys, node.values, strict=True) if key)
            return operators.table_of(
                ctx, [(evaluate(ctx, scope, key), evaluate(ctx, scope, item)) for key, item in pairs]
            )
        case ast.ListComp():
            return _comprehension(ctx, scope, node)
        case ast.Set():
            return operators.distinct(ctx, _listed(ctx, scope, node.elts))
        case ast.SetComp():
            return operators.distinct(ctx, _comprehension(ctx, scope, node))
        case ast.DictComp():
            pair = ast.copy_location(ast.Tuple([node.key, node.value]), node)
            rows = operators.all_there(ctx, _comprehension(ctx, scope, ast.ListComp(pair, node.generators)))
            both = (operators.all_there(ctx, row) for row in rows)
            return operators.table_of(ctx, [(key, item) for key, item in both])
        case ast.GeneratorExp():
            message = "a generator must go straight into a function of the language, such as sum() or any()"
            raise SpecError("E103", message, "Make it a list, with square brackets.")
        case ast.Subscript():
            return _subscript(ctx, scope, node)
        case ast.JoinedStr():
            parts = (part.value if isinstance(part, ast.FormattedValue) else part for part in node.values)
            return Text(tuple(piece for part in parts for piece in evaluate(ctx, scope, part).words(ctx)))
        case ast.Lambda():
            from ruleslawyer.lowering.statements import Function

            return Function.of(ctx, scope, node)
    raise SpecError("E103", "this is not part of the spec language")


def _constant(value: object) -> Value:
    match value:
        case bool():
            return boolean(value)
        case int():
            return number(value)
        case str():
            return text(value)
    return NONE


def consumed(ctx: Context, scope: Scope, node: ast.expr) -> Value:
    """An expression that is gone through at once and in full, so that it may be a generator."""
    if isinstance(node, ast.GeneratorExp):
        return _comprehension(ctx, scope, node)
    return evaluate(ctx, scope, node)


def _comprehension(
    ctx: Context, scope: Scope, node: ast.ListComp | ast.SetComp | ast.GeneratorExp, consumer: str = ""
) -> Seq:
    from ruleslawyer.lowering.comprehensions import Comprehension

    return Comprehension(ctx, node.elt, consumer).items(scope, node.generators)


def _listed(ctx: Context, scope: Scope, nodes: list[ast.expr]) -> Seq:
    return operators.joined(
        [
            present(ctx, consumed(ctx, scope, node.value)).items(ctx)
            if isinstance(node, ast.Starred)
            else seq([evaluate(ctx, scope, node)])
            for node in nodes
        ]
    )


def _call(ctx: Context, scope: Scope, node: ast.Call) -> Value:
    function = evaluate(ctx, scope, node.func)
    if isinstance(function, SpecialForm):
        if len(node.args) != 1 or node.keywords:
            raise SpecError("E210", "this takes one argument")
        return function.apply(ctx, scope, node.args[0])

    def argument(arg: ast.expr) -> Value:
        if isinstance(arg, ast.GeneratorExp) and isinstance(function, Builtin) and function.name not in LAZY:
            return _comprehension(ctx, scope, arg, function.name)
        return evaluate(ctx, scope, arg)

    if function is PYTHON["next"] and node.args and not isinstance(node.args[0], ast.GeneratorExp):
        raise SpecError("E205", "next() needs a generator", "Such as next(p for p in players if p.is_in).")
    if isinstance(function, Builtin) and function.name == "pop" and len(node.args) == 1 and not node.keywords:
        return function.call(ctx, [index_of(ctx, scope, node.args[0])], {})
    args: list[Value] = []
    for arg in node.args:
        starred = isinstance(arg, ast.Starred)
        args += operators.all_there(ctx, _listed(ctx, scope, [arg])) if starred else [argument(arg)]
    named = {keyword.arg or "": argument(keyword.value) for keyword in node.keywords}
    ctx.at = (scope.source, node)
    return function.call(ctx, args, named)


def short_circuit(ctx: Context, needs_all: bool, tests: list[Callable[[], Expr]]) -> Expr:
    result = tests[0]()
    for following in tests[1:]:
        undecided = result if needs_all else ex.negate(result)
        if later := ctx.out.holds_when(undecided, following):
            result = ctx.out.tame((ex.both if needs_all else ex.either)(result, later))
    return result


def _and_or(ctx: Context, scope: Scope, is_and: bool, nodes: list[ast.expr]) -> Value:
    result = evaluate(ctx, scope, nodes[0])
    for node in nodes[1:]:
        holds, following = result.truth(ctx), partial(evaluate, ctx, scope, node)
        if isinstance(result, Scalar) and result.sort is BOOL:
            kept: Value = boolean(not is_and)
        elif is_and and not isinstance(result, Scalar) and holds == split(result)[0]:
            kept = NONE
        else:
            kept = result if is_and else split(result)[1]
        goes_on = holds if is_and else ex.negate(holds)
        result = remake(ctx.out.branch(goes_on, following, giving(kept)), ctx.out.tame)
    return result


def _comparison(ctx: Context, scope: Scope, node: ast.Compare) -> Expr:
    values = [evaluate(ctx, scope, node.left)]

    def link(op: ast.cmpop, right: ast.expr) -> Expr:
        values.append(evaluate(ctx, scope, right))
        return operators.compare(ctx, op, values[-2], values[-1])

    links: list[Callable[[], Expr]] = [
        partial(link, *pair) for pair in zip(node.ops, node.comparators, strict=True)
    ]
    return ctx.out.tame(short_circuit(ctx, True, links))


def index_of(ctx: Context, scope: Scope, node: ast.expr) -> Value:
    index = evaluate(ctx, scope, node)
    if isinstance(node, ast.UnaryOp) and isinstance(node.operand, ast.Constant) and isinstance(index, Scalar):
        return operators.FromEnd(index.expr, index.sort) if index.expr.high < 0 else index
    return index


def _subscript(ctx: Context, scope: Scope, node: ast.Subscript) -> Value:
    container = present(ctx, evaluate(ctx, scope, node.value))
    if isinstance(container, Container):
        raise SpecError("E205", f"the cards of {container.describe()} have no numbered places")
    if isinstance(node.slice, ast.Slice):
        bounds = (node.slice.lower, node.slice.upper, node.slice.step)
        return operators.slice_of(ctx, container, [evaluate(ctx, scope, b) if b else NONE for b in bounds])
    index = index_of(ctx, scope, node.slice)
    if isinstance(container, Indexable):
        return container.item(ctx, index)
    return remake(operators.item_of(ctx, container, index), ctx.out.tame)


def bind(ctx: Context, scope: Scope, target: ast.expr, value: Value) -> None:
    """Assigns to a name, a field, a cell, or a tuple of them."""
    try:
        match target:
            case ast.Name():
                scope.names[target.id] = remake(value, ctx.out.tame) if type(value) is Scalar else value
            case ast.Attribute():
                present(ctx, evaluate(ctx, scope, target.value)).assign(ctx, target.attr, value)
            case ast.Subscript() if own := own_list(scope, target.value):
                scope.names[own[0]] = with_item(ctx, own[1], index_of(ctx, scope, target.slice), value)
            case ast.Subscript():
                changeable(evaluate(ctx, scope, target.value)).set_item(
                    ctx, index_of(ctx, scope, target.slice), value
                )
            case ast.Tuple() | ast.List():
                values = operators.all_there(ctx, value)
                if len(values) != len(target.elts):
                    raise SpecError("E205", f"this needs {len(target.elts)} values, not {len(values)}")
                for part, item in zip(target.elts, values, strict=True):
                    bind(ctx, scope, part, item)
            case _:
                raise SpecError("E103", "this is not part of the spec language")
    except SpecError as error:
        error.place = error.place or scope.source.place(target)
        raise


def changeable(container: Value) -> Indexable:
    if not isinstance(container, Indexable):
        hint = "Only a list that is a field of a Table or a Seat can."
        raise SpecError("E208", f"{container.describe()} cannot be changed", hint)
    return container
