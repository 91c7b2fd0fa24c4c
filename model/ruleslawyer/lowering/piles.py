"""A pile: how many of each card it holds, and the cards whose place in it is known."""

from collections.abc import Callable

from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Picker, Say, Words
from ruleslawyer.lowering import menus
from ruleslawyer.lowering.classes import Record, built_in
from ruleslawyer.lowering.context import Context, NeedsOrder
from ruleslawyer.lowering.decisions import before_deciding
from ruleslawyer.lowering.events import run_into
from ruleslawyer.lowering.fields import Field, new_field, read, write
from ruleslawyer.lowering.hands import Holder
from ruleslawyer.lowering.holes import as_number, as_seat, culprit, fail, gap, require, sentence
from ruleslawyer.lowering.library import Builtin
from ruleslawyer.lowering.values import NONE, Item, Scalar, Seq, Text, Value, no_field, number, split
from ruleslawyer.lowering.wording import describing

EMPTY_PILE = built_in("EmptyPile", "Event", "pile")
_UNKNOWN = ex.const(-1)


def ordered_part(ctx: Context, pile: Field) -> Field:
    """For each place from the top, the card known to lie there. The counts include these cards."""
    if (pile, "order") not in ctx.fields:
        places = max(1, sum(pile.var.highs[: pile.width]))
        name, per_seat = f"{pile.var.name}.order", pile.var.per_seat
        made = new_field(ctx, name, pile.sort, -1, pile.width - 1, per_seat=per_seat, dims=(places,))
        made.role, ctx.fields[pile, "order"] = "internal", made
    return ctx.fields[pile, "order"]


