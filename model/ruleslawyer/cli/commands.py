"""The commands, and the exit status that each outcome gets."""

import errno
import gc
import io
import os
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any, NoReturn

import click

from ruleslawyer.cli.options import HELP, format_option, odds_options, report_options

if TYPE_CHECKING:
    from ruleslawyer.results import Report

_BAD_INPUT, _OUR_FAULT, _INTERRUPTED, _PIPE_CLOSED = 2, 4, 130, 141


def _report(command: str, game: str, form: str, watch: bool, **options: Any) -> int:
    once = partial(_report_once, command, game, form, options)
    if watch:
        from ruleslawyer.cli import watching

        watching.watch(game, once, _refuse)
    return once(lambda: None)


def _report_once(
    command: str, game: str, form: str, options: dict[str, Any], heed: Callable[[], None]
) -> int:
    from ruleslawyer import api
    from ruleslawyer.cli.terminal import Terminal
    from ruleslawyer.reports import text
    from ruleslawyer.results import Finding, Game

    terminal, shown = Terminal(), set[str]()

    def show_at_once(game: Game, finding: Finding) -> None:
        if finding.accepted is None and form == "text":
            shown.add(finding.id)
            terminal.show(text.finding_text(game, finding) + "\n")
        elif finding.accepted is None:
            terminal.progress(f"Found {finding.id}", at_once=True)

    def progress(doing: str) -> None:
        heed()
        terminal.progress(doing)

    try:
        report: Report = getattr(api, command)(game, on_progress=progress, on_finding=show_at_once, **options)
    finally:
        terminal.clear()
    terminal.show(text.report_text(report, shown) if form == "text" else _formatted(report, game, form))
    return report.exit_code


def _formatted(report: "Report", game: str, form: str) -> str:
    from ruleslawyer.analysis import catalogue
    from ruleslawyer.analysis.outline import Outline
    from ruleslawyer.reports import data, markdown, sarif

    if form == "sarif":
        return sarif.report_sarif(report, Outline(catalogue.find(game)))
    return markdown.report_markdown(report) if form == "markdown" else data.report_json(report)


@click.command(context_settings=HELP, options_metavar="[OPTIONS]")
@report_options
@click.option("--only", multiple=True, metavar="CLAIM", help="Check only this claim.")
@click.version_option(package_name="ruleslawyer", prog_name="ruleslawyer")
def verify(**options: Any) -> int:
    """Finds the holes in a game's rules, and checks each claim about it.

    GAME is a name from 'verify list', or the path of a spec.

    \b
    Other commands, each with its own --help:
      verify explore GAME     only the search: findings, and the size of the game
      verify odds GAME        the game's measures under a policy
      verify sweep GAME       the same, over a range of settings
      verify fewest GAME      the least of a measure or a parameter that still wins
      verify rulings GAME     how much each erratum and reading matters
      verify conflicts GAME   for each pair of rules, whether they can clash
      verify diff OLD NEW     what an edit to a spec does to the game
      verify ci               the runs listed in proofs/, compared with proofs/lock.json
      verify report           the analysis as pages, into --out DIR
      verify play GAME        play in the terminal, or settle an argument from a position
      verify replay FILE      step through a saved play or a finding
      verify new NAME         a small working spec to start from
      verify cover GAME BOOK  the sentences of a rulebook that no rule cites
      verify conform GAME LOG whether a program's play logs follow the rules
      verify export GAME      the game for Z3, Graphviz or Storm
      verify list             the games, with their settings and errata

    \b
    Exit status: 0 all as expected, 1 a finding or another verdict, 2 bad input,
    3 something stayed unknown, 4 a fault of this program.
    """
    return _report("verify", **options)


@click.command(context_settings=HELP)
@report_options
def explore(**options: Any) -> int:
    """Searches every play of GAME for findings, and says how large the game is."""
    return _report("explore", **options)


