"""Decides whether a side can make a claim true at the end, whatever the others, slips and chance do."""

from contextlib import suppress
from dataclasses import replace

from ruleslawyer.analysis.best.goals import claimed
from ruleslawyer.analysis.best.slips import survived
from ruleslawyer.analysis.best.strategies import strategy, table
from ruleslawyer.analysis.best.walking import Walker
from ruleslawyer.analysis.job import Job
from ruleslawyer.budget import LimitReached
from ruleslawyer.explore.contest import Unsolvable
from ruleslawyer.explore.solver import Solver
from ruleslawyer.lowering.spec import Claim
from ruleslawyer.results import Check, Verdict, counted


def can_force(job: Job, claim: Claim) -> Check:
    try:
        return _decided(job, claim)
    except LimitReached as limit:
        return _check(claim, "unknown", f"The search for best play stopped at {limit}.")
    except Unsolvable as why:
        return _check(claim, "unknown", f"B{str(why)[1:]}.")


def _check(claim: Claim, verdict: Verdict, detail: str) -> Check:
    return Check(
        claim.name, claim.text, verdict, claim.expected, ("explore",) * (verdict != "unknown"), detail
    )


def _decided(job: Job, claim: Claim) -> Check:
    goal = claimed(job, claim)
    if may_not_look := goal.hides_something and not claim.open_hands:
        goal = claimed(job, claim, with_menus=True)
    walker = Walker(goal, claim.side, Solver(goal.contest, job.budget, is_sure=True))
    low, high = walker.solver.value(walker.state(walker.start(claim.slips)))
    if not high:
        # What the others see is no matter: whatever they do by knowing, they might also do by luck.
        even = ", even with open hands" * goal.hides_something
        slips = survived(walker) if claim.slips else None
        if slips and slips.most is not None and slips.is_tight:
            detail = (
                f"It can be forced through {counted(slips.most, 'slip')}, and not through {slips.most + 1}"
            )
            return replace(_check(claim, "refuted", f"{detail}{even}."), play=slips.play)
        return _check(claim, "refuted", f"However they play, some play ends otherwise or never ends{even}.")
    if not low:
        turns = job.options.get("turns")
        cause = "" if turns is None else f", on play past {counted(turns, job.spec.turn_word)},"
        detail = (
            f"It depends on how an open hole is settled{cause} or on where the claim cannot be worked out."
        )
        return _check(claim, "unknown", detail)
    through = f", through {counted(claim.slips, 'slip')}" * bool(claim.slips)
    if may_not_look:
        if shown := table(walker, claim.slips, low, shown_only=True):
            detail = f"A strategy that reads only what is shown forces it{through}."
            return replace(_check(claim, "proved", detail), strategy=shown)
        detail = "It can be forced with open hands, but no strategy was found that reads only what is shown."
        return _check(claim, "unknown", detail)
    check = _check(
        claim, "proved", f"Best play{' with open hands' * goal.hides_something} forces it{through}."
    )
    with suppress(LimitReached):
        return replace(check, strategy=strategy(walker, claim.slips, low, job.spec.turn_word, briefly=True))
    return check
