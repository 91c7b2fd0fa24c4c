"""Reads a play log: JSON Lines, in which a header starts each game. docs/conform.md describes it."""

import json
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache, partial
from typing import Any, NamedTuple

from ruleslawyer.analysis.playing.stage import named
from ruleslawyer.errors import BadInput
from ruleslawyer.lowering.spec import plain_name

VERSION = 1
MOST_CHARACTERS = 2**16
MOST_NESTING = 8
UNSEEN = "?"
OMISSIONS = {"draws": "draw", "rolls": "roll", "places": "place", "forced": "forced"}
_KEYS = {
    "version": ("version", "game", "id", "players", "settings", "without", "as_printed", "omits"),
    "draw": ("draw", "from"),
    "roll": ("roll",),
    "place": ("place", "player"),
    "position": ("position",),
    "result": ("result",),
}
_CHOSEN = {"draw": "card", "roll": "face", "place": "place"}

Log = str | os.PathLike[str] | Iterable[Mapping[str, object] | str]
Tokens = tuple[str, ...]
"""A value as text. A list, however deep, is its items in order."""


@dataclass(frozen=True)
class Header:
    game: str
    id: str
    players: int | None
    settings: tuple[tuple[str, str], ...]
    without: Tokens
    as_printed: bool
    omits: frozenset[str]


class Fact(NamedTuple):
    owner: str
    field: str
    value: Tokens
    key: str | None = None  # if the value is one item of a dict


@dataclass(frozen=True, eq=False)
class Entry:
    """One thing that the log says. Equal lines mostly share one, so what is worked out from it is kept."""

    kind: str  # decision, draw, roll, place, position or result
    name: str = ""  # of the decision or the pile
    player: str = ""
    values: tuple[tuple[str, Tokens], ...] = ()
    facts: tuple[Fact, ...] = ()  # of a position


def name_of(log: Log) -> str:
    return os.fspath(log) if isinstance(log, str | os.PathLike) else "log"


def lines_of(log: Log) -> Iterator[str]:
    """A path of '-' is the standard input."""
    if not isinstance(log, str | os.PathLike):
        yield from (line if isinstance(line, str) else _dumped(line) for line in log)
        return
    try:
        source = sys.stdin.fileno() if log == "-" else log
        # Bytes that are not UTF-8 are kept, so that the complaint can name their line.
        with open(source, encoding="utf-8", errors="surrogateescape", closefd=log != "-") as stream:
            yield from iter(partial(stream.readline, MOST_CHARACTERS + 1), "")
    except (OSError, ValueError) as error:
        raise BadInput(f"cannot read {name_of(log)}: {getattr(error, 'strerror', error)}") from error


def _dumped(line: Mapping[str, object]) -> str:
    try:
        return json.dumps(dict(line), ensure_ascii=False)
    except (TypeError, ValueError, RecursionError) as error:
        raise BadInput(f"a line of the log cannot be written as JSON: {error}") from error


@lru_cache(maxsize=4096)
def parse(line: str) -> Header | tuple[Entry, ...]:
    if len(line) > MOST_CHARACTERS:
        raise BadInput(f"the line is longer than {MOST_CHARACTERS:,} characters")
    try:
        # Logs that were joined end to end may each have a byte-order mark.
        if not (text := line.encode().decode("utf-8-sig").strip()):
            return ()
        document = json.loads(text, strict=False, object_pairs_hook=_without_twins)
    except UnicodeError:
        raise BadInput("this is not UTF-8 text") from None
    except json.JSONDecodeError as error:
        raise BadInput(f"this is not JSON: {error.msg.removesuffix(' at')} at column {error.colno}") from None
    except (ValueError, RecursionError):
        raise BadInput("a number is too long here, or lists are nested too deep") from None
    items = _object(document, "each line")
    if "decision" in items:
        return (_decision(items),)
    if not (kind := next((kind for kind in _KEYS if kind in items), None)):
        raise BadInput(f"a line needs one of the keys decision, {', '.join(_KEYS)}")
    for key in items:
        named(key, zip(_KEYS[kind], _KEYS[kind], strict=True), f"key on a '{kind}' line called")
    return _header(items) if kind == "version" else _entries(kind, items)


