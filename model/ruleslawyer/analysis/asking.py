"""What is asked of `verify odds`, and which solver answers it."""

from __future__ import annotations

from dataclasses import dataclass, replace
from fractions import Fraction

from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.odds import checked_policy, work_out
from ruleslawyer.errors import BadInput
from ruleslawyer.lowering.declarations import policy_name
from ruleslawyer.results import Report


@dataclass(frozen=True)
class Asked:
    policy: str = "random"
    slips: int | None = None
    slip_chance: Fraction = Fraction(0)
    samples: int | None = None
    seed: int = 0
    balance: bool = False

    @staticmethod
    def of(
        job: Job,
        policy: str | None,
        slips: int | None,
        slip_chance: Fraction | float | str,
        samples: int | None,
        seed: int | None,
        balance: bool,
    ) -> Asked:
        if job.engine == "z3":
            raise BadInput("Z3 does not work out odds. Use the engine auto, explore or interpreter.")
        name = policy_name(policy or ("random" if slips is None else "best"))
        name = name if name in ("best", "no-roles") else checked_policy(job, policy or name)
        return Asked(name, slips, Fraction(str(slip_chance)), samples, seed or 0, balance)


def answered(job: Job, report: Report, asked: Asked) -> Report:
    if asked.policy == "best":
        from ruleslawyer.analysis.best import with_best_play

        return with_best_play(job, report, asked.slips, asked.slip_chance)
    if asked.policy == "no-roles":
        from ruleslawyer.analysis.no_roles import with_no_roles

        return with_no_roles(job, report)
    return _with_odds(job, report, asked.policy)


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
