"""Bar charts as static SVG."""

import pygal
from pygal.etree import etree
from pygal.style import Style

from ruleslawyer.reports.figures import figure
from ruleslawyer.reports.layout import inert
from ruleslawyer.reports.site.assets import static_text
from ruleslawyer.results import Value

_WIDTH, _ROW, _FONT = 460, 30, 13
_ROOM_FOR_FIGURES = 1.7
_NOT_IN_XML = dict.fromkeys((0xFFFE, 0xFFFF), "\ufffd")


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
    chart.uuid = "bars"  # by default it is random, and every run would rewrite the file
    # The first bar is drawn at the bottom.
    chart.x_labels = [inert(label).translate(_NOT_IN_XML) for label in reversed(bars)]
    chart.add(
        "",
        [
            {"value": value.value, "formatter": lambda _, value=value: figure(value)}
            for value in reversed(bars.values())
        ],
    )
    root = chart.render_tree()
    # Comments hold the date, and the rest serves only tooltips.
    for parent in list(root.iter()):
        parent[:] = [one for one in parent if isinstance(one.tag, str) and one.tag not in ("script", "desc")]
    return f"{etree.tostring(root, encoding='unicode')}\n"
