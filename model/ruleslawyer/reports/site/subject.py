"""A game's dossier with its place in the site, and the phrases that its pages share."""

import shlex
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ruleslawyer.analysis.dossier import MOST_STATES_FOR_DETAIL, Dossier, Edition
from ruleslawyer.reports.site.document import Badge, Block, Command, Link, Page, Paragraph, Tone
from ruleslawyer.results import Check, Citation, Finding, Game, Stats, counted

MENU = {
    "index": "Answers",
    "faq": "FAQ",
    "plays": "Plays",
    "matrix": "Conflicts",
    "odds": "Odds",
    "strategies": "Strategies",
    "balance": "Balance",
    "sweep": "Sweep",
    "rules": "Rules",
}
INTERVALS = "In brackets is a 95% confidence interval."
_TONES: dict[str, Tone] = {"proved": "good", "refuted": "bad", "unknown": "doubt"}


@dataclass(frozen=True)
class Subject:
    dossier: Dossier
    folder: str

    @property
    def game(self) -> Game:
        return self.dossier.game

    @property
    def editions(self) -> tuple[Edition, ...]:
        return self.dossier.editions

    @property
    def columns(self) -> list[str]:
        return [players(edition) for edition in self.editions]

    def link(self, text: str, page: str) -> Link:
        return Link(text, f"{self.folder}/{page}")

    def page(self, name: str, title: str, blocks: Sequence[Block], chapter: str = "") -> Page:
        menu = [self.link(text, page) for page, text in MENU.items()]
        return Page(f"{self.folder}/{name}", title, blocks, self.game.title, menu, chapter)

    def turns(self, number: int) -> str:
        return counted(number, self.game.turn)

    def command(self, verb: str, edition: Edition | None, *more: str) -> Command:
        dossier = self.dossier
        words = ["verify", *verb.split(), dossier.name]
        words += [*(("--players", str(edition.players)) if edition else ()), *more]
        words += [] if dossier.turns is None else ["--turns", str(dossier.turns)]
        words += [] if dossier.time_limit is None else ["--time-limit", f"{dossier.time_limit:g}"]
        return Command(shlex.join(words))

    def too_large(self, verb: str, what: str, edition: Edition) -> list[Block]:
        why = f"With {players(edition)} the game has more than {MOST_STATES_FOR_DETAIL:,} positions"
        return [
            Paragraph(f"{why}, so these pages leave out {what}. To work it out:"),
            self.command(verb, edition),
        ]

    def skipped(self) -> list[Block]:
        counts = listed([*map(str, self.dossier.skipped)], "or")
        words = f"These pages say nothing about {counts} players, where the game is large and can repeat."
        return [Paragraph(words, is_warning=True)] if counts else []

    def estimates(self) -> list[Block]:
        return [
            Paragraph(
                f"With {players(edition)} the figures are estimated from {counted(games, 'simulated game')}, "
                f"since the exact ones take long. {INTERVALS}"
            )
            for edition in self.editions
            if (games := edition.odds.stats.samples)
        ]

    def warnings(self) -> list[Block]:
        """A reader may open or print any one page, so each says where the search fell short."""
        return [
            Paragraph(
                f"With {players(edition)} the search is incomplete: it covers every play of up to "
                f"{self.turns(edition.verified.stats.turns_covered)}, and longer plays may hold more.",
                is_warning=True,
            )
            for edition in self.editions
            if not edition.verified.stats.complete
        ]


def players(edition: Edition) -> str:
    return counted(edition.players, "player")


def sampling(stats: Stats) -> tuple[str, ...]:
    """The options that give the same estimates."""
    return ("--samples", str(stats.samples), "--seed", str(stats.seed)) if stats.samples else ()


def with_players(editions: Iterable[Edition]) -> str:
    counts = [str(edition.players) for edition in editions]
    return f"{listed(counts, 'or')} player{'s' * (counts != ['1'])}"


def listed(words: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(words[:-1])} {last} {words[-1]}" if len(words) > 1 else "".join(words)


def capital(words: str) -> str:
    return words[:1].upper() + words[1:]


def as_title(name: str) -> str:
    return capital(name.replace("_", " "))


def source_of(rule: Citation) -> str:
    return rule.source or as_title(rule.name)


def sources_of(finding: Finding) -> str:
    return " + ".join(dict.fromkeys(map(source_of, finding.rules)))


def verdict(check: Check) -> Badge:
    if check.is_vacuous:
        return Badge(f"{check.verdict}, vacuously", "doubt")
    return Badge(check.verdict, _TONES[check.verdict])


def is_hole(finding: Finding) -> bool:
    return finding.kind in ("gap", "conflict")


def saw_everything(edition: Edition) -> bool:
    """An open hole may stop play, and hide whatever lies behind it."""
    return edition.verified.stats.complete and not any(map(is_hole, edition.verified.findings))
