"""Bar charts as static SVG."""

from dataclasses import replace

import pygal
from pygal.etree import etree
from pygal.style import Style

from ruleslawyer.reports.figures import figure
from ruleslawyer.reports.site.assets import static_text
from ruleslawyer.reports.svg import drawn, svg_text
from ruleslawyer.results import Value

_WIDTH, _ROW, _FONT = 460, 30, 13
_ROOM_FOR_FIGURES = 1.7


def can_draw(bars: dict[str, Value]) -> bool:
    """A bar would pass bounds off as a figure."""
    lengths = [value.value for value in bars.values()]
    return len(bars) > 1 and None not in lengths and any(lengths)


def steady(value: Value) -> Value:
    """For drawing. The last digits of a sum depend on its order, and would show in the coordinates."""
    if value.estimate is not None:
        return value
    ends = (value.low, value.high) if value.value is None else (value.value, value.value)
    low, high = (float(f"{end:.6g}") for end in ends)
    return replace(value, low=low, high=high)


def _short(value: Value) -> str:
    """There is no room for an estimate's interval."""
    return figure(value).partition(" (")[0]


def bar_chart(bars: dict[str, Value]) -> str:
    lengths = [steady(value).value or 0.0 for value in bars.values()]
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
            {"value": length, "formatter": lambda _, value=value: _short(value)}
            for length, value in zip(reversed(lengths), reversed(bars.values()), strict=True)
        ],
    )
    return f"{etree.tostring(drawn(chart, 'bars'), encoding='unicode')}\n"
