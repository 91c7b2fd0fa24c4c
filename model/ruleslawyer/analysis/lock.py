"""proofs/lock.json: the results that were last accepted, with nothing that a rewording would change."""

import json
from collections.abc import Mapping
from dataclasses import asdict, dataclass, field, fields
from math import inf, isclose, isfinite
from pathlib import Path
from types import UnionType
from typing import Any, Literal, get_args, get_origin

from ruleslawyer.errors import BadInput
from ruleslawyer.files import write_text
from ruleslawyer.results import Value, Verdict

LOCK = "proofs/lock.json"
VERSION = 1
_DIGITS = 9
# Wider than the rounding, so that noise on either side of a rounding boundary is still no change.
_TOLERANCE = 2e-8
_NOISE_AT_ZERO = 1e-12

Figure = float | list[float | None]  # a value, or its two bounds with None for an infinite one


class DamagedLock(BadInput):
    """A lock that --accept may replace, unlike one from a newer version."""


@dataclass(frozen=True)
class Entry:
    """What one run gave. `settings` and `errata` are there to explain a change, and are never one."""

    settings: dict[str, int | str]
    errata: list[str]
    complete: bool
    findings: list[str]  # those that the claims file does not accept
    settled: dict[str, list[str]]
    claims: dict[str, Verdict]
    figures: dict[str, dict[str, Figure]]  # by policy, then by measure
    unknowns: list[str]
    vacuous: list[str] | None = None  # of the claims; None in a lock from before these were told apart


@dataclass(frozen=True)
class Lock:
    runs: dict[str, Entry] = field(default_factory=dict)
    unseen_acceptances: dict[str, list[str]] = field(default_factory=dict)  # by game


def rounded(value: Value, earlier: Figure | None = None) -> Figure:
    """The earlier figure stays if it still fits, so that accepting one change rewrites no other line."""
    if earlier is not None and fits(earlier, value):
        return earlier
    if value.value is not None:
        return _short(value.value)
    return [_short(bound) if isfinite(bound) else None for bound in (value.low, value.high)]


def _short(number: float) -> float:
    return float(f"{number:.{_DIGITS}g}") + 0.0  # adding 0 drops the sign of -0


def bounds(figure: Figure) -> tuple[float, float]:
    low, high = figure if isinstance(figure, list) else (figure, figure)
    return -inf if low is None else low, inf if high is None else high


def fits(figure: Figure, value: Value) -> bool:
    # Chances are sums of positive terms, so even a tiny one is accurate. Other measures can cancel.
    floor = 0 if value.is_chance else _NOISE_AT_ZERO
    return all(
        isclose(old, new, rel_tol=_TOLERANCE, abs_tol=floor)
        for old, new in zip(bounds(figure), (value.low, value.high), strict=True)
    )


def write_lock(lock: Lock) -> None:
    document = {
        "version": VERSION,
        "runs": {name: asdict(entry) for name, entry in sorted(lock.runs.items())},
        "unseen_acceptances": dict(sorted(lock.unseen_acceptances.items())),
    }
    write_text(Path(LOCK), json.dumps(document, indent=2, allow_nan=False) + "\n")


def read_lock() -> Lock | None:
    try:
        document = json.loads(Path(LOCK).read_bytes())
    except FileNotFoundError:
        return None
    except OSError as error:
        raise BadInput(f"cannot read {LOCK}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise _damaged(f"it is not valid JSON ({error})") from None
    version = document.get("version") if isinstance(document, dict) else None
    if type(version) is int and version > VERSION:
        raise BadInput(f"{LOCK} has version {version}, and this ruleslawyer reads {VERSION}. Upgrade it.")
    if type(version) is not int or version != VERSION:
        raise _damaged("it does not give its version")
    runs, unseen = document.get("runs"), document.get("unseen_acceptances")
    if not isinstance(runs, dict) or not _has_type(unseen, dict[str, list[str]]):
        raise _damaged("it lacks 'runs' or 'unseen_acceptances'")
    return Lock({name: _entry(name, entry) for name, entry in runs.items()}, unseen)


def _entry(name: str, entry: object) -> Entry:
    given: Mapping[str, Any] = entry if isinstance(entry, dict) else {}
    for part in fields(Entry):
        if not _has_type(given.get(part.name), part.type):
            raise _damaged(f"'{part.name}' of the run '{name}' is missing or of the wrong form")
    return Entry(**{part.name: given[part.name] for part in fields(Entry) if part.name in given})


def _has_type(value: object, kind: Any) -> bool:
    origin, parts = get_origin(kind), get_args(kind)
    if origin is dict:
        return isinstance(value, dict) and all(_has_type(one, parts[1]) for one in value.values())
    if origin is list:
        is_bounds = parts[0] == float | None
        return (
            isinstance(value, list)
            and (len(value) == 2 or not is_bounds)
            and all(_has_type(one, parts[0]) for one in value)
        )
    if origin is Literal:
        return value in parts
    if isinstance(kind, UnionType):
        return any(_has_type(value, part) for part in parts)
    if kind is float:  # a formatter may write 1.0 as 1
        return isinstance(value, int | float) and abs(value) < 1e308
    return type(value) is kind


def _damaged(why: str) -> DamagedLock:
    return DamagedLock(
        f"{LOCK} is damaged: {why}.\n"
        "Restore it from version control, or write it anew with 'verify ci --accept'."
    )
