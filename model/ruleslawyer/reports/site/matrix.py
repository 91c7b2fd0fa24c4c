"""Which rules can clash: the grid, the graph, and the pairs that meet."""

from collections import Counter

from ruleslawyer.analysis.dossier import Edition
from ruleslawyer.reports.site.document import (
    Badge,
    Block,
    Bullets,
    Code,
    Figure,
    Grid,
    Heading,
    Page,
    Paragraph,
    Square,
    Table,
    Text,
    Tone,
    separated,
)
from ruleslawyer.reports.site.graph import interaction_graph
from ruleslawyer.reports.site.plays import Plays
from ruleslawyer.reports.site.subject import Subject, listed, players
from ruleslawyer.results import Cell, Matrix, counted

_SIGNS = {"independent": "·", "settled": "S", "clashes": "X", "unknown": "?"}
_TONES: dict[str, Tone] = {"settled": "good", "clashes": "bad", "unknown": "doubt"}
_KEY = "X: they clash. S: they meet, and a rule or an erratum settles it. ?: unknown. A dot: independent."


def matrix_page(subject: Subject, plays: Plays) -> Page:
    opening = "For each pair of rules, with the errata in force: can the two disagree?"
    blocks: list[Block] = [Paragraph(opening), *subject.warnings()]
    for edition in subject.editions:
        blocks.append(Heading(players(edition)))
        if edition.conflicts and edition.conflicts.matrix:
            blocks += (Paragraph(doubt, is_warning=True) for doubt in edition.conflicts.unknowns)
            blocks += _sections(subject, plays, edition, edition.conflicts.matrix)
        else:
            blocks += subject.too_large("conflicts", "the matrix", edition)
    return subject.page("matrix", "Conflicts", blocks)


def _sections(subject: Subject, plays: Plays, edition: Edition, matrix: Matrix) -> list[Block]:
    blocks: list[Block] = [Paragraph(_summary(matrix))]
    if matrix.cells:
        blocks += [_grid(plays, matrix), Paragraph(f"{_KEY} Each X and S leads to its play.")]
    if meeting := [cell for cell in matrix.cells if cell.status != "independent"]:
        path = f"{subject.folder}/graph-{edition.players}.svg"
        description = "A graph with a line between each two rules that meet. The table below lists them."
        blocks += [
            Heading("Rules that meet", 3),
            Paragraph("A thin line is settled, a thick red one is a clash, and a dashed one is unknown."),
            Figure(path, description, interaction_graph(matrix)),
            Table(["Rules", "Outcome"], [_row(plays, cell) for cell in meeting]),
        ]
    if matrix.precedence:
        order: list[Text] = [
            [Code(a), " gives way to, or goes after, ", Code(b)] for a, b in matrix.precedence
        ]
        blocks += [Heading("Stated precedence", 3), Bullets(order)]
    return [
        *blocks,
        Heading("How this was established", 3),
        _how(matrix),
        subject.command("conflicts", edition),
    ]


def _summary(matrix: Matrix) -> str:
    counts = Counter(cell.status for cell in matrix.cells)
    clashing = (
        "none was seen to"
        if counts["unknown"] and not counts["clashes"]
        else f"{counts['clashes'] or 'none'} can"
    )
    others = "".join(
        f", {counts[one]:,} {one}" for one in ("unknown", "settled", "independent") if counts[one]
    )
    return f"Of {counted(len(matrix.cells), 'pair')} of rules, {clashing} clash{others}."


def _grid(plays: Plays, matrix: Matrix) -> Grid:
    def square(cell: Cell) -> Square:
        link = plays.link("", cell)
        description = f"{' and '.join(cell.rules)}: {cell.status}"
        return Square(_SIGNS[cell.status], cell.status, description, link.page if link else None)

    squares = {cell.rules: square(cell) for cell in matrix.cells}
    names = [rule.name for rule in matrix.rules]
    return Grid(names, [[squares[earlier, name] for earlier in names[:at]] for at, name in enumerate(names)])


def _row(plays: Plays, cell: Cell) -> list[Text]:
    by = [" by ", *separated(([Code(name)] for name in cell.settled_by), " and "), "."] * bool(
        cell.settled_by
    )
    return [
        [Code(cell.rules[0]), " and ", Code(cell.rules[1])],
        [Badge(cell.status, _TONES[cell.status]), *by, *plays.see(cell)],
    ]


def _how(matrix: Matrix) -> Paragraph:
    counts = Counter(cell.shown_by for cell in matrix.cells if cell.status == "independent")
    relied_on = f" that keep {listed(matrix.invariants)}" if matrix.invariants else ""
    reasons = {
        "because they never apply to the same thing or touch the same pieces": counts.pop("form", 0),
        f"by Z3, over all positions{relied_on}": counts.pop("z3", 0),
        "by searching every play": counts.total(),
    }
    shares = "; ".join(f"{number:,} {reason}" for reason, number in reasons.items() if number)
    return Paragraph(f"Pairs shown to be independent: {shares or 'none'}.")
