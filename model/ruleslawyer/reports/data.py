"""Results as JSON. Keys may be added, but those that exist keep their meaning while `schema` is 1."""

import json
from dataclasses import asdict
from math import isfinite

from ruleslawyer.results import Check, Finding, Game, Matrix, Play, Report, Ruling, Slips, Value

SCHEMA = 1
Object = dict[str, object]


def report_json(report: Report) -> str:
    return dumped(report_object(report))


def report_object(report: Report) -> Object:
    game = report.game
    return {
        "command": report.command,
        "game": game.name,
        "players": report.players,
        "settings": report.settings,
        "errata": {rule.name: rule.name not in report.left_out for rule in game.errata},
        "assumptions": game.assumptions,
        "checks": [_check(check) for check in report.checks],
        "findings": [_finding(finding) for finding in report.findings],
        "settled": [_finding(finding) for finding in report.settled],
        "rules": [{"name": use.rule.name, "fires": use.fires, "turns": use.turns} for use in report.rules],
        "policy": report.policy,
        "measures": _values(report.measures),
        "parts": {label: _values(values) for label, values in report.parts.items()},
        "open_hands": report.open_hands,
        "strategy": asdict(report.strategy) if report.strategy else None,
        "slips": _slips(report.slips) if report.slips else None,
        "charts": {one.name: {"title": one.title, "bars": _values(one.bars)} for one in report.charts},
        "ladder": [
            {"name": rung.name, "answer": rung.answer, "win": _value(rung.win) if rung.win else None}
            for rung in report.ladder
        ],
        **({"matrix": _matrix(report.matrix)} if report.matrix else {}),
        **({"rulings": [_ruling(one) for one in report.rulings]} if report.command == "rulings" else {}),
        "stats": asdict(report.stats),
        "notes": report.notes,
        "unknowns": report.unknowns,
    }


def games_json(games: list[Game]) -> str:
    return dumped({"games": [asdict(game) for game in games]})


def dumped(body: Object) -> str:
    # "##[" anywhere in a log line is a command to a CI runner.
    return json.dumps({"schema": SCHEMA, **body}, indent=2, allow_nan=False).replace("##", "#\\u0023")


def play_fields(play: Play | None) -> Object:
    if not play:
        return {"turns": None, "play": None}
    return {
        "turns": play.turns,
        "play": [asdict(move) for move in play.moves],
        "repeats_from": play.repeats_from,
    }


def _check(check: Check) -> Object:
    names = ("id", "text", "verdict", "expected", "engines", "detail")
    return {
        **{name: getattr(check, name) for name in names},
        "vacuous": check.is_vacuous,
        "strategy": asdict(check.strategy) if check.strategy else None,
        **play_fields(check.play),
    }


def _slips(slips: Slips) -> Object:
    return {"most": slips.most, "tight": slips.is_tight, **play_fields(slips.play)}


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
        **play_fields(finding.play),
    }


def _matrix(matrix: Matrix) -> Object:
    names = ("rules", "status", "shown_by", "settled_by", "question")
    return {
        "rules": [asdict(rule) for rule in matrix.rules],
        "cells": [
            {name: getattr(cell, name) for name in names} | play_fields(cell.play) for cell in matrix.cells
        ],
        "invariants": matrix.invariants,
        "groups": matrix.groups,
        "precedence": matrix.precedence,
    }


def _ruling(ruling: Ruling) -> Object:
    names = ("name", "kind", "value", "text", "matters", "detail", "weight", "shifts")
    return {
        **{name: getattr(ruling, name) for name in names},
        "frequency": _value(ruling.frequency) if ruling.frequency else None,
        "measures": _values(ruling.measures),
        **play_fields(ruling.play),
        "other_move": asdict(ruling.other_move) if ruling.other_move else None,
    }


def _values(values: dict[str, Value]) -> Object:
    return {name: _value(value) for name, value in values.items()}


def _value(value: Value) -> Object:
    return {
        "value": value.value,
        "low": value.low if isfinite(value.low) else None,
        "high": value.high if isfinite(value.high) else None,
        "exact": None if value.exact is None else f"{value.exact.numerator}/{value.exact.denominator}",
        **({} if value.estimate is None else {"estimate": True}),
    }
