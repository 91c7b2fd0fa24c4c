"""The options that the commands share, and how their values are read."""

import re
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

F = TypeVar("F", bound=Callable[..., Any])
HELP = {"help_option_names": ["-h", "--help"], "max_content_width": 110}


def _settings(_: click.Context, __: click.Parameter, typed: tuple[str, ...]) -> dict[str, str]:
    settings: dict[str, str] = {}
    for one in typed:
        name, _equals, value = (part.strip() for part in one.partition("="))
        if not name or not value:
            raise click.BadParameter(f"'{one}' is not of the form NAME=VALUE")
        if settings.setdefault(name, value) != value:
            raise click.BadParameter(f"{name} is set twice")
    return settings


def _size(_: click.Context, __: click.Parameter, typed: str | None) -> int | None:
    if typed is None:
        return None
    if not (match := re.fullmatch(r"\s*(\d{1,15}(?:\.\d+)?)\s*(?:([kmgt])i?b?|b)\s*", typed.lower())):
        raise click.BadParameter(f"'{typed}' is not a size with a unit, such as 500M or 2G")
    return int(float(match[1]) * 1024 ** " kmgt".index(match[2] or " "))


def _formats(*names: str) -> Callable[[F], F]:
    choice = click.Choice(names, case_sensitive=False)
    return click.option("--format", "form", type=choice, default="text", help="How to print.")


def format_option(command: F) -> F:
    return _formats("text", "json")(command)


def report_format_option(command: F) -> F:
    return _formats("text", "json", "markdown", "sarif")(command)


_LIMITS = [
    click.option("--threads", type=int, metavar="N", help="Default: one for each core."),
    click.option("--time-limit", type=float, metavar="SECONDS", help="Then answer unknown. Default: none."),
    click.option(
        "--memory-limit", metavar="SIZE", callback=_size, help="Such as 2G. Default: 75% of what is free."
    ),
]

_COMMON = [
    click.argument("game"),
    click.option(
        "--players", type=int, metavar="N", help="How many play. Default: the game's smallest count."
    ),
    click.option(
        "--set",
        "settings",
        multiple=True,
        metavar="NAME=VALUE",
        callback=_settings,
        help="Set a parameter or reading.",
    ),
    click.option("--without", multiple=True, metavar="ERRATUM", help="Leave an erratum out."),
    click.option("--as-printed", is_flag=True, help="Leave every erratum out."),
    click.option(
        "--engine",
        type=click.Choice(["auto", "explore", "z3", "interpreter"], case_sensitive=False),
        default="auto",
        help="Default: auto, the explorer and Z3 together.",
    ),
    click.option(
        "--symmetry/--no-symmetry", default=True, help="Count positions that differ only by seats once."
    ),
    click.option("--turns", type=int, metavar="N", help="Search only this deep."),
    *_LIMITS,
]

_ODDS = [
    click.option(
        "--policy",
        metavar="NAME",
        help="random (the default), best, no-roles or the spec's own; with commas, one for each seat.",
    ),
    click.option("--slips", type=int, metavar="K", help="Best play, when K choices may be spoilt."),
    click.option("--slip-chance", default="0", metavar="P", help="Each choice is random with this chance."),
    click.option("--samples", type=int, metavar="N", help="Estimate from this many simulated games."),
    click.option("--seed", type=int, metavar="S", help="For --samples. Default: 0."),
]


def _with(options: Sequence[Callable[[F], F]], command: F) -> F:
    for option in reversed(options):
        command = option(command)
    return command


def limit_options(command: F) -> F:
    return _with(_LIMITS, command)


def odds_options(command: F) -> F:
    return _with(_ODDS, command)


def sweep_options(command: F) -> F:
    return _with([*_COMMON, *_ODDS], _formats("text", "json", "csv", "markdown")(command))


def common_options(command: F) -> F:
    """A game and how to search it, for a command that prints text or JSON."""
    return _with(_COMMON, format_option(command))


def report_options(command: F) -> F:
    """The same, for a command whose result is a Report, which has every format."""
    watch = click.option("--watch", is_flag=True, help="Run again whenever the spec or its claims are saved.")
    return _with([*_COMMON, watch], report_format_option(command))
