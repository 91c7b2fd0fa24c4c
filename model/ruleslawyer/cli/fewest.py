"""verify fewest"""

from typing import Any

import click

from ruleslawyer.cli.options import HELP, common_options


@click.command("fewest", context_settings=HELP)
@common_options
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
@click.option("--seat", metavar="SEAT", help="Who must win: 0 or Ann, 1 or Bob, and so on. Default: anyone.")
@click.option("--upto", type=int, metavar="N", help="The largest total of the parameters to try.")
def command(
    game: str, names: tuple[str, ...], seat: str | None, upto: int | None, form: str, **options: Any
) -> int:
    """Finds the least of a measure, or the smallest parameters, with which some play of GAME wins.

    Each NAME is a measure, a parameter or 'turns'. Several parameters are made small together.
    """
    from ruleslawyer import api
    from ruleslawyer.cli.terminal import Terminal
    from ruleslawyer.reports.fewest import fewest_json, fewest_text

    terminal = Terminal()
    try:
        found = api.fewest(game, *names, seat=seat, upto=upto, on_progress=terminal.progress, **options)
    finally:
        terminal.clear()
    terminal.show(fewest_json(found) if form == "json" else fewest_text(found))
    return found.exit_code
