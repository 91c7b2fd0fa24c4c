"""An erratum is needed if leaving it out opens a hole. It may settle the hole, or keep play away from it."""

from dataclasses import dataclass, replace
from typing import Literal

from ruleslawyer.analysis.findings import hole_finding
from ruleslawyer.analysis.narration import hole_of
from ruleslawyer.analysis.survey import Survey
from ruleslawyer.ir.program import Flag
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
    with Survey(job, Purpose(), lambda flag: flag.is_hole or flag.kind in ("settled", "stopped")) as without:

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
    holes = tuple(replace(hole, settled_by=(erratum.cite(),)) for hole in found)
    return Need("yes", holes) if holes else _none_seen(without)


def _none_seen(survey: Survey) -> Need:
    if not survey.complete:
        return Need("unknown", doubt=f"No play that needs it was seen before {survey.limit}.")
    if Flag("stopped") in survey.reached:
        return Need("unknown", doubt="No play that needs it was seen, but one may lie behind an open hole.")
    return Need("no")
