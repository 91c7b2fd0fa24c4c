"""Carries out the rules that react to an event, and the errata that replace them."""

from dataclasses import replace
from functools import partial

from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.program import Finish, Outcome, Picker
from ruleslawyer.lowering.activities import perform
from ruleslawyer.lowering.candidates import Candidate
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.holes import as_number
from ruleslawyer.lowering.ordering import Ordering, Reaction, run_in_every_order
from ruleslawyer.lowering.shields import Shield, guarded
from ruleslawyer.lowering.spec import Rule
from ruleslawyer.lowering.statements import must_give_nothing, run_body


def react(ctx: Context, candidates: list[Candidate], shields: list[Shield]) -> None:
    active = [one for one in candidates if one.rule.in_force and not one.rule.order_names]
    reactions = []
    with ctx.using(reorderings=ctx.mode.reorderings + (len(active) > 1)):
        for one in active:
            replaced = ex.any_of(other.holds for other in one.replaced_by if other.rule.in_force)
            for other in one.replaced_by:
                if other.rule.in_force and not (ctx.mode.probe or ctx.purpose.strict):
                    ctx.out.when(
                        ex.both(one.holds, other.holds), partial(_probe, ctx, one, other.rule, shields)
                    )
            holds = ex.both(one.holds, ex.negate(replaced))
            if holds != ex.FALSE:
                body, _ = ctx.out.arm(partial(carry_out, ctx, one, shields))
                apart = {other.rule for other in one.replaced_by}
                reactions.append(Reaction(one.rule, one.condition, holds, body, apart))
    orderings = [Ordering(one.rule, one.holds) for one in candidates if one.rule.order_names]
    run_in_every_order(ctx, reactions, orderings)


def _probe(ctx: Context, printed: Candidate, erratum: Rule, shields: list[Shield]) -> None:
    def as_printed() -> None:
        with ctx.using(probe=erratum):
            carry_out(ctx, printed, shields)
        ctx.out.finish(Finish(Outcome.DROP))

    ctx.out.when(ctx.out.choose([ex.TRUE, ex.TRUE], Picker.PROBE), as_printed)


def carry_out(ctx: Context, one: Candidate, shields: list[Shield]) -> None:
    rescuers = [other for other in one.replaced_by if not other.rule.in_force]

    def body() -> None:
        scope = replace(one.scope, names=dict(one.scope.names))
        perform(ctx, lambda: must_give_nothing(one.rule, run_body(ctx, scope, one.body)))

    with ctx.using(within=(*ctx.mode.within, one.rule)):
        watched = partial(guarded, ctx, one.rule, shields, body)
        taken_over = as_number(ctx, perform(ctx, watched, [(other.rule, other.holds) for other in rescuers]))
    for index, other in enumerate(rescuers):
        ctx.out.when(ex.eq(taken_over, ex.const(index + 1)), partial(carry_out, ctx, other, shields))
