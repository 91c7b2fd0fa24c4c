"""One whole run of a game: its findings, and the verdict on each claim."""

from dataclasses import replace

from ruleslawyer.analysis.claims import Judge
from ruleslawyer.analysis.examples import check_examples
from ruleslawyer.analysis.findings import Findings, rule_uses, settled_holes
from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.needs import need_of, settles_something
from ruleslawyer.analysis.survey import Survey
from ruleslawyer.analysis.vacuity import Vacuity
from ruleslawyer.ir.program import Flag
from ruleslawyer.ir.slicing import sliced
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.lowering.resuming import may_hide_a_trap
from ruleslawyer.lowering.spec import Claim, plain_name
from ruleslawyer.results import Check, Report, Stats, counted

_MOST_STATES_ASIDE = 1_000_000


def blank_report(job: Job, command: str) -> Report:
    left_out = tuple(rule.name for rule in job.spec.errata if not rule.in_force)
    return Report(command, job.game, job.spec.players, left_out, Stats())


def searched(job: Job, command: str, claims: list[Claim]) -> Report:
    vacuity = Vacuity(job, claims)
    purpose = vacuity.purpose
    program = job.reducible(purpose)  # a mistake in the spec comes before any finding
    findings, unknowns = Findings(job), list[str]()
    findings.add_components()
    checks = _settled_aside(job, purpose, claims)

    def wanted(flag: Flag) -> bool:
        return flag.kind not in ("met", "broken", "unjudged") or flag.names[0] not in checks

    with Survey(job, purpose, wanted) as survey:
        judge = Judge(survey)
        survey.ruled_out = judge.ruled_out
        survey.run(on_news=lambda: findings.add_reached(survey))
        survey.find_shape()
        findings.add_after_search(survey)
        settled = settled_holes(survey)
        verdicts = tuple(vacuity.noted(checks.get(one.name) or judge.check(one), survey) for one in claims)
    if survey.limit:
        unknowns.append(f"The search stopped at {survey.limit}.")
    if job.engine == "z3" and program.blamed:
        unknowns.append("Z3 does not look for traps.")
    for outcome in check_examples(job):
        if isinstance(outcome, str):
            unknowns.append(outcome)
        else:
            findings.add(outcome)
    # An erratum that settles no hole where it speaks may still keep play away from one.
    quiet = [rule for rule in job.spec.errata if rule.applies and not settles_something(survey, rule)]
    needs = {rule.name: need_of(rule, survey, first_only=False) for rule in quiet if rule.in_force}
    known = {hole.id for hole in settled}
    settled += tuple(
        {hole.id: hole for need in needs.values() for hole in need.holes if hole.id not in known}.values()
    )
    idle = [name for name, need in needs.items() if need.is_needed == "no"]
    if survey.complete and not any(flag.is_hole for flag in survey.reached):
        idle += (rule.name for rule in quiet if not rule.in_force)
    notes: tuple[str, ...] = ()
    if idle:
        notes += (
            f"No play with {counted(job.spec.players, 'player')} needs the erratum {' or '.join(idle)}.",
        )
    if may_hide_a_trap(program):
        notes += ("Traps were not looked for where a player goes out by an event that waits, or after one.",)
    if command == "verify" and not job.files.claims:
        notes += (
            f"No claims were checked: there is no {plain_name(job.files.name)}_claims.py for this spec.",
        )
    return replace(
        blank_report(job, command),
        stats=survey.stats,
        findings=tuple(findings.found.values()),
        settled=settled,
        rules=rule_uses(survey),
        checks=verdicts,
        notes=notes,
        unknowns=tuple(unknowns),
    )


def _settled_aside(job: Job, purpose: Purpose, claims: list[Claim]) -> dict[str, Check]:
    """A claim with a memory multiplies the positions, so first see whether a short search bears it out."""
    if not job.spec.memories or job.engine not in ("auto", "explore"):
        return {}
    checks = (_borne_out(job, purpose, claim) for claim in claims if claim.kind == "possible")
    return {check.id: check for check in checks if check}


def _borne_out(job: Job, purpose: Purpose, claim: Claim) -> Check | None:
    met = Flag("met", (claim.name,))
    if not any(
        var.name.startswith("remembered.")
        for var in sliced(job.reducible(purpose), met.__eq__).program.fields
    ):
        return None
    with Survey(job, purpose, met.__eq__) as aside:
        aside.run(lambda: met in aside.reached or aside.stats.states > _MOST_STATES_ASIDE)
        return (
            Judge(aside).check(claim) if met in aside.reached and not aside.story(met).passes_a_hole else None
        )
