"""Pygal's charts without what moves or changes from run to run."""

from typing import Any

from ruleslawyer.reports.layout import inert

_NOT_IN_XML = dict.fromkeys((0xFFFE, 0xFFFF), "\ufffd")


def svg_text(words: str) -> str:
    return inert(words).translate(_NOT_IN_XML)


def drawn(chart: Any, name: str) -> Any:
    """The chart's root element."""
    chart.uuid = name  # by default it is random, and every run would rewrite the file
    root = chart.render_tree()
    # Comments hold the date, and the rest serves only tooltips.
    for parent in list(root.iter()):
        parent[:] = [one for one in parent if isinstance(one.tag, str) and one.tag not in ("script", "desc")]
    return root
