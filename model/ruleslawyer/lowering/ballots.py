"""The options of a decision, and which of them the rules allow."""

import ast
from functools import partial
from itertools import permutations

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.lowering import holes
from ruleslawyer.lowering.classes import Record, RecordClass, as_record, conformed, read_annotation
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.emitter import giving
from ruleslawyer.lowering.expressions import consumed
from ruleslawyer.lowering.holes import Hole
from ruleslawyer.lowering.list_functions import listed
from ruleslawyer.lowering.loops import each, mapped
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
    split,
)


def options_of(ctx: Context, decision: Record) -> Seq:
    """Every way to fill in the chosen fields. A later field may depend on those before it."""
    cls = decision.cls
    options, order = [Item(ex.TRUE, decision)], Order.FIXED
    for name in cls.fields:
        if not (choice := cls.choice(name)):
            continue
        domains = mapped(ctx, Seq(options, order), partial(_domain, ctx, cls, name, choice))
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


def _domain(ctx: Context, cls: RecordClass, name: str, choice: ast.expr, so_far: Value) -> Value:
    assert cls.body
    annotation = read_annotation(cls.body.scope, cls.body.members[name].annotation)
    scope = cls.body.scope.child(as_record(ctx, so_far, "Decision").values)
    try:
        values = listed(ctx, consumed(ctx, scope, choice))
        return mapped(ctx, values, partial(conformed, ctx, annotation=annotation))
    except SpecError as error:
        error.place = error.place or scope.source.place(choice)
        raise


class Ballot:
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

    def bars(self, rules: list[Rule], at: int) -> list[Expr]:
        """For each rule, whether it bars the option and none of the others overrides it."""

        def barred(rule: Rule) -> Expr:
            overridden = ex.any_of(
                self._verdicts[other][at][0] for other in rules if other in rule.overridden_by
            )
            return ex.both(self._verdicts[rule][at][1], ex.negate(overridden))

        return [barred(rule) for rule in rules]

    def legal(self, rules: list[Rule]) -> list[Expr]:
        return [
            self._ctx.out.pin(ex.both(there, ex.negate(ex.any_of(self.bars(rules, at)))))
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
                result = ctx.out.branch(ex.any_of(legal), giving(as_is), partial(freed_by, rule))
                legal = [ok for ok, _ in result.items(ctx).entries]
        return legal
