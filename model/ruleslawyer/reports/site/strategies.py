"""What the players can force, and how: the ladder, best play, slips and the strategy without roles."""

from ruleslawyer.analysis.dossier import Edition
from ruleslawyer.reports.answers import rung_answer, slips_answer
from ruleslawyer.reports.figures import figure
from ruleslawyer.reports.site.document import Block, Bullets, Heading, Page, Paragraph, Strong, Table, Text
from ruleslawyer.reports.site.odds import measure_title
from ruleslawyer.reports.site.plays import Plays
from ruleslawyer.reports.site.subject import Subject, capital, players
from ruleslawyer.results import Report, Strategy

_RUNGS = {
    "any play": "whatever anyone plays",
    "random play": "everyone chooses at random",
    "no roles": "everyone follows the same strategy, with nothing to tell them apart",
    "agreed plan": "the team settles beforehand who does what",
    "agreed plan with slips": "and at the worst time a player makes some other legal choice",
}


def ladder_blocks(subject: Subject) -> list[Block]:
    blocks: list[Block] = []
    for edition in (one for one in subject.editions if one.ladder):
        rows: list[list[Text]] = [
            [[Strong(capital(rung.name))], rung_answer(rung)] for rung in edition.ladder
        ]
        blocks += [Heading(players(edition), 3), Table(["With", "Answer"], rows)]
    names = {rung.name for edition in subject.editions for rung in edition.ladder}
    key = "; ".join(f"{name}: {words}" for name, words in _RUNGS.items() if name in names)
    closing = Paragraph([f"{capital(key)}. ", subject.link("See the strategies", "strategies"), "."])
    return [Heading("Does the team win?"), *blocks, closing] if blocks else []


def strategies_page(subject: Subject, plays: Plays) -> Page:
    blocks = subject.warnings()
    for edition in subject.editions:
        blocks.append(Heading(players(edition)))
        if not edition.has_choices:
            blocks.append(Paragraph("Nobody has a choice to make, so there is no strategy."))
            continue
        blocks += [*_best(subject, plays, edition), *_no_roles(subject, plays, edition)]
        for check in (one for one in edition.verified.checks if one.strategy or one.role == "plan"):
            if check.verdict == "proved":
                blocks += [Heading(f"Claim: {check.text or check.id}", 3), *_strategy(check.strategy)]
                blocks.append(Paragraph([check.detail or "It is proved by a plan.", *plays.see(check)]))
    return subject.page("strategies", "Strategies", blocks)


def _best(subject: Subject, plays: Plays, edition: Edition) -> list[Block]:
    slips = ["--slips", "0"] if edition.ladder else []
    command = subject.command("odds", edition, "--policy", "best", *slips)
    if not (best := edition.best):
        why = "The game is large" if edition.verified.stats.complete else "The search is incomplete"
        return [Paragraph(f"{why}, so these pages leave out best play. To work it out:"), command]
    blocks = [Heading(f"Best play{', with open hands' * best.open_hands}", 3), *_figures(best)]
    blocks += _strategy(best.strategy)
    if best.slips:
        answer = slips_answer(best.slips, open_hands=best.open_hands)
        blocks.append(Paragraph([Strong("Slips."), f" {answer}", *plays.see(best.slips)]))
    return [*blocks, command]


def _no_roles(subject: Subject, plays: Plays, edition: Edition) -> list[Block]:
    if not any(rung.name == "no roles" for rung in edition.ladder):
        return []
    blocks: list[Block] = [Heading("No roles", 3)]
    if report := edition.no_roles:
        blocks += _figures(report)
        blocks += (Paragraph([check.detail, *plays.see(check)]) for check in report.checks)
        blocks += _strategy(report.strategy)
    else:
        blocks.append(
            Paragraph("These pages leave out the best strategy that everyone shares. To work it out:")
        )
    return [*blocks, subject.command("odds", edition, "--policy", "no-roles")]


def _figures(report: Report) -> list[Block]:
    rows: list[list[Text]] = [
        [measure_title(name, value), figure(value)] for name, value in report.measures.items()
    ]
    return [
        *(Paragraph(note, is_warning=report.open_hands and not at) for at, note in enumerate(report.notes)),
        *(Paragraph(doubt, is_warning=True) for doubt in report.unknowns),
        Table(["Measure", "With open hands" if report.open_hands else "Figure"], rows),
    ]


def _strategy(strategy: Strategy | None) -> list[Block]:
    if not strategy:
        return []
    blocks: list[Block] = [Heading(strategy.title, 4)]
    items: list[Text] = []
    for line in strategy.lines:
        if not line.startswith("- "):
            blocks.append(Paragraph(line))
            items = []
            continue
        blocks += [] if items else [Bullets(items)]
        items.append(line.removeprefix("- "))
    if strategy.table:
        blocks.append(Table([*map(capital, strategy.table[0])], strategy.table[1:], may_stack=False))
    return [*blocks, *([Paragraph(strategy.checked)] if strategy.checked else [])]
