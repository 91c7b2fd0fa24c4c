"""What happens where the rules do not fix one outcome: record the hole, then go on if there is a way."""

from dataclasses import dataclass
from functools import partial
from typing import NoReturn

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Finish, Flag, Mark, Outcome, Picker, Piece, Say, Words
from ruleslawyer.lowering.activities import Activity, abandon
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.spec import Rule
from ruleslawyer.lowering.values import BOOL, INT, NONE, Maybe, Scalar, Value, mismatch


@dataclass(frozen=True)
class Hole:
    flag: Flag
    words: Words
    voices: tuple[tuple[str, Words], ...] = ()
    status: str = ""  # the rules that give this status are involved too


def sentence(ctx: Context, *parts: str | Value) -> Words:
    return tuple(
        piece for part in parts for piece in ((Piece(part),) if isinstance(part, str) else part.words(ctx))
    )


def gap(ctx: Context, names: tuple[str, ...], *parts: str | Value, also: tuple[str, ...] = ()) -> Hole:
    """A gap that involves the rules now running, and those named in `also`."""
    running = (declared.name for declared in ctx.mode.within)
    return Hole(Flag("gap", names), sentence(ctx, *parts), tuple((name, ()) for name in (*running, *also)))


def culprit(ctx: Context) -> str:
    """The innermost rule or step."""
    return ctx.mode.within[-1].name if ctx.mode.within else "setup"


def _tell(ctx: Context, hole: Hole) -> None:
    said = Say("hole", hole.words, hole=hole.flag, voices=hole.voices, place=ctx.place)
    ctx.out.emit(said)
    if hole.status:
        ctx.status_holes.append((hole.status, said))


def _settled_flag(hole: Hole, erratum: Rule) -> Flag:
    return Flag("settled", (hole.flag.kind, *hole.flag.names), erratum.name)


def settled(ctx: Context, hole: Hole, erratum: Rule) -> None:
    """The printed rules have this hole here, and an erratum in force settles it."""
    if not ctx.mode.probe and not ctx.mode.bail:
        _tell(ctx, hole)
        ctx.mark(_settled_flag(hole, erratum))


def report(ctx: Context, hole: Hole) -> None:
    """The rules in force have this hole here."""
    if not ctx.mode.probe and not ctx.mode.bail:
        _tell(ctx, hole)
        ctx.mark(hole.flag)


def assume(ctx: Context, hole: Hole, erratum: Rule) -> None:
    """Play goes past a reported hole by the ruling of an erratum that is left out."""
    ctx.mark(_settled_flag(hole, erratum))
    ctx.mark(Flag("assumed"))
    if ctx.purpose.strict:
        stop(ctx)


def seek_rescue(ctx: Context, hole: Hole) -> None:
    """No rule answers the hole. Hands over to an erratum that replaces a running rule, if one applies."""
    if ctx.mode.bail:
        ctx.out.jump(ctx.mode.bail)
    if probe := ctx.mode.probe:
        _tell(ctx, hole)
        ctx.out.emit(Mark(_settled_flag(hole, probe)))
        if not probe.in_force:
            ctx.out.emit(Mark(hole.flag))
        _end_path(ctx, Outcome.DROP)

    def hand_over(activity: Activity, index: int) -> None:
        assume(ctx, hole, activity.rescuers[index][0])
        abandon(ctx, activity, undo=True, rescuer=index)

    for activity in reversed(ctx.mode.activities):
        for index, (_, applies) in enumerate(activity.rescuers):
            ctx.out.when(applies, partial(hand_over, activity, index))


def each_way(ctx: Context, open_ways: list[Expr]) -> Expr:
    """Play goes on once for each side of an open conflict."""
    if ctx.purpose.strict:
        stop(ctx)
    return ctx.out.choose(open_ways, Picker.RULING)


def stop(ctx: Context) -> NoReturn:
    if ctx.mode.bail:
        ctx.out.jump(ctx.mode.bail)
    ctx.mark(Flag("stopped"))
    _end_path(ctx, Outcome.DROP if ctx.mode.probe else Outcome.STOP)


def _end_path(ctx: Context, outcome: Outcome) -> NoReturn:
    if ctx.mode.among_seats and not ctx.mode.any_order:
        ctx.out.emit(Mark(Flag("cut_short")))
    ctx.out.finish(Finish(outcome))


def fail(ctx: Context, hole: Hole) -> NoReturn:
    report(ctx, hole)
    seek_rescue(ctx, hole)
    stop(ctx)


def require(ctx: Context, holds: Expr, cause: str, *parts: str | Value) -> None:
    """A gap wherever `holds` does not. At the top level of a spec, that is an error instead."""
    if holds == ex.TRUE:
        return
    hole = gap(ctx, (cause, culprit(ctx)), *parts)
    if ctx.mode.top_level:
        raise SpecError("E209", "".join(piece.read(lambda expr: expr.low) for piece in hole.words))
    ctx.out.when(ex.negate(holds), lambda: fail(ctx, hole))


def present(ctx: Context, value: Value) -> Value:
    """The value, and a gap in the positions where it is None."""
    if not isinstance(value, Maybe):
        return value
    words = f"A rule needs {value.value.describe()} where there is none."
    require(ctx, value.present, "nothing_there", words)
    return value.value


def as_number(ctx: Context, value: Value) -> Expr:
    value = present(ctx, value)
    if not isinstance(value, Scalar) or value.sort not in (INT, BOOL):
        raise mismatch("a number", value)
    return value.expr


def as_seat(ctx: Context, value: Value) -> Expr:
    value = present(ctx, value)
    if value is NONE or not isinstance(value, Scalar) or value.sort is not ctx.spec.seat:
        raise mismatch("a player", value)
    return value.expr
