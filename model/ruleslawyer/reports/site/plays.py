"""A page for each play, with the whole table at every move."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from ruleslawyer.analysis.dossier import Edition
from ruleslawyer.reports.answers import slips_answer
from ruleslawyer.reports.site.document import (
    Block,
    Bullets,
    Code,
    Heading,
    Holding,
    Link,
    Page,
    Paragraph,
    Span,
    Step,
    Steps,
    Strong,
    Table,
    Text,
    slug,
)
from ruleslawyer.reports.site.subject import (
    Subject,
    as_title,
    capital,
    listed,
    players,
    source_of,
    sources_of,
    verdict,
)
from ruleslawyer.results import Cell, Check, Citation, Finding, Move, Play, Ruling, Slips

Shown = Finding | Check | Cell | Ruling | Slips


class Plays:
    """The pages of a game's plays, which its other pages link to."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._names: dict[int, str] = {}  # by identity: equal results may belong to different editions
        self._pages: dict[str, Page] = {}
        self._contents: list[Block] = []
        for edition in subject.editions:
            rows = [self._add(edition, one, one.play) for one in _shown(edition) if one.play]
            listing = Table(["Play", "Length"], rows) if rows else Paragraph("There is none to show.")
            self._contents += [Heading(players(edition)), listing]

    def link(self, text: str, shown: Shown) -> Link | None:
        name = self._names.get(id(shown))
        return self._subject.link(text, name) if name else None

    def see(self, shown: Shown) -> list[Span]:
        """A closing sentence, where there is a play."""
        link = self.link("See the play.", shown)
        return [" ", replace(link, is_aside=True)] if link else []

    def pages(self) -> list[Page]:
        opening = Paragraph(
            "Each play has been replayed by the interpreter, and shows every hidden card. "
            "The players are Ann, Bob and so on, in the order of their seats."
        )
        contents = self._subject.page("plays", "Plays", [opening, *self._subject.warnings(), *self._contents])
        return [contents, *self._pages.values()]

    def _add(self, edition: Edition, shown: Shown, play: Play) -> list[Text]:
        subject, folder = self._subject, f"plays-{edition.players}"
        key, title, before, after = self._about(edition, shown)
        taken = {name.removeprefix(f"{folder}/") for name in self._pages}
        name = self._names[id(shown)] = f"{folder}/{slug(key, taken)}"
        lead = "The shortest play" if play.shortest else "A play"
        length = Paragraph(f"{lead} with {players(edition)}: {subject.turns(play.turns)}.")
        blocks = [*before, length, Steps(list(_steps(play, subject.game.turn))), *after]
        self._pages[name] = subject.page(name, title, blocks, chapter=f"Plays with {players(edition)}")
        return [[subject.link(title, name)], subject.turns(play.turns)]

    def _about(self, edition: Edition, shown: Shown) -> tuple[str, str, list[Block], list[Block]]:
        """A key, the title, and what stands before and after the moves."""
        command = self._subject.command
        match shown:
            case Finding():
                rules = sources_of(shown)
                errata = [word for rule in shown.settled_by for word in ("--without", rule.name)]
                kind = f"settled {shown.kind}" if shown.settled_by else shown.kind
                title = capital(f"{kind}: {rules}" if rules else kind)
                before: list[Block] = [Paragraph(shown.title), *_outcome(shown)]
                after = [*_cited(shown.rules), *([Paragraph(shown.note)] if shown.note else [])]
                return shown.id, title, before, [*after, command("explore", edition, *errata)]
            case Slips():
                open_hands = bool(edition.best and edition.best.open_hands)
                before = [Paragraph(slips_answer(shown, open_hands=open_hands))]
                return "slips", "One slip too many", before, [command("odds", edition, "--slips", "0")]
            case Check() if edition.no_roles and shown in edition.no_roles.checks:
                after = [command("odds", edition, "--policy", "no-roles")]
                return "no roles", "How a team without roles can lose", [Paragraph(shown.detail)], after
            case Check():
                role = "This is the plan." * (shown.role == "plan")
                before = [Paragraph([verdict(shown), f" {shown.text} {shown.detail} {role}"])]
                after = [command("", edition, "--only", shown.id)]
                return f"claim {shown.id}", f"Claim: {as_title(shown.id)}", before, after
            case Cell():
                by = f"Settled by {listed(shown.settled_by)}." if shown.settled_by else "Nothing settles it."
                before = [Paragraph(f"{shown.question or 'Both rules apply in the last move.'} {by}")]
                matrix = edition.conflicts.matrix if edition.conflicts else None
                cited = [rule for rule in (matrix.rules if matrix else ()) if rule.name in shown.rules]
                title = f"Two rules meet: {' and '.join(shown.rules)}"
                after = [*_cited(cited), command("conflicts", edition)]
                return f"pair {' '.join(shown.rules)}", title, before, after
            case Ruling():
                label = f"{shown.name}={shown.value}"
                before = [Paragraph([Strong("The other reading:"), f" {shown.text} {shown.detail}"])]
                after = [command("rulings", edition)]
                if other := shown.other_move:
                    words = " ".join([_words(other), "; ".join(other.changes)])
                    after.insert(0, Paragraph([Strong("Under it, the last move can go:"), f" {words}"]))
                return f"reading {label}", f"Reading: {label}", before, after


