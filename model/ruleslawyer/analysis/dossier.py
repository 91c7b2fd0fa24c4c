"""Everything that the analysis pages say about one game."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from ruleslawyer.analysis import catalogue
from ruleslawyer.analysis.job import Options
from ruleslawyer.lowering.loader import load
from ruleslawyer.lowering.spec import Choices
from ruleslawyer.results import Game, Report, counted

# The rulings take a search for each erratum and each reading, so larger games go without them.
MOST_STATES_FOR_DETAIL = 1_000_000


class Commands(NamedTuple):
    """The functions of the API that have these names."""

    verify: Callable[..., Report]
    odds: Callable[..., Report]
    conflicts: Callable[..., Report]
    rulings: Callable[..., Report]


@dataclass(frozen=True)
class Edition:
    """The game for one number of players."""

    verified: Report
    odds: Report  # under the typical policy
    conflicts: Report | None = None
    rulings: Report | None = None

    @property
    def players(self) -> int:
        return self.verified.players

    @property
    def unknowns(self) -> tuple[str, ...]:
        reports = filter(None, (self.verified, self.odds, self.conflicts, self.rulings))
        return tuple(dict.fromkeys(doubt for report in reports for doubt in report.unknowns))

    @property
    def open_claims(self) -> list[str]:
        """A claim can stay unknown although the search is complete."""
        names = [one.id for one in self.verified.checks if one.verdict == "unknown" != one.expected]
        return [f"No verdict on {', '.join(names)}."] if names else []


@dataclass(frozen=True)
class Dossier:
    name: str  # the name or path that a command line needs
    editions: tuple[Edition, ...]
    turns: int | None = None
    time_limit: float | None = None

    @property
    def game(self) -> Game:
        return self.editions[0].verified.game


def player_counts(game: str) -> tuple[int, ...]:
    files = catalogue.find(game)
    return load(files.spec, files.claims, Choices()).player_counts


def gather(game: str, counts: Sequence[int], commands: Commands, options: Options) -> Dossier:
    """The limits in `options` hold for each command by itself."""
    editions = tuple(_edition(game, players, commands, options) for players in counts)
    return Dossier(game, editions, options.get("turns"), options.get("time_limit"))


def _edition(game: str, players: int, commands: Commands, options: Options) -> Edition:
    files = catalogue.find(game)
    spec = load(files.spec, files.claims, Choices(players))
    own: Options = {**options, "players": players}
    if progress := options.get("on_progress"):
        own["on_progress"] = lambda doing: progress(f"{spec.title}, {counted(players, 'player')}: {doing}")
    verified = commands.verify(game, **own)
    has_odds = verified.policy == spec.typical
    edition = Edition(verified, verified if has_odds else commands.odds(game, policy=spec.typical, **own))
    if verified.stats.states > MOST_STATES_FOR_DETAIL:
        return edition
    return replace(edition, conflicts=commands.conflicts(game, **own), rulings=commands.rulings(game, **own))
