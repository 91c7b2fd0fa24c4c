"""The comment at the top of each exported file."""

from collections.abc import Iterable

from ruleslawyer.reports.layout import inert
from ruleslawyer.results import Report, counted


def heading(report: Report) -> list[str]:
    game = report.game
    lines = [f"{game.title}, {counted(report.players, 'player')}. Written by ruleslawyer from {game.file}."]
    if game.settings:
        lines.append(f"Settings: {', '.join(f'{one.name}={one.value}' for one in game.settings)}.")
    if report.left_out:
        lines.append(f"Errata left out: {', '.join(report.left_out)}.")
    return lines


def comment(sign: str, lines: Iterable[str]) -> list[str]:
    return [f"{sign} {inert(line)}".rstrip() for line in lines]
