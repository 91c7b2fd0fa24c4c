"""The conflict matrix as text."""

from collections import Counter

from ruleslawyer.reports.layout import wrapped
from ruleslawyer.reports.plays import play_lines
from ruleslawyer.results import Cell, Matrix, Report, counted

_SIGNS = {"independent": ".", "settled": "s", "clashes": "X", "unknown": "?"}


def matrix_summary(matrix: Matrix) -> str:
    counts = Counter(cell.status for cell in matrix.cells)
    shares = [f"{counts['clashes'] or 'none'} {'known to' if counts['unknown'] else 'can'} clash"]
    shares += (
        f"{counts[status]:,} {status}" for status in ("unknown", "settled", "independent") if counts[status]
    )
    return f"of {counted(len(matrix.cells), 'pair')} of rules, {', '.join(shares)}"


def matrix_sections(report: Report, matrix: Matrix) -> list[list[str]]:
    precedence = [f"  {rule} gives way to, or goes after, {other}" for rule, other in matrix.precedence]
    return [
        _grid(matrix),
        *(_cell(report, cell) for cell in matrix.cells if cell.status in ("settled", "unknown")),
        ["Stated precedence, none of it circular:", *precedence] if precedence else [],
        _how_shown(matrix),
    ]


def _grid(matrix: Matrix) -> list[str]:
    signs = {cell.rules: _SIGNS[cell.status] for cell in matrix.cells}
    names = [rule.name for rule in matrix.rules]
    width = max(map(len, names), default=0)
    lines = [
        f"{at + 1:>4} {name:<{width}} {' '.join(signs[earlier, name] for earlier in names[:at])}"
        for at, name in enumerate(names)
    ]
    for digit in (lambda n: str(n // 10 % 10) if n >= 10 else " ", lambda n: str(n % 10)):
        lines.append(" " * (width + 6) + " ".join(map(digit, range(1, len(names)))))
    return [*lines, "  X clashes   s settled by a rule or an erratum   ? unknown   . independent (proved)"]


def _cell(report: Report, cell: Cell) -> list[str]:
    by = f": settled by {' and '.join(cell.settled_by)}" if cell.settled_by else ""
    lines = wrapped(f"{' and '.join(cell.rules)}{by}. {cell.question}", f"{cell.status:<9}")
    # A long play to something that is settled is noise here, and stays in the JSON.
    if cell.play and cell.play.turns <= 3:
        return lines + play_lines(cell.play, report.game.turn, 9)
    return lines + (
        [f"{' ' * 9}They meet after {counted(cell.play.turns, report.game.turn)}."] if cell.play else []
    )


def _how_shown(matrix: Matrix) -> list[str]:
    counts = Counter(cell.shown_by for cell in matrix.cells if cell.status == "independent")
    relied_on = f" that keep {' and '.join(matrix.invariants)}" if matrix.invariants else ""
    reasons = [
        f"{counts.pop('form', 0):,} never apply to the same thing, or do not touch the same pieces",
        f"{counts.pop('z3', 0):,} by Z3, over all positions{relied_on}",
        f"{counts.total():,} by searching every play",
    ]
    return wrapped("; ".join(reasons) + ".", "Independent pairs: ", 2)
