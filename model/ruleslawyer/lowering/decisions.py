"""Decisions, the rules that narrow them, the policies that weigh them, and dice."""

from functools import partial
from itertools import permutations

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import MOST_BLAMED, Finish, Outcome, Picker, Say, Set
from ruleslawyer.lowering import holes
from ruleslawyer.lowering.classes import Record, as_record, built_in, conformed, read_annotation
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.events import run_into
from ruleslawyer.lowering.expressions import evaluate
from ruleslawyer.lowering.holes import Hole, as_number, as_seat, gap, require
from ruleslawyer.lowering.library import builtin
from ruleslawyer.lowering.list_functions import listed
from ruleslawyer.lowering.loops import each, mapped
from ruleslawyer.lowering.merging import pick_from
from ruleslawyer.lowering.onlookers import watch
from ruleslawyer.lowering.spec import Rule
from ruleslawyer.lowering.values import (
    BOOL,
    NONE,
    Item,
    Order,
    Scalar,
    Seq,
    Value,
    check_length,
    mismatch,
    number,
    split,
)
from ruleslawyer.lowering.wording import record_words

NO_CHOICE = built_in("NoChoice", "Event", "player", "decision")


@builtin()
def among(ctx: Context, options: Value, /) -> Value:
    raise SpecError(
        "E207", "among() belongs in a field of a Decision", "Such as 'red: int = among(range(4))'."
    )


@builtin()
def decide(ctx: Context, decision: Value, /) -> Value:
    ctx.must_be_able_to("make a player decide")
    made = _decide(ctx, as_record(ctx, decision, "Decision"), alone=True)
    watch(ctx, made)
    return made


@builtin()
def together(ctx: Context, decisions: Value, /) -> Value:
    ctx.must_be_able_to("make players decide")

    def part(decision: Value) -> Value:
        return _decide(ctx, as_record(ctx, decision, "Decision"), alone=False)

    made = mapped(ctx, listed(ctx, decisions), part, joint=True)
    ctx.step.after_joint = True
    mapped(ctx, made, lambda one: watch(ctx, as_record(ctx, one, "Decision")) or NONE)
    return made


@builtin()
def roll(ctx: Context, faces: Value, /) -> Value:
    ctx.must_be_able_to("roll")
    items = listed(ctx, faces)
    require(ctx, items.truth(ctx), "empty_list", "A rule picks at random among nothing.")
    entries = [entry for entry in items.entries if entry.there != ex.FALSE]
    pick = ctx.out.choose([there for there, _ in entries], Picker.CHANCE)
    result = ctx.read("a roll", lambda: pick_from(pick, [value for _, value in entries]))
    if isinstance(result, Scalar):
        ctx.out.emit(Say("event", holes.sentence(ctx, "The roll is ", result, ".")))
    return result


def before_deciding(ctx: Context) -> None:
    if ctx.mode.opening_only:
        ctx.out.finish(Finish(Outcome.DROP))


def _decide(ctx: Context, decision: Record, *, alone: bool) -> Record:
    player = decision.attribute(ctx, "player")
    seat = as_seat(ctx, player)
    with ctx.using(read_only="a rule on a decision"):
        options = _options(ctx, decision)
        ballot = _Ballot(ctx, decision, options)
        legal = ballot.legal([rule for rule in ballot.rules if rule.in_force])
    narrowing = tuple(rule.name for rule in ballot.rules if not rule.is_erratum)
    words = (player, f" has no legal choice of {decision.cls.name}. What happens?")
    hole = gap(ctx, ("no_choice", decision.cls.name), *words, also=narrowing)
    with ctx.using(read_only="a rule on a decision"):
        legal = ballot.widened(hole, legal)

    def stuck() -> None:
        run_into(ctx, hole, Record(NO_CHOICE, {"player": player, "decision": decision.cls}))
        holes.fail(ctx, hole)

    ctx.out.when(ex.negate(ex.any_of(legal)), stuck)
    before_deciding(ctx)
    possible = Seq(
        [Item(there, entry.value) for there, entry in zip(legal, options.entries, strict=True) if there.high]
    )
    with ctx.using(read_only="a policy"):
        weights = _weights(ctx, decision, Seq(possible.entries, options.order), seat)
    pick = ctx.out.choose(weights, Picker.PLAYER, _start_blaming(ctx, seat) if alone else None)
    made = ctx.read("a decision", lambda: pick_from(pick, [value for _, value in possible.entries]))
    assert isinstance(made, Record)
    ctx.out.emit(Say("choice", record_words(ctx, made), seat))
    return made


