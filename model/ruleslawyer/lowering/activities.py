"""A step or a reaction in progress, which a ruling may cut short or undo."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NoReturn

from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.effects import Cell
from ruleslawyer.ir.expr import Expr, Var
from ruleslawyer.ir.program import Set, Stmt
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.emitter import Exit
from ruleslawyer.lowering.spec import Rule
from ruleslawyer.lowering.values import Value, number


@dataclass
class Activity:
    end: Exit
    reorderings: int
    # The errata that are left out and would replace this rule, each with its condition.
    rescuers: list[tuple[Rule, Expr]]
    undoings: list[tuple[list[Stmt], int | None]] = field(default_factory=list)


def perform(
    ctx: Context, lower: Callable[[], object], rescuers: list[tuple[Rule, Expr]] | None = None
) -> Value:
    """Lowers an activity. Gives 0, or k + 1 where it was undone so that rescuer k can take over."""

    def body(end: Exit) -> Value:
        activity = Activity(end, ctx.mode.reorderings, rescuers or [])
        saves, first_write = ctx.out.slot(), len(ctx.journal)
        try:
            with ctx.using(activities=(*ctx.mode.activities, activity)):
                lower()
        finally:
            saved: dict[Cell, Var] = {}
            for slot, last_write in activity.undoings:
                slot += _restoring(ctx, ctx.journal[first_write:last_write], saved)
            saves += (Set(temp, ex.ZERO, ex.load(var, ex.const(at))) for (var, at), temp in saved.items())
        return number(0)

    return ctx.out.block(body)


def abandon(ctx: Context, activity: Activity, *, undo: bool, rescuer: int = -1) -> NoReturn:
    if undo:
        # Code runs in the order lowered, so later writes need no undoing, unless reactions change places.
        in_order = ctx.mode.reorderings == activity.reorderings
        activity.undoings.append((ctx.out.slot(), len(ctx.journal) if in_order else None))
    ctx.out.jump(activity.end, number(rescuer + 1))


def _restoring(ctx: Context, writes: list[tuple[Var, Expr]], saved: dict[Cell, Var]) -> list[Stmt]:
    cells = {(var, at): None for var, index in writes for at in range(index.low, index.high + 1)}
    ctx.out.charge(len(cells))
    for var, at in cells:
        if (var, at) not in saved:
            saved[var, at] = ctx.out.temp(var.low, var.high_at(at))
    return [Set(var, ex.const(at), ex.load(saved[var, at])) for var, at in cells]
