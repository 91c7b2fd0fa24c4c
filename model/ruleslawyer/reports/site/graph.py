"""The rules that meet, drawn as a graph: a ring for each group."""

from math import cos, tau

import networkx

from ruleslawyer.reports.site.assets import static_text, template
from ruleslawyer.results import Matrix

_LETTER, _GAP, _LEAST_WIDTH = 7.4, 56, 480


def interaction_graph(matrix: Matrix) -> str:
    cells = [cell for cell in matrix.cells if cell.status != "independent"]
    graph = networkx.Graph(cell.rules for cell in cells)
    widths = {name: round(_LETTER * len(name)) + 20 for name in graph}
    widest = max(widths.values())
    width = max(_LEAST_WIDTH, 2 * widest + 80)
    places: dict[str, tuple[int, int]] = {}
    top = _GAP // 2
    for group in matrix.groups:
        ring = list(networkx.dfs_preorder_nodes(graph, group[0]))
        ring += [""] * (len(ring) % 2)  # with an even number, no two labels stand close side by side
        across = (width - widest) / 2 - 12 if len(ring) > 2 else (width - widest) / 2 - 24
        down = 0 if len(ring) == 2 else 0.6 * _GAP / min(0.7, 1 - cos(tau / len(ring)))
        for name, (x, y) in networkx.circular_layout(networkx.path_graph(ring)).items():
            x, y = (x, y) if len(ring) == 2 else (y, x)
            if name:
                places[name] = round(width / 2 - across * float(x)), round(top + down * (1 - float(y)))
        top = max(y for _, y in places.values()) + _GAP
    return template("graph.svg").render(
        width=width,
        height=top - _GAP // 2,
        cells=cells,
        places=places,
        widths=widths,
        css=static_text("figure.css"),
    )
