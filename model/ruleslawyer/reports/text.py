"""Results as text: the answer first, in the words of the table."""

from collections.abc import Collection

from ruleslawyer.reports.answers import chart_lines, ladder_lines, odds_heading, slips_lines, strategy_lines
from ruleslawyer.reports.coverage import rule_coverage
from ruleslawyer.reports.figures import figure, measure_label
from ruleslawyer.reports.layout import columns, joined, wrapped
from ruleslawyer.reports.matrix import matrix_sections, matrix_summary
from ruleslawyer.reports.plays import plan_lines, play_lines
from ruleslawyer.reports.rulings import rulings_sections, rulings_summary
from ruleslawyer.results import Check, Finding, Game, Report, counted

_ENGINES = {"explore": "the explorer", "z3": "Z3", "interpreter": "the interpreter"}
_LONGEST_FRACTION = 32


def finding_text(game: Game, finding: Finding) -> str:
    return joined(_finding(game, finding))


def report_text(report: Report, shown: Collection[str] = ()) -> str:
    """`shown` are the ids of the findings that were printed as they were found."""
    game = report.game
    unseen = [finding for finding in report.findings if finding.id not in shown]
    sections = [
        *(_finding(game, finding) for finding in unseen if finding.accepted is None),
        _summary(report),
        ladder_lines(report.ladder),
        *(_check(report, check) for check in report.checks),
        *(matrix_sections(report, report.matrix) if report.matrix else ()),
        *(rulings_sections(report) if report.rulings else ()),
        _odds(report),
        strategy_lines(report.strategy),
        slips_lines(report.slips, game.turn),
        *map(chart_lines, report.charts),
        _settled(report),
        *(_finding(game, finding) for finding in unseen if finding.accepted is not None),
        wrapped(uses) if (uses := rule_coverage(report)) else [],
        _in_force(report),
        [line for note in (*report.notes, *_coverage(report)) for line in wrapped(note)],
    ]
    return "\n\n".join(joined(section) for section in sections if section)


def games_text(games: list[Game]) -> str:
    sections = []
    for game in games:
        counts = game.players
        is_range = len(counts) > 2 and counts[-1] - counts[0] == len(counts) - 1
        players = f"{counts[0]} to {counts[-1]}" if is_range else " or ".join(map(str, counts))
        lines = [f"{game.name}  {game.title}, for {players} player{'s' * (counts != (1,))}  ({game.file})"]
        lines += wrapped(game.text, "  ") if game.text else []
        for setting in game.settings:
            others = f" Or: {', '.join(list(setting.values)[1:])}." if setting.values else ""
            lines += wrapped(setting.text + others, f"  --set {setting.name}={setting.default}  ", 8)
        lines += wrapped(", ".join(rule.name for rule in game.errata) or "none", "  Errata: ")
        sections.append(joined([*lines, *wrapped(", ".join(game.policies), "  Policies: ")]))
    return "\n\n".join(sections)


def _summary(report: Report) -> list[str]:
    name = f"{report.game.title}, {counted(report.players, 'player')}"
    doubts = [line for doubt in report.unknowns for line in wrapped(doubt, "unknown  ")]
    if report.command == "odds":
        return [f"{name}.", *doubts]
    if report.command in ("conflicts", "rulings"):
        answer = matrix_summary(report.matrix) if report.matrix else rulings_summary(report)
        return [*wrapped(f"{name}: {answer}."), *doubts]
    # A conflict that an erratum is party to is not in the printed rules.
    errata_names = {rule.name for rule in report.game.errata}
    open_holes, settled = (
        {
            one.id
            for one in found
            if one.kind == "gap"
            or (one.kind == "conflict" and errata_names.isdisjoint(rule.name for rule in one.rules))
        }
        for found in (report.findings, report.settled)
    )
    holes = open_holes | settled
    errata = counted(
        len({rule.name for hole in report.settled if hole.id in settled for rule in hole.settled_by}),
        "erratum",
        "errata",
    )
    printed = counted(len(holes), "hole") if holes else "no holes"
    printed += "" if report.stats.complete else " so far"
    if settled:
        printed += (
            f", {len(holes - open_holes)} settled by {errata}" if open_holes else f", settled by {errata}"
        )
    printed += f", {len(open_holes)} open" if open_holes else ""
    if others := sum(one.kind in ("endless", "trap") for one in report.settled):
        printed += f"; errata {'also ' * bool(settled)}prevent {counted(others, 'other finding')}"
    accepted = sum(finding.accepted is not None for finding in report.findings)
    failing = len(report.findings) - accepted
    verdicts = [
        counted(failing, "finding") if failing else "no open findings" + " so far" * bool(report.unknowns)
    ]
    verdicts += [f"{accepted} accepted"] if accepted else []
    if report.checks:
        as_expected = sum(check.verdict == check.expected for check in report.checks)
        verdicts.append(f"{as_expected} of {counted(len(report.checks), 'claim')} as expected")
    if vacuous := sum(check.is_vacuous for check in report.checks):
        verdicts.append(f"{vacuous} vacuous")
    return [f"As printed: {printed}.", f"{name}: {', '.join(verdicts)}.", *doubts]


