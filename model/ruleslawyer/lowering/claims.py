"""The decorators of a claims file."""

from ruleslawyer.errors import SpecError, suggestion
from ruleslawyer.ir import expr as ex
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.declarations import is_on
from ruleslawyer.lowering.decorators import decorating, keeping, one_or_more
from ruleslawyer.lowering.holes import as_number, as_seat
from ruleslawyer.lowering.library import builtin
from ruleslawyer.lowering.settings import Parameter
from ruleslawyer.lowering.spec import Claim, Declared
from ruleslawyer.lowering.statements import Function
from ruleslawyer.lowering.values import (
    NONE,
    Item,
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
