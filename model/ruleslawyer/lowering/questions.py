"""Questions, and the rules that answer them. No answer is a gap, and two answers are a conflict."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from itertools import combinations

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Flag, Piece, Words
from ruleslawyer.lowering import holes
from ruleslawyer.lowering.classes import Record, as_record, built_in, conformed
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.emitter import Exit
from ruleslawyer.lowering.holes import Hole, gap
from ruleslawyer.lowering.library import builtin
from ruleslawyer.lowering.list_functions import extreme, listed, numbers
from ruleslawyer.lowering.loops import mapped
from ruleslawyer.lowering.merging import either_value, pick_from, remake
from ruleslawyer.lowering.onlookers import try_examples
from ruleslawyer.lowering.operators import equal
from ruleslawyer.lowering.spec import Rule
from ruleslawyer.lowering.values import NONE, Item, Seq, Text, Value, boolean, maybe, split
from ruleslawyer.lowering.wording import describing, record_words

TIE = built_in("Tie", "Question", "tied")


@dataclass
class Hearing:
    """Puts one question to its rules."""

    ctx: Context
    rules: list[Rule]
    arguments: list[Value]
    check: Callable[[Value], Value]  # refuses an answer of the wrong type
    question: Words
    silence: Hole | None  # the gap if nobody answers; None where that is fine
    spoke: dict[Rule, Expr] = field(default_factory=dict)
    answers: dict[Rule, Value] = field(default_factory=dict)

    def ruling(self) -> Value:
        """The answer that stands, or None where there is none and that is fine."""
        ctx = self.ctx
        in_force = [rule for rule in self.rules if rule.in_force]
        self.consult(in_force)
        printed = self._holes(self.standing([rule for rule in in_force if not rule.is_erratum]))
        standing = self.standing(in_force)
        actual = self._holes(standing)
        for flag, (arises, hole) in printed.items():
            gone = ex.both(arises, ex.negate(actual[flag][0] if flag in actual else ex.FALSE))
            for rule in in_force:
                if rule.is_erratum:
                    ctx.out.when(ex.both(gone, standing[rule]), partial(holes.settled, ctx, hole, rule))
        is_open = ex.any_of(arises for arises, _ in actual.values())
        return ctx.out.branch(
            is_open, partial(self._past_holes, standing, actual), partial(self._first, standing)
        )

    def consult(self, rules: list[Rule]) -> None:
        ctx, applies = self.ctx, dict[Rule, Expr]()
        for rule in sorted(rules, key=lambda rule: len(rule.overridden_by)):
            # A printed rule is heard even when an erratum overrides it: that shows the hole as printed.
            above = (other for other in rule.overridden_by if rule.is_erratum or not other.is_erratum)
            heard = ex.negate(
                ex.any_of(self.spoke.get(other, ex.FALSE) for other in sorted(above, key=_name))
            )
            compared = ctx.words_compared
            with ctx.using(within=(*ctx.mode.within, rule)):
                answer = ctx.out.when(heard, partial(self._answer, rule))
            speaks, self.answers[rule] = split(answer or NONE)
            self.spoke[rule] = ctx.out.tame(ex.both(heard, speaks))
            # A rule that gives way to another is still not dead.
            unheard = ctx.out.when(ex.negate(heard), partial(self.would_speak, rule)) or NONE
            applies[rule] = ex.ite(heard, speaks, unheard.truth(ctx))
            ctx.note_firing(rule, applies[rule], compared)
            for other in sorted(rule.overridden_by & applies.keys(), key=_name):
                ctx.note_yielding(rule, other, ex.both(applies[other], applies[rule]))
        ctx.note_both_yielding(applies)

    def would_speak(self, rule: Rule) -> Value:
        """Asks a rule off the record: a hole that it runs into is not reported."""
        ctx = self.ctx

        def ask_it(give_up: Exit) -> Value:
            with ctx.using(
                read_only=ctx.mode.read_only or "a rule that answers", bail=give_up, within=(rule,)
            ):
                return boolean(split(rule.function.call(ctx, self.arguments, {}))[0])

        got_through, speaks = split(ctx.out.block(ask_it))
        return boolean(ex.either(ex.negate(got_through), speaks.truth(ctx)))

    def _answer(self, rule: Rule) -> Value:
        speaks, answer = split(rule.function.call(self.ctx, self.arguments, {}))
        try:
            return NONE if answer is NONE else maybe(speaks, self.check(answer))
        except SpecError as error:
            error.place = error.place or rule.place
            raise

    def standing(self, rules: list[Rule]) -> dict[Rule, Expr]:
        """Where each rule speaks and none of these overrides it."""
        return {
            rule: ex.both(
                self.spoke[rule],
                ex.negate(ex.any_of(self.spoke[other] for other in rules if other in rule.overridden_by)),
            )
            for rule in rules
        }

    def _holes(self, standing: dict[Rule, Expr]) -> dict[Flag, tuple[Expr, Hole]]:
        ctx, found = self.ctx, {}
        speakers = [rule for rule, stands in standing.items() if stands != ex.FALSE]
        for a, b in combinations(speakers, 2):
            if not ex.exclusive(standing[a], standing[b]):
                differ = ex.negate(equal(ctx, self.answers[a], self.answers[b]))
                arises = ctx.out.tame(ex.all_of([standing[a], standing[b], differ]))
                voices = tuple(
                    (rule.name, describing(ctx, partial(self.answers.__getitem__, rule))) for rule in (a, b)
                )
                flag = Flag("conflict", tuple(sorted((a.name, b.name))))
                found[flag] = arises, Hole(flag, (Piece("Two rules disagree: "), *self.question), voices)
        if self.silence:
            found[self.silence.flag] = ex.negate(ex.any_of(standing.values())), self.silence
        return found

    def _first(self, standing: dict[Rule, Expr]) -> Value:
        result: Value = NONE
        for rule, stands in reversed(standing.items()):
            if stands != ex.FALSE:
                result = remake(either_value(stands, self.answers[rule], result), self.ctx.out.tame)
        return split(result)[1] if self.silence else result

    def _past_holes(self, standing: dict[Rule, Expr], actual: dict[Flag, tuple[Expr, Hole]]) -> Value:
        ctx = self.ctx
        for arises, hole in actual.values():
            ctx.out.when(arises, partial(holes.report, ctx, hole))
        left_out = [rule for rule in self.rules if not rule.in_force]
        self.consult(left_out)
        full = self.standing(self.rules)
        still_open = ex.any_of(arises for arises, _ in self._holes(full).values()) if left_out else ex.TRUE

        def by_errata() -> Value:
            for arises, hole in actual.values():
                for rule in left_out:
                    ctx.out.when(ex.both(arises, full[rule]), partial(holes.assume, ctx, hole, rule))
            return self._first(full)

        def by_each_side() -> Value:
            for arises, hole in actual.values():
                ctx.out.when(arises, partial(holes.seek_rescue, ctx, hole))
            speakers = [rule for rule, stands in standing.items() if stands != ex.FALSE]
            ctx.out.when(ex.negate(ex.any_of(standing.values())), partial(holes.stop, ctx))
            side = holes.each_way(ctx, [standing[rule] for rule in speakers])
            return pick_from(side, [self.answers[rule] for rule in speakers])

        return ctx.out.branch(still_open, by_each_side, by_errata)


def _name(rule: Rule) -> str:
    return rule.name


@builtin()
def ask(ctx: Context, question: Value, /) -> Value:
    record = as_record(ctx, question, "Question")
    ctx.must_be_in_play("ask()")

    def lower() -> Value:
        words = record_words(ctx, record)
        rules = ctx.spec.rules_on(record.cls)
        silent = tuple(rule.name for rule in rules if not rule.is_erratum)
        silence = gap(ctx, (record.cls.name,), "No rule says: ", Text(words), also=silent)
        check = partial(conformed, ctx, annotation=record.cls.answer._replace(optional=False))
        answer = Hearing(ctx, rules, [record], check, words, silence).ruling()
        try_examples(ctx, record, answer)
        return answer

    return ctx.read(ctx.mode.read_only or "a rule that answers a question", lower)


@builtin()
def highest(ctx: Context, among: Value, /, key: Value) -> Value:
    ctx.must_be_in_play("highest()")

    def lower() -> Value:
        items = listed(ctx, among)
        scores = mapped(ctx, items, lambda item: key.call(ctx, [item], {}))
        best = ctx.out.pin(extreme(ctx, "max", scores))
        entries = zip(items.entries, numbers(ctx, scores, 0), strict=True)
        top = Seq(
            [Item(ctx.out.pin(ex.both(e.there, ex.eq(score, best))), e.value) for e, score in entries],
            items.order,
        )
        question = describing(ctx, lambda: Text(holes.sentence(ctx, top, " are tied. Who comes first?")))
        silence = Hole(Flag("gap", ("tie",)), question, gap(ctx, ()).voices)
        tie = Hearing(
            ctx, ctx.spec.rules_on(TIE), [Record(TIE, {"tied": top})], partial(listed, ctx), question, silence
        )
        return ctx.out.branch(
            ex.lt(ex.ONE, ex.total(there for there, _ in top.entries)), tie.ruling, lambda: top
        )

    return ctx.read(ctx.mode.read_only or "a rule that settles a tie", lower)
