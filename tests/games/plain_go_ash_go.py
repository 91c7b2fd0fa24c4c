"""Go, Ash, Go! with its errata, written directly. It shares no code with the spec or the product."""

from collections import Counter, defaultdict
from functools import cache
from itertools import combinations, permutations
from typing import NamedTuple

LEVELS = {
    "MEATY": 1, "PIRATE": 1, "VAMPIRE": 1, "ASTRONAUT": 1, "GLOW": 2, "SPIKE": 3, "LUAU": 3,
    "FIREQUACKER": 4, "FAN": 5, "THRUSTY": 6, "FIERY": 7, "ASH": 8,
}  # fmt: skip
DEFAULTS = {
    "deck": "fifteen", "meaty_names": "non_meaty", "spike_guess": "exact", "pass_direction": "with_play",
    "protected_targets": "barred", "fiery_effect": "always", "lost_turn": "keeps_effects",
    "fiery_pulls": "others", "luau_on_ash": "holder_out", "fiery_refills": "off", "guess_by_pointing": "on",
    "protection_wins": "on",
}  # fmt: skip


class Table(NamedTuple):
    hands: tuple  # None for a player who is out
    shuffled: tuple  # the pile's cards whose places nobody knows
    pile: tuple  # from the top: a card that Fiery placed, or None for one of the shuffled
    discards: tuple = ()
    mover: int = 0
    protected: frozenset = frozenset()
    quacking: frozenset = frozenset()
    owing: frozenset = frozenset()
    last_drawer: int | None = None
    needed: frozenset = frozenset()  # the errata that this turn has called on

    @property
    def still_in(self):
        return [seat for seat, card in enumerate(self.hands) if card]

    def holding(self, cards):
        return self._replace(hands=tuple(cards.get(seat, card) for seat, card in enumerate(self.hands)))

    def needing(self, erratum, when=True):
        return self._replace(needed=self.needed | {erratum}) if when else self

    def discarding(self, card):
        return self._replace(discards=tuple(sorted((*self.discards, card))))

    def without_effects_of(self, seat):
        return self._replace(protected=self.protected - {seat}, quacking=self.quacking - {seat})

    def owed_by(self, seat):
        return self.needing("no_stacking", seat in self.owing)._replace(owing=self.owing | {seat})

    def knocking_out(self, seat):
        table = self.needing("quack_ends_with_owner", seat in self.quacking).without_effects_of(seat)
        if card := self.hands[seat]:
            table = table.needing("knocked_out_discards").discarding(card)
        return table.holding({seat: None})._replace(owing=self.owing - {seat})

    def draws(self, seat):
        table = self._replace(pile=self.pile[1:], last_drawer=seat if len(self.pile) == 1 else None)
        if self.pile[0]:
            yield 1, self.pile[0], table
        else:
            for chance, card, rest in _one_of(self.shuffled):
                yield chance, card, table._replace(shuffled=rest)


def _one_of(cards):
    for card, copies in Counter(cards).items():
        at = cards.index(card)
        yield copies / len(cards), card, cards[:at] + cards[at + 1 :]


def _evenly(tables):
    tables = list(tables)
    return [(1 / len(tables), table) for table in tables]


