"""The end of the game. After each step, the rules with no argument are asked whether it has come."""

from dataclasses import dataclass

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Piece, Result, Words
from ruleslawyer.lowering.classes import KindClass
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.holes import as_number, as_seat, present, require, sentence
from ruleslawyer.lowering.library import builtin
from ruleslawyer.lowering.list_functions import numbers
from ruleslawyer.lowering.loops import mapped
from ruleslawyer.lowering.operators import contains, ratio
from ruleslawyer.lowering.values import (
    NONE,
    Compound,
    Item,
    Order,
    Scalar,
    Seq,
    Value,
    boolean,
    maybe,
    mismatch,
    number,
    only_when,
    seq,
    split,
)


@dataclass
class Ending(Compound):
    wins: list[Value]  # for each seat
    payoffs: list[Value]
    how: Value

    def hint_if_unused(self) -> str:
        return "A rule with no argument ends the game by returning this."

    def describe(self) -> str:
        return "an ending"

    def shape(self) -> object:
        return Ending

    def parts(self) -> list[Value]:
        return [*self.wins, *self.payoffs, self.how]

    def with_parts(self, parts: list[Value]) -> Value:
        return Ending(parts[: len(self.wins)], parts[len(self.wins) : -1], parts[-1])

    def truth(self, ctx: Context) -> Expr:
        return ex.TRUE

    def winners(self, ctx: Context) -> Seq:
        entries = zip(self.wins, ctx.seats.everyone().entries, strict=True)
        return Seq([Item(wins.truth(ctx), player) for wins, (_, player) in entries], Order.BY_SEAT)

    def words(self, ctx: Context) -> Words:
        winners = self.winners(ctx)
        count = ex.total(there for there, _ in winners.entries)
        is_one, is_all = (
            ex.eq(count, ex.ONE),
            ex.both(ex.eq(count, ex.const(ctx.players)), ex.lt(ex.ONE, count)),
        )
        is_some = ex.both(ex.lt(ex.ONE, count), ex.negate(is_all))
        named, how = split(self.how)
        paid = ex.any_of(payoff.truth(ctx) for payoff in self.payoffs)
        return (
            Piece("nobody wins", None, ex.both(ex.eq(count, ex.ZERO), ex.negate(paid))),
            Piece("everyone wins", None, is_all),
            *only_when(is_one, sentence(ctx, winners, " wins")),
            *only_when(is_some, sentence(ctx, winners, " share the win")),
            Piece(", ", None, ex.both(paid, ex.nonzero(count))),
            *only_when(paid, sentence(ctx, "the payoffs are ", seq(self.payoffs))),
            *only_when(named, sentence(ctx, " (", how, ")")),
        )


@builtin()
def ending(ctx: Context, *, winners: Value = NONE, how: Value = NONE, payoff: Value | None = None) -> Value:
    everyone = ctx.seats.everyone()
    there, inner = split(winners)
    group = Seq([Item(there, inner)]) if isinstance(inner, Scalar) or inner is NONE else present(ctx, winners)
    label = split(how)[1]
    if label is not NONE and not (isinstance(label, Scalar) and isinstance(label.sort, KindClass)):
        raise mismatch("a thing of a Kind, to say how the game ended", how)
    wins: list[Value] = [boolean(contains(ctx, group, player)) for _, player in everyone.entries]
    paid = mapped(ctx, everyone, lambda player: payoff.call(ctx, [player], {}) if payoff else number(0))
    return Ending(wins, [number(amount) for amount in numbers(ctx, paid, 0)], how)


def as_ending(value: Value) -> Value:
    if not isinstance(value, Ending):
        raise mismatch("a rule with no argument to give ending(...) or None", value)
    return value


def result_of(ctx: Context, value: Value) -> Result:
    assert isinstance(value, Ending)
    named, how = split(value.how)
    label = ex.ite(named, how.expr, ex.const(-1)) if isinstance(how, Scalar) else ex.const(-1)
    wins = tuple(wins.truth(ctx) for wins in value.wins)
    return Result(wins, tuple(as_number(ctx, amount) for amount in value.payoffs), label)


def _so_far(ctx: Context, word: str) -> tuple[Expr, Ending]:
    if ctx.mode.ending is None:
        raise SpecError("E207", f"{word}() belongs in a claim or a measure")
    over, result = split(NONE if ctx.mode.earlier else ctx.mode.ending)
    if isinstance(result, Ending):
        return over, result
    return ex.FALSE, Ending([boolean(False)] * ctx.players, [number(0)] * ctx.players, NONE)


@builtin()
def game_over(ctx: Context) -> Value:
    return boolean(_so_far(ctx, "game_over")[0])


@builtin()
def winners(ctx: Context) -> Seq:
    over, result = _so_far(ctx, "winners")
    return Seq(
        [Item(ex.both(over, wins), player) for wins, player in result.winners(ctx).entries], Order.BY_SEAT
    )


@builtin()
def ended_by(ctx: Context) -> Value:
    over, result = _so_far(ctx, "ended_by")
    return maybe(over, result.how)


@builtin()
def share(ctx: Context, player: Value, /) -> Value:
    wins = [there for there, _ in winners(ctx).entries]
    return ratio(ctx, ex.select(as_seat(ctx, player), wins), ex.greatest(ex.total(wins), ex.ONE))


@builtin()
def payoff(ctx: Context, player: Value, /) -> Value:
    over, result = _so_far(ctx, "payoff")
    require(ctx, over, "not_over", "A payoff is asked for before the game is over.")
    return number(ex.select(as_seat(ctx, player), [as_number(ctx, amount) for amount in result.payoffs]))
