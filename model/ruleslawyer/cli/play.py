"""verify play: a game at the terminal, or the outcomes of a written position."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ruleslawyer.cli.options import HELP, common_options

if TYPE_CHECKING:
    from ruleslawyer.analysis.job import Options
    from ruleslawyer.analysis.playing.session import Session
    from ruleslawyer.results import Move

_FILE = click.Path(path_type=Path)
_COMMANDS = "Type a number, or why, undo, look or quit."


def rule_options(*others: str) -> list[click.Parameter]:
    """Those of the common options that say which rules are in force, and the others named."""
    common = click.command()(common_options(lambda: None)).params
    return [one for one in common if one.name in ("players", "settings", "without", "as_printed", *others)]


@click.command("play", context_settings=HELP, params=rule_options("game"))
@click.option("--seat", metavar="NAME", help="Your seat, by name or by number from 0. Default: Ann.")
@click.option("--policy", metavar="NAME", help="How the others play. Default: the spec's typical policy.")
@click.option("--seed", type=int, metavar="N", help="Fixes the luck. Default: a new one, which is printed.")
@click.option("--save", type=_FILE, metavar="FILE", help="Keep the play, for 'verify replay'.")
@click.option("--from", "start", type=_FILE, metavar="FILE", help="Show the outcomes of a written position.")
@click.option("--all", "every", is_flag=True, help="With --from: show every outcome of each group.")
def command(
    game: str,
    seat: str | None,
    policy: str | None,
    seed: int | None,
    save: Path | None,
    start: Path | None,
    every: bool,
    **typed: Any,
) -> int:
    """Plays GAME against a policy, showing only what your seat may see.

    At each choice, type its number, or 'why' for what the rules bar, 'undo', 'look' or 'quit'.
    Exit status 1 means that play ran into a hole in the rules.
    """
    from random import randrange

    from ruleslawyer.analysis import catalogue
    from ruleslawyer.analysis.job import Job, Options
    from ruleslawyer.analysis.playing.saved import check_can_save
    from ruleslawyer.analysis.playing.session import Session
    from ruleslawyer.analysis.playing.stage import Stage

    options = Options(**typed)  # type: ignore[typeddict-item]
    if start and any(option is not None for option in (seat, policy, seed, save)):
        raise click.UsageError(
            "--from shows every outcome, so it takes no --seat, --policy, --seed or --save"
        )
    if start:
        return _settle(game, start, options, every=every)
    if every:
        raise click.UsageError("--all goes with --from")
    stage = Stage(Job.of(catalogue.find(game), options), policy)
    if save:
        check_can_save(save)
    session = Session(stage, stage.seat(seat or "0"), randrange(10**6) if seed is None else seed)
    return _Sitting(game, session, save).run()


def show(lines: Iterable[str]) -> None:
    from ruleslawyer.reports.layout import joined

    if text := joined(lines):
        print(text, flush=True)


def read_line(prompt: str, *, as_typed: bool = False) -> str | None:
    """None at the end of the input."""
    from ruleslawyer.errors import BadInput

    print(prompt, end="", flush=True)
    try:
        line = sys.stdin.readline()
    except UnicodeDecodeError as error:
        raise BadInput(f"the input is not {error.encoding} text") from error
    # A terminal has echoed what was typed, unless that was the end of the input.
    if not (line and sys.stdin.isatty()):
        show([line.strip()]) if line.strip() else print()
    return (line.strip() if as_typed else line.strip().casefold()) if line else None


def _settle(game: str, path: Path, options: Options, *, every: bool) -> int:
    from ruleslawyer.analysis import catalogue
    from ruleslawyer.analysis.job import Job
    from ruleslawyer.analysis.playing.outcomes import outcomes
    from ruleslawyer.analysis.playing.stage import Stage
    from ruleslawyer.analysis.playing.views import facts
    from ruleslawyer.analysis.playing.written import Written, position_of
    from ruleslawyer.reports.playing import outcome_lines, table_lines

    written = Written.read(path)
    if options["players"] is None:
        options["players"] = written.get("players")
    stage = Stage(Job.of(catalogue.find(game), options), "random")
    position = position_of(stage, written)
    with written.at("given"):
        found = outcomes(stage, position, written.given)
    show([f"{stage.spec.title}, from this position:", *table_lines(facts(stage, position, brief=True))])
    show(outcome_lines(stage.job.game, found, every=every))
    return 1 if any(group.hole for group in found.groups) else 0 if found.is_complete else 3


class _Sitting:
    def __init__(self, name: str, session: Session, save: Path | None) -> None:
        from ruleslawyer.results import seat_name

        self._name, self._session, self._save = name, session, save
        self._game, self._you = session.stage.job.game, seat_name(session.seat)

    def run(self) -> int:
        session = self._session
        self._keep()
        others = f"The others follow the policy {session.stage.policy}."
        show([f"{self._game.title}: you are {self._you}. {others} Seed {session.seed}.", _COMMANDS])
        self._tell(session.opening, begun=False)
        while session.latest.waiting or sys.stdin.isatty():
            typed = read_line("> " if session.latest.waiting else "Type undo, or press Enter to leave: ")
            if typed in (None, "quit", "q", "exit") or not (typed or session.latest.waiting):
                break
            self._obey(typed or "")
        if self._save:
            show([f"Saved in {self._save}."])
        return 1 if session.latest.hole else 0

    def _obey(self, typed: str) -> None:
        from ruleslawyer.reports.playing import step_lines, why_lines

        session = self._session
        offers = {str(at): offer for at, offer in enumerate(session.offers(), 1)}
        if typed in offers:
            moves = session.choose(offers[typed])
            self._keep()
            self._tell(moves, begun=True)
        elif typed.startswith("why") or typed == "w":
            barred = why_lines((offer.words, offer.barred_by) for offer in session.barred())
            show(barred or ["No rule bars anything here."])
        elif typed in ("undo", "u") and session.undo():
            self._keep()
            show(["Undone.", *step_lines(self._game, session.latest.move)])
            self._look()
        elif typed in ("undo", "u"):
            show(["There is nothing to undo."])
        elif typed in ("look", "l"):
            self._look()
        else:
            show(
                [
                    _COMMANDS.replace("a number", f"a number from 1 to {len(offers)}")
                    if offers
                    else "Type undo."
                ]
            )

    def _tell(self, moves: list[Move], *, begun: bool) -> None:
        from ruleslawyer.analysis.playing.session import MOST_IDLE_STEPS
        from ruleslawyer.reports.playing import hole_lines, step_lines

        for at, move in enumerate(moves):
            show(step_lines(self._game, move, begun=begun and not at))
        latest = self._session.latest
        if latest.waiting:
            self._look()
        elif latest.hole:
            show(hole_lines(self._game, latest.hole))
        elif not latest.ending:
            show(["", f"Stopped: {MOST_IDLE_STEPS:,} steps have gone by without a choice of yours."])

    def _look(self) -> None:
        from ruleslawyer.reports.playing import menu_lines, table_lines

        show(table_lines(self._session.table(), self._you))
        if prompt := self._session.latest.waiting:
            show(menu_lines(self._session.offers(), prompt.cards))

    def _keep(self) -> None:
        from ruleslawyer.analysis.playing.saved import record, save

        if self._save:
            save(self._save, record(self._name, self._session.stage, self._session.passages))
