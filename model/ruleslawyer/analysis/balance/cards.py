"""How often each card is played, and how whoever is dealt it fares."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from ruleslawyer.analysis.balance.figures import CHANCE, Figures, exactly, share_measure, share_of_each
from ruleslawyer.analysis.estimates import chance_of
from ruleslawyer.analysis.rewriting import at_the_end, with_measures
from ruleslawyer.analysis.teams import wins_together
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr, Var
from ruleslawyer.ir.program import (
    Choose,
    Finish,
    If,
    Outcome,
    Picker,
    Program,
    Result,
    Reward,
    Set,
    Stmt,
    rewritten,
)
from ruleslawyer.lowering.balance import CARD_COUNT
from ruleslawyer.lowering.fields import Field
from ruleslawyer.lowering.steps import Lowered
from ruleslawyer.results import Chart, Value


def card_counts(values: Mapping[str, Value]) -> list[Chart]:
    """A chart for each decision that chooses a card. Where none does, for each event that names one."""
    rows = {name: name.split("\t", 4)[1:] for name in values if name.startswith(CARD_COUNT)}
    chosen = {kind for base, kind, *_ in rows.values() if base == "Decision"}
    charts: dict[str, Chart] = {}
    for name, (base, kind, place, card) in rows.items():
        if base == "Decision" or kind not in chosen:
            title = (
                f"Times a game that each {kind} is {'chosen' if base == 'Decision' else 'named'} as {place}"
            )
            charts.setdefault(place, Chart(f"played[{place}]", title, {})).bars[card] = values[name]
    return list(charts.values())


class Dealt:
    """Follows one seat, picked at random, and what it holds as the first turn begins.

    With `one_card`, it also picks one card, and drops the game if the seat lacks it. That multiplies the
    positions by at most the seats times the cards, however large a hand is.
    """

    def __init__(self, holders: list[Field], program: Program, one_card: bool) -> None:
        self._holders, self._one_card, self._is_team = holders, one_card, wins_together(program)
        self._players = players = program.players
        self._kind, self._cards = holders[0].sort.name, holders[0].sort.labels() or {}
        self.name = f"dealt[{self._kind}]"
        self._watched = Var(f"watched for {self.name}", 0, 1, players, stored=True, per_seat=True)
        self._held = Var(self.name, 0, 1, len(self._cards), stored=True)
        self._is_noted = Var(f"noted for {self.name}", 0, 1, stored=True)

    @staticmethod
    def all(lowered: Lowered, *, one_card: bool) -> list[Dealt]:
        holders = [made for made in lowered.fields if made.role in ("hand", "pile") and made.var.per_seat]
        return [
            Dealt([made for made in holders if made.sort is kind], lowered.program, one_card)
            for kind in dict.fromkeys(made.sort for made in holders)
        ]

    def _names(self, what: str) -> list[str]:
        return [f"#{what} {card} {self.name}" for card in self._cards]

    def added_to(self, program: Program) -> Program:
        share = share_measure(self._players)
        program, noted = with_measures(program, [f"#{self.name}"], CHANCE)
        program, dealt = with_measures(program, self._names("dealt"), CHANCE)
        program, won = with_measures(program, self._names("won") + self._names("lost"), share)
        held = [ex.load(self._held, ex.const(card)) for card in self._cards]
        noting: list[Stmt] = [Set(self._is_noted, ex.ZERO, ex.ONE), Reward(noted, ex.ONE)]
        for card, is_held in enumerate(held):
            holds = self._of_the_watched([self._holds(seat, card) for seat in range(self._players)])
            noting += [
                Set(self._held, ex.const(card), ex.both(is_held, holds)),
                Reward(dealt + card, is_held),
            ]
        if self._one_card:
            noting.append(If(ex.negate(ex.any_of(held)), [Finish(Outcome.END)]))

        def note(stmt: Stmt) -> list[Stmt]:
            if isinstance(stmt, Finish) and (stmt.result or program.steps[stmt.step].is_turn):
                return [If(ex.negate(ex.load(self._is_noted)), noting), stmt]
            return [stmt]

        def rewards(result: Result) -> list[Stmt]:
            own = Var("own share", 0, share.scale)
            each = ex.const(share.scale) if self._is_team else share_of_each(result)
            amount = ex.mul(self._of_the_watched(result.wins), each)
            parts = ex.load(own), ex.sub(ex.const(share.scale), ex.load(own))
            return [Set(own, ex.ZERO, amount)] + [
                If(is_held, [Reward(won + card, parts[0]), Reward(won + len(held) + card, parts[1])])
                for card, is_held in enumerate(held)
            ]

        setup, *steps = (
            step if step.is_turn else replace(step, body=rewritten(step.body, note)) for step in program.steps
        )
        program = replace(
            program,
            fields=(*program.fields, self._watched, self._held, self._is_noted),
            steps=(replace(setup, body=self._picking() + setup.body), *steps),
        )
        return at_the_end(program, rewards)

    def _picking(self) -> list[Stmt]:
        def one_of(cells: Var) -> list[Stmt]:
            pick = Var(f"pick of {cells.name}", 0, cells.size - 1)
            return [Choose(pick, (ex.ONE,) * cells.size, Picker.CHANCE), Set(cells, ex.load(pick), ex.ONE)]

        every_card: list[Stmt] = [Set(self._held, ex.const(card), ex.ONE) for card in self._cards]
        return one_of(self._watched) + (one_of(self._held) if self._one_card else every_card)

    def _of_the_watched(self, tests: Sequence[Expr]) -> Expr:
        return ex.any_of(ex.both(ex.load(self._watched, ex.const(at)), test) for at, test in enumerate(tests))

    def _holds(self, seat: int, card: int) -> Expr:
        return ex.any_of(
            ex.eq(ex.load(made.var, made.index(ex.const(seat))), ex.const(card))
            if made.role == "hand"
            else ex.nonzero(ex.load(made.var, made.index(ex.const(seat), ex.const(card))))
            for made in self._holders
        )

    def charts(self, figures: Figures) -> list[Chart]:
        rows = zip(self._cards.values(), *map(self._names, ("dealt", "won", "lost")), strict=True)
        bars = {card: self._rate(figures, *names) for card, *names in rows if figures.seen(names[0])}
        what = "Chance of a win" if self._is_team else "Share of the win"
        return [Chart(self.name, f"{what} for a player who is dealt each {self._kind}", bars)]

    def _rate(self, figures: Figures, dealt: str, won: str, lost: str) -> Value:
        chance, wins, losses = map(figures.seen, (dealt, won, lost))
        if games := figures.games:
            unfinished = round((chance - wins - losses) * games)
            return chance_of("", wins * games, round(chance * games), unfinished)
        if (part := figures[won].exact) is not None and (whole := figures[dealt].exact):
            return exactly(part / whole)
        noted = figures[f"#{self.name}"]
        # Games that have not come to the deal yet may all deal this card.
        most = chance + (noted.high - noted.low if noted.value is None else 0)
        high = min(figures[won].high / chance, 1 - losses / most)
        return Value("", wins / most, max(wins / most, high), is_chance=True)
