"""The Python API: the commands as functions. docs/api.md describes it."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Unpack

from ruleslawyer.analysis import catalogue
from ruleslawyer.analysis.asking import Asked, answered
from ruleslawyer.analysis.job import Job, Options, describe
from ruleslawyer.analysis.odds import checked_policy
from ruleslawyer.analysis.teams import wins_together
from ruleslawyer.analysis.verdicts import blank_report, searched
from ruleslawyer.errors import BadInput, suggestion
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.lowering.loader import load
from ruleslawyer.lowering.spec import Choices, Claim, plain_name
from ruleslawyer.results import Game, Report

if TYPE_CHECKING:
    from ruleslawyer.analysis.audit import Audit
    from ruleslawyer.analysis.conform.checking import Conformance
    from ruleslawyer.analysis.conform.log import Log
    from ruleslawyer.analysis.cover.coverage import Coverage
    from ruleslawyer.analysis.differences import Difference
    from ruleslawyer.analysis.fewest import Fewest
    from ruleslawyer.analysis.sweep import Sweep

GameName = str | os.PathLike[str]

_MOST_STATES_FOR_ODDS = 5_000_000


def list_games(on_error: Callable[[BadInput], object] | None = None) -> list[Game]:
    """The bundled games, and those in ./spec. With `on_error`, a broken spec goes there and is left out."""
    games = []
    for _, path in sorted(catalogue.known_games().items()):
        try:
            files = catalogue.find(path)
            games.append(describe(files, load(files.spec, None, Choices())))
        except BadInput as error:
            if not on_error:
                raise
            on_error(error)
    return games


def explore(game: GameName, **options: Unpack[Options]) -> Report:
    """The findings, and the size of the game."""
    from ruleslawyer.analysis.size import with_positions

    job = Job.of(catalogue.find(game), options)
    return with_positions(job, searched(job, "explore", []))


def verify(
    game: GameName, *, only: Sequence[str] = (), ladder: bool = True, **options: Unpack[Options]
) -> Report:
    """The findings, each claim's verdict, the odds of random play, and for a team, the ladder."""
    job = Job.of(catalogue.find(game), options)
    claims = _chosen_claims(job, [only] if isinstance(only, str) else only)
    has_odds = not only and job.engine != "z3"
    has_ladder = ladder and has_odds and job.engine != "interpreter" and _is_cooperative(job)
    if has_ladder:
        from ruleslawyer.analysis.ladder import prepare_ladder, with_ladder

        prepare_ladder()
    report = searched(job, "verify", claims)
    if not has_odds or not report.stats.complete:
        return report
    if report.stats.states > _MOST_STATES_FOR_ODDS:
        note = "The odds take a search of their own: see 'verify odds'."
        report = replace(report, notes=(*report.notes, note))
    else:
        report = answered(job, report, Asked())
    return with_ladder(job, report) if has_ladder else report


def _is_cooperative(job: Job) -> bool:
    return wins_together(job.reducible(Purpose(policy="random", strict=True)))


def odds(
    game: GameName,
    *,
    policy: str | None = None,
    slips: int | None = None,
    slip_chance: Fraction | float | str = 0,
    samples: int | None = None,
    seed: int | None = None,
    balance: bool = False,
    **options: Unpack[Options],
) -> Report:
    """The measures under a policy: by default random, or with `slips` or `slip_chance`, best."""
    job = Job.of(catalogue.find(game), options)
    asked = Asked.of(job, policy, slips, slip_chance, samples, seed, balance)
    return answered(job, blank_report(job, "odds"), asked)


def fewest(
    game: GameName,
    *names: str,
    seat: int | str | None = None,
    upto: int | None = None,
    **options: Unpack[Options],
) -> "Fewest":
    """The least of each named measure, and the smallest values of the named parameters, that still win."""
    from ruleslawyer.analysis.fewest import fewest

    return fewest(Job.of(catalogue.find(game), options), names, seat, upto)


def sweep(
    game: GameName,
    vary: Mapping[str, str | Iterable[int | str]],
    *,
    policy: str | None = None,
    slips: int | None = None,
    slip_chance: Fraction | float | str = 0,
    samples: int | None = None,
    seed: int | None = None,
    scheduler: str | None = None,
    fresh: bool = False,
    **options: Unpack[Options],
) -> "Sweep":
    """The odds at every combination of the values in `vary`, such as {"red": "3..7", "players": [2, 3]}."""
    from ruleslawyer.analysis.sweep import Playing, sweep

    playing = Playing(policy, slips, str(slip_chance), samples, seed)
    return sweep(catalogue.find(game), vary, playing, options, scheduler=scheduler, fresh=fresh)


def conflicts(game: GameName, **options: Unpack[Options]) -> Report:
    """For each pair of rules, whether they can clash."""
    from ruleslawyer.analysis.conflicts import with_matrix

    job = Job.of(catalogue.find(game), options)
    return with_matrix(job, blank_report(job, "conflicts"))


def rulings(game: GameName, *, policy: str | None = None, **options: Unpack[Options]) -> Report:
    """How much each erratum and reading matters, by default under the policy that the spec calls typical."""
    from ruleslawyer.analysis.rulings import with_rulings

    job = Job.of(catalogue.find(game), options)
    if job.engine in ("z3", "interpreter"):
        raise BadInput("only the explorer compares readings. Use the engine auto or explore.")
    return with_rulings(job, blank_report(job, "rulings"), checked_policy(job, policy or job.spec.typical))


def diff(
    old: GameName,
    new: GameName | None = None,
    *,
    against: str | None = None,
    policy: str = "random",
    **options: Unpack[Options],
) -> "Difference":
    """What an edit does: from `old` to `new`, or from the git revision `against` to `old` as it is now."""
    from ruleslawyer.analysis.differences import difference, earlier_version

    if (new is None) == (against is None):
        raise BadInput("give either two specs, or one game and a git revision to compare against")
    after = catalogue.find(old if new is None else new)
    before = catalogue.find(old) if against is None else earlier_version(after, against)
    return difference(before, after, policy, options)


def ci(*, accept: bool = False, **limits: Unpack[Options]) -> "Audit":
    """Runs what ./proofs lists, and compares it with the lock, or with `accept` rewrites that."""
    from ruleslawyer.analysis.audit import audit

    return audit(partial(verify, ladder=False), odds, accept=accept, **limits)


def conform(
    game: GameName, log: "Log", *, finished: bool = False, **options: Unpack[Options]
) -> "Conformance":
    """Whether each game of a play log follows the rules. `log` is a path, or its lines."""
    from ruleslawyer.analysis.conform.checking import conformance

    return conformance(catalogue.find(game), log, options, finished=finished)


def cover(game: GameName, rulebook: str | os.PathLike[str]) -> "Coverage":
    """The sentences that no rule cites, and the citations that are out of date."""
    from ruleslawyer.analysis.cover.coverage import Desk

    return Desk(catalogue.find(game), rulebook).coverage()


def _chosen_claims(job: Job, only: Sequence[str]) -> list[Claim]:
    names = {plain_name(claim.name): claim.name for claim in job.spec.claims}
    for name in only:
        if plain_name(name) not in names:
            listing = f"It has: {', '.join(names.values())}." if names else "No claims file was found for it."
            raise BadInput(
                f"{job.spec.title} has no claim '{name}'. {suggestion(name, names.values()) or listing}"
            )
    return [claim for claim in job.spec.claims if not only or plain_name(claim.name) in map(plain_name, only)]