class Pile(Holder):
    def attribute(self, ctx: Context, name: str) -> Value:
        methods: dict[str, Callable[..., Value | None]] = {
            "draw": self._draw,
            "add": self._add,
            "put": self._put,
            "put_anywhere": self._put_anywhere,
            "remove": self._remove,
            "count": self._count,
            "clear": self._clear,
            "shuffle": self._shuffle,
        }
        if name == "top":
            return self._top(ctx)
        if name not in methods:
            raise no_field("a pile", name, [*methods, "top"])
        return Builtin(name, methods[name])

    def counts(self, ctx: Context) -> list[Expr]:
        return [read(ctx, self.field, self.seat, ex.const(at)) for at in range(self.field.width)]

    def size(self, ctx: Context) -> Expr:
        with ctx.using(viewer=None):  # anyone can see how thick a pile is
            return ctx.out.pin(ex.total(self.counts(ctx)))

    def truth(self, ctx: Context) -> Expr:
        with ctx.using(viewer=None):
            return ctx.out.tame(ex.any_of(map(ex.nonzero, self.counts(ctx))))

    def holds(self, ctx: Context, card: Value) -> Expr:
        there, wanted = split(card)
        return ex.FALSE if wanted is NONE else ex.both(there, self._count(ctx, wanted).truth(ctx))

    def items(self, ctx: Context) -> Seq:
        return Seq(
            [
                Item(ex.lt(ex.const(copy), held), Scalar(ex.const(card), self.field.sort))
                for card, held in enumerate(self.counts(ctx))
                for copy in range(held.high)
            ]
        )

    def words(self, ctx: Context) -> Words:
        return self.items(ctx).words(ctx)

    def _count(self, ctx: Context, card: Value, /) -> Value:
        return number(read(ctx, self.field, self.seat, self.checked(ctx, card)))

    def _change(self, ctx: Context, card: Expr, amount: int) -> None:
        held = read(ctx, self.field, self.seat, card)
        write(ctx, self.field, self.seat, card, ex.add(held, ex.const(amount)))

    def _known(self, ctx: Context) -> list[Expr]:
        if self.field.var.name not in ctx.ordered_piles:
            return []
        order = ordered_part(ctx, self.field)
        return [read(ctx, order, self.seat, ex.const(at)) for at in range(order.width)]

    def _set_known(self, ctx: Context, cards: list[Expr]) -> None:
        for at, card in enumerate(cards):
            write(ctx, ordered_part(ctx, self.field), self.seat, ex.const(at), card)

    def _top(self, ctx: Context) -> Value:
        self.counts(ctx)  # a policy may look only at a pile that it can see
        if self.field.var.name not in ctx.ordered_piles:
            raise NeedsOrder(self.field.var.name)
        top = self._known(ctx)[0]
        words = ("A rule looks at the top of ", *self.name(ctx), ", where no card was put.")
        require(ctx, ex.ne(top, _UNKNOWN), "no_top_card", *words)
        return Scalar(ex.greatest(top, ex.ZERO), self.field.sort)

    def _draw(self, ctx: Context) -> Value:
        ctx.must_be_able_to("draw")
        words = ("A card must come from ", *self.name(ctx), ", and there is none. What happens?")
        hole = gap(ctx, ("empty_pile", self.field.name, culprit(ctx)), *words)

        def ran_out() -> None:
            run_into(ctx, hole, Record(EMPTY_PILE, {"pile": self}))
            ctx.out.when(ex.negate(self.truth(ctx)), lambda: fail(ctx, hole))

        ctx.out.when(ex.negate(self.truth(ctx)), ran_out)
        weights = self.counts(ctx)
        if known := self._known(ctx):
            for card, held in enumerate(weights):
                placed = ctx.out.pin(ex.total(ex.eq(other, ex.const(card)) for other in known))
                on_top = ex.eq(known[0], ex.const(card))
                weights[card] = ex.ite(
                    ex.eq(known[0], _UNKNOWN), ex.greatest(ex.sub(held, placed), ex.ZERO), on_top
                )
        drawn = ctx.out.choose(weights, Picker.CHANCE, menu=menus.of_draw(ctx, self.field))
        if drawn.var and ctx.out.after_decision:
            ctx.late_draws.setdefault(self.field.var.name, set()).add(drawn.var)
        self._change(ctx, drawn, -1)
        self._set_known(ctx, [*known[1:], _UNKNOWN] if known else [])
        return Scalar(drawn, self.field.sort)

    def _count_in(self, ctx: Context, card: Value) -> None:
        ctx.must_be_able_to("add to a pile")
        raw = self.checked(ctx, card)
        copies = ex.select(raw, [ex.const(high) for high in self.field.var.highs[: self.field.width]])
        words = ("There would be more of ", card, " in ", *self.name(ctx), " than the game has.")
        require(ctx, ex.lt(read(ctx, self.field, self.seat, raw), copies), "too_many_copies", *words)
        self._change(ctx, raw, 1)

    def _add(self, ctx: Context, card: Value, /) -> None:
        """Shuffles the card in, so every known place is forgotten."""
        self._count_in(ctx, card)
        self._shuffle(ctx)

    def _shuffle(self, ctx: Context) -> None:
        ctx.must_be_able_to("shuffle")
        self._set_known(ctx, [_UNKNOWN] * len(self._known(ctx)))

    def _clear(self, ctx: Context) -> None:
        for card in range(self.field.width):
            write(ctx, self.field, self.seat, ex.const(card), ex.ZERO)
        self._shuffle(ctx)

    def _remove(self, ctx: Context, card: Value, /) -> None:
        words = ("A rule takes ", card, " from ", *self.name(ctx), ", where there is none.")
        require(ctx, self.holds(ctx, card), "not_in_pile", *words)
        self._change(ctx, self.checked(ctx, card), -1)
        self._shuffle(ctx)

    def _put(self, ctx: Context, card: Value, /, place: Value | None = None) -> None:
        ctx.must_be_able_to("add to a pile")
        if self.field.var.name not in ctx.ordered_piles:
            raise NeedsOrder(self.field.var.name)
        at, size = as_number(ctx, place) if place else ex.ZERO, self.size(ctx)
        words = (
            "A rule puts a card at place ",
            number(at),
            " of ",
            *self.name(ctx),
            ", which has no such place.",
        )
        require(ctx, ex.both(ex.le(ex.ZERO, at), ex.le(at, size)), "out_of_range", *words)
        self._count_in(ctx, card)
        known, raw = self._known(ctx), self.checked(ctx, card)
        above = [_UNKNOWN, *known]
        self._set_known(
            ctx,
            [
                ex.ite(ex.lt(ex.const(i), at), known[i], ex.ite(ex.eq(ex.const(i), at), raw, above[i]))
                for i in range(len(known))
            ],
        )

    def _put_anywhere(self, ctx: Context, card: Value, /, by: Value) -> None:
        seat = as_seat(ctx, by)
        ctx.must_be_able_to("add to a pile")
        before_deciding(ctx)
        if ctx.purpose.fold and not ctx.purpose.is_strategic and self.field.var.name not in ctx.ordered_piles:
            # Any place, each equally likely, in a pile whose order is random: that is a shuffle.
            ctx.folded_piles.add(self.field.var.name)
            ctx.out.emit(Say("choice", (), seat))
            return self._add(ctx, card)
        size = self.size(ctx)
        places = [ex.le(ex.const(at), size) for at in range(size.high + 1)]

        def told(place: Value) -> Words:
            words = (by, " puts ", card, " into ", *self.name(ctx), ", under ", place, " of its cards.")
            return describing(ctx, lambda: Text(sentence(ctx, *words)))

        choice = ctx.out.choice(places, Picker.PLAYER, menus.of_places(ctx, seat, places, told))
        choice.seat = seat if ctx.purpose.is_strategic else None
        ctx.out.emit(choice)
        place = number(ex.load(choice.pick))
        ctx.out.emit(Say("choice", told(place), seat))
        return self._put(ctx, card, place)
