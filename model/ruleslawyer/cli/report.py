"""verify report: the analysis pages."""

from collections.abc import Sequence
from pathlib import Path

import click

from ruleslawyer.cli.options import HELP

_FRONT_PAGES = {"html": "index.html", "markdown": "README.md"}


@click.command("report", context_settings=HELP)
@click.argument("games", nargs=-1, metavar="[GAME]...")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    default="report",
    metavar="DIR",
    help="Where the pages go. Default: report.",
)
@click.option(
    "--format",
    "form",
    type=click.Choice(list(_FRONT_PAGES), case_sensitive=False),
    default="html",
    help="Default: html.",
)
@click.option(
    "--players", type=int, multiple=True, metavar="N", help="May be repeated. Default: every count."
)
@click.option("--turns", type=int, metavar="N", help="Search only this deep.")
@click.option("--time-limit", type=float, metavar="SECONDS", help="For each search. Then answer unknown.")
@click.option("--threads", type=int, metavar="N", help="Default: one for each core.")
@click.option("--check", is_flag=True, help="Write nothing, and exit with 1 if the pages are stale.")
@click.option("--force", is_flag=True, help="Overwrite files that are in the way.")
def command(
    games: tuple[str, ...],
    out: Path,
    form: str,
    players: tuple[int, ...],
    turns: int | None,
    time_limit: float | None,
    threads: int | None,
    check: bool,
    force: bool,
) -> int:
    """Writes the analysis of each GAME as pages that work from a folder, offline.

    Without a GAME it takes those in ./spec, or else the bundled ones.
    """
    from ruleslawyer.reports.layout import joined
    from ruleslawyer.reports.site import folder

    counts = sorted(set(players))
    options = {"--format": form, "--players": counts or None, "--turns": turns, "--time-limit": time_limit}
    if check:
        reasons = folder.staleness(out, games, options)
        stale = [f"{out} is stale:", *(f"  {one}" for one in reasons), "Write it again with 'verify report'."]
        print(joined(stale if reasons else [f"{out} is up to date."]))
        return int(bool(reasons))

    from ruleslawyer.analysis.dossier import gather
    from ruleslawyer.analysis.job import Options
    from ruleslawyer.cli.terminal import Terminal
    from ruleslawyer.reports.site.build import site_files

    # Whatever can be refused is refused before minutes of searching.
    record = folder.Record(dict(options), list(games), folder.fingerprint(games), {})
    plan = _plan(folder.chosen_games(games), counts, named=bool(games))
    earlier = folder.read_record(out)
    if not force:
        folder.refuse_strangers(out, [_FRONT_PAGES[form], *(earlier.files if earlier else ())])
    terminal = Terminal()
    limits = Options(turns=turns, time_limit=time_limit, threads=threads, on_progress=terminal.progress)
    try:
        dossiers = [gather(game, own, limits, may_skip=not games) for game, own in plan.items()]
    finally:
        terminal.clear()
    folder.publish(out, site_files(dossiers, form), record, force=force)
    doubts = [
        f"unknown  {dossier.game.title}, --players {edition.players}: {doubt}"
        for dossier in dossiers
        for edition in dossier.editions
        for doubt in (*edition.unknowns, *edition.open_claims)
    ]
    skipped = [
        f"Left out as too large: {dossier.name}, --players {count}. Name the game to include it."
        for dossier in dossiers
        for count in dossier.skipped
    ]
    terminal.show(joined([*doubts, *skipped, f"Wrote the pages. Start at {out / _FRONT_PAGES[form]}"]))
    return 3 if doubts else 0


def _plan(games: Sequence[str], wanted: Sequence[int], *, named: bool) -> dict[str, list[int]]:
    """Each game with its player counts. Only a game that was not named may drop out."""
    from ruleslawyer.analysis.dossier import player_counts
    from ruleslawyer.errors import BadInput

    plan = {game: [n for n in player_counts(game) if n in wanted or not wanted] for game in games}
    if unused := [n for n in wanted if not any(n in counts for counts in plan.values())]:
        raise BadInput(f"none of these games takes --players {unused[0]}: {', '.join(games)}")
    if named and (idle := [game for game, counts in plan.items() if not counts]):
        raise BadInput(f"{idle[0]} does not take --players {wanted[0]}")
    return {game: counts for game, counts in plan.items() if counts}
