"""What `verify ci` found, in each format."""

import json
from collections.abc import Callable, Iterator

from ruleslawyer.analysis.audit import Audit, Compared
from ruleslawyer.analysis.changes import Change
from ruleslawyer.analysis.lock import LOCK
from ruleslawyer.reports import data, sarif
from ruleslawyer.reports import markdown as md
from ruleslawyer.reports.figures import figure, measure_label
from ruleslawyer.reports.layout import joined, markdown, wrapped
from ruleslawyer.reports.text import finding_text
from ruleslawyer.results import Value, counted


def _headline(audit: Audit) -> str:
    changes, runs = counted(len(audit.changes), "change"), counted(len(audit.runs), "run")
    if audit.has_lost_names:
        return "Failed: proofs/ uses a name that the spec does not have."
    if audit.accepted:
        return f"Wrote {LOCK}: {runs}, {changes} accepted."
    if audit.asked_to_accept:
        return "Not accepted: a run ran out of time or memory."
    return f"Failed: {changes} against {LOCK}." if audit.changes else f"Passed: {runs}, as in {LOCK}."


def _advice(audit: Audit) -> list[str]:
    unchanged = [f"{LOCK} was left as it is."] if audit.asked_to_accept else []
    if audit.has_lost_names:
        fix = "Put the name back, or change proofs/ to match the spec and run 'verify ci --accept'."
        return [fix, *unchanged]
    if audit.starved:
        fix = "Results that depend on the machine cannot be locked. Raise the limit, or give the run 'turns'."
        return [fix, *unchanged]
    if audit.accepted or not audit.changes:
        return []
    advice = [f"If this is what you meant, run 'verify ci --accept' and commit {LOCK}."]
    if any(change.finding for change in audit.changes):
        advice.append(
            "An erratum settles a hole. "
            'To keep a finding with a reason, put accepted("ID", "why") in the claims file.'
        )
    return advice


def _sentence(change: Change) -> str:
    if not (shift := change.shift):
        return change.words
    subject = f"{change.words}, {measure_label(shift.measure)}"
    meaning = f" ({shift.after.text})" if shift.after and shift.after.text else ""
    if shift.before and shift.after:
        before, after = figure(shift.before), figure(shift.after)
        if before == after:
            before, after = _in_full(shift.before), _in_full(shift.after)
        return f"{subject} went from {before} to {after}.{meaning}"
    if shift.after:
        return f"{subject} is a new figure: {figure(shift.after)}.{meaning}"
    return f"{subject} is no longer worked out."


def _in_full(value: Value) -> str:
    return f"{value.low:.9g}" if value.value is not None else f"{value.low:.9g} to {value.high:.9g}"


def _status(run: Compared) -> str:
    if any(change.kind == "run" for change in run.changes):
        return "new"
    return "changed" if run.changes else "same"


def _edited(run: Compared) -> str:
    return f"Since the lock was written, {', and '.join(run.edits)}." if run.edits else ""


def _with_news(audit: Audit) -> Iterator[tuple[Compared, list[tuple[Change, bool]]]]:
    """Each changed run, and for each change whether it is the first of its sort, and so gets its play."""
    told: set[tuple[str, str, str]] = set()
    for run in audit.runs:
        keys = [(run.results.run.game, change.kind, change.subject) for change in run.changes]
        if keys:
            yield run, [(change, key not in told) for change, key in zip(run.changes, keys, strict=True)]
        told.update(keys)


def audit_text(audit: Audit) -> str:
    overview = []
    for run in audit.runs:
        report = run.results.report
        overview.append(f"{_status(run):<9}{run.results.run.name}")
        overview += wrapped(f"{md.tally(report)}. {md.coverage(report)}.", " " * 9)
    sections = [[_headline(audit)], overview]
    for run, changes in _with_news(audit):
        game, lines = run.results.report.game, [f"In {run.results.run.name}:"]
        lines += wrapped(_edited(run), "  ") if run.edits else []
        for change, is_first in changes:
            lines += wrapped(_sentence(change), "  - ")
            if is_first and change.finding:
                lines += (f"    {line}" for line in ["", *finding_text(game, change.finding).split("\n"), ""])
            elif is_first and change.check:
                lines += (f"    {line}" for line in sarif.check_lines(game, change.check))
        sections.append(lines)
    sections.append([line for change in audit.others for line in wrapped(change.words, "- ")])
    sections.append([line for words in (*audit.notes, *_advice(audit)) for line in wrapped(words)])
    return "\n\n".join(joined(section).rstrip() for section in sections if section)


def audit_markdown(audit: Audit) -> str:
    rows = (
        [run.results.run.name, _status(run), md.tally(run.results.report), md.coverage(run.results.report)]
        for run in audit.runs
    )
    blocks = [md.heading(2, _headline(audit)), md.table(["Run", "Lock", "Results", "Search"], rows)]
    blocks.append(md.bullets(change.words for change in audit.others))
    for run, changes in _with_news(audit):
        game = run.results.report.game
        blocks += [md.heading(3, run.results.run.name), markdown(_edited(run))]
        blocks.append(md.bullets(_sentence(change) for change in run.changes))
        for change, is_first in changes:
            if is_first and change.finding:
                blocks += [md.heading(4, change.subject), *md.finding_blocks(game, change.finding)]
            elif is_first and (check := change.check):
                evidence = [markdown(check.detail), *md.play_blocks(md.telling_play(check), game.turn)]
                blocks += [md.heading(4, change.subject), *evidence] if any(evidence) else []
    return md.document([*blocks, *map(markdown, (*audit.notes, *_advice(audit)))])


def audit_sarif(audit: Audit) -> str:
    level: sarif.Level = "note" if audit.accepted else "error"
    results = []
    for run, changes in _with_news(audit):
        name, game = run.results.run.name, run.results.report.game
        for change, is_first in changes:
            lines = [f"In {name}: {_sentence(change)}"]
            if not change.finding:
                lines += sarif.check_lines(game, change.check) if change.check else []
                results.append(
                    sarif.result(change.kind, level, f"{name} {change.subject}", lines, change.where)
                )
            elif is_first:
                results.append(
                    sarif.finding_result(game, change.finding, run.results.outline, level, lines[0])
                )
    results += (sarif.result(one.kind, level, one.subject, [one.words], one.where) for one in audit.others)
    return sarif.log(results)


def audit_json(audit: Audit) -> str:
    def listed(change: Change) -> dict[str, object]:
        place = {"file": change.where.file, "line": change.where.first}
        return {"kind": change.kind, "subject": change.subject, "message": _sentence(change), **place}

    runs = [
        {
            "name": run.results.run.name,
            "changes": [listed(change) for change in run.changes],
            "report": json.loads(data.report_json(run.results.report)),
        }
        for run in audit.runs
    ]
    whole = {
        "schema": data.SCHEMA,
        "command": "ci",
        "passed": audit.exit_code == 0,
        "accepted": audit.accepted,
        "runs": runs,
        "changes": [listed(change) for change in audit.others],
        "notes": audit.notes,
    }
    # "##[" anywhere in a log line is a command to a CI runner.
    return json.dumps(whole, indent=2).replace("##", "#\\u0023")


FORMATS: dict[str, Callable[[Audit], str]] = {
    "text": audit_text,
    "json": audit_json,
    "markdown": audit_markdown,
    "sarif": audit_sarif,
}
