"""A game's first page: the answers, and then how each was established."""

from ruleslawyer.analysis.dossier import Edition
from ruleslawyer.reports.figures import figure
from ruleslawyer.reports.site.document import (
    Block,
    Bullets,
    Code,
    Heading,
    Page,
    Paragraph,
    Span,
    Strong,
    Table,
    Text,
    separated,
)
from ruleslawyer.reports.site.odds import measure_title
from ruleslawyer.reports.site.plays import Plays
from ruleslawyer.reports.site.strategies import ladder_blocks
from ruleslawyer.reports.site.subject import Subject, is_hole, listed, players, saw_everything, verdict
from ruleslawyer.results import Finding, counted

_ENGINES = {"explore": "the explorer", "z3": "Z3", "interpreter": "the interpreter"}
_SYMMETRY = {"none": "", "rotation": ", up to rotating the seats", "any": ", up to swapping seats"}


def answers_page(subject: Subject, plays: Plays) -> Page:
    game = subject.game
    blocks: list[Block] = [Paragraph(game.text)] if game.text else []
    blocks += [*subject.skipped(), *subject.warnings()]
    blocks += [
        Heading("Do the printed rules cover every play?"),
        Paragraph([*holes_answer(subject), " ", subject.link("Read the rulings", "faq"), "."]),
        *ladder_blocks(subject),
        *_claims(subject),
        *_findings(subject, plays),
        Heading("How does a game go?"),
        _figures(subject),
        *subject.estimates(),
        Paragraph(
            [
                f"The odds assume that everyone follows the policy {subject.editions[0].odds.policy}. ",
                subject.link("See all the odds", "odds"),
                ".",
            ]
        ),
        Heading("How this was established"),
        Paragraph(
            "The explorer visits each position that play can reach. Z3 is a theorem prover. Both work on a "
            "model of the rulebook with its errata in force, so the answers are as good as that model."
        ),
        *(block for edition in subject.editions for block in _evidence(subject, plays, edition)),
    ]
    if game.assumptions:
        blocks += [Heading("What the model assumes"), Bullets(game.assumptions)]
    if settings := [one for one in game.settings if one.kind == "parameter"]:
        blocks += [
            Heading("Settings"),
            Bullets([[Code(f"{s.name}={s.value}"), f" {s.text}"] for s in settings]),
        ]
    return subject.page("index", game.title, blocks)


def holes_answer(subject: Subject) -> list[Span]:
    reports = [edition.verified for edition in subject.editions]
    errata_names = {rule.name for rule in subject.game.errata}

    def is_printed(hole: Finding) -> bool:
        return hole.kind == "gap" or errata_names.isdisjoint(rule.name for rule in hole.rules)

    found_open = [one for report in reports for one in report.findings if is_hole(one)]
    still_open = {one.id for one in found_open if is_printed(one)}
    settled = [hole for report in reports for hole in report.settled if is_printed(hole)]
    holes = still_open | {hole.id for hole in settled}
    is_whole = all(map(saw_everything, subject.editions))
    clashes = counted(len({one.id for one in found_open} - still_open), "contradiction")
    added = [f" The errata bring {clashes} of their own."] if not all(map(is_printed, found_open)) else []
    if not holes and is_whole:
        return [Strong("Yes."), " No play runs into a gap or a contradiction."]
    if not holes:
        return [Strong("Unknown."), " No gap or contradiction turned up as far as the search went.", *added]
    errata = counted(len({rule.name for hole in settled for rule in hole.settled_by}), "erratum", "errata")
    found = f"{'' if is_whole else 'at least '}{counted(len(holes), 'hole')}"
    if still_open:
        outcome = f"{len(still_open)} still {'has' if len(still_open) == 1 else 'have'} no ruling"
    else:
        outcome = f"With {errata}, {'none is left' if is_whole else 'those found so far are settled'}"
    words = f" They have {found}, where they say nothing or contradict each other. {outcome}."
    return [Strong("No."), words, *added]


def _claims(subject: Subject) -> list[Block]:
    by_id = [{check.id: check for check in edition.verified.checks} for edition in subject.editions]
    texts = {name: check.text or name for checks in by_id for name, check in checks.items()}
    rows: list[list[Text]] = [
        [text, *([verdict(checks[name])] if name in checks else "not claimed" for checks in by_id)]
        for name, text in texts.items()
    ]
    return [Heading("What can you count on?"), Table(["Claim", *subject.columns], rows)] if rows else []


def _findings(subject: Subject, plays: Plays) -> list[Block]:
    entries: dict[str, list[Span]] = {}
    where: dict[str, list[Text]] = {}
    for edition in subject.editions:
        for one in edition.verified.findings:
            state = "open" if one.accepted is None else "accepted"
            rules = "" if one.play else f" ({listed([rule.name for rule in one.rules])})"
            why = f" {one.accepted}" if one.accepted else ""
            entries.setdefault(
                one.id, [Strong(f"{one.kind.capitalize()}, {state}."), f" {one.title}{rules}{why}"]
            )
            where.setdefault(one.id, []).append([plays.link(players(edition), one) or players(edition)])
    bullets = [[*entry, " With ", *separated(where[name], ", "), "."] for name, entry in entries.items()]
    return [Heading("What should you watch out for?"), Bullets(bullets)] if bullets else []


def _figures(subject: Subject) -> Table:
    measures = [edition.odds.measures for edition in subject.editions]
    values = {name: value for one in measures for name, value in one.items()}
    kinds = list(dict.fromkeys(name.partition("[")[0] for name in values))
    chosen = [name for name in values if name.partition("[")[0] == ("win" if "win" in kinds else kinds[0])]
    rows: list[list[Text]] = [
        [measure_title(name, values[name]), *(figure(one[name]) if name in one else "-" for one in measures)]
        for name in chosen
    ]
    stats = [edition.verified.stats for edition in subject.editions]
    longest = [
        subject.turns(one.longest)
        if one.longest is not None and saw_everything(edition)
        else "not established"
        for one, edition in zip(stats, subject.editions, strict=True)
    ]
    return Table(["Figure", *subject.columns], [*rows, ["The longest possible game.", *longest]])


def _evidence(subject: Subject, plays: Plays, edition: Edition) -> list[Block]:
    report, stats = edition.verified, edition.verified.stats
    extent = "every play" if stats.complete else f"every play of up to {subject.turns(stats.turns_covered)}"
    size = f"{counted(stats.states, 'position')} and {counted(stats.transitions, 'move')}"
    claims: list[Text] = []
    for check in report.checks:
        engines = f" Shown by {listed([_ENGINES[one] for one in check.engines])}." if check.engines else ""
        surprise = " (That was not expected.)" * (check.verdict not in (check.expected, "unknown"))
        words = f" {check.text or check.id}{surprise} {check.detail}{engines}"
        claims.append([verdict(check), words.rstrip(), *plays.see(check)])
    return [
        Heading(players(edition), 3),
        Paragraph(f"The search covered {extent}: {size}{_SYMMETRY[stats.symmetry]}."),
        *(Paragraph(doubt, is_warning=True) for doubt in edition.unknowns),
        *([Bullets(claims)] if claims else []),
        subject.command("", edition),
    ]
