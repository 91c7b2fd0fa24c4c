"""Whose turn it is, who is still in, and who has a turn to miss."""

from collections.abc import Callable
from functools import partial

from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import MOST_BLAMED, Set, Symmetry
from ruleslawyer.lowering.classes import Record, built_in
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.emitter import Exit
from ruleslawyer.lowering.events import announce, run_into
from ruleslawyer.lowering.fields import Field, own_field, read, write
from ruleslawyer.lowering.hands import Hand, Holder
from ruleslawyer.lowering.holes import as_seat, gap
from ruleslawyer.lowering.library import Builtin, builtin
from ruleslawyer.lowering.piles import Pile
from ruleslawyer.lowering.statuses import LOST_TURN, check_can_end, set_status, statuses
from ruleslawyer.lowering.values import BOOL, Item, Scalar, Seq, Value, boolean, number
from ruleslawyer.lowering.wording import tell

TURN_COMES = built_in("TurnComes", "Event", "player")
TURN_LOST = built_in("TurnLost", "Event", "player")
KNOCKED_OUT = built_in("KnockedOut", "Event", "player")
LEAVES_HOLDING = built_in("LeavesHolding", "Event", "player")
_NOT_FOR_THE_OUT = (TURN_COMES, TURN_LOST)


def _mover(ctx: Context) -> Field:
    return own_field(ctx, "mover", ctx.seats, ctx.players - 1, per_seat=False)


def _out(ctx: Context) -> Field:
    return own_field(ctx, "out", BOOL, 1, per_seat=True)


def _lost_turn(ctx: Context) -> Field:
    return own_field(ctx, LOST_TURN, BOOL, 1, per_seat=True, role="status")


def _turns_get_lost(ctx: Context) -> bool:
    return "lose_turn" in ctx.spec.words_used


def is_out(ctx: Context, seat: Expr) -> Expr:
    ctx.must_be_in_play("being out")
    return read(ctx, _out(ctx), seat) if "knock_out" in ctx.spec.words_used else ex.FALSE


def _seat_after(ctx: Context, seat: Expr, places: int) -> Expr:
    if ctx.players > 2:
        ctx.limit_symmetry(Symmetry.ROTATION)
    return ex.select(seat, [ex.const((at + places) % ctx.players) for at in range(ctx.players)])


def _around(ctx: Context, player: Scalar, first: int) -> Value:
    seats = [ctx.out.tame(_seat_after(ctx, player.expr, places)) for places in range(first, ctx.players)]
    return Seq([Item(ex.negate(is_out(ctx, seat)), Scalar(seat, player.sort)) for seat in seats])


def _number(ctx: Context, player: Scalar) -> Value:
    ctx.limit_symmetry(Symmetry.NONE)
    return number(player.expr)


SEAT_WORDS: dict[str, Callable[[Context, Scalar], Value]] = {
    "number": _number,
    "next": lambda ctx, player: Scalar(_seat_after(ctx, player.expr, 1), player.sort),
    "previous": lambda ctx, player: Scalar(_seat_after(ctx, player.expr, -1), player.sort),
    "is_in": lambda ctx, player: boolean(ex.negate(is_out(ctx, player.expr))),
    "is_out": lambda ctx, player: boolean(is_out(ctx, player.expr)),
    "misses_a_turn": lambda ctx, player: boolean(read(ctx, _lost_turn(ctx), player.expr)),
    "around": lambda ctx, player: Builtin("around", lambda ctx: _around(ctx, player, 0)),
    "opponents": lambda ctx, player: Builtin("opponents", lambda ctx: _around(ctx, player, 1)),
}


@builtin()
def mover(ctx: Context) -> Value:
    return Scalar(read(ctx, _mover(ctx), ex.ZERO), ctx.seats)


@builtin()
def give_turn(ctx: Context, player: Value, /) -> None:
    write(ctx, _mover(ctx), ex.ZERO, ex.ZERO, as_seat(ctx, player))
    announce(ctx, Record(TURN_COMES, {"player": mover(ctx)}))


