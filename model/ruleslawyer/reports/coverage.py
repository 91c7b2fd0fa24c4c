"""Which rules play brought into use."""

from ruleslawyer.results import Report, counted


def rule_coverage(report: Report) -> str:
    """Nothing, if every rule in force was used."""
    used, never, unseen = (
        [use.rule.name for use in report.rules if use.fires == fires] for fires in ("yes", "no", "unknown")
    )
    if not never and not unseen:
        return ""
    words = f"Play brought {len(used)} of {counted(len(used + never + unseen), 'rule')} in force into use."
    words += f" Never used: {', '.join(never)}." if never else ""
    return words + (f" Not seen, but a limit or a hole may hide them: {', '.join(unseen)}." if unseen else "")
