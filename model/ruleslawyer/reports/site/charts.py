"""Bar charts as static SVG."""

import pygal
from pygal.etree import etree
from pygal.style import Style

from ruleslawyer.reports.figures import figure
from ruleslawyer.reports.site.assets import static_text
from ruleslawyer.reports.svg import drawn, svg_text
from ruleslawyer.results import Value

_WIDTH, _ROW, _FONT = 460, 30, 13
_ROOM_FOR_FIGURES = 1.7


def bar_chart(bars: dict[str, Value]) -> str:
    lengths = [value.value or 0.0 for value in bars.values()]
    height = _ROW * len(bars) + 24
    chart = pygal.HorizontalBar(
        width=_WIDTH,
        height=height,
        explicit_size=True,
        margin=12,
        range=(min(0, *lengths) * _ROOM_FOR_FIGURES, max(0, *lengths) * _ROOM_FOR_FIGURES),
        show_legend=False,
        show_x_labels=False,  # pygal means the axis of values, which the figures make needless
        truncate_label=34,
        print_values=True,
        print_values_position="top",
        style=Style(font_family="system-ui, sans-serif", label_font_size=_FONT, value_font_size=_FONT),
        css=[f"inline:{static_text('figure.css')}"],
        js=[],
    )
    # The first bar is drawn at the bottom.
    chart.x_labels = [svg_text(label) for label in reversed(bars)]
    chart.add(
        "",
        [
            {"value": value.value, "formatter": lambda _, value=value: figure(value)}
            for value in reversed(bars.values())
        ],
    )
    return f"{etree.tostring(drawn(chart, 'bars'), encoding='unicode')}\n"
