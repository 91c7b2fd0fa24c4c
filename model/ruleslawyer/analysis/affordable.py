"""The odds and balance charts for the pages: exact for a small game, and simulated for a large one.

Every limit here counts positions or moves, so that each machine makes the same choice.
"""

from contextlib import suppress
from dataclasses import replace

from ruleslawyer.analysis.asking import Asked, answered
from ruleslawyer.analysis.balance import balance
from ruleslawyer.analysis.balance.cards import Dealt
from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.odds import lowered_for
from ruleslawyer.analysis.verdicts import blank_report
from ruleslawyer.errors import BadInput
from ruleslawyer.lowering.policies import following
from ruleslawyer.results import Report, Stats

MOST_STATES_FOR_ODDS = 100_000_000
MOST_MOVES_FOR_CHARTS = 500_000
_LAPS = 200  # where play can repeat, the odds go through a position about this many times
_SEARCHES_FOR_CARDS = 100  # following one card of a deal costs about as much as this many searches
_TRIAL_GAMES, _MOST_GAMES, _MOST_STEPS = 100, 1_000_000, 30_000_000


def laps(verified: Report) -> int:
    return _LAPS if any(finding.kind == "endless" for finding in verified.findings) else 1


def odds_of(job: Job, policy: str, verified: Report) -> Report:
    is_small = verified.stats.states * laps(verified) <= MOST_STATES_FOR_ODDS
    return answered(
        job, blank_report(job, "odds"), Asked(policy, samples=None if is_small else games(job, policy))
    )


def charts_of(job: Job, policy: str, verified: Report) -> Report:
    """Exact charts take several searches, each larger than that for the odds."""
    report = replace(blank_report(job, "odds"), policy=policy)
    if not verified.stats.complete:
        return report
    has_cards = Dealt.all(lowered_for(job, replace(following(policy), balance=True)), one_card=False)
    searches = _SEARCHES_FOR_CARDS if has_cards else 1
    if verified.stats.transitions * laps(verified) * searches <= MOST_MOVES_FOR_CHARTS:
        with suppress(BadInput):  # following a card can give the deal too many ways to list
            exact = balance(job, policy)
            return replace(report, charts=exact.charts, unknowns=exact.unknowns)
    samples = games(job, policy)
    found = balance(job, policy, samples=samples)
    return replace(report, stats=Stats(samples=samples, seed=0), charts=found.charts, unknowns=found.unknowns)


def games(job: Job, policy: str) -> int:
    """How many to simulate: fewer where they are long."""
    trial = answered(job, blank_report(job, "odds"), Asked(policy, samples=_TRIAL_GAMES, parts=False))
    count = _MOST_GAMES
    while count > _TRIAL_GAMES and count * trial.stats.transitions > _MOST_STEPS * _TRIAL_GAMES:
        count //= 10
    return count
