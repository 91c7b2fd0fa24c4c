"""An erratum is needed if leaving it out opens a hole, a trap or endless play.

It may settle the hole, or keep play away from it.
"""

from dataclasses import dataclass, replace
from typing import Literal

from ruleslawyer.analysis.findings import endless_finding, hole_finding, trap_finding
from ruleslawyer.analysis.narration import hole_of
from ruleslawyer.analysis.survey import Survey
from ruleslawyer.ir.program import Flag
from ruleslawyer.ir.search import Finite, Longest, Loop
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.lowering.spec import Rule
from ruleslawyer.results import Finding


@dataclass(frozen=True)
class Need:
    is_needed: Literal["yes", "no", "unknown"]
    holes: tuple[Finding, ...] = ()  # those that open without it, shortest first
    doubt: str = ""


def settles_something(survey: Survey, erratum: Rule) -> bool:
    return any(flag.erratum == erratum.name for flag in survey.reached if flag.kind == "settled")


def need_of(erratum: Rule, survey: Survey, *, first_only: bool) -> Need:
    """`survey` has the erratum in force, and looked for holes, settled holes and rules that fire."""
    if not settles_something(survey, erratum) and Flag("fired", (erratum.name,)) not in survey.reached:
        return _none_seen(survey)
    left_out = (*(rule.name for rule in survey.job.spec.errata if not rule.in_force), erratum.name)
    job = survey.job.varied(without=left_out)
    kinds = ("gap", "conflict", "settled", "stopped")
    with Survey(job, Purpose(), lambda flag: flag.kind in kinds) as without:

        def opened() -> list[Flag]:
            own = {hole_of(flag) for flag in without.reached if flag.erratum == erratum.name}
            holes = (
                flag
                for flag in without.reached
                if flag.is_hole and (flag in own or flag not in survey.reached)
            )
            return sorted(holes, key=lambda flag: (without.reached[flag], flag))

        without.run(lambda: first_only and bool(opened()))
        found = [hole_finding(without, flag, flag) for flag in opened()[: 1 if first_only else None]]
        if not found and without.complete:
            found = _faults_of_play(without, survey)
    holes = tuple(replace(hole, settled_by=(erratum.cite(),)) for hole in found)
    return Need("yes", holes) if holes else _none_seen(without)


def _faults_of_play(without: Survey, survey: Survey) -> list[Finding]:
    """The traps and the endless play that only the erratum prevents."""
    traps = sorted(flag for flag in without.reached if flag.kind == "trap" and flag not in survey.reached)
    found = [trap_finding(without, flag) for flag in traps]
    without.find_shape()
    if isinstance(without.shape, Loop) and isinstance(survey.shape, Finite | Longest):
        found.append(endless_finding(without, without.shape))
    return found


def _none_seen(survey: Survey) -> Need:
    if not survey.complete or survey.limit:
        return Need("unknown", doubt=f"No play that needs it was seen before {survey.limit}.")
    if Flag("stopped") in survey.reached:
        return Need("unknown", doubt="No play that needs it was seen, but one may lie behind an open hole.")
    return Need("no")
