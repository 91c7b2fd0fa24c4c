"""verify sweep"""

from pathlib import Path
from typing import Any

import click

from ruleslawyer.cli.options import HELP, sweep_options


def _varied(_: click.Context, __: click.Parameter, typed: tuple[str, ...]) -> dict[str, str]:
    vary: dict[str, str] = {}
    for one in typed:
        name, _equals, values = (part.strip() for part in one.partition("="))
        if not name or not values:
            raise click.BadParameter(f"'{one}' is not of the form NAME=A,B,C or NAME=1..5")
        if name in vary:
            raise click.BadParameter(f"{name} is varied twice")
        vary[name] = values
    return vary


def _svg_file(_: click.Context, __: click.Parameter, path: Path | None) -> Path | None:
    if path and path.suffix.lower() != ".svg":
        raise click.BadParameter(f"a plot is SVG, so its name must end in .svg, and '{path}' does not")
    return path


@click.command("sweep", context_settings=HELP)
@click.option(
    "--vary",
    multiple=True,
    metavar="NAME=VALUES",
    callback=_varied,
    help="Such as red=3..7 or players=2,4. Also an erratum (on, off), policy, slips or slip-chance.",
)
@sweep_options
@click.option(
    "--plot",
    metavar="FILE.svg",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=_svg_file,
    help="Also draw the measures.",
)
@click.option("--scheduler", metavar="ADDRESS", help="Work out the points on this Dask cluster.")
@click.option("--fresh", is_flag=True, help="Do not go on from the points of an unfinished run.")
def command(game: str, vary: dict[str, str], plot: Path | None, form: str, **options: Any) -> int:
    """Works out the odds of GAME at every combination of the values that vary."""
    from ruleslawyer import api
    from ruleslawyer.cli.terminal import Terminal
    from ruleslawyer.files import write_text
    from ruleslawyer.reports import sweep

    terminal = Terminal()
    try:
        found = api.sweep(game, vary, on_progress=terminal.progress, **options)
    except KeyboardInterrupt:
        terminal.clear()
        click.echo("The same command goes on from the points that were finished.", err=True)
        raise
    finally:
        terminal.clear()
    try:
        terminal.show(getattr(sweep, f"sweep_{form}")(found))
    finally:
        if plot:
            from ruleslawyer.reports.sweep_plot import sweep_svg

            write_text(plot, sweep_svg(found))
    return found.exit_code
