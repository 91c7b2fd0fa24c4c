"""What all the balance figures share: how they are added to a program, and read back."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from fractions import Fraction
from math import fsum, lcm
from typing import Protocol

from ruleslawyer.analysis.estimates import chance_of
from ruleslawyer.analysis.odds import Odds
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Measure, Program, Result
from ruleslawyer.results import Chart, Value

CHANCE = Measure("", "", 1, 0, 1, once=True, is_chance=True)


class Figures:
    """Measures that were weighed or simulated."""

    def __init__(self, odds: Odds) -> None:
        self._values, self.games = odds.values, odds.stats.samples
        self.unfinished = round(odds.undecided * (self.games or 0))

    def __getitem__(self, name: str) -> Value:
        return self._values[name]

    def seen(self, name: str) -> float:
        """What the plays that were followed came to."""
        value = self[name]
        return value.low if value.estimate is None else value.estimate

    def any_of(self, names: Collection[str], among: Sequence[str]) -> Value:
        """The chance of one of these, where no game has more than one of `among`."""
        values, low = [self[name] for name in names], min(1.0, fsum(map(self.seen, names)))
        if self.games is not None:
            return chance_of("", round(low * self.games), self.games, self.unfinished)
        if len(exact := [value.exact for value in values if value.exact is not None]) == len(values):
            return exactly(sum(exact, Fraction(0)))
        others = fsum(self.seen(name) for name in among if name not in names)
        return Value("", low, max(low, min(fsum(value.high for value in values), 1 - others)), is_chance=True)


class Figure(Protocol):
    name: str

    def added_to(self, program: Program) -> Program: ...
    def charts(self, figures: Figures) -> list[Chart]: ...


def exactly(chance: Fraction) -> Value:
    return Value("", float(chance), float(chance), chance, is_chance=True)


def share_measure(players: int) -> Measure:
    whole = lcm(*range(1, players + 1))
    return replace(CHANCE, scale=whole, high=whole)


def share_of_each(result: Result) -> Expr:
    """What each winner gets, on the scale of `share_measure`."""
    players = len(result.wins)
    whole = share_measure(players).scale
    return ex.select(ex.total(result.wins), [ex.const(k and whole // k) for k in range(players + 1)])
