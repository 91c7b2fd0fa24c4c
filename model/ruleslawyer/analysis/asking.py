"""What is asked of `verify odds`, and which solver answers it."""

from __future__ import annotations

import re
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from numbers import Integral

from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.odds import Odds, checked_policy, program_for, with_unrewarded, work_out
from ruleslawyer.analysis.teams import wins_together
from ruleslawyer.errors import BadInput
from ruleslawyer.lowering.declarations import policy_name
from ruleslawyer.lowering.policies import SOLVED, following
from ruleslawyer.results import Chart, Check, Report

MOST_SAMPLES = 10**12
_FINEST_CHANCE = 10**6  # the largest denominator, which keeps the weights of a choice within a machine word
_CHANCE = re.compile(r"([0-9]{1,9}/[0-9]{1,9}|([0-9]{1,9}\.?[0-9]{0,30}|\.[0-9]{1,30})(e-?[0-9]{1,2})?)(%?)")


@dataclass(frozen=True)
class Asked:
    policy: str = "random"
    slips: int | None = None
    slip_chance: Fraction = Fraction(0)
    samples: int | None = None
    seed: int = 0
    balance: bool = False
    is_fixed: bool = True  # the policy is random or the spec's own, whatever its name
    parts: bool = True  # also each part of the game alone, strategies, and the play that beats a policy

    @staticmethod
    def of(
        job: Job,
        policy: str | None,
        slips: int | None,
        slip_chance: Fraction | float | str | None,
        samples: int | None,
        seed: int | None,
        balance: bool,
    ) -> Asked:
        if job.engine == "z3":
            raise BadInput("Z3 does not work out odds. Use the engine auto, explore or interpreter.")
        chance = checked_chance(0 if slip_chance is None else slip_chance)
        _check_count("slips", slips, 0, 10**6)
        _check_count("samples", samples, 1, MOST_SAMPLES)
        _check_count("seed", seed, 0, 2**63 - 1)
        if policy is None:
            # Slips mean nothing in random play.
            is_fixed = slips is None and (not chance or samples is not None or balance)
            name = "random" if is_fixed else "best"
        elif is_fixed := (name := policy_name(policy)) not in SOLVED or name in job.spec.policy_names:
            name = checked_policy(job, policy, also=SOLVED)
        asked = Asked(name, slips, chance, samples, seed or 0, balance, is_fixed)
        if seed is not None and samples is None:
            raise BadInput("--seed is for a simulation. Add --samples N.")
        if samples is not None and job.engine == "interpreter":
            raise BadInput("only the explorer simulates. Use the engine auto or explore.")
        asked._check_together()
        return asked

    def _check_together(self) -> None:
        if self.slips is not None and self.slip_chance:
            raise BadInput("give either --slips, for the worst slips, or --slip-chance, for random ones")
        if self.slips is not None and (self.is_fixed or self.policy != "best"):
            own = "the spec's own " if self.is_fixed and self.policy == "best" else ""
            raise BadInput(f"--slips is for best play, not for {own}policy '{self.policy}'")
        if self.is_fixed:
            return
        if self.slip_chance and self.policy == "no-roles":
            raise BadInput("--slip-chance is for best play or a fixed policy, not for no-roles")
        if self.samples is not None or self.balance:
            option = "--balance" if self.balance else "--samples"
            raise BadInput(f"{option} is for random play or the spec's own policies, not for '{self.policy}'")


def checked_chance(typed: Fraction | float | str) -> Fraction:
    """Takes 0.1, 1/10 and 10%."""
    chance = None
    if found := _CHANCE.fullmatch(re.sub(r"\s*([/%])\s*", r"\1", str(typed).strip().lower())):
        with suppress(ZeroDivisionError):
            chance = Fraction(found[1]) / (100 if found[4] else 1)
    if chance is None or chance > 1:
        raise BadInput(f"the slip chance is a number from 0 to 1, such as 0.1, 1/10 or 10%, not '{typed}'")
    near = chance.limit_denominator(_FINEST_CHANCE)
    # A float such as 0.1 + 0.2 is off only in its last digit.
    if abs(near - chance) > 1e-14 * min(chance, 1 - chance):
        raise BadInput(f"the slip chance has at most six decimal places, and '{typed}' has more")
    return near