def _start_blaming(ctx: Context, seat: Expr) -> ex.Var | None:
    if (
        ctx.step.blame
        or ctx.step.is_setup
        or ctx.mode.probe
        or ctx.mode.among_seats
        or "knock_out" not in ctx.spec.words_used
    ):
        return None
    ctx.step.blame, ctx.step.decider = ctx.out.temp(0, 1 << (MOST_BLAMED - 1)), ctx.out.pin(seat)
    ctx.step.blame.mutable = True
    ctx.out.emit(Set(ctx.step.blame, ex.ZERO, ex.ZERO))
    return ctx.step.blame


def _options(ctx: Context, decision: Record) -> Seq:
    """Every way to fill in the chosen fields. A later field may depend on those before it."""
    cls, body = decision.cls, decision.cls.body
    assert body
    options, order = [Item(ex.TRUE, decision)], Order.FIXED
    for name in cls.fields:
        if not (choice := cls.choice(name)):
            continue
        annotation = read_annotation(body.scope, body.members[name].annotation)

        def domain(partly: Value, choice: object = choice, annotation: object = annotation) -> Value:
            scope = body.scope.child(as_record(ctx, partly, "Decision").values)
            try:
                return mapped(
                    ctx,
                    listed(ctx, evaluate(ctx, scope, choice)),
                    partial(conformed, ctx, annotation=annotation),
                )  # type: ignore[arg-type]
            except SpecError as error:
                error.place = error.place or scope.source.place(choice)  # type: ignore[arg-type]
                raise

        domains = mapped(ctx, Seq(options, order), domain)
        extended: list[Item] = []
        for (_, partly), (there, values) in zip(options, domains.entries, strict=True):
            if isinstance(values, Seq) and isinstance(partly, Record):
                order = Order.MIXED if values.order else order
                for also, value in values.entries:
                    if also != ex.FALSE:
                        extended.append(
                            Item(ex.both(there, also), Record(cls, partly.values | {name: value}))
                        )
            check_length(len(extended))
        options = extended
    return Seq(options, order)


