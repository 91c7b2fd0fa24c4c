"""verify conform"""

from pathlib import Path
from typing import Any

import click

from ruleslawyer.cli.options import HELP
from ruleslawyer.cli.play import rule_options


@click.command(
    "conform", context_settings=HELP, params=rule_options("game", "form", "time_limit", "memory_limit")
)
@click.argument("log", required=False)
@click.option("--finished", is_flag=True, help="Fail on a game whose log ends before the game does.")
@click.option(
    "--save",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Keep the first failing game, as NAME.jsonl or test_NAME.py.",
)
@click.option("--sample", type=click.IntRange(1), metavar="N", help="Print a log of N random games instead.")
@click.option("--seed", type=int, metavar="S", help="For --sample. Default: 0.")
def command(
    game: str, log: str | None, form: str, finished: bool, save: Path | None, sample: int | None,
    seed: int | None, **typed: Any,
) -> int:  # fmt: skip
    """Checks the play logs of a program against the rules of GAME, and names the first illegal step.

    LOG is a file of JSON Lines, or - for the standard input. --sample 1 shows what one looks like.
    """
    from ruleslawyer.analysis import catalogue
    from ruleslawyer.analysis.conform import cases
    from ruleslawyer.analysis.conform.checking import conformance
    from ruleslawyer.analysis.job import Job, Options
    from ruleslawyer.cli.terminal import Terminal
    from ruleslawyer.reports.conform import conform_json, conform_text

    options = Options(**typed)  # type: ignore[typeddict-item]
    if sample and not (log or finished or save):
        return _print_sample(game, options, sample, seed or 0)
    if sample or seed is not None or log is None:
        raise click.UsageError("give either a LOG to check, or --sample N to print one")
    if save:
        cases.check_can_save(save)
    terminal, files = Terminal(), catalogue.find(game)
    options["on_progress"] = terminal.progress
    try:
        checked = conformance(files, log, options, finished=finished)
    finally:
        terminal.clear()
    terminal.show(conform_json(checked) if form == "json" else conform_text(checked))
    if save and checked.case:
        cases.save_failure(save, Job.of(files, options), checked)
        terminal.progress(f"Saved in {save}.", at_once=True)
        terminal.clear()
    return checked.exit_code


def _print_sample(game: str, options: Any, games: int, seed: int) -> int:
    from ruleslawyer.analysis import catalogue
    from ruleslawyer.analysis.conform.writing import as_line, sample
    from ruleslawyer.analysis.job import Job
    from ruleslawyer.analysis.playing.stage import Stage
    from ruleslawyer.budget import LimitReached

    try:
        for entry in sample(Stage(Job.of(catalogue.find(game), options), "random"), games, seed):
            print(as_line(entry))
    except LimitReached as limit:
        click.echo(f"Stopped at {limit}.", err=True)
        return 3
    return 0
