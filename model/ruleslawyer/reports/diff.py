"""What an edit did, as text and as JSON."""

from dataclasses import asdict

from ruleslawyer.analysis.differences import Difference
from ruleslawyer.reports import data
from ruleslawyer.reports.figures import figure, measure_label
from ruleslawyer.reports.layout import columns, joined, wrapped
from ruleslawyer.reports.plays import move_lines, play_lines
from ruleslawyer.reports.text import finding_text
from ruleslawyer.results import counted

_ANSWERS = {
    "no": "plays the same (proved)",
    "yes": "plays differently",
    "unknown": "unknown whether it plays alike",
}


def diff_text(found: Difference) -> str:
    game = found.new.game
    sections = [
        joined(_summary(found)),
        joined(_edits(found)),
        joined(_parting(found)),
        *(f"New: {finding_text(game, finding)}" for finding in found.appeared),
        joined(line for one in found.went for line in wrapped(f"{one.title} ({one.id})", "Gone: ")),
        *(joined(_flip(found, at)) for at in range(len(found.flipped))),
        joined(_odds(found)),
    ]
    return "\n\n".join(filter(None, sections))


def _summary(found: Difference) -> list[str]:
    old, new = found.old, found.new
    changes = [
        f"{counted(len(found.appeared), 'new finding')}" * bool(found.appeared),
        f"{counted(len(found.went), 'finding')} gone" * bool(found.went),
        f"{counted(len(found.flipped), 'claim')} with another verdict" * bool(found.flipped),
    ]
    answer = ", ".join(filter(None, [_ANSWERS[found.comparison.parts], *changes]))
    lines = wrapped(f"{new.game.title}, {counted(new.players, 'player')}: {answer}.")
    lines.append(f"From {old.game.file} to {new.game.file}.")
    appeared = {finding.id for finding in found.appeared}
    if still := [one.id for one in new.findings if one.accepted is None and one.id not in appeared]:
        lines += wrapped(", ".join(still), "Open before and after: ")
    flipped = {after.id for _, after in found.flipped}
    if off := [one.id for one in new.checks if one.verdict != one.expected and one.id not in flipped]:
        lines += wrapped(", ".join(off), "Claims that are unknown, or not as expected: ")
    return lines + [
        line for doubt in dict.fromkeys(old.unknowns + new.unknowns) for line in wrapped(doubt, "unknown  ")
    ]


def _edits(found: Difference) -> list[str]:
    edits, was, now = found.edits, found.old.settings, found.new.settings
    listed = {
        "Settings changed: ": [
            f"{name} {was[name]} to {now[name]}" for name in now if was.get(name, now[name]) != now[name]
        ],
        "Rules added: ": edits.added,
        "Rules removed: ": edits.removed,
        "Rules renamed: ": [f"{old} to {new}" for old, new in edits.renamed.items()],
        "Reworded, but doing the same as before. Is the edit half done? ": edits.reworded_only,
        "Changed, but worded the same as before: ": edits.changed_silently,
    }
    return [line for lead, names in listed.items() if names for line in wrapped(", ".join(names), lead, 2)]


def _parting(found: Difference) -> list[str]:
    comparison = found.comparison
    lines = wrapped(comparison.detail) if comparison.detail else []
    if comparison.play:
        lines += play_lines(
            comparison.play, found.old.game.turn, 0, "Shortest play that goes differently, as it was"
        )
    if comparison.other_move:
        lines += ["Now that last move can go:", *move_lines(comparison.other_move, "  ")]
    return lines


def _flip(found: Difference, at: int) -> list[str]:
    before, after = found.flipped[at]
    lines = wrapped(
        f"{after.id} was {before.verdict}, and is now {after.verdict}: {after.text} {after.detail}", rest=2
    )
    return lines + (play_lines(after.play, found.new.game.turn, 2) if after.play else [])


def _odds(found: Difference) -> list[str]:
    tables = found.old.measures, found.new.measures
    if found.comparison.parts == "no" and tables[0] == tables[1]:
        return []
    rows = [
        [measure_label(name), *(figure(table[name]) if name in table else "-" for table in tables)]
        for name in tables[0] | tables[1]
    ]
    return [
        f"Odds when everyone follows the policy {found.new.policy}:",
        *columns([["", "before", "after"], *rows], 2),
    ]


def diff_json(found: Difference) -> str:
    comparison = found.comparison
    return data.dumped(
        {
            **data.report_object(found.new),
            "old": data.report_object(found.old),
            "plays_the_same": {"no": True, "yes": False, "unknown": None}[comparison.parts],
            "difference": {
                "detail": comparison.detail,
                **data.play_fields(comparison.play),
                "other_move": asdict(comparison.other_move) if comparison.other_move else None,
            },
            "appeared": [finding.id for finding in found.appeared],
            "went": [finding.id for finding in found.went],
            "flipped": [{"id": new.id, "old": old.verdict, "new": new.verdict} for old, new in found.flipped],
            "edits": asdict(found.edits),
        }
    )
