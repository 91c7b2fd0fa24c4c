"""A hand: a place for one card, or none. Cards move between places, and are never copied."""

from __future__ import annotations

from dataclasses import dataclass
from functools import partial

from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Picker, Symmetry, Words
from ruleslawyer.lowering.classes import Annotation, conformed
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.fields import Field, read, write
from ruleslawyer.lowering.holes import present, require
from ruleslawyer.lowering.library import Builtin, builtin
from ruleslawyer.lowering.merging import pick_from
from ruleslawyer.lowering.operators import equal
from ruleslawyer.lowering.values import (
    NONE,
    Compound,
    Container,
    Item,
    Order,
    Scalar,
    Seq,
    Value,
    mismatch,
    no_field,
    number,
    split,
)


@dataclass
class Holder(Compound, Container):
    """A hand or a pile: a field, and whose it is."""

    field: Field
    seat: Expr

    def describe(self) -> str:
        return f"a {self.field.role}"

    def shape(self) -> object:
        return self.field

    def parts(self) -> list[Value]:
        return [number(self.seat)]

    def with_parts(self, parts: list[Value]) -> Value:
        assert isinstance(parts[0], Scalar)
        return type(self)(self.field, parts[0].expr)

    def name(self, ctx: Context) -> tuple[str | Value, ...]:
        name = self.field.name.replace("_", " ")
        if self.field.var.per_seat:
            return Scalar(self.seat, ctx.seats), f"'s {name}"
        return (f"the {name}",)

    def checked(self, ctx: Context, card: Value) -> Expr:
        checked = conformed(ctx, card, Annotation(self.field.sort))
        assert isinstance(checked, Scalar)
        return checked.expr


class Hand(Holder):
    def raw(self, ctx: Context) -> Expr:
        return read(ctx, self.field, self.seat)

    def set_raw(self, ctx: Context, raw: Expr) -> None:
        write(ctx, self.field, self.seat, ex.ZERO, raw)

    def held(self, ctx: Context) -> Value:
        return self.field.decode(self.raw(ctx), ctx)

    def attribute(self, ctx: Context, name: str) -> Value:
        if name == "card":
            return self._card(ctx)
        if name not in ("take", "put"):
            raise no_field("a hand", name, ("card", "take", "put"))
        return Builtin(name, self._take if name == "take" else self._put)

    def _card(self, ctx: Context) -> Value:
        there, card = split(self.held(ctx))
        require(ctx, there, "empty_hand", "A rule needs the card in ", *self.name(ctx), ", which is empty.")
        return card

    def _take(self, ctx: Context) -> Value:
        card = self._card(ctx)
        self.set_raw(ctx, self.field.encode(NONE))
        return card

    def _put(self, ctx: Context, card: Value, /) -> None:
        raw = self.checked(ctx, card)
        words = ("A rule puts a second card into ", *self.name(ctx), ".")
        require(ctx, ex.negate(self.truth(ctx)), "full_hand", *words)
        self.set_raw(ctx, raw)

    def holds(self, ctx: Context, card: Value) -> Expr:
        there, wanted = split(card)
        if isinstance(wanted, Scalar) and wanted.sort is self.field.sort:
            return ex.both(there, ex.eq(self.raw(ctx), wanted.expr))
        return ex.both(there, equal(ctx, self.held(ctx), wanted))

    def truth(self, ctx: Context) -> Expr:
        return split(self.held(ctx))[0]

    def size(self, ctx: Context) -> Expr:
        return self.truth(ctx)

    def items(self, ctx: Context) -> Seq:
        return Seq([Item(*split(self.held(ctx)))])

    def words(self, ctx: Context) -> Words:
        return self.held(ctx).words(ctx)


def _hands(ctx: Context, value: Value) -> tuple[list[tuple[Expr, Hand]], Order]:
    items = present(ctx, value).items(ctx)
    hands = [(there, hand) for there, hand in items.entries if isinstance(hand, Hand)]
    for there, hand in items.entries:
        if there != ex.FALSE and not (isinstance(hand, Hand) and hand.field.sort is hands[0][1].field.sort):
            raise mismatch("hands that hold the same kind of thing", hand)
    return hands, items.order


def _swap(ctx: Context, first: Hand, second: Hand) -> None:
    cards = first.raw(ctx), second.raw(ctx)
    first.set_raw(ctx, cards[1])
    second.set_raw(ctx, cards[0])


@builtin()
def swap(ctx: Context, first: Value, second: Value, /) -> None:
    hands, _ = _hands(ctx, Seq([Item(ex.TRUE, present(ctx, hand)) for hand in (first, second)]))
    _swap(ctx, hands[0][1], hands[1][1])


@builtin()
def pass_along(ctx: Context, hands: Value, /) -> None:
    entries, order = _hands(ctx, hands)
    if order:
        ctx.limit_symmetry(Symmetry.ROTATION if order is Order.BY_SEAT else Symmetry.NONE)
    cards = [hand.raw(ctx) for _, hand in entries]
    passed = cards[0] if cards else ex.ZERO
    for (there, _), card in zip(entries, cards, strict=True):
        passed = ex.ite(there, card, passed)
    for (there, hand), card in zip(entries, cards, strict=True):
        ctx.out.when(there, partial(hand.set_raw, ctx, passed := ctx.out.tame(passed)))
        passed = ex.ite(there, card, passed)


@builtin()
def shuffle(ctx: Context, hands: Value, /) -> None:
    entries, _ = _hands(ctx, hands)
    ctx.must_be_able_to("shuffle")

    def swap_with_earlier(at: int) -> None:
        earlier = entries[: at + 1]
        pick = ctx.out.choose([there for there, _ in earlier], Picker.CHANCE) if at else ex.ZERO
        if len({hand.field for _, hand in earlier}) > 1:
            for place, (_, hand) in enumerate(earlier):
                ctx.out.when(ex.eq(pick, ex.const(place)), partial(_swap, ctx, entries[at][1], hand))
            return
        other = pick_from(pick, [hand for _, hand in earlier])
        assert isinstance(other, Hand)
        _swap(ctx, entries[at][1], other)

    # Fisher and Yates: every order is equally likely, whatever the order of the list.
    for at, (there, _) in enumerate(entries):
        ctx.out.when(there, partial(swap_with_earlier, at))
