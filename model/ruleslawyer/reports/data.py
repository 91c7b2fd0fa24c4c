"""Results as JSON. Keys may be added, but those that exist keep their meaning while `schema` is 1."""

import json
from dataclasses import asdict
from math import isfinite

from ruleslawyer.results import Check, Finding, Game, Play, Report, Value

SCHEMA = 1
Object = dict[str, object]


def report_json(report: Report) -> str:
    game = report.game
    return _dumped(
        {
            "command": report.command,
            "game": game.name,
            "players": report.players,
            "settings": report.settings,
            "errata": {rule.name: rule.name not in report.left_out for rule in game.errata},
            "assumptions": game.assumptions,
            "checks": [_check(check) for check in report.checks],
            "findings": [_finding(finding) for finding in report.findings],
            "settled": [_finding(finding) for finding in report.settled],
            "policy": report.policy,
            "measures": _values(report.measures),
            "parts": {label: _values(values) for label, values in report.parts.items()},
            "stats": asdict(report.stats),
            "notes": report.notes,
            "unknowns": report.unknowns,
        }
    )


def games_json(games: list[Game]) -> str:
    return _dumped({"games": [asdict(game) for game in games]})


def _dumped(body: Object) -> str:
    return json.dumps({"schema": SCHEMA, **body}, indent=2, allow_nan=False)


def _play(play: Play | None) -> Object:
    if not play:
        return {"turns": None, "play": None}
    return {
        "turns": play.turns,
        "play": [asdict(move) for move in play.moves],
        "repeats_from": play.repeats_from,
    }


def _check(check: Check) -> Object:
    names = ("id", "text", "verdict", "expected", "engines", "detail")
    return {name: getattr(check, name) for name in names} | _play(check.play)


def _finding(finding: Finding) -> Object:
    return {
        "id": finding.id,
        "kind": finding.kind,
        "accepted": finding.accepted is not None,
        "accepted_because": finding.accepted,
        "title": finding.title,
        "note": finding.note,
        "rules": [rule.name for rule in finding.rules],
        "citations": [asdict(rule) for rule in finding.rules],
        "settled_by": [rule.name for rule in finding.settled_by],
        **_play(finding.play),
    }


def _values(values: dict[str, Value]) -> Object:
    return {
        name: {
            "value": value.value,
            "low": value.low if isfinite(value.low) else None,
            "high": value.high if isfinite(value.high) else None,
            "exact": None if value.exact is None else f"{value.exact.numerator}/{value.exact.denominator}",
        }
        for name, value in values.items()
    }
