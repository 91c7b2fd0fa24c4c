"""The weights that a policy gives to the options of a decision."""

from functools import partial

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.lowering.classes import Record
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.holes import as_number, require
from ruleslawyer.lowering.loops import mapped
from ruleslawyer.lowering.spec import Policy
from ruleslawyer.lowering.values import (
    Seq,
    Value,
    number,
)


def weigh(ctx: Context, decision: Record, options: Seq, seat: Expr) -> list[Expr]:
    weights = legal = [there for there, _ in options.entries]
    for policy in ctx.spec.policies:
        if policy.policy == (ctx.purpose.policy or ctx.purpose.playing) and policy.subject is decision.cls:
            with ctx.using(within=(*ctx.mode.within, policy), viewer=seat):
                entries = mapped(ctx, options, partial(_weight, ctx, policy)).entries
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


def _weight(ctx: Context, policy: Policy, option: Value) -> Value:
    amount = as_number(ctx, policy.function.call(ctx, [option], {}))
    require(ctx, ex.le(ex.ZERO, amount), "negative_weight", "A policy gives a weight below zero.")
    return number(ex.greatest(amount, ex.ZERO))