def _without_twins(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise BadInput("a key is written twice")
    return found


def _object(value: object, what: str) -> dict[str, Any]:
    """Keys that start with '_' are the implementation's own."""
    if not isinstance(value, dict):
        raise BadInput(f"{what} must be a JSON object")
    return _without_twins([(_key(key), item) for key, item in value.items() if not key.startswith("_")])


_key = lru_cache(maxsize=1024)(plain_name)


def _tokens(value: object, depth: int = 0) -> Tokens:
    if not isinstance(value, list):
        return (_token(value),)
    if depth == MOST_NESTING:
        raise BadInput(f"lists are nested more than {MOST_NESTING} deep")
    return tuple(token for item in value for token in _tokens(item, depth + 1))


def _token(value: object) -> str:
    match value:
        case str():
            return value.strip()
        case bool():
            return "yes" if value else "no"
        case None:
            return "nothing"
        case int() | float() if value % 1 == 0:
            return str(int(value))
    what = value if isinstance(value, float) else "a list" if isinstance(value, list) else "an object"
    raise BadInput(f"a name or a whole number is needed here, not {what}")


def _decision(items: dict[str, Any]) -> Entry:
    if "player" not in items:
        raise BadInput("a decision needs its 'player'")
    name, player = _token(items.pop("decision")), _token(items.pop("player"))
    if isinstance(items.get("fields"), dict):
        items = _without_twins([*_object(items.pop("fields"), "'fields'").items(), *items.items()])
    return Entry("decision", name, player, tuple((key, _tokens(value)) for key, value in items.items()))


def _entries(kind: str, items: dict[str, Any]) -> tuple[Entry, ...]:
    value = items[kind]
    if kind == "position":
        owners = _object(value, "'position'")
        facts = [Fact("table", "turn", _tokens(owners.pop("turn")))] if "turn" in owners else []
        for owner, fields in owners.items():
            for name, item in _object(fields, f"'{owner}'").items():
                keyed = item.items() if isinstance(item, dict) else [(None, item)]
                facts += (Fact(owner, name, _tokens(part), key) for key, part in keyed)
        return (Entry(kind, facts=tuple(facts)),)
    if kind == "result":
        parts = {name: name for name in ("winners", "how", "payoffs")}
        claimed = _object(value, "'result'").items()
        values = tuple((named(key, parts.items(), "part of a result"), _tokens(one)) for key, one in claimed)
        return (Entry(kind, values=values),)
    name, player = (_token(items[key]) if key in items else "" for key in ("from", "player"))
    each = [(card,) for card in _tokens(value)] if kind == "draw" else [_tokens(value)]
    return tuple(Entry(kind, name, player, ((_CHOSEN[kind], one),)) for one in each)


def _header(items: dict[str, Any]) -> Header:
    if type(items["version"]) is not int or items["version"] != VERSION:
        raise BadInput(f"this program reads logs of version {VERSION}")
    if type(players := items.get("players", 0)) is not int:
        raise BadInput("'players' must be a whole number")
    if type(as_printed := items.get("as_printed", False)) is not bool:
        raise BadInput("'as_printed' must be true or false")
    settings = _object(items.get("settings", {}), "'settings'")
    return Header(
        _token(items.get("game", "")),
        _token(items.get("id", "")),
        players if "players" in items else None,
        tuple(sorted((name, _token(value)) for name, value in settings.items())),
        _tokens(items.get("without", [])),
        as_printed,
        frozenset(named(one, OMISSIONS.items(), "omission") for one in _tokens(items.get("omits", []))),
    )
