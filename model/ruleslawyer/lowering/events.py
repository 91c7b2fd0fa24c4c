"""Raises events, those of the spec and the built-in holes."""

from functools import partial

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.program import Say
from ruleslawyer.lowering import holes
from ruleslawyer.lowering.activities import abandon
from ruleslawyer.lowering.candidates import Candidate, candidates_for
from ruleslawyer.lowering.classes import Record, as_record
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.fields import write
from ruleslawyer.lowering.holes import Hole, as_seat
from ruleslawyer.lowering.library import builtin
from ruleslawyer.lowering.onlookers import watch
from ruleslawyer.lowering.reactions import carry_out, react
from ruleslawyer.lowering.shields import shields_for
from ruleslawyer.lowering.values import Value
from ruleslawyer.lowering.wording import record_words


@builtin()
def announce(ctx: Context, event: Value, /) -> None:
    record = as_record(ctx, event, "Event")
    ctx.must_be_able_to("announce an event")
    if record.cls.body and record.cls.body.docstring:
        ctx.out.emit(Say("event", record_words(ctx, record)))
    for status in list(ctx.fields.values()):
        if status.until is record.cls:
            with ctx.using(tripwires=()):
                write(ctx, status, as_seat(ctx, record.values["player"]), ex.ZERO, ex.FALSE)
    watch(ctx, record)
    candidates = candidates_for(ctx, record)
    react(ctx, candidates, shields_for(ctx, record, candidates))


def run_into(ctx: Context, hole: Hole, event: Record) -> None:
    """A built-in hole. It is raised as an event, and is a gap unless a printed rule reacts."""
    if ctx.mode.read_only:
        holes.fail(ctx, hole)
    candidates = candidates_for(ctx, event)
    answering = [one for one in candidates if not one.rule.order_names]
    printed = ex.any_of(one.holds for one in answering if not one.rule.is_erratum)
    in_force = ex.any_of(one.holds for one in answering if one.rule.in_force)
    left_out = [one for one in answering if not one.rule.in_force]

    def as_ruled() -> None:
        for one in answering:
            if one.rule.is_erratum and one.rule.in_force:
                ctx.out.when(
                    ex.both(one.holds, ex.negate(printed)), partial(holes.settled, ctx, hole, one.rule)
                )
        react(ctx, candidates, [])

    def unruled(remaining: list[Candidate]) -> None:
        if not remaining:
            holes.seek_rescue(ctx, hole)
            holes.stop(ctx)

        def by_erratum() -> None:
            holes.assume(ctx, hole, remaining[0].rule)
            carry_out(ctx, remaining[0], [])

        ctx.out.branch(remaining[0].holds, by_erratum, partial(unruled, remaining[1:]))

    def open_hole() -> None:
        holes.report(ctx, hole)
        unruled(left_out)

    with ctx.using(holed=ctx.mode.activities[-1] if ctx.mode.activities else None):
        ctx.out.branch(in_force, as_ruled, open_hole)


@builtin()
def no_effect(ctx: Context) -> None:
    _give_up(ctx, "no_effect", undo=True)


@builtin()
def skip_the_rest(ctx: Context) -> None:
    _give_up(ctx, "skip_the_rest", undo=False)


def _give_up(ctx: Context, name: str, *, undo: bool) -> None:
    ctx.must_be_able_to(f"call {name}()")
    if not ctx.mode.holed:
        raise SpecError(
            "E207", f"{name}() belongs in a rule on a built-in hole, such as NoChoice or EmptyPile"
        )
    abandon(ctx, ctx.mode.holed, undo=undo)
