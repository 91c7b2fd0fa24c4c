"""Who wins, how games end, how long they take and what each card is worth, as charts."""

from ruleslawyer.reports.answers import odds_heading
from ruleslawyer.reports.figures import figure
from ruleslawyer.reports.site.charts import bar_chart, can_draw
from ruleslawyer.reports.site.document import Block, Figure, Folded, Heading, Page, Paragraph, Table, slug
from ruleslawyer.reports.site.subject import INTERVALS, Subject, players, sampling
from ruleslawyer.results import Chart


def balance_page(subject: Subject) -> Page:
    blocks, taken = subject.warnings(), list[str]()
    for edition in subject.editions:
        report = edition.balance
        blocks.append(Heading(players(edition)))
        if not edition.verified.stats.complete:
            blocks.append(Paragraph("The search is incomplete, so there are no charts. To work them out:"))
        else:
            blocks.append(Paragraph(f"{odds_heading(report)}. {INTERVALS * bool(report.stats.samples)}"))
        blocks += (Paragraph(doubt, is_warning=True) for doubt in report.unknowns)
        for chart in report.charts:
            taken.append(slug(f"{edition.players} {chart.name}", taken))
            blocks.append(Heading(chart.title + " (estimated)" * bool(report.stats.samples), 3))
            blocks += _chart(chart, f"{subject.folder}/balance-{taken[-1]}.svg")
        blocks.append(
            subject.command(
                "odds", edition, "--policy", str(report.policy), "--balance", *sampling(report.stats)
            )
        )
    return subject.page("balance", "Balance", blocks)


def _chart(chart: Chart, path: str) -> list[Block]:
    table = Table(["Case", "Figure"], [[label, figure(value)] for label, value in chart.bars.items()])
    if not can_draw(chart.bars):
        return [table]
    picture = Figure(path, "A bar chart. The table below has its figures.", bar_chart(chart.bars))
    return [picture, Folded("The figures", table)]
