"""The balance figures: who wins, how games end, how long they take, and what each card is worth.

Each is a mean of rewards that are added to the lowered program, so the same engines weigh or simulate them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from ruleslawyer.analysis.balance.cards import Dealt, card_counts
from ruleslawyer.analysis.balance.figures import Figure, Figures
from ruleslawyer.analysis.balance.outcomes import Endings, Seats
from ruleslawyer.analysis.balance.spreads import Sizes, Spread, with_quantities
from ruleslawyer.analysis.estimates import simulated
from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.odds import Effort, Odds, lowered_for, program_for, weighed
from ruleslawyer.analysis.rewriting import only_measures
from ruleslawyer.explore.native import TooManyPaths
from ruleslawyer.ir.program import Measure, Program
from ruleslawyer.lowering.balance import CARD_COUNT
from ruleslawyer.lowering.policies import NO_SLIPS, following
from ruleslawyer.results import Chart

_TRIAL_GAMES = 2000
_PATHS_FOR_FRACTIONS = 30_000
_MOST_GROWTH, _FEW_STATES = 40, 50_000_000


@dataclass(frozen=True)
class Balance:
    charts: tuple[Chart, ...]
    unknowns: tuple[str, ...]


def balance(
    job: Job, policy: str, slip_chance: Fraction = NO_SLIPS, samples: int | None = None, seed: int = 0
) -> Balance:
    """Exact, or with `samples` estimated. The policy is one that `checked_policy` gave."""
    purpose = replace(following(policy, slip_chance), balance=True)
    program, quantities = with_quantities(job, program_for(job, purpose))
    outcomes: list[Figure] = [Seats(program), Endings(job, program)]
    dealt = Dealt.all(lowered_for(job, purpose), one_card=not samples)
    if samples:
        return _estimated(job, program, quantities, outcomes, dealt, samples, seed)
    return _exact(job, program, quantities, outcomes, dealt)


def _estimated(
    job: Job,
    program: Program,
    quantities: list[Measure],
    outcomes: list[Figure],
    dealt: list[Dealt],
    samples: int,
    seed: int,
) -> Balance:
    trial = simulated(job, _adding(program, [Sizes(quantities)]), min(samples, _TRIAL_GAMES), seed)
    figures = [*outcomes, *(Spread(quantity, Figures(trial)) for quantity in quantities)]
    # Picking a seat to follow uses up random numbers, and the other charts should be of the measures' games.
    runs = [simulated(job, _adding(program, figures, cards=True), samples, seed)]
    runs += [simulated(job, _adding(program, dealt), samples, seed)] if dealt else []
    charts = (*_charts(figures, runs[0]), *card_counts(runs[0].values), *_charts(dealt, runs[-1]))
    return Balance(
        charts, tuple(dict.fromkeys(f"For the charts: {one}" for run in runs for one in run.doubts))
    )


def _exact(
    job: Job, program: Program, quantities: list[Measure], outcomes: list[Figure], dealt: list[Dealt]
) -> Balance:
    effort = Effort(paths=_PATHS_FOR_FRACTIONS)
    first = weighed(job, _adding(program, [*outcomes, Sizes(quantities)], cards=True), effort)
    effort = effort._replace(negligible=1e-16, states=max(_FEW_STATES, _MOST_GROWTH * first.stats.states))
    is_too_large = not first.stats.complete and job.options.get("turns") is None
    unknowns = [f"The charts stopped at {first.limit}, so their figures are bounds."] if first.limit else []

    def apart(*figures: Figure) -> list[Chart]:
        """A figure that remembers something multiplies the positions, so no two of those go together."""
        if is_too_large:
            return []
        names = " and ".join(figure.name for figure in figures)
        try:
            odds = weighed(job, _adding(program, figures), effort)
        except TooManyPaths:  # the game itself is within the limit, as the first pass showed
            unknowns.append(f"The chart of {names} is left out, since a step then goes too many ways.")
            return []
        if odds.limit and odds.limit != first.limit:
            unknowns.append(f"The chart of {names} stopped at {odds.limit}, so its figures are bounds.")
        return _charts(figures, odds)

    length, *others = (Spread(quantity, Figures(first)) for quantity in quantities)
    charts = _charts(outcomes, first) + apart(length, *(one for one in others if one.measure.once))
    charts += (chart for one in others if not one.measure.once for chart in apart(one))
    charts += [*card_counts(first.values), *(chart for one in dealt for chart in apart(one))]
    return Balance(tuple(charts), tuple(unknowns))


def _adding(program: Program, figures: Sequence[Figure], *, cards: bool = False) -> Program:
    """The figures' rewards take the place of the program's own, other than its counts of cards if asked."""
    earlier = {one.name for one in program.measures if not (cards and one.name.startswith(CARD_COUNT))}
    for figure in figures:
        program = figure.added_to(program)
    return only_measures(program, lambda one: one.name not in earlier)


def _charts(figures: Sequence[Figure], odds: Odds) -> list[Chart]:
    return [chart for figure in figures for chart in figure.charts(Figures(odds)) if chart.bars]
