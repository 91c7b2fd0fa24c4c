"""The measures under the typical policy, as tables and charts."""

import re

from ruleslawyer.reports.figures import figure
from ruleslawyer.reports.site.charts import bar_chart, can_draw
from ruleslawyer.reports.site.document import Block, Figure, Heading, Page, Paragraph, Table, Text, slug
from ruleslawyer.reports.site.subject import Subject, as_title, players, sampling
from ruleslawyer.results import Value, seat_name


def odds_page(subject: Subject) -> Page:
    policy = subject.editions[0].odds.policy
    estimates = subject.estimates()
    how = " The figures are worked out over the plays, not sampled." * (not estimates)
    blocks = [Paragraph(f"Everyone follows the policy {policy}.{how}"), *estimates, *subject.warnings()]
    kinds = dict.fromkeys(name.partition("[")[0] for one in subject.editions for name in one.odds.measures)
    taken: list[str] = []
    for kind in kinds:
        taken.append(slug(kind, taken))
        blocks += _measure(subject, kind, f"{subject.folder}/odds-{taken[-1]}.svg")
    if not kinds:
        blocks.append(Paragraph("The spec has no measures."))
    blocks.append(Heading("To reproduce"))
    for edition in subject.editions:
        doubts = (*edition.odds.unknowns, *(note for note in edition.odds.notes if "open hole" in note))
        blocks += (Paragraph(f"{players(edition)}: {doubt}", is_warning=True) for doubt in doubts)
        blocks.append(
            subject.command("odds", edition, "--policy", str(policy), *sampling(edition.odds.stats))
        )
    return subject.page("odds", "Odds", blocks)


def measure_title(name: str, value: Value) -> str:
    words = value.text or as_title(name.partition("[")[0])
    return f"{case}: {words}" if (case := _case(name)) else words


def _case(name: str) -> str:
    """Ann for win[0], and Pile empty for end[pile_empty]."""
    inside = name.partition("[")[2].removesuffix("]")
    return seat_name(int(inside)) if re.fullmatch("[0-9]+", inside) else as_title(inside)


def _measure(subject: Subject, kind: str, chart_path: str) -> list[Block]:
    rows: dict[str, dict[str, Value]] = {}
    for edition in subject.editions:
        report = edition.odds
        for part, measures in {"Whole game" if report.parts else "": report.measures, **report.parts}.items():
            for name, value in measures.items():
                if name.partition("[")[0] == kind:
                    label = ", ".join(filter(None, (_case(name), part))) or as_title(kind)
                    rows.setdefault(label, {})[players(edition)] = value
    sample = next(value for row in rows.values() for value in row.values())
    blocks: list[Block] = [Heading(as_title(kind))]
    blocks += (
        [Paragraph(f"{sample.text}{'' if sample.is_chance else ' (On average.)'}")] if sample.text else []
    )
    bars = {
        ", ".join(filter(None, (column * (len(subject.columns) > 1), label * (len(rows) > 1)))): row[column]
        for column in subject.columns
        for label, row in rows.items()
        if column in row
    }
    if can_draw(bars):
        blocks.append(
            Figure(chart_path, f"A bar chart of {kind}. The table below has its figures.", bar_chart(bars))
        )
    cells: list[list[Text]] = [
        [label, *(figure(row[column]) if column in row else "-" for column in subject.columns)]
        for label, row in rows.items()
    ]
    return [*blocks, Table(["Measure", *subject.columns], cells)]
