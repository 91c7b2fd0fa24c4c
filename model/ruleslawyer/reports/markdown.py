"""Results as Markdown, for a pull request. Every piece of text passes through `markdown` exactly once."""

from collections.abc import Iterable, Iterator, Sequence

from ruleslawyer.reports.answers import odds_heading
from ruleslawyer.reports.coverage import rule_coverage
from ruleslawyer.reports.figures import figure, measure_label
from ruleslawyer.reports.layout import markdown
from ruleslawyer.reports.matrix import matrix_summary
from ruleslawyer.reports.rulings import rulings_summary
from ruleslawyer.results import Check, Citation, Finding, Game, Matrix, Move, Play, Report, Ruling, counted


def document(blocks: Iterable[str]) -> str:
    return "\n\n".join(filter(None, blocks))


def heading(level: int, words: str) -> str:
    return f"{'#' * level} {markdown(words)}"


def bullets(items: Iterable[str]) -> str:
    return "\n".join(f"- {markdown(item)}" for item in items)


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    first, *rest = (f"| {' | '.join(map(markdown, row))} |" for row in (head, *rows))
    return "\n".join([first, "|---" * len(head) + "|", *rest]) if rest else ""


def play_blocks(play: Play | None, turn: str) -> Iterator[str]:
    if not play:
        return
    yield markdown(f"{'Shortest play' if play.shortest else 'A play'}, {counted(play.turns, turn)}:")
    rows = [_move_row(move, at == play.repeats_from) for at, move in enumerate(play.moves)]
    yield table([turn.capitalize(), "What happens", "What changes"], rows)


def _move_row(move: Move, repeats: bool = False) -> list[str]:
    words = ["From here it repeats."] if repeats else []
    words += [f"{move.situation[:1].upper()}{move.situation[1:]}:"] if move.situation else []
    words += move.lines or ["Set-up." if move.step == "setup" else f"{move.step.replace('_', ' ')}."]
    words += (f"(This passes the open hole {hole}.)" for hole in move.passes)
    return [str(move.turn or ""), " ".join(words), "; ".join(move.changes)]


def finding_blocks(game: Game, finding: Finding) -> Iterator[str]:
    yield f"**{finding.kind.capitalize()}.** {markdown(finding.title)}"
    yield bullets(map(_cited, finding.rules))
    yield from play_blocks(finding.play, game.turn)
    yield markdown(finding.note)
    for rule in finding.settled_by:
        yield markdown(f"Settled by the erratum {rule.name}, which is left out.")
    yield "" if finding.accepted is None else markdown(f"Accepted: {finding.accepted}")


def _cited(rule: Citation) -> str:
    says = f" says {rule.answer}" if rule.answer else ""
    source = f"{rule.source}, " if rule.source else ""
    return f"{rule.name}{says}: {rule.text} ({source}{rule.file}:{rule.line})"


def telling_play(check: Check) -> Play | None:
    """The longest game is worth reading only where it is too long."""
    return None if check.role == "longest" and check.verdict != "refuted" else check.play


def report_markdown(report: Report) -> str:
    from ruleslawyer.reports import answers_markdown as answers  # which is built from this module's blocks

    blocks = [heading(2, f"{report.game.title}, {counted(report.players, 'player')}"), _answer(report)]
    blocks.append(bullets(f"Unknown: {words}" for words in report.unknowns))
    blocks += answers.ladder_blocks(report.ladder)
    for finding in sorted(report.findings, key=lambda finding: finding.accepted is not None):
        blocks += [heading(3, finding.id), *finding_blocks(report.game, finding)]
    blocks += _claims(report)
    blocks += _matrix(report, report.matrix) if report.matrix else ()
    blocks += _rulings(report)
    blocks += _odds(report)
    blocks += answers.answer_blocks(report)
    blocks += [*_settled(report), markdown(rule_coverage(report))]
    return document([*blocks, *_in_force(report), *map(markdown, report.notes)])


def _answer(report: Report) -> str:
    if report.matrix or report.command == "rulings":
        words = matrix_summary(report.matrix) if report.matrix else rulings_summary(report)
        return markdown(f"{words[:1].upper()}{words[1:]}.")
    return "" if report.command == "odds" else markdown(f"{tally(report)}. {coverage(report)}.")


