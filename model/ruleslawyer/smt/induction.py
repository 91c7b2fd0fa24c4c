"""Proves that a claim holds after every step, however long play goes on."""

from dataclasses import dataclass

import z3

from ruleslawyer.budget import Budget
from ruleslawyer.ir.program import Flag, Program
from ruleslawyer.smt.translate import Term
from ruleslawyer.smt.unrolling import MUCH_EFFORT, SOME_EFFORT, Chain, Formulas, Link, OutOfEffort

_MOST_STEPS_ASSUMED = 2
_EFFORT = MUCH_EFFORT // 8


@dataclass(frozen=True)
class Induction:
    holds: bool  # on every play, up to its first open hole
    no_holes: bool = False  # and no play has one


def prove(program: Program, claim: str, budget: Budget, *, rule_out_holes: bool) -> Induction:
    """The program must stop at open holes."""
    failures = {Flag("broken", (claim,)), Flag("unjudged", (claim,))}
    formulas = Formulas(program, lambda flag: flag in failures or flag.kind == "stopped", integers=True)
    doing = f"Asking Z3 to prove {claim}"
    if not _never(formulas, claim, failures, budget, doing, _EFFORT):
        return Induction(False)
    stops = failures | {Flag("stopped")}
    return Induction(True, rule_out_holes and _never(formulas, claim, stops, budget, doing, SOME_EFFORT))


def _never(formulas: Formulas, claim: str, flags: set[Flag], budget: Budget, doing: str, effort: int) -> bool:
    """k-induction: no flag is raised in the first k steps, nor after any k steps in a row that raise none."""

    def bad(link: Link) -> Term:
        return formulas.any_of([raised for flag, raised in link.flags.items() if flag in flags])

    base, step = Chain(formulas, budget, doing), Chain(formulas, budget, doing, from_setup=False)
    invariant = formulas.program.invariants[claim]
    step.given += map(z3.Not, formulas.raised(invariant, step.start))
    try:
        for _ in range(_MOST_STEPS_ASSUMED + 1):
            link = base.extend()
            # The step assumes the claim of its first position, even if set-up is not judged by it.
            unmet = z3.And(link.goes_on, formulas.any_of(formulas.raised(invariant, link.after)))
            if base.can(z3.Or(bad(link), unmet) if len(base.links) == 1 else bad(link), effort=effort):
                return False
            goal = bad(step.extend())
            if not any(step.can(part, effort=effort) for part in _cases(goal)):
                return True
            step.given.append(z3.Not(goal))
    except OutOfEffort:
        pass
    return False


def _cases(goal: Term, most: int = 64) -> list[Term]:
    """Formulas whose disjunction is the goal. Many small goals are far quicker to refute than one large."""
    negated = z3.is_not(goal)
    inner = goal.arg(0) if negated else goal
    parts = (
        [z3.Not(part) if negated else part for part in inner.children()]
        if z3.is_and(inner) or z3.is_or(inner)
        else []
    )
    if negated and z3.is_not(inner):
        return _cases(inner.arg(0), most)
    if not parts or most < 2:
        return [goal]
    if z3.is_or(inner) != negated:
        cases = [case for part in parts for case in _cases(part, most - 1)]
        return cases if len(cases) <= most else [goal]
    # In a conjunction the claim's own test comes last, after the conditions for reaching it.
    return [z3.And(*parts[:-1], case) for case in _cases(parts[-1], most - 1)] if not negated else [goal]
