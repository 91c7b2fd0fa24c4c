"""Writes loops out, and checks whether the order of the seats matters to them."""

from collections.abc import Callable
from functools import partial

from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.effects import order_free
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Block, Choose, Each, Picker, Set, Stmt, Symmetry, Tally, walk
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.emitter import Unreachable
from ruleslawyer.lowering.operators import fitting
from ruleslawyer.lowering.values import NONE, Item, Order, Seq, Value


def each(ctx: Context, items: Seq, visit: Callable[[Item], object], *, joint: bool = False) -> None:
    """Lowers `visit` for each entry. It has to mind for itself whether the entry is there."""
    ctx.work(len(items.entries))
    is_marked = joint and ctx.purpose.is_strategic  # a solver must know which choices are made at once
    if items.order is Order.FIXED and not is_marked:
        for entry in items.entries:
            visit(entry)
        return

    def lower(entry: Item) -> None:
        visit(entry)

    bodies: list[list[Stmt]] = []
    goes_on = True
    with ctx.using(among_seats=True):
        for entry in items.entries:
            arm = ctx.out.arm(partial(lower, entry))
            bodies.append(arm.body)
            if not (goes_on := arm.value is not None):
                break
    # An onlooker who bails out changes nothing, so it does not matter at which seat.
    if not goes_on or not order_free(bodies, ctx.mode.bail.label if ctx.mode.bail else None):
        ctx.limit_symmetry(Symmetry.NONE)
        ctx.out.emit(
            Each(bodies, joint=True) if is_marked else Block([stmt for body in bodies for stmt in body])
        )
    elif any(bodies):
        # The same positions arise in any order, but who decides later knows more.
        if ctx.purpose.is_strategic and not joint and sum(map(_has_decision, bodies)) > 1:
            ctx.limit_symmetry(Symmetry.NONE)
        ctx.out.emit(Each(bodies, items.order is Order.BY_SEAT, joint))
    if not goes_on:
        raise Unreachable


def _has_decision(body: list[Stmt]) -> bool:
    return any(isinstance(stmt, Choose) and stmt.picker is Picker.PLAYER for stmt in walk(body))


def mapped(ctx: Context, items: Seq, change: Callable[[Value], Value], *, joint: bool = False) -> Seq:
    entries: list[Item] = []

    def visit(entry: Item) -> None:
        value = ctx.out.when(entry.there, lambda: change(entry.value))
        entries.append(Item(entry.there, value) if value else Item(ex.FALSE, NONE))

    each(ctx, items, visit, joint=joint)
    return Seq(entries, items.order)


_FOLDS: dict[str, Callable[[Expr, Expr], Expr]] = {
    "+": ex.add, "and": ex.both, "or": ex.either, "min": ex.least, "max": ex.greatest,
}  # fmt: skip


def fold(ctx: Context, operation: str, start: int, terms: list[Expr], order: Order) -> Expr:
    """Combines terms whose order does not matter. `start` must leave each term unchanged."""
    combine = _FOLDS[operation]
    from_choices = any(not var.stored for term in terms for var, _ in ex.loads(term))
    if not (order is Order.BY_SEAT and ctx.step.after_joint and from_choices):
        result = ex.const(start)
        for term in terms:
            result = ctx.out.tame(fitting(combine(result, term)))
        return result
    # A running total lets the explorer take a joint move seat by seat.
    if operation == "+":
        low, high = sum(min(0, term.low) for term in terms), sum(max(0, term.high) for term in terms)
    else:
        low, high = min(start, *(term.low for term in terms)), max(start, *(term.high for term in terms))
    running = ctx.out.variable(low, high, ex.const(start))
    so_far = fitting(ex.load(running))
    tally = Tally(running, ex.ZERO, operation)
    bodies = ([Set(running, ex.ZERO, combine(so_far, term))] for term in terms)
    ctx.out.emit(Each([[Block(list(body), None, tally)] for body in bodies], by_seat=True))
    return so_far
