"""The decorators of a claims file."""

from fractions import Fraction

from ruleslawyer.errors import SpecError, suggestion
from ruleslawyer.ir import expr as ex
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.declarations import is_on, policy_name
from ruleslawyer.lowering.decorators import decorating, keeping, one_or_more
from ruleslawyer.lowering.holes import as_number, as_seat
from ruleslawyer.lowering.library import builtin
from ruleslawyer.lowering.policies import SOLVED
from ruleslawyer.lowering.settings import Parameter
from ruleslawyer.lowering.spec import Claim, Declared
from ruleslawyer.lowering.statements import Function
from ruleslawyer.lowering.values import (
    NONE,
    Item,
    Ratio,
    Seq,
    Value,
    fixed_number,
    fixed_text,
    mismatch,
)
from ruleslawyer.results import Verdict

_VERDICTS: tuple[Verdict, ...] = ("proved", "refuted", "unknown")


def _expected(expect: Value | None) -> Verdict:
    word = fixed_text(expect) if expect else "proved"
    if word not in _VERDICTS:
        raise SpecError("E308", "expect is 'proved', 'refuted' or 'unknown'", suggestion(word, _VERDICTS))
    return _VERDICTS[_VERDICTS.index(word)]


@builtin()
def always(
    ctx: Context,
    function: Value | None = None,
    /,
    *,
    at_end: Value = NONE,
    by_induction: Value = NONE,
    for_every: Value = NONE,
    upto: Value | None = None,
    expect: Value | None = None,
) -> Value:
    left_open = one_or_more(ctx, for_every)
    if wrong := [value for value in left_open if not isinstance(value, Parameter)]:
        raise mismatch("a parameter", wrong[0])
    tops = {
        value.name: fixed_number(upto) if upto else 1000
        for value in left_open
        if isinstance(value, Parameter)
    }
    inductive = is_on(by_induction) or bool(tops)
    return decorating(
        function,
        lambda one: keeping(
            ctx.spec.claims, Claim(one, "always", _expected(expect), is_on(at_end), inductive, tops)
        ),
    )


@builtin()
def possible(
    ctx: Context, function: Value | None = None, /, *, at_end: Value = NONE, expect: Value | None = None
) -> Value:
    return decorating(
        function,
        lambda one: keeping(ctx.spec.claims, Claim(one, "possible", _expected(expect), is_on(at_end))),
    )


@builtin()
def can_force(
    ctx: Context,
    function: Value | None = None,
    /,
    *,
    side: Value,
    open_hands: Value = NONE,
    slips: Value | None = None,
    expect: Value | None = None,
) -> Value:
    members = side.entries if isinstance(side, Seq) else [Item(ex.TRUE, side)]
    seats = frozenset(as_seat(ctx, player).low for there, player in members if there.low)
    if (most := fixed_number(slips) if slips else 0) < 0:
        raise SpecError("E308", f"slips is 0 or more, not {most}")

    def declare(one: Function) -> Declared:
        made = Claim(one, "can_force", _expected(expect), True, side=seats, slips=most)
        made.open_hands = is_on(open_hands)
        return keeping(ctx.spec.claims, made)

    return decorating(function, declare)


@builtin()
def ends_within(ctx: Context, function: Value | None = None, /, *, expect: Value | None = None) -> Value:
    def declare(one: Function) -> Declared:
        made = Claim(one, "ends_within", _expected(expect))
        turns = one.call(ctx, [], {})
        if turns is not NONE and (bound := as_number(ctx, turns)).is_const:
            made.turns = bound.low
        return keeping(ctx.spec.claims, made)

    return decorating(function, declare)


@builtin()
def policy_wins(
    ctx: Context, function: Value | None = None, /, *, policy: Value, expect: Value | None = None
) -> Value:
    names, expected = _fixed_policies(ctx, policy), _expected(expect)
    return decorating(
        function,
        lambda one: keeping(ctx.spec.claims, Claim(one, "policy_wins", expected, True, policy=names)),
    )


@builtin()
def probability(
    ctx: Context,
    function: Value | None = None,
    /,
    *,
    policy: Value | None = None,
    at_least: Value | None = None,
    at_most: Value | None = None,
    expect: Value | None = None,
) -> Value:
    if not at_least and not at_most:
        raise SpecError("E308", "probability needs at_least or at_most", "Such as at_least=9 / 10.")
    names, expected = _fixed_policies(ctx, policy) if policy else "random", _expected(expect)
    least, most = _chance(at_least) if at_least else Fraction(0), _chance(at_most) if at_most else Fraction(1)
    if least > most:
        raise SpecError("E308", f"no chance is at least {least} and at most {most}")

    def declare(one: Function) -> Declared:
        made = Claim(one, "probability", expected, True, policy=names, at_least=least, at_most=most)
        return keeping(ctx.spec.claims, made)

    return decorating(function, declare)


def _chance(given: Value) -> Fraction:
    if isinstance(given, Ratio) and given.amount.is_const:
        chance = Fraction(given.amount.low, given.scale)
    else:
        chance = Fraction(fixed_number(given))
    if not 0 <= chance <= 1:
        raise SpecError("E308", f"a chance is from 0 to 1, not {chance}", "For 90%, write 90 / 100.")
    return chance


def _fixed_policies(ctx: Context, given: Value) -> str:
    known = ctx.spec.policy_names
    names = [policy_name(part) for part in fixed_text(given).split(",")]
    if unknown := [name for name in names if name not in known]:
        hint = suggestion(unknown[0], known) or f"It has: {', '.join(known)}."
        if unknown[0] in SOLVED:
            hint = "This claim is about a fixed policy. For best play, use @can_force."
        raise SpecError("E201", f"the spec has no policy '{unknown[0]}'", hint)
    return names[0] if len(set(names)) == 1 else ",".join(names)