@click.command(context_settings=HELP)
@report_options
@odds_options
@click.option("--balance", is_flag=True, help="Also chart seats, endings, length, scores and cards.")
def odds(**options: Any) -> int:
    """Works out the measures of GAME when everyone follows one policy."""
    return _report("odds", **options)


@click.command(context_settings=HELP)
@report_options
@click.option("--policy", metavar="NAME", help="How everyone plays. Default: the spec's typical policy.")
def rulings(**options: Any) -> int:
    """Says how much each erratum and each reading of GAME matters, with the shortest play that shows it."""
    return _report("rulings", **options)


@click.command(context_settings=HELP)
@report_options
def conflicts(**options: Any) -> int:
    """Says for each pair of rules of GAME whether they can clash."""
    return _report("conflicts", **options)


@click.command("list", context_settings=HELP)
@format_option
def list_games(form: str) -> int:
    """Lists the bundled games and those in ./spec."""
    from ruleslawyer import api
    from ruleslawyer.reports import data, text

    print(
        (data.games_json if form == "json" else text.games_text)(
            api.list_games(lambda error: _complain(f"Left out: {error}", 0))
        ),
        flush=True,
    )
    return 0


_COMMANDS = {command.name or "": command for command in (explore, odds, rulings, conflicts, list_games)}
# Each of these is the `command` of the module with its name, which is imported only when it is run.
_IN_MODULES = (
    "ci", "conform", "cover", "diff", "export", "fewest", "new", "play", "replay", "report", "sweep",
)  # fmt: skip


def command_named(name: str) -> click.Command | None:
    return import_module(f"ruleslawyer.cli.{name}").command if name in _IN_MODULES else _COMMANDS.get(name)


def run(args: Sequence[str]) -> int:
    """Runs one command line, and gives its exit status."""
    from ruleslawyer.errors import BadInput, EngineFault

    command = command_named(args[0].lower()) if args else None
    name, rest = (f"verify {command.name}", args[1:]) if command else ("verify", args or ["--help"])
    try:
        with (command or verify).make_context(name, list(rest)) as context:
            return int(context.command.invoke(context))
    except click.exceptions.Exit as done:
        return done.exit_code if args else _BAD_INPUT
    except click.UsageError as error:
        return _complain(f"error: {error.format_message()}\n{_usage_hint(name, args)}", _BAD_INPUT)
    except BadInput as error:
        return _refuse(error)
    except KeyboardInterrupt:
        return _complain("Stopped.", _INTERRUPTED)
    except BrokenPipeError:
        return _PIPE_CLOSED
    except MemoryError:
        return _complain(
            "unknown: the machine ran out of memory. A lower --memory-limit keeps what was found.", 3
        )
    except Exception as error:
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            return _complain(f"error: cannot write the output: {error.strerror}", _BAD_INPUT)
        if os.environ.get("RULESLAWYER_DEBUG"):
            raise
        cause = error if isinstance(error, EngineFault) else repr(error)
        return _complain(
            f"This is a fault of ruleslawyer, not of the spec, and no verdict stands: {cause}", _OUR_FAULT
        )


def _usage_hint(name: str, args: Sequence[str]) -> str:
    from ruleslawyer.errors import suggestion

    return (name == "verify" and suggestion(args[0], [*_COMMANDS, *_IN_MODULES])) or f"See '{name} --help'."


def _refuse(error: Exception) -> int:
    return _complain(str(error) if hasattr(error, "code") else f"error: {error}", _BAD_INPUT)


def _complain(message: str, status: int) -> int:
    from ruleslawyer.reports.layout import joined

    print(joined(message.split("\n")), file=sys.stderr)
    return status


def main() -> NoReturn:
    # NumPy would start a thread for each core, for linear algebra that we never do.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(100_000)  # lowering makes many small objects and next to no garbage
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")
    status = run(sys.argv[1:])
    with suppress(OSError):
        sys.stdout.flush()
    # Tidying up gigabytes takes time, and after Ctrl-C a compiler thread may still be running.
    os._exit(status)
