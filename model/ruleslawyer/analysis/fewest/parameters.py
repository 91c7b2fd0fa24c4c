"""The smallest values of some parameters with which a play wins. Every smaller case is searched."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from functools import partial
from typing import Literal

from ruleslawyer.analysis.fewest.answers import Minimum
from ruleslawyer.analysis.fewest.bounds import dependent
from ruleslawyer.analysis.fewest.marking import blocked, choosing_values, marked, won
from ruleslawyer.analysis.fewest.searching import HOLE, Found, Question
from ruleslawyer.analysis.job import Job
from ruleslawyer.budget import LimitReached
from ruleslawyer.errors import BadInput, EngineFault, SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.program import Program
from ruleslawyer.lowering.context import Purpose

MOST_CASES = 2000

_STRICT = Purpose(strict=True)
_AT_ONCE = 32
_LEAST_REACH = 10

Case = tuple[int, ...]


def smallest_values(job: Job, names: list[str], seat: int | None, upto: int | None) -> list[Minimum]:
    """The least total, and for several parameters also the least value that they can all have."""
    if moving := dependent(job.spec.source.tree, names):
        raise BadInput(f"the bounds of {moving} depend on another of the parameters. Name one at a time.")
    ranges = [job.spec.ranges[name] for name in names]
    least, most = sum(values[0] for values in ranges), sum(values[-1] for values in ranges)
    if upto is None:
        in_force = sum(int(job.spec.settings[name].value) for name in names)
        upto = least + max(2 * (in_force - least), _LEAST_REACH)
    if upto < least:
        raise BadInput(f"--upto must be at least {least}, the least that {' + '.join(names)} can be")
    cases = _Cases(job, names, seat)
    totals = ((total, _splits(total, ranges)) for total in range(least, min(upto, most) + 1))
    minima = [cases.first_to_win("total", totals, upto < most)]
    common = range(max(values[0] for values in ranges), min(values[-1] for values in ranges) + 1)
    if len(names) > 1 and common:
        top = max(common[0], -(-upto // len(names)), int(minima[0].high or 0))
        same = ((value, [(value,) * len(names)]) for value in range(common[0], min(top, common[-1]) + 1))
        minima.append(cases.first_to_win("equal", same, top < common[-1]))
    return minima


def _splits(total: int, ranges: Sequence[range]) -> Iterator[Case]:
    if not ranges:
        yield ()
        return
    first, *rest = ranges
    least, most = sum(values[0] for values in rest), sum(values[-1] for values in rest)
    for value in range(max(first[0], total - most), min(first[-1], total - least) + 1):
        yield from ((value, *others) for others in _splits(total - value, rest))


@dataclass
class _Cases:
    job: Job
    names: list[str]
    seat: int | None
    _wins: dict[Case, bool] = field(default_factory=dict)
    _doubts: dict[Case, str] = field(default_factory=dict)
    _engines: dict[str, None] = field(default_factory=dict)

    def first_to_win(
        self, kind: Literal["total", "equal"], levels: Iterable[tuple[int, Iterable[Case]]], goes_on: bool
    ) -> Minimum:
        """`goes_on` says that there are more levels than these."""
        known, losers = Minimum(kind, tuple(self.names)), list[Case]()

        def in_doubt(level: int, doubt: str) -> Minimum:
            return known if known.doubt else replace(known, low=Fraction(level), doubt=doubt)

        for level, some in levels:
            cases: list[Case] = []
            try:
                self._settle(some, cases)
            except LimitReached as limit:
                known = in_doubt(level, f"The search stopped at {limit}.")
                if not any(map(self._wins.get, cases)):
                    return known
                known = replace(known, doubt=known.doubt * (known.low != level))
            if winners := [case for case in cases if self._wins.get(case)]:
                return self._with_play(known, level, winners, losers)
            losers += cases
            if doubt := next(filter(None, map(self._doubts.get, cases)), ""):
                known = in_doubt(level, doubt)
        if goes_on:
            return in_doubt(level + 1, f"Nothing above {level:,} was tried. --upto raises that.")
        return known if known.doubt else replace(known, engines=tuple(self._engines))

    def _with_play(self, known: Minimum, level: int, winners: list[Case], losers: list[Case]) -> Minimum:
        winners.sort(key=lambda case: (max(case) - min(case), case))
        with self.job.budget.unlimited():
            found = self._alone(winners[0]).answer()
        if not found.story and not found.limit:
            raise EngineFault(f"the game is won with {self._named(winners[0])} left open, but not when set")
        engines = tuple(self._engines)
        if not known.doubt and engines == ("explore",):
            engines = self._checked([*losers[-_AT_ONCE:], winners[0]], is_all=len(losers) <= _AT_ONCE)
        return replace(
            known,
            low=known.low if known.doubt else Fraction(level),
            high=Fraction(level),
            engines=engines,
            play=found.story.play if found.story else None,
            settings=tuple(map(self._named, winners)),
            has_luck=found.has_luck,
        )

    def _checked(self, cases: list[Case], *, is_all: bool) -> tuple[str, ...]:
        """Z3 tries to win the last of the cases, and none of the others."""
        question = self._together(cases) if len(cases) > 1 else self._alone(cases[0])
        engines = question.confirmed(frozenset({won(len(cases) - 1)}), ["explore"]) if question else ()
        return engines if engines and is_all else ("explore",)

    def _named(self, case: Case) -> dict[str, int]:
        return dict(zip(self.names, case, strict=True))

    def _settle(self, some: Iterable[Case], cases: list[Case]) -> None:
        """Lists them in `cases`, and finds out about those that are new. Can raise LimitReached."""
        for case in some:
            cases.append(case)
            if len(cases) + len(self._wins) > MOST_CASES:
                raise LimitReached(f"the limit of {MOST_CASES:,} cases")
        new = [case for case in cases if case not in self._wins and self._is_a_game(case)]
        for start in range(0, len(new), _AT_ONCE):
            batch = new[start : start + _AT_ONCE]
            if len(batch) > 1 and (question := self._together(batch)):
                self._note(batch, question.answer())
                continue
            for case in batch:
                self._note([case], self._alone(case).answer())

    def _is_a_game(self, case: Case) -> bool:
        self.job.budget.tick(lambda: f"Trying {self._words(case)}")
        try:
            self.job.varied(settings=self._named(case)).lowered(_STRICT)
        except SpecError as error:
            self._wins[case] = False
            self._doubts[case] = f"With {self._words(case)} the spec has a mistake: {error.message}."
            return False
        except BadInput as error:
            self._wins[case] = False
            self._doubts[case] = f"With {self._words(case)} the spec refuses: {error}."
            return False
        return True

    def _words(self, case: Case) -> str:
        return " ".join(f"{name}={value}" for name, value in self._named(case).items())

    def _note(self, cases: list[Case], found: Found) -> None:
        self._engines[found.engine] = None
        for at, case in enumerate(cases):
            if won(at) in found.reached or not found.limit:
                self._wins[case] = won(at) in found.reached
            if blocked(at) in found.reached:
                self._doubts[case] = f"With {self._words(case)}: {HOLE}"
        if found.limit:
            raise LimitReached(found.limit)

    def _alone(self, case: Case) -> Question:
        job = self.job.varied(settings=self._named(case))
        return Question(job, _STRICT, partial(marked, seat=self.seat), (won(0),), (blocked(0),))

    def _together(self, cases: list[Case]) -> Question | None:
        """One program for all the cases, unless the spec needs a parameter as a fixed number."""
        tops = self._named(tuple(map(max, zip(*cases, strict=True))))
        try:
            job = self.job.varied(settings=self._named(cases[0]), symbolic=tops)
            job.lowered(_STRICT)
        except SpecError:
            return None
        which = ex.Var("case tried", 0, len(cases) - 1, stored=True)
        numbers = range(len(cases))
        kinds = [ex.eq(ex.load(which), ex.const(at)) for at in numbers]

        def change(program: Program) -> Program:
            return marked(choosing_values(program, [*map(self._named, cases)], which), self.seat, kinds)

        return Question(job, _STRICT, change, tuple(map(won, numbers)), tuple(map(blocked, numbers)))
