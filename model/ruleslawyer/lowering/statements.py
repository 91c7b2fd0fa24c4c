"""Lowers a spec's statements. Loops are written out, and calls are replaced by the function's body."""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ruleslawyer.errors import SpecError, suggestion
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Symmetry
from ruleslawyer.language.sharing import names_changed
from ruleslawyer.language.subset import names_set
from ruleslawyer.lowering.comprehensions import as_it_is_now, rounds
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.emitter import Exit
from ruleslawyer.lowering.expressions import Indexable, bind, changeable, consumed, evaluate, index_of, test
from ruleslawyer.lowering.holes import as_number, present
from ruleslawyer.lowering.local_lists import own_list, with_item
from ruleslawyer.lowering.loops import each
from ruleslawyer.lowering.merging import Locals, remake
from ruleslawyer.lowering.operators import arithmetic, item_of, joined
from ruleslawyer.lowering.pace import paced
from ruleslawyer.lowering.spec import Declared, Scope
from ruleslawyer.lowering.values import NONE, Distinct, Item, Scalar, Seq, Unusable, Value, seq, split

_MOST_NESTED_CALLS = 100


@dataclass(eq=False)
class Function(Value):
    node: ast.FunctionDef | ast.Lambda
    scope: Scope
    defaults: dict[str, Value]
    receiver: Value | None = None

    @staticmethod
    def of(ctx: Context, scope: Scope, node: ast.FunctionDef | ast.Lambda) -> Function:
        args = node.args
        pairs = [
            *zip(reversed(args.posonlyargs + args.args), reversed(args.defaults), strict=False),
            *zip(args.kwonlyargs, args.kw_defaults, strict=True),
        ]
        return Function(
            node, scope, {arg.arg: evaluate(ctx, scope, default) for arg, default in pairs if default}
        )

    def describe(self) -> str:
        return f"the function {self.node.name}" if isinstance(self.node, ast.FunctionDef) else "a function"

    def bound_to(self, receiver: Value) -> Function:
        return replace(self, receiver=receiver)

    def scope_for(self, args: Sequence[Value], named: dict[str, Value]) -> Scope:
        listed = self.node.args
        positional = [arg.arg for arg in listed.posonlyargs + listed.args]
        args = [self.receiver, *args] if self.receiver else args
        names = [*positional, *(arg.arg for arg in listed.kwonlyargs)]
        given = match_arguments(self.describe(), positional, names, args, named)
        if missing := [name for name in names if name not in given and name not in self.defaults]:
            raise SpecError("E210", f"{self.describe()} needs its argument '{missing[0]}'")
        return Scope(self.defaults | given, self.scope.source, self.scope, names_set(self.node), self.node)

    def call(self, ctx: Context, args: list[Value], named: dict[str, Value]) -> Value:
        scope = self.scope_for(args, named)
        result = run_body(ctx, scope, self.node.body)
        # A function made inside may outlive the call, and what these hold depends on the path taken.
        scope.names |= dict.fromkeys(scope.own, Unusable("the function that set it has returned"))
        return result


def match_arguments(
    callee: str, positional: list[str], names: list[str], args: Sequence[Value], named: dict[str, Value]
) -> dict[str, Value]:
    if len(args) > len(positional):
        raise SpecError("E210", f"{callee} takes {len(positional)} argument(s), not {len(args)}")
    given = dict(zip(positional, args, strict=False))
    for name in named:
        if name not in names:
            raise SpecError("E210", f"{callee} has no argument '{name}'", suggestion(name, names))
        if name in given:
            raise SpecError("E210", f"{callee} is given '{name}' twice")
    return given | named


def run_body(ctx: Context, scope: Scope, body: list[ast.stmt] | ast.expr) -> Value:
    """The body of a function, and the value that it returns."""
    if ctx.mode.calls >= _MOST_NESTED_CALLS:
        hint = "A function may call itself only a number of times that is the same in every position."
        raise SpecError("E402", f"calls are nested more than {_MOST_NESTED_CALLS} deep", hint)

    def lower(end: Exit) -> Value:
        with ctx.using(returns=end, loop=None, calls=ctx.mode.calls + 1):
            if isinstance(body, ast.expr):
                return evaluate(ctx, scope, body)
            run(ctx, scope, body)
            return NONE

    at = ctx.at
    try:
        return remake(ctx.out.block(lower), ctx.out.tame)
    finally:
        ctx.at = at