def _shown(edition: Edition) -> Iterator[Shown]:
    yield from edition.verified.findings
    yield from edition.verified.settled
    yield from edition.verified.checks
    yield from edition.no_roles.checks if edition.no_roles else ()
    if edition.best and edition.best.slips:
        yield edition.best.slips
    if edition.conflicts and edition.conflicts.matrix:
        yield from edition.conflicts.matrix.cells
    if edition.rulings:
        yield from (one for one in edition.rulings.rulings if one.kind == "reading")


def _outcome(finding: Finding) -> list[Block]:
    if finding.accepted is not None:
        return [Paragraph([Strong("Accepted:"), f" {finding.accepted}"])]
    rulings: list[Block] = [Paragraph([Strong("Ruling:"), f" {rule.text}"]) for rule in finding.settled_by]
    return rulings or [Paragraph("There is no ruling yet.", is_warning=True)]


def _cited(rules: Sequence[Citation]) -> list[Block]:
    def entry(rule: Citation) -> Text:
        answer = f" It says: {rule.answer}." if rule.answer else ""
        return [Strong(f"{source_of(rule)}:"), f" {rule.text}{answer} ", Code(rule.name)]

    return [Heading("The rules involved"), Bullets([entry(rule) for rule in rules])] if rules else []


def _words(move: Move) -> str:
    passes = (f"(This passes the open hole {hole}.)" for hole in move.passes)
    plain = "The table is laid." if move.step == "setup" else f"{as_title(move.step)}."
    return " ".join([*(move.lines or [plain]), *passes])


def _parts(value: str, old: str) -> list[tuple[str, bool]]:
    """Of a pile, only the cards that came are new, not all that it holds."""
    parts, before = value.split(", "), old.split(", ")
    if len(parts) == len(before):
        return [(part, part != was) for part, was in zip(parts, before, strict=True)]
    return [(part, parts[: at + 1].count(part) > before.count(part)) for at, part in enumerate(parts)]


def _steps(play: Play, turn_word: str) -> Iterator[Step]:
    # A status that nobody has at any point of the play would only be clutter.
    used = {name for move in play.moves for _, name, value in move.table if value != "no"}
    earlier: Move | None = None
    for at, move in enumerate(play.moves):
        owners: dict[str, list[Holding]] = {}
        old = {(owner, name): value for owner, name, value in (earlier or move).table}
        for owner, name, value in move.table:
            if name in used:
                owners.setdefault(owner, []).append(Holding(name, _parts(value, old[owner, name])))
        is_still = not move.changes and (earlier is None or earlier.table == move.table)
        label = "Set-up" if move.step == "setup" else as_title(move.step)
        if move.turn > (earlier.turn if earlier else 0):
            label = f"{capital(turn_word)} {move.turn}"
        step = Step(label, move.situation, _words(move), owners, is_still and at == len(play.moves) - 1)
        yield replace(step, words=f"From here it repeats. {step.words}") if at == play.repeats_from else step
        earlier = move
