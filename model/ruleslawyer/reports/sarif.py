"""Results as SARIF 2.1.0, for tools that annotate source lines."""

import json
import re
from collections.abc import Iterable, Iterator
from hashlib import sha256
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal
from urllib.parse import quote

from ruleslawyer.analysis.outline import Outline, Span
from ruleslawyer.reports.figures import figure, measure_label
from ruleslawyer.reports.layout import joined, markdown
from ruleslawyer.reports.markdown import document, finding_blocks, telling_play
from ruleslawyer.reports.plays import play_lines
from ruleslawyer.reports.text import finding_text
from ruleslawyer.results import Check, Finding, Game, Report

Object = dict[str, Any]
Level = Literal["error", "warning", "note"]

_SCHEMA = "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
_KINDS = {
    "gap": "The rules give no way on.",
    "conflict": "Two rules disagree.",
    "components": "The pieces do not fit the box.",
    "example": "A printed example is wrong, or cannot arise.",
    "endless": "Play can repeat for ever.",
    "dead": "A rule never makes a difference.",
    "trap": "A player is put out whatever they choose.",
    "verdict": "A claim has another verdict.",
    "vacuous": "A claim holds only because its condition never arises.",
    "unknown": "Something stayed undecided.",
    "figure": "A figure of the odds.",
    "ruling": "An erratum or a reading can change a game.",
    "gone": "Something that the lock lists has gone.",
    "settled": "An erratum settles a hole.",
    "run": "The list of runs has changed.",
    "acceptance": "A finding is accepted, and no run shows it.",
    "lost": "proofs/ uses a name that the spec does not have.",
}


def log(results: Iterable[Object]) -> str:
    listed = list(results)
    used = {result["ruleId"] for result in listed}
    kinds = [
        {"id": kind, "shortDescription": {"text": text}} for kind, text in _KINDS.items() if kind in used
    ]
    driver = {"name": "ruleslawyer", "version": version("ruleslawyer"), "rules": kinds}
    whole = {
        "$schema": _SCHEMA,
        "version": "2.1.0",
        "runs": [{"tool": {"driver": driver}, "results": listed}],
    }
    # "##[" anywhere in a log line is a command to a CI runner.
    return json.dumps(whole, indent=2).replace("##", "#\\u0023")


def result(kind: str, level: Level, identity: str, lines: list[str], where: Span) -> Object:
    """`identity` lets a viewer follow the result from one commit to the next."""
    return {
        "ruleId": kind,
        "level": level,
        "message": {"text": _text(lines), "markdown": document(map(markdown, lines))},
        "locations": [_location(where)],
        "partialFingerprints": {"ruleslawyer/v1": sha256(ascii((kind, identity)).encode()).hexdigest()},
    }


def finding_result(game: Game, finding: Finding, outline: Outline, level: Level, lead: str = "") -> Object:
    spans = [outline.in_spec(rule.name) for rule in finding.rules]
    lines = [*filter(None, [lead]), *finding_text(game, finding).split("\n")]
    made = result(
        finding.kind, level, f"{game.name} {finding.id}", lines, spans[0] if spans else outline.start
    )
    made["message"]["markdown"] = document([markdown(lead), *finding_blocks(game, finding)])
    made["relatedLocations"] = [
        {"id": at, **_location(span), "message": {"text": _text([f"{rule.name}: {rule.text}"])}}
        for at, (rule, span) in enumerate(zip(finding.rules, spans, strict=True))
    ]
    if finding.accepted is not None:
        made["suppressions"] = [{"kind": "external", "justification": joined([finding.accepted])}]
    return made


def check_lines(game: Game, check: Check) -> list[str]:
    """What backs up a verdict."""
    play = telling_play(check)
    return [*filter(None, [check.detail]), *(play_lines(play, game.turn, 0) if play else ())]


def report_sarif(report: Report, outline: Outline) -> str:
    return log(_results(report, outline))


def _results(report: Report, outline: Outline) -> Iterator[Object]:
    game = report.game
    for finding in report.findings:
        yield finding_result(game, finding, outline, "error" if finding.accepted is None else "note")
    for check in report.checks:
        if check.verdict != check.expected:
            words = f'The claim {check.id} is {check.verdict}, and should be {check.expected}: "{check.text}"'
            lines, where = [words, *check_lines(game, check)], outline.in_claims(check.id)
            if check.verdict == "unknown":
                yield result("unknown", "warning", f"{game.name} {check.id}", lines, where)
            else:
                yield result("verdict", "error", f"{game.name} {check.id}", lines, where)
        elif check.is_vacuous:
            lines = [f'The claim {check.id} is vacuous: "{check.text}"', *check_lines(game, check)]
            yield result("vacuous", "warning", f"{game.name} {check.id}", lines, outline.in_claims(check.id))
    for words in report.unknowns:
        yield result("unknown", "warning", f"{game.name} {words}", [words], outline.start)
    for name, value in report.measures.items() if report.command == "odds" else ():
        how = ", with open hands" * report.open_hands + ", by simulation" * bool(report.stats.samples)
        words = (
            f"Under the policy {report.policy}{how}, {measure_label(name)} is {figure(value)}. {value.text}"
        )
        yield result(
            "figure", "note", f"{game.name} {name}", [words], outline.in_spec(name.partition("[")[0])
        )
    for ruling in report.rulings:
        if ruling.matters == "yes":
            label = ruling.name if ruling.value is None else f"{ruling.name}={ruling.value}"
            lines = [f"The {ruling.kind} {label} can change a game: {ruling.text}"]
            lines += play_lines(ruling.play, game.turn, 0) if ruling.play else []
            yield result("ruling", "note", f"{game.name} {label}", lines, outline.in_spec(ruling.name))


def _text(lines: list[str]) -> str:
    """Even in a plain message, {0} is a placeholder and [words](target) is a link."""
    return re.sub(r"[\\\[\]]", r"\\\g<0>", joined(lines)).replace("{", "{{").replace("}", "}}")


def _location(span: Span) -> Object:
    path = Path(span.file)
    uri = path.as_uri() if path.is_absolute() else quote(span.file, errors="surrogateescape")
    region = {"startLine": span.first, "endLine": span.last}
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": region}}
