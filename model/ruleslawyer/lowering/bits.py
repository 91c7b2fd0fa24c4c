"""Python's bit operators, in terms of division: the engines then need nothing new."""

import ast

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.holes import require

_MOST_PLACES = 62
_TWO = ex.const(2)


def bitwise(ctx: Context, op: ast.operator, a: Expr, b: Expr) -> Expr:
    join = {ast.BitAnd: ex.both, ast.BitOr: ex.either, ast.BitXor: ex.ne}[type(op)]
    a, b = ctx.out.tame(a), ctx.out.tame(b)
    places = max(bound.bit_length() for one in (a, b) for bound in (one.low, one.high))
    if places > _MOST_PLACES:
        raise SpecError("E403", f"a bit operator takes numbers of at most {_MOST_PLACES} bits")
    terms = [
        ex.mul(join(*(ex.mod(ex.div(one, weight), _TWO) for one in (a, b))), weight)
        for weight in (ex.const(2**place) for place in range(places))
    ]
    # Every higher bit of a negative number is set.
    sign = ex.mul(join(ex.lt(a, ex.ZERO), ex.lt(b, ex.ZERO)), ex.const(2**places))
    return ex.sub(ex.total(terms), sign)


def shifted(ctx: Context, op: ast.operator, value: Expr, places: Expr) -> Expr:
    if places.high > _MOST_PLACES:
        raise SpecError("E403", f"a shift must be by at most {_MOST_PLACES} places")
    require(ctx, ex.le(ex.ZERO, places), "out_of_range", "A rule shifts by a negative number of places.")
    places = ex.greatest(places, ex.ZERO)
    weight = ex.select(places, [ex.const(2**place) for place in range(places.high + 1)])
    return (ex.mul if isinstance(op, ast.LShift) else ex.div)(value, weight)
