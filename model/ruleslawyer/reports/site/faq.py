"""The sheet that a publisher could print: the situation, the ruling, and how often it comes up."""

from ruleslawyer.analysis.dossier import Edition
from ruleslawyer.reports.figures import figure
from ruleslawyer.reports.site.document import (
    Break,
    Entry,
    Heading,
    Page,
    Paragraph,
    Span,
    Strong,
    Text,
    separated,
)
from ruleslawyer.reports.site.plays import Plays
from ruleslawyer.reports.site.subject import (
    Subject,
    as_title,
    capital,
    players,
    saw_everything,
    sources_of,
    with_players,
)
from ruleslawyer.results import Citation, Finding, Ruling, Setting


def faq_page(subject: Subject, plays: Plays) -> Page:
    game = subject.game
    errata = sorted(game.errata, key=lambda rule: -_weight(subject, rule.name))
    readings = [one for one in game.settings if one.kind == "reading"]
    readings.sort(key=lambda one: -_weight(subject, one.name))
    sections = {
        "Errata": [_erratum(subject, plays, rule) for rule in errata],
        "Known problems": _problems(subject, plays),
        "Where the rulebook can be read in more than one way": [
            _reading(subject, plays, r) for r in readings
        ],
    }
    blocks = subject.warnings()
    for title, entries in sections.items():
        blocks += [Heading(title), *entries] if entries else []
    if not any(sections.values()):
        return subject.page("faq", "FAQ and errata", [*blocks, Paragraph("There is nothing to list.")])
    policy = subject.editions[0].odds.policy
    blocks += [
        Heading("About the figures"),
        Paragraph(f"They assume that everyone follows the policy {policy}."),
    ]
    for edition in subject.editions:
        blocks += (
            [subject.command("rulings", edition)]
            if edition.rulings
            else subject.too_large("rulings", "how much each ruling matters", edition)
        )
    return subject.page("faq", "FAQ and errata", blocks)


def _rulings(edition: Edition, name: str) -> list[Ruling]:
    return [one for one in edition.rulings.rulings if one.name == name] if edition.rulings else []


def _weight(subject: Subject, name: str) -> float:
    return max(
        (one.weight or 0 for edition in subject.editions for one in _rulings(edition, name)), default=0
    )


def _holes(edition: Edition, erratum: Citation) -> list[Finding]:
    settled = edition.verified.settled
    return [hole for hole in settled if any(rule.name == erratum.name for rule in hole.settled_by)]


def _situation(plays: Plays, finding: Finding) -> Text:
    rules = sources_of(finding)
    # "How does the game end?" says little without the two sentences that disagree.
    sides = " ".join(f"“{rule.text}”" for rule in finding.rules if rule.text and finding.kind == "conflict")
    words = " ".join(filter(None, (rules and f"{rules}.", finding.title, sides)))
    return [words, *plays.see(finding)]


def _erratum(subject: Subject, plays: Plays, erratum: Citation) -> Entry:
    holes: dict[str, Finding] = {}
    answers: dict[str, list[Edition]] = {}
    for edition in subject.editions:
        answers.setdefault(_how_often(subject, edition, erratum), []).append(edition)
        for hole in _holes(edition, erratum):
            holes.setdefault(hole.id, hole)
    situations = separated((_situation(plays, hole) for hole in holes.values()), Break())
    needs = [one for edition in subject.editions for one in _rulings(edition, erratum.name) if one.play]
    situations = situations or [f"Without it: {one.detail}" for one in needs[:1]]
    often = separated((f"{with_players(own)}: {words}." for words, own in answers.items()), Break())
    facts: list[tuple[str, Text]] = [("Situation", situations)] if situations else []
    facts += [("Ruling", [Strong(erratum.text)]), ("How often", often)]
    return Entry(as_title(erratum.name), facts + ([("Source", erratum.source)] if erratum.source else []))


def _how_often(subject: Subject, edition: Edition, erratum: Citation) -> str:
    holes = _holes(edition, erratum)
    # An erratum that keeps play away from a hole settles none, so only the rulings show its need.
    need = next((one for one in _rulings(edition, erratum.name) if one.matters == "yes"), None)
    cases: list[Finding | Ruling | None] = [*holes, need]
    lengths = [one.play.turns for one in cases if one and one.play]
    if not lengths and any(use.rule == erratum and use.fires == "yes" for use in edition.verified.rules):
        return "it applies in some plays, but was not seen to settle a hole"
    if not lengths:
        return (
            "never needed" if saw_everything(edition) else "unknown, since the search did not see every play"
        )
    turns = min(lengths)
    first = f"from {subject.game.turn} {turns} on" if turns else "from the start"
    frequency = need.frequency if need else None
    if frequency is None or figure(frequency) == "unknown":
        return f"it can come up {first}; how often was not worked out"
    if frequency.high == 0:
        return f"it can come up {first}, but never under this policy"
    share = figure(frequency)
    return f"{share} {'games' if share.startswith('1 in') else 'of games'}, {first}"


def _problems(subject: Subject, plays: Plays) -> list[Entry]:
    seen: dict[str, list[tuple[Edition, Finding]]] = {}
    for edition in subject.editions:
        for finding in edition.verified.findings:
            seen.setdefault(finding.id, []).append((edition, finding))
    entries = []
    for cases in seen.values():
        finding = cases[0][1]
        ruling = (
            "There is none yet." if finding.accepted is None else f"It stays as it is. {finding.accepted}"
        )
        facts: list[tuple[str, Text]] = [
            ("Situation", [f"{finding.title} {finding.note}".rstrip(), *plays.see(finding)]),
            ("Ruling", [Strong(ruling)]),
            ("Arises with", f"{with_players(edition for edition, _ in cases)}."),
        ]
        rules = sources_of(finding)
        entries.append(Entry(f"{capital(finding.kind)}: {rules}".removesuffix(": "), facts))
    return entries


def _reading(subject: Subject, plays: Plays, reading: Setting) -> Entry:
    facts: list[tuple[str, Text]] = [("Ruling", [Strong(reading.values[str(reading.value)])])]
    for value, meaning in reading.values.items():
        effects = [
            [f"With {players(edition)}, {_effect(subject, edition, one)}.", *plays.see(one)]
            for edition in subject.editions
            for one in _rulings(edition, reading.name)
            if one.value == value
        ]
        lines: list[Span] = separated([meaning, *effects], Break())
        facts += [("Other reading", lines)] if value != reading.value else []
    return Entry(reading.text, facts)


def _effect(subject: Subject, edition: Edition, ruling: Ruling) -> str:
    if ruling.matters != "yes":
        return "it plays the same" if ruling.matters == "no" else "it is unknown whether that changes a game"
    turns = ruling.play.turns if ruling.play else 0
    words = f"that can change a game {f'from {subject.game.turn} {turns} on' if turns else 'from the start'}"
    chances = [name for name, value in edition.odds.measures.items() if value.is_chance]
    if ruling.weight is None or not chances:
        return words
    what = "a chance of winning" if any(name.partition("[")[0] == "win" for name in chances) else "a chance"
    points = 100 * ruling.weight
    size = "less than 0.01" if points < 0.01 else f"up to {points:.3g}"
    return f"{words}, and moves {what} by {size} percentage points"
