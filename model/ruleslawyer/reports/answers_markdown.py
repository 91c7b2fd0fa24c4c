"""The ladder, strategies, slips and bar charts, as Markdown."""

from collections.abc import Iterator

from ruleslawyer.reports.answers import bar_lengths, rung_answer, slips_answer
from ruleslawyer.reports.figures import figure
from ruleslawyer.reports.layout import markdown
from ruleslawyer.reports.markdown import bullets, heading, play_blocks, table
from ruleslawyer.results import Report, Rung, Strategy


def ladder_blocks(ladder: tuple[Rung, ...]) -> Iterator[str]:
    if ladder:
        yield heading(3, "Does the team win?")
        yield table(["With", "Answer"], ([rung.name, rung_answer(rung)] for rung in ladder))


def strategy_blocks(strategy: Strategy | None, level: int = 4) -> Iterator[str]:
    if strategy:
        yield from (heading(level, strategy.title), bullets(strategy.lines))
        yield table(strategy.table[0], strategy.table[1:]) if strategy.table else ""
        yield markdown(strategy.checked)


def answer_blocks(report: Report) -> Iterator[str]:
    """What follows the table of odds."""
    if slips := report.slips:
        yield from (heading(3, "Slips"), markdown(slips_answer(slips, open_hands=report.open_hands)))
        yield from play_blocks(slips.play, report.game.turn)
    yield from strategy_blocks(report.strategy, 3)
    for chart in report.charts:
        bars = zip(chart.bars.items(), bar_lengths(chart), strict=True)
        yield heading(3, chart.title)
        yield table(
            ["Case", "Figure", "Bar"], ([name, figure(bar), "█" * size] for (name, bar), size in bars)
        )
