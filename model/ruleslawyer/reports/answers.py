"""The ladder, strategies, slips and bar charts, as text."""

from ruleslawyer.reports.figures import figure
from ruleslawyer.reports.layout import columns, wrapped
from ruleslawyer.reports.plays import play_lines
from ruleslawyer.results import Chart, Report, Rung, Slips, Strategy, counted

_LONGEST_BAR = 30


def ladder_lines(ladder: tuple[Rung, ...]) -> list[str]:
    width = max((len(rung.name) + 3 for rung in ladder), default=0)
    rungs = (wrapped(rung_answer(rung), f"  {rung.name:<{width}}") for rung in ladder)
    return ["Does the team win?", *(line for rung in rungs for line in rung)] if ladder else []


def rung_answer(rung: Rung) -> str:
    return f"{figure(rung.win)}. {rung.answer}".strip() if rung.win else rung.answer


def strategy_lines(strategy: Strategy | None, indent: int = 0) -> list[str]:
    if not strategy:
        return []
    inside = " " * (indent + 2)
    return [
        *wrapped(f"{strategy.title}:", " " * indent),
        *(line for words in strategy.lines for line in wrapped(words, inside, indent + 4)),
        *columns(strategy.table, indent + 2),
        *(wrapped(strategy.checked, inside) if strategy.checked else ()),
    ]


def slips_answer(slips: Slips, *, open_hands: bool = False) -> str:
    if slips.most is None:
        return "Even with no slip, a win cannot be forced."
    forced = f"{'With open hands, a' if open_hands else 'A'} win can be forced"
    if not slips.is_tight:
        return f"{forced} through at least {counted(slips.most, 'slip')}."
    if not slips.most:
        return f"{forced} only if nobody slips."
    return f"{forced} through {counted(slips.most, 'slip')}, and not through {slips.most + 1}."


def slips_lines(slips: Slips | None, turn: str) -> list[str]:
    if not slips:
        return []
    return [slips_answer(slips), *(play_lines(slips.play, turn, 2) if slips.play else ())]


def bar_lengths(chart: Chart) -> list[int]:
    """In characters. Of bounds, the lower is drawn."""
    lengths = [max(0.0, bar.low if bar.value is None else bar.value) for bar in chart.bars.values()]
    unit = max(lengths, default=0) / _LONGEST_BAR or 1
    return [round(length / unit) for length in lengths]


def chart_lines(chart: Chart) -> list[str]:
    bars = zip(chart.bars.items(), bar_lengths(chart), strict=True)
    rows = [[label, figure(bar), "#" * length] for (label, bar), length in bars]
    return [f"{chart.title}:", *columns(rows, 2)]


def odds_heading(report: Report) -> str:
    """Says whose play the figures are for, and whether they are estimates."""
    policy, stats = report.policy or "random", report.stats
    if "," in policy:
        how = f"when the seats follow the policies {policy.replace(',', ', ')}"
    elif policy in report.game.policies:
        how = f"when everyone follows the policy {policy}"
    else:
        how = "with best play" if policy == "best" else "with the best strategy that everyone shares"
    how += ", open hands" * report.open_hands
    if stats.samples:
        return f"Estimated odds {how}, from {counted(stats.samples, 'simulated game')} (seed {stats.seed})"
    return f"Odds {how}"
