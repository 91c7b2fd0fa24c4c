"""verify diff"""

from typing import Any

import click

from ruleslawyer.cli.options import HELP, common_options


@click.command("diff", context_settings=HELP)
@common_options
@click.argument("new", required=False)
@click.option(
    "--against", metavar="GIT_REF", help="Compare GAME as it was at this revision with GAME as it is."
)
@click.option("--policy", default="random", metavar="NAME", help="How everyone plays. Default: random.")
def command(game: str, new: str | None, form: str, **options: Any) -> int:
    """Says what an edit did to a game: from the spec GAME to the spec NEW, or since a git revision."""
    from ruleslawyer import api
    from ruleslawyer.cli.terminal import Terminal
    from ruleslawyer.reports.diff import diff_json, diff_text

    if form not in ("text", "json"):
        raise click.UsageError("a diff comes as text or json")
    terminal = Terminal()
    try:
        found = api.diff(game, new, on_progress=terminal.progress, **options)
    finally:
        terminal.clear()
    terminal.show(diff_json(found) if form == "json" else diff_text(found))
    return found.exit_code
