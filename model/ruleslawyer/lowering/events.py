"""Events, and the rules that react to them."""

import ast
from dataclasses import dataclass, field
from functools import partial

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Finish, Flag, Outcome, Picker, Say, Set
from ruleslawyer.lowering import holes
from ruleslawyer.lowering.activities import abandon, perform
from ruleslawyer.lowering.classes import Record, as_record
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.expressions import test
from ruleslawyer.lowering.fields import write
from ruleslawyer.lowering.holes import Hole, as_number, as_seat, sentence
from ruleslawyer.lowering.library import builtin
from ruleslawyer.lowering.onlookers import watch
from ruleslawyer.lowering.ordering import Reaction, run_in_every_order
from ruleslawyer.lowering.spec import Rule, Scope
from ruleslawyer.lowering.statements import run_body
from ruleslawyer.lowering.values import Item, Scalar, Seq, Value, boolean
from ruleslawyer.lowering.wording import record_words

_MOST_NESTED_EVENTS = 16


@dataclass
class _Candidate:
    """A rule on the event, with its condition read as the event was raised."""

    rule: Rule
    scope: Scope
    body: list[ast.stmt]
    condition: Expr  # over the position, so that two conditions can be compared
    holds: Expr = ex.FALSE
    replaced_by: list["_Candidate"] = field(default_factory=list)


@builtin()
def announce(ctx: Context, event: Value, /) -> None:
    record = as_record(ctx, event, "Event")
    ctx.must_be_able_to("announce an event")
    if record.cls.body and record.cls.body.docstring:
        ctx.out.emit(Say("event", record_words(ctx, record)))
    for status in list(ctx.fields.values()):
        if status.until is record.cls:
            with ctx.using(breaches=()):
                write(ctx, status, as_seat(ctx, record.values["player"]), ex.ZERO, ex.FALSE)
    watch(ctx, record)
    rules = ctx.spec.rules_on(record.cls)
    shields = [rule for rule in rules if rule.is_shield and rule.in_force]
    if shields and not ctx.mode.breaches:
        with ctx.using(shields=tuple((rule, _shielded(ctx, rule, record)) for rule in shields)):
            _react(ctx, _candidates(ctx, record))
    else:
        with ctx.using(shields=()):
            _react(ctx, _candidates(ctx, record))


def run_into(ctx: Context, hole: Hole, event: Record) -> None:
    """A built-in hole. It is raised as an event, and is a gap unless a printed rule reacts."""
    if ctx.mode.read_only:
        holes.fail(ctx, hole)
    candidates = _candidates(ctx, event)
    printed = ex.any_of(one.holds for one in candidates if not one.rule.is_erratum)
    in_force = ex.any_of(one.holds for one in candidates if one.rule.in_force)
    left_out = [one for one in candidates if not one.rule.in_force]

    def as_ruled() -> None:
        for one in candidates:
            if one.rule.is_erratum and one.rule.in_force:
                ctx.out.when(
                    ex.both(one.holds, ex.negate(printed)), partial(holes.settled, ctx, hole, one.rule)
                )
        _react(ctx, [one for one in candidates if one.rule.in_force])

    def unruled(remaining: list[_Candidate]) -> None:
        if not remaining:
            holes.seek_rescue(ctx, hole)
            holes.stop(ctx)

        def by_erratum() -> None:
            holes.assume(ctx, hole, remaining[0].rule)
            _perform(ctx, remaining[0])

        ctx.out.branch(remaining[0].holds, by_erratum, partial(unruled, remaining[1:]))

    def open_hole() -> None:
        holes.report(ctx, hole)
        unruled(left_out)

    with ctx.using(holed=ctx.mode.activities[-1] if ctx.mode.activities else None, shields=()):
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


def _split(node: ast.FunctionDef | ast.Lambda) -> tuple[list[tuple[ast.expr, bool]], list[ast.stmt]]:
    """The tests that make up a rule's condition, each with the value it must have, and the rest."""
    assert isinstance(node, ast.FunctionDef)
    body, tests = node.body[1:], []
    while True:
        match body:
            case [
                ast.If(body=[ast.Return(value=None | ast.Constant(value=None))], orelse=[]) as guard,
                *rest,
            ]:
                tests.append((guard.test, False))
                body = rest
            case [ast.If(orelse=[]) as whole]:
                return [*tests, (whole.test, True)], whole.body
            case _:
                return tests, body


