"""Statuses: things that a player has until some event, such as being protected."""

from functools import partial

from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.lowering.classes import Record, RecordClass, built_in
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.events import run_into
from ruleslawyer.lowering.fields import Field, read, write
from ruleslawyer.lowering.holes import Hole, culprit, gap
from ruleslawyer.lowering.values import Scalar, Value, Word

ALREADY_HAS = built_in("AlreadyHas", "Event", "player", "status")
NEVER_ENDS = built_in("NeverEnds", "Event", "player", "status")
LOST_TURN = "lost_turn"


def statuses(ctx: Context) -> list[Field]:
    return [made for made in ctx.fields.values() if made.role == "status"]


def _status_hole(ctx: Context, cls: RecordClass, cause: str, status: Field, seat: Expr, words: str) -> None:
    player = Scalar(seat, ctx.seats)
    told = gap(ctx, (cause, status.name), player, words.format(status.name.replace("_", " ")))
    hole = Hole(told.flag, told.words, told.voices, status.name)
    names = tuple(dict.fromkeys([*(other.name for other in statuses(ctx)), LOST_TURN]))
    values: dict[str, Value] = {"player": player, "status": Word("the status", status.name, names)}
    run_into(ctx, hole, Record(cls, values))


def set_status(ctx: Context, status: Field, seat: Expr, given: Expr) -> None:
    def give() -> None:
        ctx.givers.setdefault(status.name, []).append(culprit(ctx))
        words = " is given '{}' while still having it. Do the two add up?"
        twice = partial(_status_hole, ctx, ALREADY_HAS, "already_has", status, seat, words)
        ctx.out.branch(read(ctx, status, seat), twice, lambda: put(ex.TRUE))

    def put(value: Expr) -> None:
        write(ctx, status, seat, ex.ZERO, value)

    ctx.out.branch(given, give, partial(put, ex.FALSE))


def check_can_end(ctx: Context, status: Field, seat: Expr) -> None:
    """The player has left the game, so the event that would end the status will not come."""
    words = " is out, so the turn that would end '{}' never comes. When does it end?"
    stranded = partial(_status_hole, ctx, NEVER_ENDS, "never_ends", status, seat, words)
    ctx.out.when(read(ctx, status, seat), stranded)
