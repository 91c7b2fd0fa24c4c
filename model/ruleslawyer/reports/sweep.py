"""A sweep as a table, in text, Markdown or CSV, or as JSON."""

import csv
import io
import re
from math import isfinite

from ruleslawyer.analysis.sweep import Point, Sweep
from ruleslawyer.reports.data import Object, dumped, report_object
from ruleslawyer.reports.figures import figure, measure_label
from ruleslawyer.reports.layout import columns, inert, joined, markdown, wrapped
from ruleslawyer.results import Report, counted

_FORMULA = re.compile(r"\s*[-+=@\uff0b\uff0d\uff1d\uff20]|[0-9]+/[0-9]+$")  # 1/2 would become a date


def measure_names(sweep: Sweep) -> list[str]:
    """Those of one kind stay together, though a larger table has more seats."""
    names = list(dict.fromkeys(name for point in sweep.points for name in point.measures))
    kinds = [name.partition("[")[0] for name in names]
    return sorted(names, key=lambda name: kinds.index(name.partition("[")[0]))


def heading(sweep: Sweep) -> str:
    first, parts = sweep.points[0], [sweep.game.title]
    parts += [] if "players" in sweep.axes else [counted(first.players, "player")]
    parts += (f"{one.name}={one.value}" for one in sweep.game.settings if one.value != one.default)
    parts += (f"without {name}" for name in first.left_out if all(name in p.left_out for p in sweep.points))
    policies = {point.policy for point in sweep.points if point.policy}
    parts += [f"policy {policies.pop()}"] if len(policies) == 1 else []
    return ", ".join(parts)


def _label(point: Point) -> str:
    return " ".join(f"{name}={value}" for name, value in point.values.items())


def _slips(point: Point) -> str:
    if not point.slips:
        return "-"
    return (
        "no sure win"
        if point.slips.most is None
        else f"{point.slips.most}{' or more' * (not point.slips.is_tight)}"
    )


def _remark(point: Point) -> str:
    return ", ".join(filter(None, (point.status * (point.status != "ok"), "open hands" * point.open_hands)))


def table(sweep: Sweep) -> list[list[str]]:
    """The headings, and a row for each point."""
    names = measure_names(sweep)
    extras = {"slips survived": _slips} if any(point.slips for point in sweep.points) else {}
    extras |= {"note": _remark} if any(map(_remark, sweep.points)) else {}
    rows = [[*sweep.axes, *map(measure_label, names), *extras]]
    for point in sweep.points:
        figures = (figure(point.measures[name]) if name in point.measures else "-" for name in names)
        rows.append([*map(str, point.values.values()), *figures, *(say(point) for say in extras.values())])
    return rows


def footnotes(sweep: Sweep) -> list[str]:
    """Each sentence once, with the points that it is about."""
    about: dict[str, list[Point]] = {}
    for point in sweep.points:
        for words in dict.fromkeys((*point.problems, *point.notes)):
            about.setdefault(words, []).append(point)
    notes = []
    for words, points in about.items():
        more = f" and {len(points) - 3} more" * (len(points) > 3)
        where = f"{'; '.join(map(_label, points[:3]))}{more}: " * (len(points) < len(sweep.points))
        notes.append(where + words)
    resumed = [f"{counted(sweep.resumed, 'point')} came from an unfinished run."] if sweep.resumed else []
    return [*notes, *resumed, *sweep.notes]


def _summary(sweep: Sweep) -> str:
    short = sum(point.status != "ok" for point in sweep.points)
    return f"{heading(sweep)}: {counted(len(sweep.points), 'point')}{f', {short} not settled' * bool(short)}."


def sweep_text(sweep: Sweep) -> str:
    notes = [line for note in footnotes(sweep) for line in wrapped(note, rest=2)]
    return joined([*wrapped(_summary(sweep)), "", *columns(table(sweep), 2), *([""] * bool(notes)), *notes])


def sweep_markdown(sweep: Sweep) -> str:
    head, *rows = (f"| {' | '.join(map(markdown, row))} |" for row in table(sweep))
    rule = "|---" * (head.count("|") - 1) + "|"
    notes = [f"- {markdown(note)}" for note in footnotes(sweep)]
    return "\n".join([markdown(_summary(sweep)), "", head, rule, *rows, *([""] * bool(notes)), *notes])


def sweep_csv(sweep: Sweep) -> str:
    names, out = measure_names(sweep), io.StringIO()
    has_slips = any(point.slips for point in sweep.points)
    parts = [f"{name}{part}" for name in names for part in ("", "_low", "_high")]
    rows: list[list[object]] = [[*sweep.axes, *parts, *["slips_survived"] * has_slips, "status", "note"]]
    for point in sweep.points:
        row: list[object] = [*point.values.values()]
        for value in map(point.measures.get, names):
            row += (value.value, value.low, value.high) if value else (None,) * 3
        labels = ["Open hands."] * point.open_hands
        labels += ["Estimated."] * any(value.estimate is not None for value in point.measures.values())
        note = " ".join([*labels, *point.problems, *point.notes])
        rows.append([*row, *[_slips(point)] * has_slips, point.status, note])
    csv.writer(out, lineterminator="\n").writerows(map(_cell, row) for row in rows)
    return out.getvalue().removesuffix("\n")


def _cell(value: object) -> object:
    if isinstance(value, float) and not isfinite(value):
        return None
    if not isinstance(value, str):
        return value
    words = joined([inert(value)])
    return f"'{words}" if _FORMULA.match(words) else words


def sweep_json(sweep: Sweep) -> str:
    return dumped(
        {
            "command": "sweep",
            "game": sweep.game.name,
            "vary": sweep.axes,
            "points": [_point(sweep, point) for point in sweep.points],
            "resumed": sweep.resumed,
            "notes": sweep.notes,
        }
    )


def _point(sweep: Sweep, point: Point) -> Object:
    report = Report(
        "odds",
        sweep.game,
        point.players,
        point.left_out,
        point.stats,
        policy=point.policy,
        measures=point.measures,
        open_hands=point.open_hands,
        slips=point.slips,
        notes=point.notes,
    )
    as_odds = report_object(report) | {"settings": point.settings}
    keys = ("players", "settings", "errata", "policy", "measures", "open_hands", "slips", "stats", "notes")
    return {
        "values": point.values,
        "status": point.status,
        "error": " ".join(point.problems) or None,
        **{key: as_odds[key] for key in keys},
    }
