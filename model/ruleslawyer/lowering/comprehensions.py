"""Comprehensions and generators, and how they and 'for' loops go along a list."""

import ast
from dataclasses import dataclass
from functools import partial

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Choose, Picker, Symmetry, walk
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.expressions import Indexable, bind, evaluate, short_circuit, test
from ruleslawyer.lowering.holes import present
from ruleslawyer.lowering.library import LAZY, Builtin
from ruleslawyer.lowering.loops import each
from ruleslawyer.lowering.pace import paced
from ruleslawyer.lowering.spec import Scope
from ruleslawyer.lowering.values import (
    NONE,
    Item,
    Order,
    Seq,
    Unusable,
    Value,
    boolean,
    check_length,
    number,
    seq,
)

_STOP_EARLY = ("any", "all", "next")


@dataclass
class _Unread(Value):
    """An item of a list in the position. Earlier rounds of the loop may change it."""

    row: Indexable
    place: int

    def describe(self) -> str:
        return "an item of a list in the position"


def rounds(ctx: Context, scope: Scope, node: ast.expr) -> Seq:
    """What a loop goes along. Pass each value through `as_it_is_now` when its round comes."""
    match node:
        case ast.Call(func=ast.Name(id=name)) if (
            isinstance(function := scope.find(name), Builtin)
            and function.name in LAZY
            and not any(isinstance(arg, ast.Starred) for arg in node.args)
        ):
            lists = len(node.args) if function.name == "zip" else 1
            args: list[Value] = [rounds(ctx, scope, arg) for arg in node.args[:lists]]
            args += (evaluate(ctx, scope, arg) for arg in node.args[lists:])
            named = {keyword.arg or "": evaluate(ctx, scope, keyword.value) for keyword in node.keywords}
            return function.call(ctx, args, named).items(ctx)
    value = present(ctx, evaluate(ctx, scope, node))
    if isinstance(value, Indexable) and (length := value.length()):
        return seq(_Unread(value, place) for place in range(length))
    return value.items(ctx)


def as_it_is_now(ctx: Context, value: Value) -> Value:
    if isinstance(value, _Unread):
        return value.row.item(ctx, number(value.place))
    if isinstance(value, Seq):
        return Seq([Item(there, as_it_is_now(ctx, item)) for there, item in value.entries], value.order)
    return value


@dataclass
class Comprehension:
    ctx: Context
    element: ast.expr
    consumer: str  # the function that a generator goes into

    def items(self, scope: Scope, loops: list[ast.comprehension]) -> Seq:
        ctx = self.ctx
        source = rounds(ctx, scope, loops[0].iter)
        if source.order and self.consumer == "next":
            ctx.limit_symmetry(Symmetry.NONE)
            source = Seq(source.entries)
        entries: list[Item] = []
        orders = {source.order}
        undecided = ex.TRUE

        def visit(entry: Item) -> None:
            nonlocal undecided
            # Items past the deciding one are never worked out, and whatever they hold changes nothing.
            made = ctx.out.when(undecided, partial(self._round, scope, loops, entry))
            if isinstance(made, Seq):
                entries.extend(made.entries)
                orders.add(made.order)
                check_length(len(entries))
                if self.consumer in _STOP_EARLY and not source.order:
                    decides = ex.any_of(map(self._decides, made.entries))
                    undecided = ctx.out.tame(ex.both(undecided, ex.negate(decides)))

        writes, start = len(ctx.journal), len(ctx.out.code)
        # An early stop or a test may leave later rounds with nothing to do.
        is_whole = self.consumer not in _STOP_EARLY and not loops[0].ifs
        code = (loops[0].target, *loops[1:], self.element)
        each(ctx, source, paced(ctx, code, source.entries, visit) if is_whole else visit)
        if source.order and self.consumer in _STOP_EARLY:
            self._must_only_have_looked(writes, start)
        order = Order.MIXED if len(loops) > 1 and any(orders) else source.order
        return Seq([entry for entry in entries if entry.there != ex.FALSE or order is Order.BY_SEAT], order)

    def _round(self, scope: Scope, loops: list[ast.comprehension], entry: Item) -> Seq:
        ctx, loop, inner = self.ctx, loops[0], scope.child({})

        def enter() -> Expr:
            bind(ctx, inner, loop.target, as_it_is_now(ctx, entry.value))
            return ex.TRUE

        tests = [partial(test, ctx, inner, condition) for condition in loop.ifs]
        there = ex.FALSE
        if ctx.out.holds_when(entry.there, enter):
            there = short_circuit(ctx, True, [lambda: entry.there, *tests])
        made = ctx.out.when(there, partial(self._inside, inner, loops[1:]))
        # In Python, a function made here would see the values of the last round.
        inner.names = dict.fromkeys(inner.names, Unusable("the comprehension that set it has moved on"))
        if not isinstance(made, Seq):
            return Seq([Item(ex.FALSE, NONE)])
        return Seq([Item(ex.both(there, also), value) for also, value in made.entries], made.order)

    def _inside(self, scope: Scope, loops: list[ast.comprehension]) -> Seq:
        if loops:
            return self.items(scope, loops)
        if self.consumer in ("any", "all"):
            return seq([boolean(test(self.ctx, scope, self.element))])
        return seq([evaluate(self.ctx, scope, self.element)])

    def _decides(self, entry: Item) -> Expr:
        if self.consumer == "next":
            return entry.there
        holds = entry.value.truth(self.ctx)
        return ex.both(entry.there, holds if self.consumer == "any" else ex.negate(holds))

    def _must_only_have_looked(self, writes: int, start: int) -> None:
        """Every seat is looked at, so that none comes first. Python would stop early."""
        picks = (stmt.picker for stmt in walk(self.ctx.out.code[start:]) if isinstance(stmt, Choose))
        if len(self.ctx.journal) > writes or {Picker.PLAYER, Picker.CHANCE} & set(picks):
            message = f"{self.consumer}() over the players may only look"
            raise SpecError("E207", message, "Use a 'for' loop, or square brackets to go through them all.")
