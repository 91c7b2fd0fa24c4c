"""Finds the claims that hold only because their condition never arises.

The condition rides along in the main search as a claim that something is possible. A large search drops it
once it has been seen, as it does every flag.
"""

from dataclasses import dataclass, replace

from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.survey import Survey
from ruleslawyer.ir.program import Flag
from ruleslawyer.lowering.conditions import condition_of, everywhere
from ruleslawyer.lowering.context import ConditionRefused, Purpose
from ruleslawyer.lowering.spec import Claim
from ruleslawyer.results import Check


@dataclass(frozen=True)
class _Condition:
    arises: Claim
    otherwise: str  # why the claim holds, if it never does


def _condition(claim: Claim) -> _Condition | None:
    name = f"condition of {claim.name}"
    if function := condition_of(claim.function, name):
        otherwise = "its condition never arises" + " in a finished game" * claim.at_end
    elif claim.at_end:
        function, otherwise = everywhere(claim.function, name), "no game ever ends"
    else:
        return None
    return _Condition(Claim(function, "possible", "proved", claim.at_end, is_condition=True), otherwise)


class Vacuity:
    def __init__(self, job: Job, claims: list[Claim]) -> None:
        found = {claim.name: _condition(claim) for claim in claims if claim.kind == "always"}
        self._conditions = {name: one for name, one in found.items() if one}
        self.purpose = Purpose(claims=(*claims, *(one.arises for one in self._conditions.values())))
        try:
            job.reducible(self.purpose)
        except ConditionRefused:
            self._conditions, self.purpose = {}, Purpose(claims=tuple(claims))

    def noted(self, check: Check, survey: Survey) -> Check:
        condition = self._conditions.get(check.id)
        if not condition or check.verdict != "proved" or not survey.complete or survey.blocked:
            return check
        if any(Flag(kind, (condition.arises.name,)) in survey.reached for kind in ("met", "unjudged")):
            return check
        detail = f"{check.detail} Vacuous: with these settings it holds only because {condition.otherwise}."
        return replace(check, is_vacuous=True, detail=detail)
