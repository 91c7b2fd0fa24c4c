"""The weights that a policy gives to the options of a decision."""

from dataclasses import replace
from fractions import Fraction
from functools import partial

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Symmetry
from ruleslawyer.lowering.classes import Record
from ruleslawyer.lowering.context import Context, Purpose
from ruleslawyer.lowering.holes import as_number, require
from ruleslawyer.lowering.loops import mapped
from ruleslawyer.lowering.spec import Claim, Policy
from ruleslawyer.lowering.values import (
    Seq,
    Value,
    number,
)

SOLVED = ("best", "no-roles")  # found by a solver, and not written in a spec
ABOUT_POLICIES = ("policy_wins", "probability")  # the claims that get a program of their own
NO_SLIPS = Fraction(0)
_MOST_WEIGHT = 2**53


def following(policy: str, slip_chance: Fraction = NO_SLIPS) -> Purpose:
    """For play under a fixed policy. The comma tells a spec's own 'best' from the solver's."""
    return Purpose(policy=policy + "," * (policy in SOLVED), strict=True, slip_chance=slip_chance)


def watching(claim: Claim) -> Purpose:
    """For play under the claim's policy, told in words. Each ending marks the claim as met or broken."""
    sides = (replace(claim, kind="always", at_end=True), replace(claim, kind="possible", at_end=True))
    return Purpose(claims=sides, strict=True)


def weigh(ctx: Context, decision: Record, options: Seq, seat: Expr) -> list[Expr]:
    legal = [there for there, _ in options.entries]
    names = _followed(ctx)
    policies = [one for one in ctx.spec.policies if one.policy in names and one.subject is decision.cls]
    weights = legal
    for policy in policies:
        follows = ex.TRUE
        if len(names) > 1:
            ctx.symmetry = Symmetry.NONE
            follows = ex.select(seat, [ex.const(name == policy.policy) for name in names])
        with ctx.using(within=(*ctx.mode.within, policy), viewer=seat):
            entries = mapped(ctx, options, partial(_weight_if, ctx, follows, policy)).entries
        weights = [
            ctx.out.pin(ex.mul(so_far, as_number(ctx, value))) if there.high else ex.ZERO
            for so_far, (there, value) in zip(weights, entries, strict=True)
        ]
    if not policies:
        return legal
    _must_fit(weights)
    any_liked = ctx.out.pin(ex.any_of(map(ex.nonzero, weights)))
    weights = [ex.ite(any_liked, weight, there) for weight, there in zip(weights, legal, strict=True)]
    return _with_slips(ctx, weights, legal) if ctx.purpose.slip_chance else weights


def _followed(ctx: Context) -> list[str]:
    """One name for everyone, or one for each seat."""
    if ctx.purpose.policy in SOLVED:
        return []
    claimed = (claim.policy for claim in ctx.purpose.claims if claim.kind not in ABOUT_POLICIES)
    return (ctx.purpose.policy or ctx.purpose.playing or next(claimed, "random")).rstrip(",").split(",")


def _with_slips(ctx: Context, weights: list[Expr], legal: list[Expr]) -> list[Expr]:
    """One choice that mixes the policy with random play, over their common denominator."""
    slip, whole = ctx.purpose.slip_chance.as_integer_ratio()
    weights = [ctx.out.pin(weight) for weight in weights]
    total, count = ctx.out.pin(ex.total(weights)), ctx.out.pin(ex.total(legal))
    if whole * total.high * count.high >= _MOST_WEIGHT // 2:
        raise SpecError("E403", "a policy's weights are too large for so fine a slip chance")
    meant, slipped = ctx.out.pin(ex.mul(ex.const(whole - slip), count)), ex.mul(ex.const(slip), total)
    return [
        ex.add(ex.mul(meant, weight), ex.mul(slipped, there))
        for weight, there in zip(weights, legal, strict=True)
    ]


def _must_fit(weights: list[Expr]) -> None:
    if (most := sum(weight.high for weight in weights)) >= _MOST_WEIGHT:
        raise SpecError("E403", f"a policy's weights can add up to {most:,}, which is too much")


def _weight_if(ctx: Context, follows: Expr, policy: Policy, option: Value) -> Value:
    """A policy is not even read for a seat that does not follow it, since reading may run into a hole."""
    return ctx.out.branch(follows, partial(_weight, ctx, policy, option), lambda: number(1))


def _weight(ctx: Context, policy: Policy, option: Value) -> Value:
    amount = as_number(ctx, policy.function.call(ctx, [option], {}))
    require(ctx, ex.le(ex.ZERO, amount), "negative_weight", "A policy gives a weight below zero.")
    return number(ex.greatest(amount, ex.ZERO))
