"""The Python API: the commands as functions. docs/api.md describes it."""

import os
from collections.abc import Sequence
from dataclasses import replace
from typing import Unpack

from ruleslawyer.analysis import catalogue
from ruleslawyer.analysis.claims import Judge
from ruleslawyer.analysis.conflicts import with_matrix
from ruleslawyer.analysis.examples import check_examples
from ruleslawyer.analysis.findings import Findings, rule_uses, settled_holes
from ruleslawyer.analysis.job import Job, Options, describe
from ruleslawyer.analysis.odds import checked_policy, work_out
from ruleslawyer.analysis.rulings import with_rulings
from ruleslawyer.analysis.survey import Survey
from ruleslawyer.errors import BadInput, suggestion
from ruleslawyer.ir.program import Flag
from ruleslawyer.ir.slicing import sliced
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.lowering.loader import load
from ruleslawyer.lowering.spec import Choices, Claim, plain_name
from ruleslawyer.results import Check, Game, Report, Stats

GameName = str | os.PathLike[str]

_MOST_STATES_FOR_ODDS = 5_000_000
_MOST_STATES_ASIDE = 1_000_000


def list_games() -> list[Game]:
    """The bundled games, and those in ./spec."""
    found = (catalogue.find(path) for _, path in sorted(catalogue.known_games().items()))
    return [describe(files, load(files.spec, None, Choices())) for files in found]


def explore(game: GameName, **options: Unpack[Options]) -> Report:
    """The findings, and the size of the game."""
    return _searched(Job.of(catalogue.find(game), options), "explore", [])


def verify(game: GameName, *, only: Sequence[str] = (), **options: Unpack[Options]) -> Report:
    """The findings, each claim's verdict, and the odds of random play."""
    job = Job.of(catalogue.find(game), options)
    report = _searched(job, "verify", _chosen_claims(job, [only] if isinstance(only, str) else only))
    if only or job.engine == "z3" or not report.stats.complete:
        return report
    if report.stats.states > _MOST_STATES_FOR_ODDS:
        return replace(
            report, notes=(*report.notes, "The odds take a search of their own: see 'verify odds'.")
        )
    return _with_odds(job, report, "random")


def odds(game: GameName, *, policy: str = "random", **options: Unpack[Options]) -> Report:
    """The measures when everyone follows the policy."""
    job = Job.of(catalogue.find(game), options)
    if job.engine == "z3":
        raise BadInput("Z3 does not work out odds. Use the engine auto, explore or interpreter.")
    return _with_odds(job, _blank(job, "odds"), checked_policy(job, policy))


def conflicts(game: GameName, **options: Unpack[Options]) -> Report:
    """For each pair of rules, whether they can clash."""
    job = Job.of(catalogue.find(game), options)
    return with_matrix(job, _blank(job, "conflicts"))


def rulings(game: GameName, *, policy: str | None = None, **options: Unpack[Options]) -> Report:
    """How much each erratum and reading matters, by default under the policy that the spec calls typical."""
    job = Job.of(catalogue.find(game), options)
    if job.engine in ("z3", "interpreter"):
        raise BadInput("only the explorer compares readings. Use the engine auto or explore.")
    return with_rulings(job, _blank(job, "rulings"), checked_policy(job, policy or job.spec.typical))


def _blank(job: Job, command: str) -> Report:
    left_out = tuple(rule.name for rule in job.spec.errata if not rule.in_force)
    return Report(command, job.game, job.spec.players, left_out, Stats())


def _chosen_claims(job: Job, only: Sequence[str]) -> list[Claim]:
    names = {plain_name(claim.name): claim.name for claim in job.spec.claims}
    for name in only:
        if plain_name(name) not in names:
            listing = f"It has: {', '.join(names.values())}." if names else "No claims file was found for it."
            raise BadInput(
                f"{job.spec.title} has no claim '{name}'. {suggestion(name, names.values()) or listing}"
            )
    return [claim for claim in job.spec.claims if not only or plain_name(claim.name) in map(plain_name, only)]


def _searched(job: Job, command: str, claims: list[Claim]) -> Report:
    purpose = Purpose(claims=tuple(claims))
    program = job.reducible(purpose)  # a mistake in the spec comes before any finding
    findings, unknowns = Findings(job), list[str]()
    findings.add_components()
    checks = _settled_aside(job, purpose)

    def wanted(flag: Flag) -> bool:
        return flag.kind not in ("met", "broken", "unjudged") or flag.names[0] not in checks

    with Survey(job, purpose, wanted) as survey:
        survey.run(lambda: bool(findings.add_reached(survey)))
        survey.find_shape()
        findings.add_after_search(survey)
        settled, judge = settled_holes(survey), Judge(survey)
        verdicts = tuple(checks.get(claim.name) or judge.check(claim) for claim in claims)
    if survey.limit:
        unknowns.append(f"The search stopped at {survey.limit}.")
    if job.engine == "z3" and program.blamed:
        unknowns.append("Z3 does not look for traps.")
    for outcome in check_examples(job):
        unknowns.append(outcome) if isinstance(outcome, str) else findings.add(outcome)
    notes = ()
    if command == "verify" and not job.files.claims:
        notes = (
            f"No claims were checked: there is no {plain_name(job.files.name)}_claims.py for this spec.",
        )
    return replace(
        _blank(job, command),
        stats=survey.stats,
        findings=tuple(findings.found.values()),
        settled=settled,
        rules=rule_uses(survey),
        checks=verdicts,
        notes=notes,
        unknowns=tuple(unknowns),
    )


def _settled_aside(job: Job, purpose: Purpose) -> dict[str, Check]:
    """A claim with a memory multiplies the positions, so first see whether a short search bears it out."""
    checks = {}
    for claim in purpose.claims if job.spec.memories and job.engine in ("auto", "explore") else ():
        met = Flag("met", (claim.name,))
        if claim.kind == "possible" and any(
            var.name.startswith("remembered.")
            for var in sliced(job.reducible(purpose), met.__eq__).program.fields
        ):
            with Survey(job, purpose, met.__eq__) as aside:
                aside.run(
                    lambda aside=aside, met=met: (
                        met in aside.reached or aside.stats.states > _MOST_STATES_ASIDE
                    )
                )  # type: ignore[misc]
                if met in aside.reached and not aside.story(met).passes_a_hole:
                    checks[claim.name] = Judge(aside).check(claim)
    return checks


def _with_odds(job: Job, report: Report, policy: str) -> Report:
    whole = work_out(job, policy)
    parts = {}
    if (name := job.spec.parts) and (setting := job.spec.settings[name]).value == setting.default:
        parts = {
            f"{name}={word}": work_out(job.varied(settings={name: word}), policy)
            for word in list(setting.values)[1:]
        }
    limits = dict.fromkeys(odds.limit for odds in (whole, *parts.values()) if odds.limit)
    notes = report.notes
    if whole.undecided and not whole.limit:
        share = f"{100 * whole.undecided:.3g}%"
        notes += (f"In {share} of games play runs into an open hole, so the figures are bounds.",)
    return replace(
        report,
        stats=whole.stats if report.command == "odds" else report.stats,
        policy=policy,
        measures=whole.values,
        parts={label: odds.values for label, odds in parts.items()},
        notes=notes,
        unknowns=(
            *report.unknowns,
            *(f"The odds stopped at {limit}, so the figures are bounds." for limit in limits),
        ),
    )
