"""verify new"""

import os
import shlex

import click

from ruleslawyer.cli.options import HELP
from ruleslawyer.cli.play import show


@click.command("new", context_settings=HELP)
@click.argument("name", nargs=-1, required=True, metavar="NAME")
def command(name: tuple[str, ...]) -> int:
    """Writes a small working game to edit: spec/NAME.py, and proofs/NAME_claims.py. It replaces no file.

    If NAME is a path that ends in .py, the spec goes there, with its claims beside it.
    """
    from ruleslawyer.analysis.lock import LOCK
    from ruleslawyer.analysis.runs import RUNS, own_specs
    from ruleslawyer.analysis.starter import start
    from ruleslawyer.cli.commands import command_named
    from ruleslawyer.reports.layout import columns

    is_first = not (os.path.lexists(LOCK) or os.path.lexists(RUNS) or own_specs())
    started = start(" ".join(name))
    typed = started.spec.as_posix() if command_named(started.name) else started.name
    game = (
        shlex.quote(f"./{typed}" if typed.startswith("-") else typed)
        if not typed.replace("-", "_").isidentifier()
        else typed
    )
    show(
        [
            f"Wrote {started.spec.as_posix()}, the rules.",
            f"Wrote {started.claims.as_posix()}, what should be true of them.",
        ]
    )
    is_listed = started.spec in own_specs().values()
    if is_first and is_listed:
        _lock()
        show([f"Wrote {LOCK}, the results that 'verify ci' compares with."])
    if started.hides:
        show([f"In this folder, {started.name} now means your game, and not the bundled one."])
    if is_listed and os.path.lexists(RUNS):
        show([f"For 'verify ci' to check it, add this to {RUNS}:", "  [[run]]", f'  game = "{started.name}"'])
    steps = [
        (f"verify {game}", "look for holes, and check the claims"),
        (f"verify play {game}", "play it"),
        (f"verify odds {game}", "see who wins how often"),
    ]
    if is_listed:
        steps += [("verify ci", "see what an edit changed")] * is_first
        steps += [("verify ci --accept", "keep the present results to compare with")]
    show(["", "Next:", *columns(steps, 2)])
    return 0


def _lock() -> None:
    from ruleslawyer import api
    from ruleslawyer.cli.terminal import Terminal

    terminal = Terminal()
    try:
        api.ci(accept=True, on_progress=terminal.progress)
    finally:
        terminal.clear()