class _Ballot:
    """What each rule on a decision says about each option."""

    def __init__(self, ctx: Context, decision: Record, options: Seq) -> None:
        self._ctx, self._options = ctx, options
        self.rules = ctx.spec.rules_on(decision.cls)
        self._verdicts: dict[Rule, list[tuple[Expr, Expr]]] = {}  # whether it speaks, and whether it bars
        for rule in self.rules:
            if rule.in_force:
                self._consult(rule)
        for (rule, own), (other, theirs) in permutations(self._verdicts.items(), 2):
            if other in rule.overridden_by:
                both = (ex.both(bars, speaks) for (_, bars), (speaks, _) in zip(own, theirs, strict=True))
                ctx.note_yielding(rule, other, ex.any_of(both))

    def _consult(self, rule: Rule) -> None:
        ctx, compared = self._ctx, self._ctx.words_compared
        verdicts = self._verdicts[rule] = []

        def verdict(option: Item) -> None:
            speaks, allows = split(
                ctx.out.when(option.there, partial(rule.function.call, ctx, [option.value], {})) or NONE
            )
            if allows is not NONE and not (isinstance(allows, Scalar) and allows.sort is BOOL):
                error = mismatch("a rule on a decision to give True, False or None", allows)
                raise SpecError(error.code, error.message, place=rule.place)
            verdicts.append(
                (speaks, ctx.out.tame(ex.all_of([option.there, speaks, ex.negate(allows.truth(ctx))])))
            )

        with ctx.using(within=(*ctx.mode.within, rule)):
            each(ctx, self._options, verdict)
        # A rule that only overrides others has its effect by speaking.
        overriding = any(rule in other.overridden_by for other in self.rules)
        acts = (ex.both(entry.there, speaks) if overriding else bars
                for entry, (speaks, bars) in zip(self._options.entries, verdicts, strict=True))  # fmt: skip
        ctx.note_firing(rule, ex.any_of(acts), compared)

    def legal(self, rules: list[Rule]) -> list[Expr]:
        def barred(rule: Rule, at: int) -> Expr:
            overridden = ex.any_of(
                self._verdicts[other][at][0] for other in rules if other in rule.overridden_by
            )
            return ex.both(self._verdicts[rule][at][1], ex.negate(overridden))

        return [
            self._ctx.out.pin(ex.both(there, ex.negate(ex.any_of(barred(rule, at) for rule in rules))))
            for at, (there, _) in enumerate(self._options.entries)
        ]

    def widened(self, hole: Hole, legal: list[Expr]) -> list[Expr]:
        """Minds the errata that allow a choice where the printed rules leave none."""
        ctx = self._ctx
        widening = [
            rule
            for rule in self.rules
            if rule.is_erratum and any(rule in r.overridden_by for r in self.rules)
        ]
        if not widening:
            return legal
        stuck_as_printed = ex.negate(
            ex.any_of(self.legal([rule for rule in self.rules if not rule.is_erratum]))
        )
        for rule in widening:
            if rule.in_force:
                frees = ex.any_of(
                    ex.both(ok, speaks) for ok, (speaks, _) in zip(legal, self._verdicts[rule], strict=True)
                )
                ctx.out.when(ex.both(stuck_as_printed, frees), partial(holes.settled, ctx, hole, rule))

        def by_erratum(rule: Rule) -> None:
            holes.report(ctx, hole)
            holes.assume(ctx, hole, rule)

        def freed_by(rule: Rule) -> Value:
            self._consult(rule)
            freed = self.legal([other for other in self.rules if other.in_force or other is rule])
            ctx.out.when(ex.any_of(freed), partial(by_erratum, rule))
            return Seq([Item(ok, NONE) for ok in freed])

        for rule in widening:
            if not rule.in_force:
                as_is = Seq([Item(ok, NONE) for ok in legal])
                result = ctx.out.branch(ex.any_of(legal), lambda as_is=as_is: as_is, partial(freed_by, rule))  # type: ignore[misc]
                legal = [ok for ok, _ in result.items(ctx).entries]
        return legal


def _weights(ctx: Context, decision: Record, options: Seq, seat: Expr) -> list[Expr]:
    weights = legal = [there for there, _ in options.entries]
    for policy in ctx.spec.policies:
        if policy.policy == ctx.purpose.policy and policy.subject is decision.cls:

            def weight(option: Value, policy: object = policy) -> Value:
                amount = as_number(ctx, policy.function.call(ctx, [option], {}))  # type: ignore[attr-defined]
                require(ctx, ex.le(ex.ZERO, amount), "negative_weight", "A policy gives a weight below zero.")
                return number(ex.greatest(amount, ex.ZERO))

            with ctx.using(within=(*ctx.mode.within, policy), viewer=seat):
                entries = mapped(ctx, options, weight).entries
            weights = [
                ctx.out.pin(ex.mul(so_far, as_number(ctx, value))) if there.high else ex.ZERO
                for so_far, (there, value) in zip(weights, entries, strict=True)
            ]
    if weights is legal:
        return legal
    if (most := sum(weight.high for weight in weights)) >= 2**53:
        raise SpecError("E403", f"a policy's weights can add up to {most:,}, which is too much")
    any_liked = ctx.out.pin(ex.any_of(map(ex.nonzero, weights)))
    return [ex.ite(any_liked, weight, there) for weight, there in zip(weights, legal, strict=True)]