def must_give_nothing(declared: Declared, result: Value) -> None:
    if result is not NONE:
        hint = "A step or a reaction changes the position. A rule with no argument ends the game."
        message = f"'{declared.name}' returns {split(result)[1].describe()}, which nothing would use"
        raise SpecError("E106", message, hint, declared.place)


def run(ctx: Context, scope: Scope, body: list[ast.stmt]) -> None:
    for stmt in body:
        ctx.work()
        ctx.at = (scope.source, stmt)
        try:
            _run(ctx, scope, stmt)
        except SpecError as error:
            error.place = error.place or scope.source.place(stmt)
            raise


def _run(ctx: Context, scope: Scope, stmt: ast.stmt) -> None:
    match stmt:
        case ast.Expr(
            value=ast.Call(func=ast.Attribute(attr="append" | "extend") as method, args=[more], keywords=[])
        ) if own := own_list(scope, method.value):
            if method.attr == "append":
                added = seq([evaluate(ctx, scope, more)])
            else:
                added = present(ctx, consumed(ctx, scope, more)).items(ctx)
            scope.names[own[0]] = joined([own[1], added])
        case ast.Expr():
            _expression_statement(ctx, scope, stmt.value)
        case ast.Assign():
            unpacks = len(stmt.targets) == 1 and isinstance(stmt.targets[0], ast.Tuple | ast.List)
            value = (consumed if unpacks else evaluate)(ctx, scope, stmt.value)
            for target in stmt.targets:
                bind(ctx, scope, target, value)
        case ast.AnnAssign():
            if stmt.value:
                bind(ctx, scope, stmt.target, evaluate(ctx, scope, stmt.value))
        case ast.AugAssign():
            _update(ctx, scope, stmt)
        case ast.If():
            holds = test(ctx, scope, stmt.test)
            _fork(
                ctx, scope, holds, partial(run, ctx, scope, stmt.body), partial(run, ctx, scope, stmt.orelse)
            )
        case ast.For():
            _for(ctx, scope, stmt)
        case ast.Return() if ctx.mode.returns:
            ctx.out.jump(ctx.mode.returns, evaluate(ctx, scope, stmt.value) if stmt.value else NONE)
        case ast.Break() | ast.Continue() if ctx.mode.loop:
            ctx.out.jump(ctx.mode.loop[isinstance(stmt, ast.Continue)], Locals(dict(scope.names)))
        case ast.FunctionDef() if not stmt.decorator_list:
            scope.names[stmt.name] = Function.of(ctx, scope, stmt)
        case ast.Break() | ast.Continue() | ast.Return():
            home = "a function" if isinstance(stmt, ast.Return) else "a loop"
            raise SpecError("E105", f"'{type(stmt).__name__.lower()}' belongs in {home}")
        case ast.Pass():
            pass
        case _:
            hint = "Imports, classes and decorated functions stand at the top level, outside any 'if'."
            raise SpecError("E105", "this cannot stand here", hint)


def _expression_statement(ctx: Context, scope: Scope, node: ast.expr) -> None:
    if not isinstance(node, ast.Call | ast.Constant | ast.IfExp | ast.BoolOp | ast.ListComp):
        raise SpecError("E106", "this line has no effect", "Is 'return' missing, or is '==' meant to be '='?")
    value = evaluate(ctx, scope, node)
    if hint := value.hint_if_unused():
        raise SpecError("E106", "this line has no effect", hint)


