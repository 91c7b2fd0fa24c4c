"""The sweeps for the pages, chosen from the spec: each parameter around its default, or the player counts."""

from collections.abc import Sequence
from dataclasses import replace

from ruleslawyer.analysis.affordable import games
from ruleslawyer.analysis.asking import Asked, answered
from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.odds import Effort, program_for, weighed, with_unrewarded
from ruleslawyer.analysis.sweep import Point, Sweep
from ruleslawyer.analysis.sweep.points import one_line
from ruleslawyer.analysis.verdicts import blank_report
from ruleslawyer.errors import BadInput
from ruleslawyer.lowering.policies import following
from ruleslawyer.results import Report

_MOST_PARAMETERS = 4
_REACH = 2  # steps each way
MOST_STATES_FOR_A_POINT = 2_000_000


def by_players(odds: Sequence[Report]) -> Sweep:
    points = tuple(_point({"players": report.players}, report) for report in odds)
    return Sweep(odds[0].game, {"players": tuple(report.players for report in odds)}, points)


def by_parameters(job: Job, usual: Report) -> list[Sweep]:
    """`usual` has the job's own odds, which are the middle of each sweep."""
    names = [name for name, values in job.spec.ranges.items() if values.stop - values.start > 1]
    return [_along(job, usual, name) for name in names[:_MOST_PARAMETERS]]


def _along(job: Job, usual: Report, name: str) -> Sweep:
    default = int(job.spec.settings[name].value)
    step = max(1, abs(default) // 5)
    near = range(default - _REACH * step, default + _REACH * step + 1, step)
    values = tuple(value for value in near if value in job.spec.ranges[name])
    points, is_large = list[Point](), bool(usual.stats.samples)
    for value in values:
        if value == default:
            points.append(_point({name: value}, usual))
            continue
        try:
            other = Job.of(job.files, job.options | {"settings": {name: value}})
            points.append(_point({name: value}, _odds(other, str(usual.policy), is_large=is_large)))
        except BadInput as error:  # the spec need not work with every value that its parameter allows
            points.append(Point({name: value}, usual.players, {}, ()).failed("error", one_line(error)))
        is_large |= value > default and bool(points[-1].stats.samples)
    return Sweep(usual.game, {name: values}, tuple(points))


def _odds(job: Job, policy: str, *, is_large: bool) -> Report:
    report = blank_report(job, "odds")
    if not is_large:
        program = with_unrewarded(job, program_for(job, following(policy)))
        odds = weighed(job, program, Effort(fractions=False, states=MOST_STATES_FOR_A_POINT))
        if odds.stats.states <= MOST_STATES_FOR_A_POINT:
            why = f"The odds stopped at {odds.limit}" if odds.limit else "Play can run into an open hole"
            notes = (f"{why}, so the figures are bounds.",) * bool(odds.limit or odds.undecided)
            return replace(report, policy=policy, measures=odds.values, stats=odds.stats, notes=notes)
    return answered(job, report, Asked(policy, samples=games(job, policy), parts=False))


def _point(values: dict[str, int | str], odds: Report) -> Point:
    return Point(
        values,
        odds.players,
        odds.settings,
        odds.left_out,
        odds.policy,
        problems=odds.unknowns,
        measures=odds.measures,
        stats=odds.stats,
        notes=odds.notes,
    )