class GoAshGo:
    """Each card's method gives the tables that can follow, with their chances under random choices."""

    def __init__(self, players, keep=None, policy="random", **readings):
        self.players, self.policy, self.reading = players, policy, DEFAULTS | readings
        copies = Counter(dict.fromkeys(LEVELS, 1) | {"GLOW": 3, "FAN": 2})
        copies["MEATY"] += 3 * (self.reading["deck"] in ("eighteen", "nineteen"))
        copies["SPIKE"] += self.reading["deck"] in ("sixteen", "nineteen")
        self.deck = tuple(sorted(card for card in copies.elements() if not keep or card in keep.split()))
        self.turn = cache(self._turn)

    def odds(self):
        names = [f"win[{seat}]" for seat in range(self.players)]
        names += ["turns", "end[last_standing]", "end[ash_discarded]", "end[pile_empty]", "tie"]
        odds, layer = dict.fromkeys(names, 0.0), self._deals()
        while (running := sum(layer.values())) > 1e-14:
            odds["turns"] += running
            following = defaultdict(float)
            for table, so_far in layer.items():
                onward, gains, _ = self.turn(table)
                for name, gain in gains.items():
                    odds[name] += so_far * gain
                for other, chance in onward.items():
                    following[other] += so_far * chance
            layer = following
        return odds

    def first_needs(self, turns=100):
        """For each erratum that is ever called on, the fewest turns that it takes."""
        first, layer = {}, set(self._deals())
        for turn in range(1, turns + 1):
            first = {erratum: turn for table in layer for erratum in self.turn(table)[2]} | first
            layer = {other for table in layer for other in self.turn(table)[0]}
        return first

    def _deals(self):
        deals = [(1, (), self.deck)]
        for _ in range(self.players):
            deals = [
                (p * q, (*hands, card), rest) for p, hands, deck in deals for q, card, rest in _one_of(deck)
            ]
        return {Table(hands, rest, (None,) * len(rest)): chance for chance, hands, rest in deals}

    def _turn(self, table):
        onward, gains, needed = defaultdict(float), defaultdict(float), set()
        for chance, after in self._plays(table):
            needed |= after.needed
            if how := self._ending(after):
                best = max(LEVELS[after.hands[seat]] for seat in after.still_in)
                winners = [seat for seat in after.still_in if LEVELS[after.hands[seat]] == best]
                gains[f"end[{how}]"] += chance
                for seat in winners:
                    gains[f"win[{seat}]"] += chance / len(winners)
                if len(winners) > 1:
                    gains["tie"] += chance
                    needed.add("shared_win")
                if how == "pile_empty" and after.last_drawer != after.mover:
                    needed.add("luau_draws_last")
            else:
                onward[self._passed_on(after)] += chance
        return onward, gains, needed

    def _plays(self, table):
        me = table.mover
        for drawing, drawn, drew in table.without_effects_of(me).draws(me):
            two = table.hands[me], drawn
            barred = {"FAN"} if "FIERY" in two else set()
            barred |= {"ASH"} if self.policy == "keep-ash" else set()
            ways = [(card, kept) for card, kept in (two, two[::-1]) if card not in barred]
            for card, kept in ways:
                is_discarded = card == "FIERY" and self.reading["fiery_pulls"] == "himself_too"
                before = drew.holding({me: kept})
                for chance, after in getattr(self, card.lower())(
                    before.discarding(card) if is_discarded else before, me
                ):
                    yield drawing * chance / len(ways), after if is_discarded else after.discarding(card)

    def _ending(self, table):
        if len(table.still_in) == 1:
            return "last_standing"
        if "ASH" in table.discards:
            return "ash_discarded"
        return "pile_empty" if table.last_drawer is not None else None

    def _passed_on(self, table):
        while True:
            table = table._replace(mover=(seat := (table.mover + 1) % self.players), needed=frozenset())
            if seat in table.owing:
                table = table._replace(owing=table.owing - {seat})
                table = (
                    table.without_effects_of(seat) if self.reading["lost_turn"] == "ends_effects" else table
                )
            elif table.hands[seat]:
                return table

    def _aimed(self, table, effect, *, size=1, spared=None):
        seats = [seat for seat in table.still_in if seat != spared]
        if self.reading["protected_targets"] == "barred":
            seats = [seat for seat in seats if seat not in table.protected]
        picks = list(combinations(seats, size))
        return [
            (chance / len(picks), after)
            for pick in picks
            for chance, after in ([(1, table)] if table.protected & set(pick) else effect(*pick))
        ] or [(1, table.needing("no_target"))]

    def _taking_part(self, table):
        left_out = table.protected if self.reading["protection_wins"] == "on" else ()
        seats = [seat for seat in table.still_in if seat not in left_out]
        return table.needing("protection_wins", bool(table.protected)), seats

    def meaty(self, table, me):
        barred = {"MEATY"} | (
            {"PIRATE", "VAMPIRE", "ASTRONAUT"} if self.reading["meaty_names"] == "non_meaty" else set()
        )
        called = {"LUAU": "SPIKE"} if self.reading["spike_guess"] == "either" else {}
        names = sorted(LEVELS.keys() - barred - called.keys())

        def guess(seat):
            if table.quacking and self.reading["guess_by_pointing"] == "off":
                return [(1, table.knocking_out(me))]
            held = called.get(table.hands[seat], table.hands[seat])
            return _evenly(table.knocking_out(seat) if name == held else table for name in names)

        return self._aimed(table, guess, spared=me)

    def pirate(self, table, me):
        table, seats = self._taking_part(table)
        left = 1 if self.reading["pass_direction"] == "with_play" else -1
        passed = {seats[(at + left) % len(seats)]: table.hands[seat] for at, seat in enumerate(seats)}
        return [(1, table.holding(passed))]

    def vampire(self, table, me):
        return self._aimed(table, lambda seat: [(1, table.owed_by(seat))], spared=me)

    def astronaut(self, table, me):
        return self.fan(table.owed_by(me), me)

    def glow(self, table, me):
        def swap(seat):
            return [(1, table.holding({me: table.hands[seat], seat: table.hands[me]}))]

        return self._aimed(table, swap, spared=me)

    def spike(self, table, me):
        def trade(one, other):
            traded = table.holding({one: table.hands[other], other: table.hands[one]})
            holders = {LEVELS[traded.hands[seat]]: seat for seat in (one, other)}
            return [(1, traded.knocking_out(holders[min(holders)] if len(holders) == 2 else me))]

        return self._aimed(table, trade, size=2)

    def luau(self, table, me):
        def redraw(seat):
            after = table.discarding(table.hands[seat]).holding({seat: None})
            if table.hands[seat] == "ASH":
                loser = seat if self.reading["luau_on_ash"] == "holder_out" else me
                after = after.knocking_out(loser)
                if loser == seat:
                    return [(1, after)] if table.pile else [(1, table)]
            if not table.pile:
                return [(1, table.needing("luau_empty_pile"))]
            return [(chance, drew.holding({seat: card})) for chance, card, drew in after.draws(seat)]

        return self._aimed(table, redraw)

    def firequacker(self, table, me):
        return [(1, table._replace(quacking=table.quacking | {me}))]

    def fan(self, table, me):
        return [(1, table._replace(protected=table.protected | {me}))]

    def thrusty(self, table, me):
        table, seats = self._taking_part(table)
        orders = permutations(table.hands[seat] for seat in seats)
        return _evenly(table.holding(dict(zip(seats, order, strict=True))) for order in orders)

    def fiery(self, table, me):
        if self.reading["fiery_effect"] == "when_forced" and table.hands[me] != "FAN":
            return [(1, table)]
        if not table.discards:
            return [(1, table.needing("fiery_empty_discard"))]
        table, pile = (
            table._replace(last_drawer=None) if self.reading["fiery_refills"] == "on" else table,
            table.pile,
        )
        return [
            (chance / (len(pile) + 1), table._replace(discards=rest, pile=(*pile[:at], card, *pile[at:])))
            for chance, card, rest in _one_of(table.discards)
            for at in range(len(pile) + 1)
        ]

    def ash(self, table, me):
        return [(1, table.knocking_out(me))]
