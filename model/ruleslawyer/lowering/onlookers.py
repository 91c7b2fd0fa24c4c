"""Claims, examples and measures: they watch play, and must never change it."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Flag, Measure, Reward, Symmetry
from ruleslawyer.lowering.balance import count_cards, name_the_endings
from ruleslawyer.lowering.classes import KindClass, Record
from ruleslawyer.lowering.context import ConditionRefused, Context
from ruleslawyer.lowering.emitter import Exit
from ruleslawyer.lowering.expressions import SpecialForm, consumed
from ruleslawyer.lowering.fields import NO_PAST, Field, own_field, read, write
from ruleslawyer.lowering.holes import as_number, as_seat
from ruleslawyer.lowering.library import IMPORTABLE, Builtin
from ruleslawyer.lowering.merging import remake
from ruleslawyer.lowering.operators import equal
from ruleslawyer.lowering.policies import ABOUT_POLICIES
from ruleslawyer.lowering.spec import Claim, Declared, Scope, plain_name
from ruleslawyer.lowering.statements import Function
from ruleslawyer.lowering.values import (
    BOOL,
    NONE,
    Container,
    Item,
    Mapped,
    Ratio,
    Scalar,
    Seq,
    Value,
    boolean,
    maybe,
    mismatch,
    split,
)


def _before(ctx: Context, scope: Scope, node: ast.expr) -> Value:
    if ctx.mode.ending is None or not ctx.mode.bail:
        raise SpecError("E207", "before() belongs in a claim")
    if ctx.mode.earlier:
        raise SpecError("E207", "before() looks back only one step", "Keep more with @remember.")
    reads = ctx.earlier_reads
    with ctx.using(earlier=True):
        value = _as_it_was(ctx, consumed(ctx, scope, node))
    if ctx.earlier_reads == reads and _varies(value):
        hint = "A name keeps the value that it was given. Put the field itself inside before(...)."
        raise SpecError("E207", "this before() reads nothing from the position", hint)
    return value


def _as_it_was(ctx: Context, value: Value) -> Value:
    """Reads now whatever would otherwise be read later, from the new position."""
    there, inner = split(value)
    inner = inner.contents(ctx)
    if isinstance(inner, Container | Function | Builtin | Mapped):
        hint = "Put the whole reading inside, as in before(card in player.hand) or before(len(pile))."
        raise SpecError("E205", f"before() cannot give {inner.describe()}", hint)
    if isinstance(inner, Seq):
        inner = Seq([Item(also, _as_it_was(ctx, item)) for also, item in inner.entries], inner.order)
    return maybe(there, inner)


def _varies(value: Value) -> bool:
    varying: list[bool] = []

    def note(expr: Expr) -> Expr:
        varying.append(not expr.is_const)
        return expr

    remake(value, note)
    return any(varying)


IMPORTABLE["before"] = SpecialForm(_before)


@dataclass(eq=False)
class Memory(Declared):
    """True from the end of the first step after which its function is true."""

    def field(self, ctx: Context) -> Field:
        return own_field(ctx, f"remembered.{self.name}", BOOL, 1, per_seat=bool(self.takes))

    def call(self, ctx: Context, args: list[Value], named: dict[str, Value]) -> Value:
        if ctx.mode.ending is None or not ctx.mode.bail:
            raise SpecError("E207", f"{self.name}() belongs in a claim")
        reader, memories = ctx.mode.within[0], ctx.spec.memories
        if reader in memories and memories.index(reader) < memories.index(self) and not ctx.mode.earlier:
            message = f"'{self.name}' is not brought up to date until after '{reader.name}'"
            raise SpecError("E202", message, "Put it first in the file.")
        given = list(self.function.scope_for(args, named).names.values())
        return boolean(read(ctx, self.field(ctx), as_seat(ctx, given[0]) if given else ex.ZERO))


def look(
    ctx: Context, onlooker: Declared, lower: Callable[[], Value], unjudged: list[Declared]
) -> tuple[Expr, Expr]:
    """Whether a test can be worked out here, and if so whether it holds."""

    def attempt(give_up: Exit) -> Value:
        with ctx.using(
            read_only="a claim or an example", bail=give_up, within=(onlooker,), among_seats=False
        ):
            try:
                value = lower()
                return boolean(value.truth(ctx))
            except SpecError as error:
                error.place = error.place or onlooker.place
                raise

    got_through, value = split(ctx.out.block(attempt))
    no_past = ex.FALSE if value is NONE else ex.both(got_through, equal(ctx, value, NO_PAST))
    for affected in unjudged:
        # A claim about steps has nothing to say on the set-up, unless the game ends there.
        missed = (
            no_past if isinstance(affected, Claim) and affected.at_end and affected is onlooker else ex.FALSE
        )
        flag = Flag("unjudged", (affected.name,))
        ctx.out.when(ex.either(ex.negate(got_through), missed), partial(ctx.mark, flag))
    return ex.both(got_through, ex.negate(no_past)), value.truth(ctx)


def _call(ctx: Context, onlooker: Declared, *args: Value) -> Value:
    return onlooker.function.call(ctx, list(args), {})


def judge(ctx: Context, claim: Claim) -> None:
    """Raises the claim's flag where the position breaks it or bears it out."""
    over = split(ctx.mode.ending or NONE)[0]

    def lower() -> None:
        judged, holds = look(ctx, claim, partial(_call, ctx, claim), [claim])
        if claim.kind == "always":
            ctx.out.when(ex.both(judged, ex.negate(holds)), partial(ctx.mark, Flag("broken", (claim.name,))))
        else:
            ctx.out.when(ex.both(judged, holds), partial(ctx.mark, Flag("met", (claim.name,))))
        if claim.kind == "can_force":
            missed = ex.both(judged, ex.negate(holds))
            ctx.out.when(missed, partial(ctx.mark, Flag("broken", (claim.name,))))

    ctx.out.when(over if claim.at_end else ex.TRUE, lower)