def _candidates(ctx: Context, event: Record) -> list[_Candidate]:
    if len(ctx.mode.within) > _MOST_NESTED_EVENTS:
        chain = " -> ".join(declared.name for declared in ctx.mode.within[-4:])
        raise SpecError("E407", f"events are nested more than {_MOST_NESTED_EVENTS} deep: ... {chain}")
    found: list[_Candidate] = []
    for rule in ctx.spec.rules_on(event.cls):
        if rule.is_shield:
            continue
        scope = rule.function.scope_for([event], {})
        tests, body = _split(rule.function.node)
        condition, compared = ex.TRUE, ctx.words_compared
        with ctx.using(read_only="a rule's condition", within=(*ctx.mode.within, rule)):
            for node, wanted in tests:
                value = ctx.out.when(
                    condition, lambda node=node, scope=scope: boolean(test(ctx, scope, node))
                )  # type: ignore[misc]
                holds = value.truth(ctx) if value else ex.FALSE
                condition = ex.both(condition, holds if wanted else ex.negate(holds))
        if condition == ex.FALSE:
            ctx.note_firing(rule, condition, compared)
        else:
            found.append(_Candidate(rule, scope, body, condition, ctx.out.pin(condition)))
    read = {one.rule: one.holds for one in found}
    for one in found:
        # An erratum replaces a printed rule later, after a look at what the printed rule would do.
        above = [other for other in found if other.rule in one.rule.overridden_by]
        one.replaced_by = [other for other in above if other.rule.is_erratum and not one.rule.is_erratum]
        beaten = ex.any_of(
            read[other.rule] for other in above if other.rule.in_force and other not in one.replaced_by
        )
        ctx.note_firing(one.rule, one.holds, ctx.words_compared)
        for other in above:
            ctx.note_yielding(one.rule, other.rule, ex.both(one.holds, read[other.rule]))
        one.holds = ctx.out.pin(ex.both(one.holds, ex.negate(beaten)))
    return found


def _shielded(ctx: Context, rule: Rule, event: Record) -> list[Expr]:
    assert ctx.spec.seat
    compared, found = ctx.words_compared, []
    with ctx.using(within=(*ctx.mode.within, rule)):
        for _, player in ctx.spec.seat.everyone().entries:
            value = ctx.read("a shield", partial(rule.function.call, ctx, [event, player], {}))
            found.append(value.truth(ctx))
    ctx.note_firing(rule, ex.any_of(found), compared)
    return found


def _react(ctx: Context, candidates: list[_Candidate]) -> None:
    active = [one for one in candidates if one.rule.in_force]
    reactions = []
    with ctx.using(reorderings=ctx.mode.reorderings + (len(active) > 1)):
        for one in active:
            replaced = ex.any_of(other.holds for other in one.replaced_by if other.rule.in_force)
            for other in one.replaced_by:
                if other.rule.in_force and not (ctx.mode.probe or ctx.purpose.strict):
                    ctx.out.when(ex.both(one.holds, other.holds), partial(_probe, ctx, one, other.rule))
            holds = ex.both(one.holds, ex.negate(replaced))
            if holds != ex.FALSE:
                body, _ = ctx.out.arm(partial(_perform, ctx, one))
                apart = {other.rule for other in one.replaced_by}
                reactions.append(Reaction(one.rule, one.condition, holds, body, apart))
    run_in_every_order(ctx, reactions)


def _probe(ctx: Context, printed: _Candidate, erratum: Rule) -> None:
    def as_printed() -> None:
        with ctx.using(probe=erratum):
            _perform(ctx, printed)
        ctx.out.finish(Finish(Outcome.DROP))

    ctx.out.when(ctx.out.choose([ex.TRUE, ex.TRUE], Picker.PROBE), as_printed)


def _perform(ctx: Context, one: _Candidate) -> None:
    rescuers = [other for other in one.replaced_by if not other.rule.in_force]
    shields = [
        (rule, shielded)
        for rule, shielded in ctx.mode.shields
        if not one.rule.is_erratum and one.rule not in rule.overridden_by
    ]

    for shield, shielded in ctx.mode.shields:
        if one.rule in shield.overridden_by:
            ctx.note_yielding(shield, one.rule, ex.any_of(shielded))

    def body() -> None:
        breaches = [(ctx.out.temp(0, 1), shielded) for _, shielded in shields]
        for breach, _ in breaches:
            breach.mutable = True
            ctx.out.emit(Set(breach, ex.ZERO, ex.ZERO))
        with ctx.using(breaches=(*ctx.mode.breaches, *breaches)):
            perform(ctx, lambda: run_body(ctx, one.scope.child({}), one.body))
        for (shield, shielded), (breach, _) in zip(shields, breaches, strict=True):
            ctx.out.when(ex.load(breach), partial(_breached, ctx, one.rule, shield, shielded))

    with ctx.using(within=(*ctx.mode.within, one.rule)):
        taken_over = as_number(ctx, perform(ctx, body, [(other.rule, other.holds) for other in rescuers]))
    for index, other in enumerate(rescuers):
        ctx.out.when(ex.eq(taken_over, ex.const(index + 1)), partial(_perform, ctx, other))


def _breached(ctx: Context, rule: Rule, shield: Rule, shielded: list[Expr]) -> None:
    assert ctx.spec.seat
    players = Seq([Item(there, Scalar(ex.const(at), ctx.spec.seat)) for at, there in enumerate(shielded)])
    words = sentence(ctx, "Two rules disagree: does this touch a player who is shielded (", players, ")?")
    voices = ((rule.name, sentence(ctx, "yes")), (shield.name, sentence(ctx, "no")))
    hole = Hole(Flag("conflict", tuple(sorted((rule.name, shield.name)))), words, voices)
    holes.report(ctx, hole)
    holes.seek_rescue(ctx, hole)
    ctx.out.when(
        holes.each_way(ctx, [ex.TRUE, ex.TRUE]), partial(abandon, ctx, ctx.mode.activities[-1], undo=True)
    )
