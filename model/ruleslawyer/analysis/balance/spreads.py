"""The distributions of a game's length, of its payoffs, and of the spec's whole-number measures."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, count, groupby
from math import ceil

from ruleslawyer.analysis.balance.figures import CHANCE, Figures
from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.rewriting import at_the_end, with_measures
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import (
    Block,
    Finish,
    Measure,
    Program,
    Reward,
    Set,
    Stmt,
    Symmetry,
    Tally,
    changed,
    walk,
)
from ruleslawyer.lowering.balance import by_value
from ruleslawyer.results import Chart, seat_name

_LEAST_REACH, _REACH_IN_MEANS = 64, 8
_MOST_BINS, _MOST_BARS = 256, 32
_TAIL = 0.001
_TAKEN = ("seats", "endings", "length", "payoff", "played", "dealt")


def with_quantities(job: Job, program: Program) -> tuple[Program, list[Measure]]:
    """Makes measures of the length and the payoffs, and lists the measures to chart, the length first."""
    own = [
        one
        for one in program.measures
        if one.scale == 1 and not one.is_chance and not one.name.startswith("#")
        if one.once or one.low >= 0  # a count that is cut off at the top must never come down again
    ]
    length = Measure("", f"{job.spec.turn_word.capitalize()}s in a game", 1, 0, 1, False, False)
    program, turns = with_measures(program, ["#length"], length)
    steps = (
        replace(one, body=[Reward(turns, ex.ONE), *one.body]) if one.is_turn else one for one in program.steps
    )
    program = replace(program, steps=tuple(steps))
    ends = (stmt for step in program.steps for stmt in walk(step.body) if isinstance(stmt, Finish))
    paid = [amount for end in ends if end.result for amount in end.result.payoffs]
    if any(amount != ex.ZERO for amount in paid):
        low, high = min(amount.low for amount in paid), max(amount.high for amount in paid)
        for seat in range(program.players):
            payoff = Measure("", f"{seat_name(seat)}'s payoff", 1, low, high, True, False)
            program, _ = with_measures(program, [f"#payoff[{seat}]"], payoff)
        program = at_the_end(
            replace(program, symmetry=Symmetry.NONE),
            lambda result: [Reward(at, amount) for at, amount in enumerate(result.payoffs, turns + 1)],
        )
    return program, [*program.measures[turns:], *own]


class Sizes:
    """The mean size of each quantity says how far its chart must reach. It has no chart of its own."""

    name = "sizes"

    def __init__(self, quantities: list[Measure]) -> None:
        self._quantities = quantities

    def added_to(self, program: Program) -> Program:
        sizes = {}
        for one in self._quantities:
            size, at = replace(one, low=0, high=max(-one.low, one.high)), program.measures.index(one)
            program, sizes[at] = with_measures(program, [f"#size {one.name}"], size)

        def change(stmt: Stmt) -> list[Stmt]:
            if not isinstance(stmt, Reward) or stmt.measure not in sizes:
                return [stmt]
            return [stmt, Reward(sizes[stmt.measure], ex.greatest(stmt.amount, ex.sub(ex.ZERO, stmt.amount)))]

        return changed(program, change)

    def charts(self, figures: Figures) -> list[Chart]:
        return []


class Spread:
    """Bin k is from `k * width` on. The first and last bins also take whatever lies beyond them."""

    def __init__(self, measure: Measure, sizes: Figures) -> None:
        self.measure, self.name = measure, measure.name.removeprefix("#")
        if self.name == measure.name and self.name.partition("[")[0] in _TAKEN:
            self.name = f"measure {self.name}"
        reach = max(_LEAST_REACH, min(2**60, ceil(_REACH_IN_MEANS * sizes.seen(f"#size {measure.name}"))))
        self._least, self._most = (measure.low, measure.high) if measure.once else (0, 2**63)
        low, high = (min(max(end, self._least), self._most) for end in (-reach, reach))
        self._width = _round_width(high - low + 1, _MOST_BINS)
        self._bins = range(low // self._width, high // self._width + 1)
        self._names = {k: f"#bin {k} {measure.name}" for k in self._bins}

    def added_to(self, program: Program) -> Program:
        own, once = program.measures.index(self.measure), self.measure.once
        program, first = with_measures(program, self._names.values(), CHANCE)
        total = ex.Var(f"total of {self.name}", 0, max(0, self._bins[-1] * self._width), stored=True)

        def binned(amount: Expr) -> list[Stmt]:
            rewards: list[list[Stmt]] = [[Reward(first + at, ex.ONE)] for at in range(len(self._bins))]
            return by_value(ex.div(amount, ex.const(self._width)), rewards, self._bins[0])

        def change(stmt: Stmt) -> list[Stmt]:
            if not isinstance(stmt, Reward) or stmt.measure != own:
                return [stmt]
            if once:
                return binned(stmt.amount)
            more = ex.least(ex.add(ex.load(total), stmt.amount), ex.const(total.high))
            return [Block([Set(total, ex.ZERO, more)], None, Tally(total, ex.ZERO, "+"))]

        program = changed(program, change)
        if once:
            return program
        return at_the_end(replace(program, fields=(*program.fields, total)), lambda _: binned(ex.load(total)))

    def charts(self, figures: Figures) -> list[Chart]:
        met = [k for k in self._bins if figures.seen(self._names[k])]
        if not met:
            return []
        bins = range(met[0], met[-1] + 1)
        first, last, stride = bins[0], bins[-1], 1
        if len(bins) > _MOST_BARS:
            passed = list(accumulate(figures.seen(self._names[k]) for k in bins))
            first += sum(so_far < _TAIL * passed[-1] for so_far in passed)
            last -= sum(so_far > (1 - _TAIL) * passed[-1] for so_far in passed) - 1
            stride = _round_width(last - first + 1, _MOST_BARS)
        bars, everything = {}, list(self._names.values())
        for _, group in groupby(bins, lambda k: min(max(k, first), last) // stride):
            own = list(group)
            bars[self._label(own)] = figures.any_of([self._names[k] for k in own], everything)
        return [Chart(self.name, self._title(), bars)]

    def _label(self, bins: list[int]) -> str:
        low, high = bins[0] * self._width, (bins[-1] + 1) * self._width - 1
        if bins[-1] == self._bins[-1] and high < self._most:
            return f"{low} or more"
        if bins[0] == self._bins[0] and low > self._least:
            return f"{high} or less"
        low, high = max(low, self._least), min(high, self._most)
        return str(low) if low == high else f"{low} to {high}"

    def _title(self) -> str:
        if self.measure.name.startswith("#"):
            return self.measure.text
        name, _, seat = self.measure.name.removesuffix("]").partition("[")
        return f"{seat_name(int(seat))}'s {name} in a game" if seat else f"The measure {name}, in a game"


def _round_width(span: int, most: int) -> int:
    """The least of 1, 2, 5, 10, 20 and so on that cuts the span into no more than so many parts."""
    widths: Iterator[int] = (first * 10**power for power in count() for first in (1, 2, 5))
    return next(width for width in widths if span <= most * width)