@builtin()
def pass_turn(ctx: Context) -> None:
    ctx.must_be_able_to("pass the turn")
    current = as_seat(ctx, mover(ctx))

    def miss_turn(player: Scalar) -> None:
        write(ctx, _lost_turn(ctx), player.expr, ex.ZERO, ex.FALSE)
        tell(ctx, player, " misses a turn.")
        announce(ctx, Record(TURN_LOST, {"player": player}))

    def offer(found: Exit, player: Scalar) -> None:
        if _turns_get_lost(ctx):
            ctx.out.branch(
                read(ctx, _lost_turn(ctx), player.expr),
                partial(miss_turn, player),
                partial(ctx.out.jump, found, player),
            )
        else:
            ctx.out.jump(found, player)

    def search(found: Exit) -> Value:
        # After one round nobody has a turn left to miss.
        for places in range(1, (2 if _turns_get_lost(ctx) else 1) * ctx.players + 1):
            player = Scalar(_seat_after(ctx, current, places), ctx.seats)
            ctx.out.when(ex.negate(is_out(ctx, player.expr)), partial(offer, found, player))
        return Scalar(current, ctx.seats)

    give_turn(ctx, ctx.out.block(search))


@builtin()
def lose_turn(ctx: Context, player: Value, /) -> None:
    ctx.must_be_able_to("take a turn away")
    set_status(ctx, _lost_turn(ctx), as_seat(ctx, player), ex.TRUE)


@builtin()
def knock_out(ctx: Context, who: Value, /) -> None:
    ctx.must_be_able_to("put a player out")
    player = Scalar(as_seat(ctx, who), ctx.seats)

    def left_holding(holder: Holder) -> None:
        words = (player, " is out, holding ", holder, ". Where does that go?")
        run_into(
            ctx,
            gap(ctx, ("leaves_holding", holder.field.name), *words),
            Record(LEAVES_HOLDING, {"player": player}),
        )

    def leave() -> None:
        write(ctx, _out(ctx), player.expr, ex.ZERO, ex.TRUE)
        if _turns_get_lost(ctx):
            write(ctx, _lost_turn(ctx), player.expr, ex.ZERO, ex.FALSE)
        _blame(ctx, player.expr)
        tell(ctx, player, " is out.")
        announce(ctx, Record(KNOCKED_OUT, {"player": player}))
        for made in list(ctx.fields.values()):
            if made.var.per_seat and made.role in ("hand", "pile"):
                holder = (Hand if made.role == "hand" else Pile)(made, player.expr)
                ctx.out.when(holder.truth(ctx), partial(left_holding, holder))
        for status in statuses(ctx):
            if status.until in _NOT_FOR_THE_OUT:
                check_can_end(ctx, status, player.expr)

    ctx.out.when(ex.negate(is_out(ctx, player.expr)), leave)


def check_status_of_the_out(ctx: Context, status: Field, seat: Expr) -> None:
    """A status has just been given, perhaps to a player who is already out."""
    if status.until in _NOT_FOR_THE_OUT:
        ctx.out.when(is_out(ctx, seat), partial(check_can_end, ctx, status, seat))


def blame_so_far(ctx: Context) -> Expr:
    """Which rule has put the step's first decider out, if any."""
    step = ctx.step
    if not (step.blame and step.decider):
        return ex.ZERO
    return ex.ite(is_out(ctx, ex.load(step.decider)), ex.load(step.blame), ex.ZERO)


def _blame(ctx: Context, seat: Expr) -> None:
    """Notes the outermost rule, in case it turns out that the decider had no way to stay in."""
    if ctx.step.blame and ctx.step.decider and not ctx.mode.probe:
        name = ctx.mode.within[:2][-1].name
        if name not in ctx.blamed and len(ctx.blamed) < MOST_BLAMED:
            ctx.blamed.append(name)
        bit = ex.const(1 << (ctx.blamed.index(name) if name in ctx.blamed else MOST_BLAMED - 1))
        ctx.out.when(
            ex.eq(seat, ex.load(ctx.step.decider)), partial(ctx.out.emit, Set(ctx.step.blame, ex.ZERO, bit))
        )