def _finding(game: Game, finding: Finding) -> list[str]:
    lines = wrapped(finding.title, f"{finding.kind}  ")
    width = max((len(rule.answer) + 2 for rule in finding.rules if rule.answer), default=0)
    for rule in finding.rules:
        source = f"  ({rule.source})" if rule.source else ""
        lines.append(f"  {rule.answer:<{width}}{rule.name}  {rule.file}:{rule.line}{source}")
        lines += wrapped(rule.text, " " * (2 + (width or 2))) if rule.text else []
    if finding.play:
        lines += ["", *play_lines(finding.play, game.turn, 2)]
    closing = [finding.note] if finding.note else []
    closing += (f"Settled by the erratum {rule.name}, which is left out." for rule in finding.settled_by)
    closing += [f"Accepted: {finding.accepted}"] if finding.accepted is not None else []
    return [*lines, "", *(line for words in closing for line in wrapped(words, "  ")), f"  id: {finding.id}"]


def _check(report: Report, check: Check) -> list[str]:
    turn, expectation = report.game.turn, ""
    if check.verdict != check.expected:
        expectation = f" (Expected: {check.expected}.)"
    elif check.verdict != "proved" and report.command != "odds":
        expectation = " (As expected.)"
    lines = wrapped(f"{check.id}: {check.text}{expectation}", f"{check.verdict:<9}")
    engines = " and ".join(_ENGINES[engine] for engine in check.engines)
    is_plan = check.play and check.role == "plan"
    detail = [check.detail, f"Shown by {engines}." if engines else "", "The plan:" if is_plan else ""]
    lines += wrapped(" ".join(filter(None, detail)), " " * 9)
    if check.play and is_plan:
        lines += plan_lines(check.play, turn, 11)
    elif check.play and (check.role == "example" or check.verdict == "refuted"):
        lines += play_lines(check.play, turn, 9)
    return lines + strategy_lines(check.strategy, 9)


def _odds(report: Report) -> list[str]:
    if not report.measures:
        return []
    tables = {"whole game": report.measures, **report.parts}
    rows = [["", *tables, ""]] if report.parts else []
    for name, value in report.measures.items():
        rows.append(
            [
                measure_label(name),
                *(figure(table[name]) if name in table else "0" for table in tables.values()),
                value.text,
            ]
        )
    lines = [f"{odds_heading(report)}:", *columns(rows, 2)]
    for name, value in report.measures.items():
        if (
            value.exact
            and value.exact.denominator > 1
            and len(fraction := str(value.exact)) <= _LONGEST_FRACTION
        ):
            lines.append(f"  {name} is exactly {fraction}")
    return lines


def _settled(report: Report) -> list[str]:
    lines = ["Holes in the printed rules:"] if report.settled else []
    for hole in report.settled:
        rules = ", ".join(rule.name for rule in hole.rules)
        lines += wrapped(
            f"{hole.title} ({rules}; {counted(hole.turns or 0, report.game.turn)})", f"  {hole.kind:<10}"
        )
        for erratum in hole.settled_by:
            lines += wrapped(f"Erratum {erratum.name}: {erratum.text}", " " * 12)
    return lines


def _in_force(report: Report) -> list[str]:
    game, lines = report.game, []
    if parameters := [f"{one.name}={one.value}" for one in game.settings if one.kind == "parameter"]:
        lines += wrapped(", ".join(parameters), "Settings: ")
    readings = [one for one in game.settings if one.kind == "reading"]
    lines += ["Readings in force:"] if readings else []
    for one in readings:
        lines += wrapped(one.values[str(one.value)], f"  {one.name}={one.value}: ", 6)
    lines += ["Assumptions:"] if game.assumptions else []
    lines += (line for words in game.assumptions for line in wrapped(words, "  - "))
    if report.command == "odds" and (
        kept := [rule.name for rule in game.errata if rule.name not in report.left_out]
    ):
        lines += wrapped(", ".join(kept), "Errata in force: ")
    return lines + (wrapped(", ".join(report.left_out), "Errata left out: ") if report.left_out else [])


def _coverage(report: Report) -> list[str]:
    stats, turn = report.stats, report.game.turn
    size = f"{counted(stats.states, 'position')} and {counted(stats.transitions, 'move')}"
    size += {"none": "", "rotation": ", up to rotating the seats", "any": ", up to swapping seats"}[
        stats.symmetry
    ]
    size = "by Z3" if stats.engine == "z3" else size
    if stats.samples:
        return []
    if report.command == "odds" and stats.complete and report.policy in ("best", "no-roles"):
        return [f"Followed every play that can matter: {size}."]
    if report.command == "odds":
        return [f"Followed {'every play' if stats.complete else 'some plays'}: {size}."]
    if report.command in ("conflicts", "rulings") and not report.unknowns:
        return []
    if not stats.complete:
        return [f"Covered every play of up to {counted(stats.turns_covered, turn)}: {size}."]
    longest = [] if stats.longest is None else [f"The longest game has {counted(stats.longest, turn)}."]
    if stats.positions is not None:
        longest.insert(0, f"A player would count {counted(stats.positions, 'position')}, finished ones too.")
    return [f"Searched every play: {size}.", *longest]
