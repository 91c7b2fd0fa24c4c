"""verify replay: steps through a saved play, or the play of a finding or a claim."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from ruleslawyer.cli.options import HELP
from ruleslawyer.cli.play import read_line, rule_options, show

if TYPE_CHECKING:
    from ruleslawyer.analysis.job import Job, Options
    from ruleslawyer.analysis.playing.views import Facts
    from ruleslawyer.results import Check, Finding, Game, Move


@click.command("replay", context_settings=HELP, params=rule_options("turns", "time_limit"))
@click.argument("source", metavar="FILE | GAME")
@click.argument("name", metavar="[ID]", required=False)
@click.option("--game", metavar="GAME", help="With FILE: follow it under this spec instead.")
@click.option(
    "--save",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="With ID: keep the play. NAME.jsonl is a log, and test_NAME.py a test.",
)
def command(source: str, name: str | None, game: str | None, save: Path | None, **typed: Any) -> int:
    """Steps through the saved play in FILE, or through the play of the finding or claim ID of GAME.

    A saved play is followed under the rules as they are now. Exit status 1 means that it no longer fits.
    """
    from ruleslawyer.analysis.job import Options

    options = Options(**typed)  # type: ignore[typeddict-item]
    if name is None and (save or options["turns"] is not None or options["time_limit"] is not None):
        raise click.UsageError("--save, --turns and --time-limit go with GAME ID, not with a saved play")
    if name is not None and game:
        raise click.UsageError("--game goes with a saved play")
    return _saved(Path(source), game, options) if name is None else _found(source, name, save, options)


def _saved(path: Path, game: str | None, typed: Options) -> int:
    from ruleslawyer.analysis import catalogue
    from ruleslawyer.analysis.job import Job
    from ruleslawyer.analysis.playing.following import follow
    from ruleslawyer.analysis.playing.saved import load
    from ruleslawyer.analysis.playing.stage import Stage
    from ruleslawyer.analysis.playing.views import facts
    from ruleslawyer.errors import BadInput
    from ruleslawyer.reports.playing import hole_lines, misfit_lines

    if path.suffix == ".py" or (not path.exists() and str(path) in catalogue.known_games()):
        raise BadInput(f"name a finding or a claim too, as in 'verify replay {path} ID'")
    saved = load(path)
    stage = Stage(Job.of(catalogue.find(game or saved.game), saved.options_with(typed)), "random")
    followed, described = follow(stage, saved), stage.job.game
    show([f"{described.title}: the play in {path}"])
    _step_through(described, [(one.move, facts(stage, one.end, brief=True)) for one in followed.passages])
    if followed.passages and (hole := followed.passages[-1].hole):
        show(hole_lines(described, hole))
    if followed.misfit:
        show(misfit_lines(described, followed.passages[-1].move, followed.misfit))
        return 1
    show(["", "The whole play fits the rules."])
    return 0


def _found(game: str, name: str, path: Path | None, options: Options) -> int:
    from dataclasses import replace

    from ruleslawyer.analysis import catalogue
    from ruleslawyer.analysis.conform import cases
    from ruleslawyer.analysis.job import Job
    from ruleslawyer.analysis.playing.saved import check_can_save, record_found, save
    from ruleslawyer.errors import BadInput
    from ruleslawyer.reports.layout import wrapped
    from ruleslawyer.reports.text import finding_text
    from ruleslawyer.results import Finding

    job = Job.of(catalogue.find(game), options)
    is_case = path is not None and path.suffix.lower() in cases.SUFFIXES
    if path:
        (cases.check_can_save if is_case else check_can_save)(path)
    found, is_settled = _look_up(job, game, name)
    if path and is_case:
        cases.save_found(path, job, found)
    if not (play := found.play):
        if not is_case:
            raise BadInput(f"{found.id} has no play to step through")
        show([f"Saved in {path}."])
        return 0
    if path and not is_case:
        save(path, record_found(game, job, play))
    show([f"{job.spec.title}: the play of {found.id}"])
    _step_through(job.game, [(move, _facts(move)) for move in play.moves])
    if play.repeats_from is not None:
        show(["", f"From here the last {len(play.moves) - play.repeats_from} of these steps repeat."])
    if isinstance(found, Finding):
        bare = replace(found, play=None, settled_by=() if is_settled else found.settled_by)
        show(["", *finding_text(job.game, bare).split("\n")])
        show(f"  Settled by the erratum {rule.name}." for rule in found.settled_by if is_settled)
    else:
        show(["", *wrapped(f"{found.id}: {found.text}", f"{found.verdict}  ")])
    show([f"Saved in {path}."] if path else [])
    return 0


def _look_up(job: Job, game: str, name: str) -> tuple[Finding | Check, bool]:
    """Also says whether it is a hole that an erratum in force settles."""
    from ruleslawyer import api
    from ruleslawyer.analysis.playing.stage import named
    from ruleslawyer.cli.terminal import Terminal
    from ruleslawyer.errors import BadInput
    from ruleslawyer.lowering.spec import plain_name

    terminal = Terminal()
    options = job.options.copy()
    options["on_progress"] = terminal.progress
    claims = [claim.name for claim in job.spec.claims]
    try:
        if plain_name(name) in map(plain_name, claims):
            return api.verify(game, only=[name], **options).checks[0], False
        report = api.explore(game, **options)
    finally:
        terminal.clear()
    known = {one.id: (one, one in report.settled) for one in (*report.settled, *report.findings)}
    try:
        return known[named(name, [(one, one) for one in (*known, *claims)], "finding or claim")]
    except BadInput as error:
        raise BadInput(" ".join([str(error), *report.unknowns])) from None


def _facts(move: Move) -> Facts:
    facts: Facts = {}
    for owner, name, value in move.table:
        facts.setdefault(owner, {})[name] = value
    return facts


def _step_through(game: Game, steps: Sequence[tuple[Move, Facts]]) -> None:
    from ruleslawyer.reports.playing import step_lines, table_lines

    at, pausing = 0, sys.stdin.isatty() and sys.stdout.isatty()
    while at < len(steps):
        move, facts = steps[at]
        show(lines := step_lines(game, move))
        at += 1
        if pausing and lines:
            show(table_lines(facts))
        if pausing and lines and at < len(steps):
            typed = read_line("Enter for the next step, or back, all or quit: ")
            if typed in ("quit", "q"):
                return
            at = max(0, at - 2) if typed in ("back", "b") else at
            pausing = typed not in (None, "all", "a")
