"""What 'verify conform' prints."""

from dataclasses import asdict

from ruleslawyer.analysis.conform.checking import Conformance, Judged
from ruleslawyer.reports.data import dumped
from ruleslawyer.reports.layout import joined, wrapped
from ruleslawyer.reports.playing import rule_lines, when
from ruleslawyer.reports.text import finding_text
from ruleslawyer.results import Game, counted

_MOST_TOLD = 10
_SUMS = {
    "conforms": "whole and legal",
    "unfinished": "legal so far but unfinished",
    "illegal": "with an illegal step",
    "hole": "stopped at a hole in the rules",
    "unknown": "unknown",
}


def conform_text(checked: Conformance) -> str:
    failures = checked.failures
    failing = {one.number for one in failures}
    others = [one for one in checked.games if one.number not in failing]
    told = [*failures, *sorted(others, key=lambda one: one.verdict != "unknown")][:_MOST_TOLD]
    lines = [line for one in told for line in (*_judged(checked.game, checked.log, one), "")]
    if more := len(checked.games) - len(told):
        lines += [f"And {counted(more, 'more game')}, which --format json lists.", ""]
    sums = ", ".join(f"{number:,} {_SUMS[verdict]}" for verdict, number in checked.counts.items() if number)
    lines += wrapped(
        f"{checked.game.title}, {counted(sum(checked.counts.values()), 'game')}: {sums or 'none read'}."
    )
    if checked.filled_in:
        lines += wrapped(
            f"In {counted(checked.filled_in, 'game')}, what the log leaves out was filled in to fit."
        )
    return joined([*lines, *checked.unknowns])


def _judged(game: Game, log: str, one: Judged) -> list[str]:
    heading = f"{one.verdict}  {log}:{one.line}, game {one.number}{f' ({one.id})' if one.id else ''}"
    lines = [f"{heading}, {when(game, one.move)}" if one.move else heading]
    lines += (line for reason in one.reasons for line in wrapped(reason, "  ", 4))
    if one.move and one.move.lines:
        lines += wrapped(" ".join(one.move.lines), "  This step so far: ", 4)
    if one.hole:
        return [*lines, "", *(f"  {line}" for line in finding_text(game, one.hole).split("\n"))]
    return [*lines, *rule_lines(one.rules)]


def conform_json(checked: Conformance) -> str:
    games = [
        {
            "number": one.number,
            "id": one.id or None,
            "verdict": one.verdict,
            "line": one.line,
            "turn": one.move.turn if one.move else None,
            "step": one.move.step if one.move else None,
            "reasons": one.reasons,
            "rules": [asdict(rule) for rule in one.rules],
            "hole": one.hole.id if one.hole else None,
        }
        for one in checked.games
    ]
    return dumped(
        {
            "command": "conform",
            "game": checked.game.name,
            "log": checked.log,
            "conforms": checked.exit_code == 0,
            "counts": checked.counts,
            "filled_in": checked.filled_in,
            "games": games,
            "unknowns": checked.unknowns,
        }
    )