def _update(ctx: Context, scope: Scope, stmt: ast.AugAssign) -> None:
    target = stmt.target

    def updated(old: Value) -> Value:
        if isinstance(split(old)[1], Seq | Indexable | Distinct) and not own_list(scope, target):
            message = "a list cannot be changed in place, since another name may share it"
            raise SpecError("E208", message, "Write 'items = items + [...]'.")
        return arithmetic(ctx, stmt.op, old, evaluate(ctx, scope, stmt.value))

    if isinstance(target, ast.Subscript) and (own := own_list(scope, target.value)):
        index = index_of(ctx, scope, target.slice)
        scope.names[own[0]] = with_item(ctx, own[1], index, updated(item_of(ctx, own[1], index)))
    elif isinstance(target, ast.Subscript):
        container, index = changeable(evaluate(ctx, scope, target.value)), index_of(ctx, scope, target.slice)
        container.set_item(ctx, index, updated(container.item(ctx, index)))
    elif isinstance(target, ast.Attribute):
        owner = present(ctx, evaluate(ctx, scope, target.value))
        # Python reads the field before the amount, which matters only if working it out changes the field.
        writes, old = len(ctx.journal), ctx.out.arm(lambda: _field(ctx, scope, owner, target))
        slot = ctx.out.slot()
        amount = evaluate(ctx, scope, stmt.value)
        if (
            isinstance(old.value, Scalar)
            and len(ctx.journal) == writes
            and isinstance(stmt.op, ast.Add | ast.Sub)
        ):
            change = as_number(ctx, amount)
            owner.add_to(
                ctx, target.attr, change if isinstance(stmt.op, ast.Add) else ex.sub(ex.ZERO, change)
            )
        else:
            slot += old.body
            owner.assign(ctx, target.attr, arithmetic(ctx, stmt.op, old.value or NONE, amount))
    else:
        bind(ctx, scope, target, updated(evaluate(ctx, scope, target)))


def _field(ctx: Context, scope: Scope, owner: Value, target: ast.Attribute) -> Value:
    try:
        return owner.attribute(ctx, target.attr)
    except SpecError as error:
        error.place = error.place or scope.source.place(target)
        raise


def _fork(ctx: Context, scope: Scope, holds: Expr, yes: Callable[[], None], no: Callable[[], None]) -> None:
    if holds.is_const:
        (yes if holds.low else no)()
        return
    before = scope.names

    def arm(lower: Callable[[], None]) -> Locals:
        scope.names = dict(before)
        lower()
        return Locals(scope.names)

    _adopt(ctx, scope, ctx.out.branch(holds, partial(arm, yes), partial(arm, no)), before)


def _adopt(ctx: Context, scope: Scope, merged: Value, before: dict[str, Value]) -> None:
    assert isinstance(merged, Locals)
    scope.names = {
        name: value if value is before.get(name) else remake(value, ctx.out.tame)
        for name, value in merged.names.items()
    }


def _for(ctx: Context, scope: Scope, loop: ast.For) -> None:
    items = rounds(ctx, scope, loop.iter)
    before = dict(scope.names)
    own: set[str] = set()  # the names that last for one round only
    if items.order:
        known = {name for name, value in before.items() if not isinstance(value, Unusable)}
        carried = (names_set(loop) & known) - names_set(loop.target)
        own = set(names_set(loop) - carried)
        if carried or any(isinstance(before.get(name), Seq) for name in names_changed(loop)):
            ctx.limit_symmetry(Symmetry.NONE)
    spent = Unusable("it was set in a loop over the players. Give it a value before the loop")

    jumps = any(isinstance(node, ast.Break | ast.Continue) for node in ast.walk(loop))

    def one_round(after_loop: Exit, value: Value, after_round: Exit) -> Locals:
        bind(ctx, scope, loop.target, as_it_is_now(ctx, value))
        with ctx.using(loop=(after_loop, after_round)):
            run(ctx, scope, loop.body)
        return Locals(scope.names)

    def visit(after_loop: Exit, entry: Item) -> None:
        def lower() -> None:
            at_start = dict(scope.names)
            if jumps:
                _adopt(ctx, scope, ctx.out.block(partial(one_round, after_loop, entry.value)), at_start)
            else:
                # The same, in a third of the time, which is what a refusal of far too many rounds takes.
                bind(ctx, scope, loop.target, as_it_is_now(ctx, entry.value))
                run(ctx, scope, loop.body)
                _adopt(ctx, scope, Locals(scope.names), at_start)

        scope.names |= dict.fromkeys(own, spent)
        _fork(ctx, scope, entry.there, lower, lambda: None)

    def all_rounds(after_loop: Exit) -> Locals:
        each(ctx, items, paced(ctx, (loop.target, *loop.body), items.entries, partial(visit, after_loop)))
        return Locals(scope.names)

    _adopt(ctx, scope, ctx.out.block(all_rounds), before)
    scope.names |= dict.fromkeys(own, spent)