def tally(report: Report) -> str:
    accepted = sum(finding.accepted is not None for finding in report.findings)
    still_open = len(report.findings) - accepted
    words = [counted(still_open, "open finding") if still_open else "No open findings"]
    words[0] += "" if report.stats.complete else " so far"
    words += [f"{accepted} accepted"] if accepted else []
    if report.checks:
        as_expected = sum(check.verdict == check.expected for check in report.checks)
        undecided = sum(check.verdict == "unknown" != check.expected for check in report.checks)
        words.append(f"{as_expected} of {counted(len(report.checks), 'claim')} as expected")
        words += [f"{undecided} unknown"] if undecided else []
    if vacuous := sum(check.is_vacuous for check in report.checks):
        words.append(f"{vacuous} vacuous")
    return ", ".join(words)


def coverage(report: Report) -> str:
    if report.stats.complete:
        return "Searched every play"
    return f"Searched only the plays of up to {counted(report.stats.turns_covered, report.game.turn)}"


def _claims(report: Report) -> Iterator[str]:
    from ruleslawyer.reports.answers_markdown import strategy_blocks

    if not report.checks:
        return
    yield heading(3, "Claims")
    rows = ([one.id, one.text, one.verdict, one.expected, one.detail] for one in report.checks)
    yield table(["Claim", "Says", "Verdict", "Expected", "Detail"], rows)
    for check in report.checks:
        if play := telling_play(check):
            yield heading(4, f"{check.id}: {'the plan' if check.role == 'plan' else check.verdict}")
            yield from play_blocks(play, report.game.turn)
        yield from strategy_blocks(check.strategy)


def _odds(report: Report) -> Iterator[str]:
    if not report.measures:
        return
    tables = {"Whole game": report.measures, **report.parts}
    yield heading(3, odds_heading(report))
    rows = (
        [
            measure_label(name),
            *(figure(one[name]) if name in one else "0" for one in tables.values()),
            value.text,
        ]
        for name, value in report.measures.items()
    )
    yield table(["Measure", *tables, "Meaning"], rows)


def _settled(report: Report) -> Iterator[str]:
    if report.settled:
        yield heading(3, "Holes in the printed rules")
        rows = (
            [hole.id, hole.title, " ".join(f"{rule.name}: {rule.text}" for rule in hole.settled_by)]
            for hole in report.settled
        )
        yield table(["Hole", "Question", "Erratum"], rows)


def _matrix(report: Report, matrix: Matrix) -> Iterator[str]:
    cells = [cell for cell in matrix.cells if cell.status != "independent"]
    rows = (
        [
            " and ".join(cell.rules),
            cell.status + (f" by {' and '.join(cell.settled_by)}" if cell.settled_by else ""),
            cell.question,
            counted(cell.play.turns, report.game.turn) if cell.play else "",
        ]
        for cell in cells
    )
    if cells:
        yield heading(3, "Pairs that are not independent")
        yield table(["Rules", "Status", "Question", "They meet after"], rows)


def _rulings(report: Report) -> Iterator[str]:
    if not report.rulings:
        return
    yield heading(3, f"Errata and readings, under the policy {report.policy}")
    rows = ([_label(one), one.text, one.matters, _size(one)] for one in report.rulings)
    yield table(["Erratum or reading", "Says", "Can matter", "How much"], rows)
    for one in report.rulings:
        if one.play or one.detail:
            yield from (heading(4, _label(one)), markdown(one.detail))
            yield from play_blocks(one.play, report.game.turn)
        if one.other_move:
            _, happens, changes = _move_row(one.other_move)
            outcome = f" ({changes})" if changes else ""
            yield markdown(f"With {_label(one)}, that last move can go: {happens}{outcome}")


def _label(ruling: Ruling) -> str:
    return ruling.name if ruling.value is None else f"{ruling.name}={ruling.value}"


def _size(ruling: Ruling) -> str:
    if ruling.matters != "yes":
        return ""
    if ruling.frequency:
        return f"chance that a game needs it: {figure(ruling.frequency)}"
    return "" if ruling.weight is None else f"moves a chance of winning by {100 * ruling.weight:.3g} points"


def _in_force(report: Report) -> Iterator[str]:
    settings = ", ".join(f"{name}={value}" for name, value in report.settings.items())
    items = [f"Settings: {settings}"] if settings else []
    items += [f"Errata left out: {', '.join(report.left_out)}"] if report.left_out else []
    if items := [*items, *report.game.assumptions]:
        yield from (heading(3, "Settings and assumptions"), bullets(items))
