"""What happens to the odds if one number changes."""

from dataclasses import replace

from ruleslawyer.analysis.sweep import Sweep
from ruleslawyer.reports.figures import figure
from ruleslawyer.reports.site.assets import static_text
from ruleslawyer.reports.site.charts import steady
from ruleslawyer.reports.site.document import (
    Block,
    Bullets,
    Figure,
    Heading,
    Page,
    Paragraph,
    Table,
    Text,
    slug,
)
from ruleslawyer.reports.site.odds import measure_title
from ruleslawyer.reports.site.subject import Subject, listed, players, sampling
from ruleslawyer.reports.sweep import footnotes, measure_names
from ruleslawyer.reports.sweep_plot import sweep_svg


def sweeps_page(subject: Subject) -> Page:
    policy, sweeps = subject.editions[0].odds.policy, subject.dossier.sweeps
    opening = f"One number changes at a time, and everyone follows the policy {policy}."
    blocks: list[Block] = [Paragraph(opening)] if sweeps else []
    blocks += subject.warnings()
    taken: list[str] = []
    for sweep in sweeps:
        taken.append(slug(" ".join(sweep.axes), taken))
        blocks += _sweep(subject, sweep, f"{subject.folder}/sweep-{taken[-1]}.svg")
    swept = {name for sweep in sweeps for name in sweep.axes}
    if rest := [
        one.name for one in subject.game.settings if one.kind == "parameter" and one.name not in swept
    ]:
        blocks.append(Paragraph(f"Not varied here: {listed(rest)}. 'verify sweep' takes any of them."))
    elif not sweeps:
        blocks.append(Paragraph("There is nothing to vary: no parameter, and one player count."))
    return subject.page("sweep", "What if a number changes?", blocks)


def _sweep(subject: Subject, sweep: Sweep, path: str) -> list[Block]:
    ((name, values),) = sweep.axes.items()
    setting = next((one for one in subject.game.settings if one.name == name), None)
    edition = subject.editions[0] if setting else None
    blocks: list[Block] = [
        Heading(f"{name}, with {players(edition)}" if edition else "The number of players")
    ]
    blocks += [Paragraph(f"{setting.text} The default is {setting.default}.")] if setting else []
    if names := measure_names(sweep):
        kinds = [one.partition("[")[0] for one in names]
        kind = "win" if "win" in kinds else kinds[0]
        description = f"A plot of {kind} against {name}. The table below has its figures."
        blocks += [Figure(path, description, _plot(sweep, kind))] if len(values) > 1 else []
        examples = {one: value for point in sweep.points for one, value in point.measures.items()}
        rows: list[list[Text]] = [
            [
                measure_title(one, examples[one]),
                *(figure(point.measures[one]) if one in point.measures else "-" for point in sweep.points),
            ]
            for one in names
        ]
        blocks.append(Table(["Measure", *(f"{name}={value}" for value in values)], rows))
    else:
        blocks.append(Paragraph("The spec has no measures."))
    blocks += [Bullets(notes)] if (notes := footnotes(sweep)) else []
    ways: dict[tuple[str, ...], list[str]] = {}
    for point in (one for one in sweep.points if one.status == "ok"):
        ways.setdefault(sampling(point.stats), []).append(str(point.values[name]))
    policy = str(subject.editions[0].odds.policy)
    return blocks + [
        subject.command("sweep", edition, "--policy", policy, "--vary", f"{name}={','.join(own)}", *options)
        for options, own in ways.items()
    ]


def _plot(sweep: Sweep, kind: str) -> str:
    """A line with any estimate in it is named as estimated, and is not broken in two."""
    is_rough = any(point.stats.samples for point in sweep.points)
    points = []
    for point in sweep.points:
        values = {name: steady(value) for name, value in point.measures.items()}
        if is_rough:
            values = {name: replace(value, estimate=value.value) for name, value in values.items()}
        points.append(replace(point, measures=values))
    svg = sweep_svg(replace(sweep, points=tuple(points)), [kind]).removesuffix("</svg>\n")
    return f"{svg}<style>{static_text('plot.css')}</style></svg>\n"
