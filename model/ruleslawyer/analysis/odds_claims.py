"""The claims about play under a fixed policy: `policy_wins` and `probability`."""

import ast
from dataclasses import replace
from fractions import Fraction

from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.narration import Story
from ruleslawyer.analysis.odds import Effort, Odds, program_for, weighed
from ruleslawyer.analysis.survey import Survey
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.program import (
    Choose,
    Finish,
    Flag,
    Mark,
    Measure,
    Outcome,
    Program,
    Reward,
    Stmt,
    changed,
    walk,
)
from ruleslawyer.ir.search import Loop
from ruleslawyer.language.source import parse_source
from ruleslawyer.lowering.policies import watching
from ruleslawyer.lowering.spec import Claim, Scope
from ruleslawyer.lowering.statements import Function
from ruleslawyer.lowering.vocabulary import IMPORTABLE, PYTHON
from ruleslawyer.results import Check, Verdict, counted

_TEAM_WINS = '''
def policy_wins():
    """Under this policy, every game is won."""
    return bool(winners())
'''
_UNJUDGED = "In some position the claim cannot be worked out, as when it reads a missing card."
_AT_A_HOLE = "Some plays run into an open hole, and the rules do not say how they go on."


def check(job: Job, claim: Claim) -> Check:
    if (named := claim.policy.count(",") + 1) not in (1, job.spec.players):
        seats = counted(job.spec.players, "seat")
        return _verdict(job, claim, "unknown", f"It names {named} policies, and this game has {seats}.")
    if claim.kind == "policy_wins" or claim.at_least == 1:
        return _never(job, claim, Flag("broken", (claim.name,)))
    if claim.at_most == 0:
        return _never(job, claim, Flag("met", (claim.name,)))
    return _within_bounds(job, claim)


def team_wins(job: Job, policy: str) -> Check:
    """Whether the policy wins every game, or the shortest play that it loses. It expects what it finds."""
    source = parse_source(_TEAM_WINS, job.spec.source.name)
    (node,) = source.tree.body
    assert isinstance(node, ast.FunctionDef)
    function = Function(node, Scope(PYTHON | IMPORTABLE, source), {})
    found = check(job, Claim(function, "policy_wins", "proved", True, policy=policy))
    return replace(found, expected=found.verdict)


def _verdict(job: Job, claim: Claim, verdict: Verdict, detail: str, story: Story | None = None) -> Check:
    engines = () if verdict == "unknown" else (job.engine.replace("auto", "explore"),)
    return Check(
        claim.name, claim.text, verdict, claim.expected, engines, detail, story.play if story else None
    )


def _under(claim: Claim) -> str:
    return f"Under the {'policies' if ',' in claim.policy else 'policy'} {claim.policy.replace(',', ', ')}"


def _never(job: Job, claim: Claim, bad: Flag) -> Check:
    """Decided on the graph, where no chance is too small to be seen."""
    unjudged, under = Flag("unjudged", (claim.name,)), _under(claim)
    must_end, is_sure = bad.kind == "broken", claim.kind == "policy_wins"
    with Survey(job, watching(claim), {bad, unjudged, Flag("stopped")}.__contains__) as survey:
        survey.run(lambda: bad in survey.reached)
        if bad in survey.reached:
            story = survey.story(bad)
            if any(unjudged in path.flags for _, path in story.steps):
                return _verdict(job, claim, "unknown", _UNJUDGED)
            said = f"{under}, this play ends {'otherwise' if must_end else 'that way'}."
            return _verdict(job, claim, "refuted", said, story)
        if must_end:
            survey.find_shape()
        if isinstance(loop := survey.shape, Loop) and (is_sure or not loop.can_always_end):
            if not loop.can_always_end:
                said = f"{under}, play can come to a position from which it never ends."
            else:
                said = f"{under}, play can repeat for ever, though the chance of that is 0."
            shown = survey.story_of(lambda: loop.route, loop.start) if is_sure else None
            return _verdict(job, claim, "refuted", said, shown)
        if not survey.complete or (must_end and not survey.shape):
            return _verdict(job, claim, "unknown", f"The search stopped at {survey.limit}.")
        if unjudged in survey.reached or survey.blocked:
            return _verdict(job, claim, "unknown", _AT_A_HOLE if survey.blocked else _UNJUDGED)
    said = "every play ends that way" if is_sure else f"the chance is exactly {int(must_end)}"
    return _verdict(job, claim, "proved", f"{under}, {said}.")


def _within_bounds(job: Job, claim: Claim) -> Check:
    if job.engine == "z3":
        return _verdict(job, claim, "unknown", "Z3 does not work out odds.")
    program = _rewarded(program_for(job, watching(claim)))
    odds = weighed(job, program, Effort())
    low, high = _sound_bounds(program, odds)
    if low == high and len(str(low)) <= 32:
        figure = f"exactly {low}"
    else:
        least, most = f"{float(low):.6g}", f"{float(high):.6g}"
        figure = f"about {least}" if least == most else f"from {least} to {most}"
    said = f"{_under(claim)}, the chance is {figure}."
    if claim.at_least <= low and high <= claim.at_most:
        return _verdict(job, claim, "proved", said)
    if high < claim.at_least or claim.at_most < low:
        return _verdict(job, claim, "refuted", said)
    if odds.limit:
        why = f"The odds stopped at {odds.limit}."
    elif odds.undecided:
        why = "Some plays run into an open hole, or a position in which the claim cannot be worked out."
    else:
        why = "That is too close to the bound to tell without exact fractions."
    return _verdict(job, claim, "unknown", f"{said} {why}")


def _rewarded(program: Program) -> Program:
    def change(stmt: Stmt) -> list[Stmt]:
        if isinstance(stmt, Mark) and stmt.flag.kind == "met":
            return [Reward(0, ex.ONE)]
        return [Finish(Outcome.STOP)] if isinstance(stmt, Mark) and stmt.flag.kind == "unjudged" else [stmt]

    return replace(changed(program, change), measures=(Measure("#met", "", 1, 0, 1, True, True),))


def _sound_bounds(program: Program, odds: Odds) -> tuple[Fraction, Fraction]:
    """Chances are only added, multiplied and divided, so each rounding is off by a share of the result."""
    value = odds.values["#met"]
    if value.exact is not None:
        return value.exact, value.exact
    choices = sum(isinstance(stmt, Choose) for step in program.steps for stmt in walk(step.body))
    roundings = 1000 + 2 * odds.stats.transitions + 4 * choices * (odds.stats.states + 1)
    error, underflow = Fraction(roundings, 2**52), Fraction(roundings, 2**1000)
    low = Fraction(value.low) * (1 - error) - underflow
    high = sum(map(Fraction, (value.low, odds.undecided, odds.running))) * (1 + error) + underflow
    return max(low, Fraction(0)), min(high, Fraction(1))
