"""The graph of positions, for Graphviz."""

from collections.abc import Iterable

from ruleslawyer.analysis.export.positions import Drawing
from ruleslawyer.reports.export.heading import heading
from ruleslawyer.reports.layout import inert, wrapped
from ruleslawyer.results import Report, counted

_LOOKS = {
    "start": ", shape=oval",
    "position": "",
    "end": ", peripheries=2",
    "hole": ", shape=octagon, color=red",
    "unexplored": ", style=dashed",
}
# Graphviz reads \N and its like, and also entities such as &lt;, inside a quoted label.
_ESCAPES = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
_MOST_LETTERS = 2000  # of a label: Graphviz refuses a quoted string of more than 16,384 bytes


def dot_lines(report: Report, drawing: Drawing) -> list[str]:
    lines = [
        "digraph positions {",
        f"  graph [label={_label(heading(report))}, labelloc=t];",
        "  node [shape=box];",
    ]
    for at, box in enumerate(drawing.boxes):
        lines.append(f"  p{at} [label={_label(box.lines)}, class={box.kind}{_LOOKS[box.kind]}];")
    for arrow in drawing.arrows:
        others = [f"(or {counted(arrow.ways - 1, 'other way')})"] if arrow.ways > 1 else []
        lines.append(f"  p{arrow.source} -> p{arrow.target} [label={_label([*arrow.lines, *others])}];")
    return [*lines, "}"]


def _label(lines: Iterable[str]) -> str:
    text = "".join(
        f"{part}\n" for line in map(inert, lines) for part in (wrapped(line) if len(line) > 100 else [line])
    )
    text = text if len(text) <= _MOST_LETTERS else f"{text[:_MOST_LETTERS]}...\n"
    return '"' + text.translate(_ESCAPES).replace("\n", "\\l") + '"'
