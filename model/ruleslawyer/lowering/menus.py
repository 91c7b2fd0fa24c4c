"""Puts each choice into words for someone who plays. For any other purpose, nothing here emits anything."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Menu, Option, Piece, Say, Set, Words
from ruleslawyer.lowering.ballots import Ballot
from ruleslawyer.lowering.classes import KindClass, Record
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.fields import Field
from ruleslawyer.lowering.holes import as_seat
from ruleslawyer.lowering.merging import remake
from ruleslawyer.lowering.values import Item, Scalar, Seq, Text, Value, number, split
from ruleslawyer.lowering.wording import describing, record_words


def of_decision(
    ctx: Context,
    decision: Record,
    options: Seq,
    ballot: Ballot,
    legal: list[Expr],
    weights: list[Expr],
    *,
    alone: bool,
) -> Menu | None:
    """`weights` has an entry only for each option that some position allows."""
    if not ctx.purpose.playing:
        return None
    rules = [rule for rule in ballot.rules if rule.in_force]
    picks, listed = iter(range(len(weights))), []
    for at, ((there, record), allowed) in enumerate(zip(options.entries, legal, strict=True)):
        assert isinstance(record, Record)
        pick = next(picks) if allowed.high else None
        chosen = [name for name in record.values if record.cls.choice(name)]
        bars = zip(rules, ballot.bars(rules, at), strict=True)
        listed.append(
            Option(
                _where(ctx, there, partial(record_words, ctx, record)),
                tuple(
                    (name, _where(ctx, there, partial(_words, ctx, record.values[name]))) for name in chosen
                ),
                pick,
                there,
                tuple((rule.name, barred) for rule, barred in bars if barred.high),
                None if pick is None else weights[pick],
                tuple(expr for name in chosen for expr in _expressions(record.values[name])),
            )
        )
    offered = {expr for option in listed for expr in option.shown}
    cards = tuple(
        (name, value.words(ctx))
        for name, value in decision.values.items()
        if isinstance(value, Scalar) and isinstance(value.sort, KindClass) and value.expr in offered
    )
    seat = as_seat(ctx, decision.values["player"])
    given = _expressions(decision)
    return Menu("decision" if alone else "joint", decision.cls.name, tuple(listed), seat, cards, given)


def set_apart(ctx: Context, menu: Menu | None, made: Record) -> Record:
    """Copies what was chosen, so that a card can be played openly while the cards on offer stay secret."""
    if not menu:
        return made

    def copied(value: Expr, *, is_seat: bool) -> Expr:
        if value.is_const:
            return value
        menu.chosen.append(temp := ctx.out.temp(value.low, value.high))
        temp.holds_seat = is_seat
        ctx.out.emit(Set(temp, ex.ZERO, value))
        return ex.load(temp)

    chosen = {
        name: remake(value, partial(copied, is_seat=_is_seats(ctx, value)))
        for name, value in made.values.items()
        if made.cls.choice(name)
    }
    return Record(made.cls, made.values | chosen)


def _is_seats(ctx: Context, value: Value) -> bool:
    if isinstance(value, Seq):
        return all(_is_seats(ctx, item) for _, item in value.entries)
    inner = split(value)[1]
    return isinstance(inner, Scalar) and inner.sort is ctx.spec.seat


def all_have_chosen(ctx: Context) -> None:
    if ctx.purpose.playing:
        ctx.out.emit(Say("all_chosen", ()))


def of_places(ctx: Context, seat: Expr, places: list[Expr], told: Callable[[Value], Words]) -> Menu | None:
    if not ctx.purpose.playing:
        return None
    options = (
        Option(told(number(at)), (("place", (Piece(str(at)),)),), at, there)
        for at, there in enumerate(places)
    )
    return Menu("place", "a place in a pile", tuple(options), seat)


def of_draw(ctx: Context, pile: Field) -> Menu | None:
    if not ctx.purpose.playing:
        return None
    labels = pile.sort.labels() or {}
    options = (_by_chance("card", (Piece(labels[at]),), at) for at in range(pile.width))
    return Menu("draw", f"a draw from the {pile.name.replace('_', ' ')}", tuple(options))


def of_roll(ctx: Context, faces: list[Item]) -> Menu | None:
    if not ctx.purpose.playing:
        return None
    options = (
        _by_chance("face", _where(ctx, there, partial(_words, ctx, face)) or (Piece(str(at)),), at)
        for at, (there, face) in enumerate(faces)
    )
    return Menu("roll", "a roll", tuple(options))


def _by_chance(name: str, words: Words, pick: int) -> Option:
    return Option(words, ((name, words),), pick)


def _where(ctx: Context, there: Expr, words: Callable[[], Words]) -> Words:
    told = ctx.out.when(there, lambda: Text(words()))
    return told.words(ctx) if told else ()


def _words(ctx: Context, value: Value) -> Words:
    """Nothing for a value that has no words: the spec is within its rights never to print it."""
    with suppress(SpecError):
        return describing(ctx, lambda: value)
    return ()


def _expressions(value: Value) -> tuple[Expr, ...]:
    found: list[Expr] = []

    def note(expr: Expr) -> Expr:
        found.append(expr)
        return expr

    remake(value, note)
    return tuple(expr for expr in found if not expr.is_const)