def _judge_condition(ctx: Context, condition: Claim) -> None:
    try:
        with ctx.uncounted():
            judge(ctx, condition)
    except SpecError as error:
        raise ConditionRefused from error


def after_step(ctx: Context) -> None:
    """Judges the claims, and at the end of the game gives out the measures."""
    claims = [claim for claim in ctx.purpose.claims if claim.kind not in ("ends_within", *ABOUT_POLICIES)]
    for memory in ctx.spec.memories if claims else ():
        assert isinstance(memory, Memory)
        _update(ctx, memory, claims)
    for claim in claims:
        (_judge_condition if claim.is_condition else judge)(ctx, claim)
    for example in ctx.purpose.examples:
        if not example.takes:
            _note_example(ctx, example)
    for measure in ctx.spec.measures if ctx.purpose.policy else ():
        if not measure.takes or measure.subject is ctx.spec.seat:
            ctx.out.when(split(ctx.mode.ending or NONE)[0], partial(_reward_at_end, ctx, measure))
    if ctx.purpose.balance:
        name_the_endings(ctx)


def _update(ctx: Context, memory: Memory, claims: list[Claim]) -> None:
    players = [player for _, player in ctx.seats.everyone().entries] if memory.takes else []
    readers: list[Declared] = list(claims)
    # Every seat is looked at before any is changed, so that their order cannot matter.
    seen = [
        look(ctx, memory, partial(_call, ctx, memory, *args), readers)
        for args in [[p] for p in players] or [[]]
    ]
    for seat, now in enumerate([ctx.out.pin(ex.both(*pair)) for pair in seen]):
        ctx.out.when(now, partial(write, ctx, memory.field(ctx), ex.const(seat), ex.ZERO, ex.TRUE))


def watch(ctx: Context, record: Record) -> None:
    """An event has been raised or a decision made."""
    if ctx.mode.probe:
        return
    for example in ctx.purpose.examples:
        if example.subject is record.cls:
            _note_example(ctx, example, record)
    for measure in ctx.spec.measures if ctx.purpose.policy else ():
        if measure.subject is record.cls:
            _reward(ctx, measure, measure.name, [record], once=False)
    if ctx.purpose.balance:
        count_cards(ctx, record)


def _note_example(ctx: Context, example: Declared, *args: Value) -> None:
    judged, holds = look(ctx, example, partial(_call, ctx, example, *args), [example])
    ctx.out.when(ex.both(judged, holds), partial(ctx.mark, Flag("met", (example.name,))))


def try_examples(ctx: Context, question: Record, answer: Value) -> None:
    for example in ctx.purpose.examples:
        if example.subject is question.cls and not ctx.mode.bail:
            for kind, agrees in (("met", True), ("broken", False)):

                def matches(example: Declared = example, agrees: bool = agrees) -> Value:
                    speaks, printed = split(_call(ctx, example, question))
                    same = equal(ctx, printed, answer)
                    return boolean(ex.both(speaks, same if agrees else ex.negate(same)))

                flag = Flag("met" if kind == "met" else "broken", (example.name,))
                ctx.out.when(ex.both(*look(ctx, example, matches, [example])), partial(ctx.mark, flag))


def _reward_at_end(ctx: Context, measure: Declared) -> None:
    with ctx.using(ending=split(ctx.mode.ending or NONE)[1]):
        if not measure.takes:
            return _reward(ctx, measure, measure.name, [], once=True)
        if ctx.purpose.policy != "best":  # which marks the seat in the position
            ctx.symmetry = Symmetry.NONE  # the figure is for a seat by its number
        for seat, (_, player) in enumerate(ctx.seats.everyone().entries):
            _reward(ctx, measure, f"{measure.name}[{seat}]", [player], once=True)
    return None


def _reward(ctx: Context, measure: Declared, name: str, args: list[Value], *, once: bool) -> None:
    def give(name: str, amount: Expr, scale: int, is_chance: bool) -> None:
        known = ctx.measures.setdefault(name, Measure(name, measure.text, scale, 0, 0, once, True))
        if known.scale != scale:
            raise SpecError("E306", "a measure must divide by the same numbers wherever it is taken")
        low, high = min(known.low, amount.low), max(known.high, amount.high)
        ctx.measures[name] = replace(
            known, low=low, high=high, is_chance=known.is_chance and is_chance and once
        )
        ctx.out.emit(Reward(list(ctx.measures).index(name), amount))

    with ctx.using(read_only="a measure", within=(*ctx.mode.within, measure)):
        try:
            there, value = split(_call(ctx, measure, *args))
            if isinstance(value, Scalar) and isinstance(value.sort, KindClass):
                for at, label in value.sort.labels().items():
                    give(
                        f"{name}[{plain_name(label)}]",
                        ex.both(there, ex.eq(value.expr, ex.const(at))),
                        1,
                        True,
                    )
            elif isinstance(value, Ratio):
                amount = ex.mul(there, value.amount)
                give(name, amount, value.scale, amount.low >= 0 and amount.high <= value.scale)
            elif isinstance(value, Scalar):
                give(name, ex.mul(there, as_number(ctx, value)), 1, value.sort is BOOL)
            elif value is not NONE:
                raise mismatch("a measure to give a number, True or False, or a thing of a Kind", value)
        except SpecError as error:
            error.place = error.place or measure.place
            raise
