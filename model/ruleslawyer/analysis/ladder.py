"""What a team can count on, rung by rung, from careless play to an agreed plan that survives slips."""

from dataclasses import replace

from ruleslawyer.analysis import no_roles
from ruleslawyer.analysis.balance.figures import exactly
from ruleslawyer.analysis.best import most_slips
from ruleslawyer.analysis.best.goals import Goals
from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.odds_claims import team_wins
from ruleslawyer.budget import LimitReached
from ruleslawyer.explore.kernel_library import compile_ahead
from ruleslawyer.results import Report, Rung, counted

# In moves, not seconds, so that the same rungs are answered on every machine.
_NO_ROLES_WORK, _SLIPS_WORK = 300_000, 3_000_000


def prepare_ladder() -> None:
    for kernels in ("solving", "reaching"):
        compile_ahead(kernels)


def with_ladder(job: Job, report: Report, *, effort: int = 1) -> Report:
    """For a cooperative game. `report` has the odds of random play, if they were quick to work out."""
    rungs = [_any_play(job), _random_play(job, report)]
    if job.spec.players > 1 and (shared := no_roles.rung(job, effort * _NO_ROLES_WORK)):
        rungs.append(shared)
    return replace(report, ladder=(*rungs, *_planned(job, effort * _SLIPS_WORK)))


def _any_play(job: Job) -> Rung:
    check = team_wins(job, "random")
    if check.verdict == "proved":
        answer = "Always, whatever anyone plays."
    elif check.verdict == "unknown":
        answer = f"Unknown. {check.detail}"
    elif check.play and check.play.repeats_from is None:
        answer = f"Not always: a game can be lost in {counted(check.play.turns, job.spec.turn_word)}."
    else:
        answer = "Not always: play can go on for ever."
    return Rung("any play", answer)


def _random_play(job: Job, report: Report) -> Rung:
    is_usual = all(one.function.scope.source is not job.spec.source for one in job.spec.measures)
    if is_usual and (share := report.measures.get("win[0]")) and share.exact is not None:
        return Rung("random play", "", exactly(share.exact * job.spec.players))  # the team shares each win
    if (win := report.measures.get("win")) and win.is_chance:
        return Rung("random play", "", win)
    return Rung("random play", "See the odds below." if report.measures else "Left to 'verify odds'.")


def _planned(job: Job, most_work: int) -> list[Rung]:
    plan, slipping = "agreed plan", "agreed plan with slips"
    try:
        slips = most_slips(job, most_work)
    except LimitReached:
        slips = None
    if not slips:
        return [
            Rung(plan, "Left to 'verify odds --policy best'."),
            Rung(slipping, "Left to 'verify odds --slips 1'."),
        ]
    if slips.most is None:
        return [
            Rung(plan, "Not always. For the odds, see 'verify odds --policy best'."),
            Rung(slipping, "Not always."),
        ]
    hands = ", with open hands" * Goals(job, 0).outright().hides_something
    if not slips.is_tight:
        survived = f"Always, through at least {counted(slips.most, 'slip')}{hands}."
    elif slips.most:
        survived = f"Always through {counted(slips.most, 'slip')}{hands}, but not through {slips.most + 1}."
    else:
        survived = "Not always: one slip can lose the game."
    return [Rung(plan, f"Always{hands}."), Rung(slipping, survived)]
