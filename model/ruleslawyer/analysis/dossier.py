"""Everything that the analysis pages say about one game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial

from ruleslawyer.analysis import catalogue
from ruleslawyer.analysis.affordable import charts_of, laps, odds_of
from ruleslawyer.analysis.best import with_best_play
from ruleslawyer.analysis.conflicts import with_matrix
from ruleslawyer.analysis.job import Job, Options
from ruleslawyer.analysis.ladder import with_ladder
from ruleslawyer.analysis.nearby import by_parameters, by_players
from ruleslawyer.analysis.no_roles import with_no_roles
from ruleslawyer.analysis.rulings import with_rulings
from ruleslawyer.analysis.sweep import Sweep
from ruleslawyer.analysis.teams import wins_together
from ruleslawyer.analysis.verdicts import blank_report, searched
from ruleslawyer.errors import BadInput
from ruleslawyer.explore.solver import OutOfWork
from ruleslawyer.ir.program import Choose, Picker, walk
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.lowering.loader import load
from ruleslawyer.lowering.policies import NO_SLIPS
from ruleslawyer.lowering.spec import Choices
from ruleslawyer.results import Game, Report, Rung, counted

# The rulings take a search for each erratum and each reading, so larger games go without them.
MOST_STATES_FOR_DETAIL = 1_000_000
_MOST_MOVES_TO_TRY_BEST_PLAY, _BEST_PLAY_WORK = 100_000_000, 30_000_000
_MOST_STATES_WITH_LOOPS = 10_000_000
_LADDER_EFFORT = 10


@dataclass(frozen=True)
class Edition:
    """The game for one number of players."""

    verified: Report
    odds: Report  # under the typical policy
    balance: Report
    has_choices: bool
    ladder: tuple[Rung, ...] = ()  # for a cooperative game
    best: Report | None = None
    no_roles: Report | None = None
    conflicts: Report | None = None
    rulings: Report | None = None

    @property
    def players(self) -> int:
        return self.verified.players

    @property
    def unknowns(self) -> tuple[str, ...]:
        reports = (
            self.verified,
            self.odds,
            self.balance,
            self.best,
            self.no_roles,
            self.conflicts,
            self.rulings,
        )
        return tuple(dict.fromkeys(doubt for report in reports if report for doubt in report.unknowns))

    @property
    def open_claims(self) -> list[str]:
        """A claim can stay unknown although the search is complete."""
        names = [one.id for one in self.verified.checks if one.verdict == "unknown" != one.expected]
        return [f"No verdict on {', '.join(names)}."] if names else []


@dataclass(frozen=True)
class Dossier:
    name: str  # the name or path that a command line needs
    editions: tuple[Edition, ...]
    sweeps: tuple[Sweep, ...] = ()
    turns: int | None = None
    time_limit: float | None = None
    skipped: tuple[int, ...] = ()  # player counts

    @property
    def game(self) -> Game:
        return self.editions[0].verified.game


def player_counts(game: str) -> tuple[int, ...]:
    files = catalogue.find(game)
    return load(files.spec, files.claims, Choices()).player_counts


def gather(game: str, counts: Sequence[int], options: Options, *, may_skip: bool = False) -> Dossier:
    """The limits in `options` hold for each search by itself."""
    jobs = [partial(_job, catalogue.find(game), options, players) for players in counts]
    editions: tuple[Edition, ...] = ()
    for job in jobs:
        if may_skip and _outgrows_its_loops(editions):
            break
        editions += (_edition(job),)
    sweeps = by_parameters(jobs[0](), editions[0].odds) if editions[0].verified.stats.complete else []
    sweeps += [by_players([edition.odds for edition in editions])] if len(editions) > 1 else []
    skipped = tuple(counts[len(editions) :])
    return Dossier(game, editions, tuple(sweeps), options.get("turns"), options.get("time_limit"), skipped)


def _outgrows_its_loops(editions: Sequence[Edition]) -> bool:
    """Whether the next count will be too large to search for endless play, going by the last two."""
    if len(editions) < 2 or laps(editions[-1].verified) == 1:
        return False
    before, last = (edition.verified.stats.states for edition in editions[-2:])
    return last * last > _MOST_STATES_WITH_LOOPS * before


def _job(files: catalogue.Files, options: Options, players: int) -> Job:
    own: Options = {**options, "players": players}
    if progress := options.get("on_progress"):
        own["on_progress"] = lambda doing: progress(f"{files.name}, {counted(players, 'player')}: {doing}")
    return Job.of(files, own)


def _edition(new_job: Callable[[], Job]) -> Edition:
    """A new job has the whole time limit."""
    job = new_job()
    verified, typical = searched(job, "verify", list(job.spec.claims)), job.spec.typical
    statements = (stmt for step in job.reducible(Purpose()).steps for stmt in walk(step.body))
    has_choices = any(isinstance(stmt, Choose) and stmt.picker is Picker.PLAYER for stmt in statements)
    edition = Edition(
        verified, odds_of(new_job(), typical, verified), charts_of(new_job(), typical, verified), has_choices
    )
    if verified.stats.complete and has_choices:
        if wins_together(job.reducible(Purpose(policy="random", strict=True))):
            edition = _with_guarantees(edition, new_job)
        if verified.stats.transitions <= _MOST_MOVES_TO_TRY_BEST_PLAY:
            edition = replace(edition, best=_best(new_job(), slips=0 if edition.ladder else None))
    if verified.stats.states > MOST_STATES_FOR_DETAIL:
        return edition
    blank = partial(blank_report, job)
    rulings = blank("rulings")
    if job.spec.errata or any(setting.kind == "reading" for setting in job.spec.settings.values()):
        rulings = with_rulings(new_job(), rulings, typical)
    return replace(edition, conflicts=with_matrix(new_job(), blank("conflicts")), rulings=rulings)


def _with_guarantees(edition: Edition, new_job: Callable[[], Job]) -> Edition:
    random = (
        edition.odds if edition.odds.policy == "random" else odds_of(new_job(), "random", edition.verified)
    )
    wins = {name: value for name, value in random.measures.items() if name == "win" and value.is_chance}
    ladder = with_ladder(new_job(), replace(random, measures=wins), effort=_LADDER_EFFORT).ladder
    # The strategy takes the rung's moves again, and a fixed effort more to narrow its bounds.
    is_quick = any(rung.name == "no roles" and rung.win for rung in ladder)
    return replace(edition, ladder=ladder, no_roles=_no_roles(new_job()) if is_quick else None)


def _best(job: Job, slips: int | None) -> Report | None:
    try:
        return with_best_play(job, blank_report(job, "odds"), slips, NO_SLIPS, most_work=_BEST_PLAY_WORK)
    except (OutOfWork, BadInput):  # or one step has more ways than the solver can list
        return None


def _no_roles(job: Job) -> Report:
    return with_no_roles(job, blank_report(job, "odds"), parts=False)
