"""A sweep as static SVG: a panel for each measure, with a line for each value of the other names."""

from fractions import Fraction
from typing import Any

import pygal
from pygal.etree import etree
from pygal.style import Style

from ruleslawyer.analysis.sweep import Sweep
from ruleslawyer.reports.figures import measure_label
from ruleslawyer.reports.svg import drawn, svg_text
from ruleslawyer.reports.sweep import heading, measure_names
from ruleslawyer.results import Value

_WIDTH, _HEIGHT, _LEGEND_ROW, _MOST_LABELS = 720, 320, 21, 16
_STYLE = Style(
    background="#fff",
    plot_background="#fff",
    font_family="system-ui, sans-serif",
    colors=("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#333333"),
    label_font_size=12,
    major_label_font_size=12,
    title_font_size=14,
    legend_font_size=12,
    no_data_font_size=14,
)


def sweep_svg(sweep: Sweep, kinds: list[str] | None = None) -> str:
    """`kinds` are the measures to draw, such as win for every win[SEAT]. By default all are."""
    kinds = (
        kinds
        or list(dict.fromkeys(name.partition("[")[0] for name in measure_names(sweep)))
        or ["no figures"]
    )
    panels = [_panel(sweep, kind, f"panel{at}") for at, kind in enumerate(kinds)]
    root, top = etree.Element(panels[0].tag), 0
    for panel in panels:
        panel.set("y", str(top))
        top += int(panel.get("height"))
        root.append(panel)
    if "xmlns" in panels[0].attrib:
        root.set("xmlns", panels[0].get("xmlns"))
    root.attrib.update(width=str(_WIDTH), height=str(top), viewBox=f"0 0 {_WIDTH} {top}")
    return f"{etree.tostring(root, encoding='unicode')}\n"


def _places(values: tuple[int | str, ...]) -> dict[int | str, float] | None:
    """Where each value goes along the axis, if all are numbers."""
    try:
        return {value: float(Fraction(value)) for value in values}
    except ValueError:
        return None


def _ends(value: Value) -> dict[str, float]:
    """Bounds are drawn as two lines, so that they cannot pass for a figure."""
    if value.value is not None:
        return {"estimated" * (value.estimate is not None): value.value}
    ends = {"at least": value.low, "at most": value.high}
    return {words: end for words, end in ends.items() if abs(end) < float("inf")}


def _panel(sweep: Sweep, kind: str, name: str) -> Any:
    along = max(sweep.axes, key=lambda axis: (bool(_places(sweep.axes[axis])), len(sweep.axes[axis])))
    numbers = _places(sweep.axes[along])
    places = numbers or {value: at for at, value in enumerate(sweep.axes[along])}
    lines: dict[str, list[tuple[float, float]]] = {}
    is_chance = False
    for point in sweep.points:
        others = [f"{axis}={value}" for axis, value in point.values.items() if axis != along]
        for measure, value in point.measures.items():
            for remark, height in _ends(value).items() if measure.partition("[")[0] == kind else ():
                words = [remark, "open hands" * point.open_hands, measure_label(measure) * (measure != kind)]
                label = ", ".join(filter(None, [*words, *others]))
                lines.setdefault(label, []).append((places[point.values[along]], height))
                is_chance = value.is_chance
    chart = pygal.XY(
        width=_WIDTH,
        height=max(_HEIGHT, _LEGEND_ROW * len(lines) + 80),
        explicit_size=True,
        title=svg_text(f"{kind}: {heading(sweep)}"),
        x_title=svg_text(along),
        stroke=bool(numbers),
        dots_size=3 if numbers else 5,
        show_legend=any(lines),
        truncate_legend=56,
        truncate_label=-1,
        xrange=(
            min(places.values()) - (0 if numbers else 0.5),
            max(places.values()) + (0 if numbers else 0.5),
        ),
        value_formatter=(lambda y: f"{100 * y:.6g}%") if is_chance else (lambda y: f"{y:.6g}"),
        style=_STYLE,
        js=[],
    )
    labelled = sorted(places, key=places.__getitem__)[:: -(-len(places) // _MOST_LABELS)]
    labelled = labelled if lines else []  # pygal cannot label the axis of an empty chart
    chart.x_labels = [{"label": svg_text(str(value)), "value": places[value]} for value in labelled]
    for label, spots in lines.items():
        chart.add(svg_text(label), sorted(spots))
    return drawn(chart, name)
