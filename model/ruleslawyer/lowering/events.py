"""Raises events, those of the spec and the built-in holes."""

from functools import partial

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.program import Block, Finish, If, Label, Outcome, Say, Symmetry
from ruleslawyer.lowering import holes
from ruleslawyer.lowering.activities import abandon, perform
from ruleslawyer.lowering.candidates import Candidate, candidates_for
from ruleslawyer.lowering.classes import Record, as_record
from ruleslawyer.lowering.context import Context, Pause
from ruleslawyer.lowering.fields import write
from ruleslawyer.lowering.holes import Hole, as_seat
from ruleslawyer.lowering.library import builtin
from ruleslawyer.lowering.onlookers import watch
from ruleslawyer.lowering.reactions import carry_out, react
from ruleslawyer.lowering.shields import shields_for, tripwire, watched
from ruleslawyer.lowering.spec import Rule
from ruleslawyer.lowering.values import Value
from ruleslawyer.lowering.waiting import is_waiting, join_the_queue, take_the_first
from ruleslawyer.lowering.wording import record_words


@builtin()
def announce(ctx: Context, event: Value, /) -> None:
    record = as_record(ctx, event, "Event")
    ctx.must_be_able_to("announce an event")
    if record.cls in ctx.mode.events:
        if record.cls.body and not record.cls.waits:
            ctx.chains_seen.nested.add(record.cls.name)
        if record.cls.waits or record.cls.name in ctx.chains.looping:
            join_the_queue(ctx, record)
            return
    queued = ctx.step.queued
    _deal_with(ctx, record)
    if ctx.step.queued > queued and not any(isinstance(one, Rule) for one in ctx.mode.within):
        work_off_the_queue(ctx)
        ctx.step.queued = queued


def work_off_the_queue(ctx: Context) -> None:
    """Deals with the waiting events, oldest first, until there are none."""
    ctx.symmetry = Symmetry.NONE  # what the step keeps meanwhile may stand for seats, in any form
    with ctx.using(read_only="the queue"):
        test = is_waiting(ctx)
    if ctx.mode.probe:
        ctx.out.when(test, partial(ctx.out.finish, Finish(Outcome.DROP)))
        return

    def one_event() -> None:
        events, covered = take_the_first(ctx)
        wires = [tripwire(ctx, watch, armed, has_waited=True) for watch, armed in covered.items()]

        def whichever_it_is() -> None:
            for is_it, event in events:
                ctx.out.when(is_it, partial(_deal_with, ctx, event))

        perform(ctx, partial(watched, ctx, wires, whichever_it_is))

    from ruleslawyer.lowering.turn_order import blame_so_far

    with ctx.using(among_seats=False):
        body = ctx.out.arm(one_event).body
    with ctx.using(read_only="the queue"):
        pause = Pause(Label(), test, body, blame_so_far(ctx))
    ctx.step.pauses.append(pause)
    ctx.out.emit(Block([If(test, body)], pause.label))


def _deal_with(ctx: Context, record: Record) -> None:
    if record.cls.body and record.cls.body.docstring:
        ctx.out.emit(Say("event", record_words(ctx, record)))
    for status in list(ctx.fields.values()):
        if status.until is record.cls:
            with ctx.using(tripwires=()):
                write(ctx, status, as_seat(ctx, record.values["player"]), ex.ZERO, ex.FALSE)
    watch(ctx, record)
    with ctx.using(events=(*ctx.mode.events, record.cls)):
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
