"""The answer of `verify fewest`, as text or JSON."""

from fractions import Fraction

from ruleslawyer.analysis.fewest import Fewest, Minimum
from ruleslawyer.reports.data import Object, dumped, play_fields
from ruleslawyer.reports.layout import joined, wrapped
from ruleslawyer.reports.plays import plan_lines, play_lines
from ruleslawyer.results import counted, seat_name

_INDENT = 9
_ENGINES = {"explore": "the explorer", "z3": "Z3", "interpreter": "the interpreter"}


def fewest_text(found: Fewest) -> str:
    sought = {name for minimum in found.minima if minimum.kind != "measure" for name in minimum.names}
    changed = [
        f"{setting.name}={setting.value}"
        for setting in found.game.settings
        if setting.value != setting.default and (setting.name not in sought or _has_measure(found))
    ]
    changed += (f"without {name}" for name in found.left_out)
    lines = wrapped(", ".join([found.game.title, counted(found.players, "player"), *changed]) + ".")
    goal = "it has a winner" if found.seat is None else f"{seat_name(found.seat)} is among its winners"
    lines.append(f"A play counts as a win if {goal}. Every player helps.")
    for minimum in found.minima:
        lines += ["", *_minimum_lines(minimum, found.game.turn)]
    return joined(lines)


def _has_measure(found: Fewest) -> bool:
    return any(minimum.kind == "measure" for minimum in found.minima)


def subject(minimum: Minimum) -> str:
    return (" = " if minimum.kind == "equal" else " + ").join(minimum.names)


def _amount(minimum: Minimum) -> str:
    low, high = minimum.low, minimum.high
    if not minimum.doubt:
        return "no play wins" if high is None else f"the least that wins is {high}"
    if high is None:
        return "no win was found" + ("" if not low else f", and none has less than {low}")
    return f"the least that wins is {f'at most {high}' if low is None else f'from {low} to {high}'}"


def _minimum_lines(minimum: Minimum, turn: str) -> list[str]:
    indent = " " * _INDENT
    lines = wrapped(f"{subject(minimum)}: {_amount(minimum)}.", minimum.verdict.ljust(_INDENT))
    engines = " and ".join(_ENGINES[engine] for engine in minimum.engines)
    lines += (
        wrapped(minimum.doubt or f"Worked out with {engines}.", indent) if minimum.doubt or engines else []
    )
    cases = [" ".join(f"{name}={value}" for name, value in one.items()) for one in minimum.settings]
    if minimum.kind == "total" and len(minimum.names) > 1 and cases:
        lines += wrapped(f"It is won with {'; '.join(cases)}.", indent)
    if play := minimum.play:
        setting = f" with {cases[0]}" if cases else ""
        if minimum.has_luck or not any(move.choices for move in play.moves):
            lead = f"A play{setting}{' that counts on luck' * minimum.has_luck}"
            return lines + play_lines(play, turn, _INDENT, lead)
        lines += [f"{indent}The plan{setting}:", *plan_lines(play, turn, _INDENT + 2)]
    return lines


def fewest_json(found: Fewest) -> str:
    return dumped(
        {
            "command": "fewest",
            "game": found.game.name,
            "players": found.players,
            "settings": {setting.name: setting.value for setting in found.game.settings},
            "errata": {rule.name: rule.name not in found.left_out for rule in found.game.errata},
            "seat": found.seat,
            "minima": [_minimum(minimum) for minimum in found.minima],
        }
    )


def _minimum(minimum: Minimum) -> Object:
    return {
        "id": subject(minimum),
        "kind": minimum.kind,
        "names": minimum.names,
        "verdict": minimum.verdict,
        "winnable": True if minimum.high is not None else None if minimum.doubt else False,
        "value": _number(minimum.value),
        "low": _number(minimum.low),
        "high": _number(minimum.high),
        "exact": None if minimum.value is None else "{}/{}".format(*minimum.value.as_integer_ratio()),
        "engines": minimum.engines,
        "detail": minimum.doubt,
        "settings": minimum.settings,
        "luck": minimum.has_luck,
        **play_fields(minimum.play),
    }


def _number(value: Fraction | None) -> float | None:
    if value is None:
        return None
    return value.numerator if value.denominator == 1 else float(value)
