"""Errata and readings as text, those that matter most first."""

from ruleslawyer.reports.figures import figure, measure_label
from ruleslawyer.reports.layout import columns, wrapped
from ruleslawyer.reports.plays import move_lines, play_lines
from ruleslawyer.results import Report, Ruling, counted


def rulings_summary(report: Report) -> str:
    def share(kind: str) -> tuple[int, int]:
        own = [one for one in report.rulings if one.kind == kind]
        return len({one.name for one in own if one.matters == "yes"}), len({one.name for one in own})

    (needed, errata), (parting, readings) = share("erratum"), share("reading")
    errata_needed = f"{needed} of {counted(errata, 'erratum', 'errata')} needed"
    return f"{errata_needed}, and {parting} of {counted(readings, 'reading')} can change a game"


def rulings_sections(report: Report) -> list[list[str]]:
    errata = [_row(report, one) for one in report.rulings if one.kind == "erratum"]
    readings = [_row(report, one) for one in report.rulings if one.kind == "reading"]
    policy = f"when everyone follows the policy {report.policy}"
    return [
        [f"Errata, by how often a game needs them {policy}:", *columns(errata, 2)] if errata else [],
        [f"Other readings, by how far they move a chance of winning {policy}:", *columns(readings, 2)]
        if readings
        else [],
        *(_details(report, one) for one in report.rulings if one.matters != "no" or one.detail),
    ]


def _label(ruling: Ruling) -> str:
    return ruling.name if ruling.value is None else f"{ruling.name}={ruling.value}"


def _row(report: Report, ruling: Ruling) -> list[str]:
    players = counted(report.players, "player")
    if ruling.matters != "yes":
        never = (
            f"never needed with {players}" if ruling.kind == "erratum" else f"plays the same with {players}"
        )
        return [_label(ruling), "unknown" if ruling.matters == "unknown" else f"{never} (proved)", ""]
    size = "no figure" if ruling.weight is None else f"{_points(ruling.weight, '')} points"
    size = figure(ruling.frequency) if ruling.frequency else size
    first = (
        f"from {report.game.turn} {ruling.play.turns}"
        if ruling.play and ruling.play.turns
        else "from the start"
    )
    return [_label(ruling), size, first]


def _points(shift: float, sign: str = "+") -> str:
    return f"{100 * shift:{sign}.3g}" if shift else "0"


def _details(report: Report, ruling: Ruling) -> list[str]:
    lines = wrapped(f"{_label(ruling)}: {ruling.text}", f"{ruling.kind}  ")
    lines += wrapped(ruling.detail, "  ") if ruling.detail else []
    if ruling.play:
        lines += play_lines(ruling.play, report.game.turn, 2)
    if ruling.other_move:
        lines += [f"  With {_label(ruling)}, that last move can go:", *move_lines(ruling.other_move, " " * 8)]
    moved = [
        f"{measure_label(name)} "
        + (f"{_points(shift)} points" if report.measures[name].is_chance else f"{shift:+.3g}")
        for name, shift in ruling.shifts.items()
        if shift
    ]
    return lines + (wrapped(", ".join(moved) or "none", "  Shift in the odds: ", 4) if ruling.shifts else [])