def _check_count(name: str, count: int | None, least: int, most: int) -> None:
    if count is not None and (not isinstance(count, Integral) or not least <= count <= most):
        raise BadInput(f"{name} must be a whole number from {least} to {most:,}, not {count}")


def answered(job: Job, report: Report, asked: Asked) -> Report:
    if asked.is_fixed:
        return _with_odds(job, report, asked)
    if asked.policy == "best":
        from ruleslawyer.analysis.best import with_best_play

        return with_best_play(job, report, asked.slips, asked.slip_chance, extras=asked.parts)
    from ruleslawyer.analysis.no_roles import with_no_roles

    return with_no_roles(job, report, parts=asked.parts)


def _with_odds(job: Job, report: Report, asked: Asked) -> Report:
    whole, parts = _odds(job, asked), {}
    name = job.spec.parts
    if asked.parts and name and (setting := job.spec.settings[name]).value == setting.default:
        parts = {
            f"{name}={word}": _odds(job.varied(settings={name: word}), asked)
            for word in list(setting.values)[1:]
        }
    notes, unknowns = [*report.notes, *whole.notes], [*report.unknowns, *whole.doubts]
    for label, part in parts.items():
        notes += (f"With {label}: {note}" for note in part.notes)
        unknowns += (f"With {label}: {doubt}" for doubt in part.doubts)
    limits = dict.fromkeys(odds.limit for odds in (whole, *parts.values()) if odds.limit)
    unknowns += (f"The odds stopped at {limit}, so the figures are bounds." for limit in limits)
    if whole.undecided and not whole.limit and not asked.samples:
        share = f"{100 * whole.undecided:.3g}%"
        notes.append(f"In {share} of games play runs into an open hole, so the figures are bounds.")
    charts: tuple[Chart, ...] = ()
    if asked.balance:
        from ruleslawyer.analysis.balance import balance

        found = balance(job, asked.policy, asked.slip_chance, asked.samples, asked.seed)
        charts, unknowns = found.charts, [*unknowns, *found.unknowns]
    return replace(
        report,
        stats=whole.stats if report.command == "odds" else report.stats,
        policy=asked.policy,
        measures=whole.values,
        parts={label: odds.values for label, odds in parts.items()},
        checks=report.checks if limits else (*report.checks, *_beaten_by(job, asked)),
        charts=(*report.charts, *charts),
        notes=(*notes, *_advice(asked, is_cut_short=len(unknowns) > len(report.unknowns))),
        unknowns=tuple(unknowns),
    )


def _odds(job: Job, asked: Asked) -> Odds:
    if asked.samples is None:
        return work_out(job, asked.policy, slip_chance=asked.slip_chance)
    from ruleslawyer.analysis.estimates import simulated

    program = with_unrewarded(job, program_for(job, following(asked.policy, asked.slip_chance)))
    return simulated(job, program, asked.samples, asked.seed)


def _beaten_by(job: Job, asked: Asked) -> list[Check]:
    """A team that follows a named policy is told whether it can lose, and how."""
    if asked.policy == "random" or asked.samples or asked.slip_chance or not asked.parts:
        return []
    if not wins_together(program_for(job, following(asked.policy))):
        return []
    from ruleslawyer.analysis.odds_claims import team_wins

    return [team_wins(job, asked.policy)]


def _advice(asked: Asked, *, is_cut_short: bool) -> list[str]:
    notes = []
    if asked.policy in SOLVED:
        notes.append(f"'{asked.policy}' is the spec's own policy. Rename it to use the built-in one.")
    if asked.slip_chance:
        notes.append(f"Each choice is made at random with chance {asked.slip_chance}.")
    if asked.samples:
        notes.append("These are estimates. In brackets is a 95% confidence interval for each.")
    elif is_cut_short:
        notes.append("For an estimate from simulated games, use 'verify odds' with --samples 1000000.")
    return notes
