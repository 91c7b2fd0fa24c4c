"""A position that someone has written down, in TOML."""

import re
import tomllib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruleslawyer.analysis.narration import label
from ruleslawyer.analysis.playing.influence import affected
from ruleslawyer.analysis.playing.stage import Stage, is_bookkeeping, is_order, named, place_of_key
from ruleslawyer.analysis.playing.views import TABLE, field_name
from ruleslawyer.errors import BadInput
from ruleslawyer.interpreter.machine import trace, value_of
from ruleslawyer.ir.expr import Var
from ruleslawyer.ir.program import Choose, Finish, Outcome, Position, walk
from ruleslawyer.lowering.fields import Field
from ruleslawyer.lowering.spec import plain_name
from ruleslawyer.results import seat_name

VERSION = 1
_KEYS = ("version", "players", "turn", "step", "given")
_YES_NO = {"yes": 1, "no": 0, "true": 1, "false": 0}


@dataclass(frozen=True)
class Written:
    path: Path
    text: str
    document: dict[str, Any]

    @staticmethod
    def read(path: Path) -> "Written":
        try:
            text = path.read_text(encoding="utf-8-sig")
            written = Written(path, text, tomllib.loads(text))
            repr(written.document)  # refuses a hexadecimal number that is too long for any message
        except OSError as error:
            raise BadInput(f"cannot read {path}: {error.strerror}") from error
        except (ValueError, RecursionError) as error:
            raise BadInput(f"{path}: {error}") from error
        with written.at("version"):
            if type(version := written.get("version")) is not int or version != VERSION:
                raise BadInput(f"this program reads positions that start with 'version = {VERSION}'")
        for key, value in written.document.items():
            with written.at(key):
                if not isinstance(value, dict) or plain_name(key) in _KEYS:
                    kind = named(key, zip(_KEYS, (int, int, str | int, str, str | list), strict=True), "key")
                    if not isinstance(value, kind) or isinstance(value, bool):
                        raise BadInput(f"'{key}' cannot be {_typed(value)}")
        return written

    def get(self, key: str) -> Any:
        return next((value for name, value in self.document.items() if plain_name(name) == key), None)

    @property
    def given(self) -> list[str]:
        given = self.get("given") or []
        return [given] if isinstance(given, str) else [str(words) for words in given]

    @contextmanager
    def at(self, *keys: str) -> Iterator[None]:
        """Puts the file and the line before a complaint. tomllib keeps no places, so the key is looked up."""
        try:
            yield
        except BadInput as error:
            start, line = 0, ""
            for key in keys:
                pattern = re.compile(rf"""(?m)^[^#\n]*?(?<![\w-])({re.escape(key)})["']?[ \t]*[=\].]""")
                if found := pattern.search(self.text, start):
                    start = self.text.rfind("\n", 0, found.start(1)) + 1
                    line = f":{self.text.count(chr(10), 0, start) + 1}"
            raise BadInput(f"{self.path}{line}: {error}") from error


def position_of(stage: Stage, written: Written) -> Position:
    """What is not written is as set-up leaves it, unless set-up leaves that to chance or a player."""
    step, cells, full = _after_setup(stage)
    given = _given_cells(stage, written)
    for (made, owner), values in given.items():
        cells[made.var][owner * made.width : (owner + 1) * made.width] = values
    body = stage.program.steps[0].body
    dealt = {var for stmt in walk(body) if isinstance(stmt, Choose) for var in affected(body, stmt.pick)}
    out = next((cells[var] for var, made in stage.fields.items() if var.name == "out"), None)
    with written.at():
        for made in stage.fields.values():
            for owner in range(made.var.size // made.width):
                if (made, owner) in given or _is_rest(stage, made, full, cells):
                    continue
                is_gone = out and made.var.per_seat and out[owner] and made.role in ("hand", "pile")
                if is_gone or is_bookkeeping(made):
                    cells[made.var][owner * made.width : (owner + 1) * made.width] = [
                        made.var.low
                    ] * made.width
                elif made.var in dealt or (made in full and not made.var.per_seat):
                    section = seat_name(owner) if made.var.per_seat else "table"
                    key = field_name(made).replace(" ", "_")
                    raise BadInput(f"[{section}] needs '{key}', which cannot be worked out from the rest")
        for made in full:
            if _is_rest(stage, made, full, cells) or (len(full) == 1 and not made.var.per_seat):
                _count_cards(stage, made, cells, fill=(made, 0) not in given)
        _check_tops(stage, cells)
    if name := written.get("step"):
        with written.at("step"):
            step = named(name, [(one.name, at) for at, one in enumerate(stage.spec.phases, 1)], "step")
    return Position(step, tuple(tuple(cells[var]) for var in stage.program.fields))


def _check_tops(stage: Stage, cells: dict[Var, list[int]]) -> None:
    for pile, order in stage.tops.items():
        for owner in range(pile.var.size // pile.width):
            held = cells[pile.var][owner * pile.width : (owner + 1) * pile.width]
            kinds, first = [card for card, copies in enumerate(held) if copies], owner * order.width
            if cells[order.var][first] < 0 and len(kinds) == 1:
                cells[order.var][first] = kinds[0]
            if cells[order.var][first] not in (kinds or [-1]):
                raise BadInput(f"'{pile.name}_top' must say which card of '{pile.name}' lies on top")


def _after_setup(stage: Stage) -> tuple[int, dict[Var, list[int]], list[Field]]:
    """The next step and the cells after one set-up, and the piles that it starts with every card."""
    piles, full, step = [made for made in stage.fields.values() if made.role == "pile"], [], 1
    for stmt, cells in trace(stage.program, stage.program.start()):
        full += [made for made in piles if made not in full and cells[made.var] == made.var.highs]
        if isinstance(stmt, Choose):
            cells[stmt.pick] = (
                next(at for at, weight in enumerate(stmt.weights) if value_of(weight, cells)),
            )
        elif isinstance(stmt, Finish) and stmt.outcome is Outcome.NEXT:
            step = stmt.step
    return step, {var: list(cells[var]) for var in stage.program.fields}, full


def _is_rest(stage: Stage, made: Field, full: list[Field], cells: dict[Var, list[int]]) -> bool:
    """Whether the pile plainly holds every card that is nowhere else."""
    # A plain field may hold a card, or only name one.
    named_elsewhere = any(
        other.role == "plain" and other.sort is made.sort and (not other.optional or max(cells[var]) >= 0)
        for var, other in stage.fields.items()
    )
    is_only = [one for one in full if one.sort is made.sort] == [made]
    return is_only and not made.var.per_seat and not named_elsewhere


def _count_cards(stage: Stage, pile: Field, cells: dict[Var, list[int]], *, fill: bool) -> None:
    rest = list(pile.var.highs)
    for var, made in stage.fields.items():
        for at, value in (
            enumerate(cells[var]) if made.sort is pile.sort and not (fill and made is pile) else ()
        ):
            if made.role == "pile":
                rest[at % made.width] -= value
            elif made.role == "hand" and value >= 0:
                rest[value] -= 1
    for card, (left, copies) in enumerate(zip(rest, pile.var.highs, strict=True)):
        if left < 0:
            raise BadInput(
                f"the position has {copies - left} of {label(pile, card)}, and the game has {copies}"
            )
    if fill:
        cells[pile.var] = rest


def _given_cells(stage: Stage, written: Written) -> dict[tuple[Field, int], list[int]]:
    owners: list[tuple[str, int | None]] = [(seat_name(at), at) for at in range(stage.program.players)]
    given: dict[tuple[Field, int], list[int]] = {}
    for section, entries in written.document.items():
        if plain_name(section) == "turn":
            with written.at(section):
                if not (
                    mover := next((one for var, one in stage.fields.items() if var.name == "mover"), None)
                ):
                    raise BadInput("players do not take turns in this game")
                given[mover, 0] = [stage.seat(str(entries))]
        if not isinstance(entries, dict):
            continue
        with written.at(section):
            seat = named(section, [*owners, (TABLE, None)], "player")
        fields = [
            (field_name(made), made)
            for made in stage.fields.values()
            if made.var.per_seat == (seat is not None) and not is_bookkeeping(made)
        ]
        fields += [(f"{name} top", stage.tops[made]) for name, made in fields if made in stage.tops]
        for key, value in entries.items():
            with written.at(section, key):
                made = named(key, fields, "field")
                if (made, seat or 0) in given:
                    raise BadInput(f"'{key}' is written twice")
                given[made, seat or 0] = _cells(made, value)
    return given


def _cells(made: Field, value: object) -> list[int]:
    if made.role == "pile":
        listed = value if isinstance(value, list) else [] if value == "none" else [value]
        cards = [_cell(made, card) for card in listed]
        for card in cards:
            if cards.count(card) > (copies := made.var.high_at(card)):
                raise BadInput(
                    f"that is {cards.count(card)} of {label(made, card)}, and the game has {copies}"
                )
        return [cards.count(card) for card in range(made.width)]
    if is_order(made):
        return [_cell(made, value), *[made.var.low] * (made.width - 1)]
    if made.role == "hand" and isinstance(value, list) and len(value) <= 1:
        value = value[0] if value else "none"
    if isinstance(value, dict) and made.key_names:
        places = {place_of_key(made, key): item for key, item in value.items()}
        if not len(value) == len(places) == made.width:
            raise BadInput(f"'{made.name}' needs each of its keys once: {', '.join(made.key_names)}")
        value = [places[at] for at in range(made.width)]
    if made.grows:
        items = value if isinstance(value, list) else [value]
        if len(items) > made.width:
            raise BadInput(f"'{made.name}' holds at most {made.width} items")
        there = [cell for item in items if (cell := _cell(made, item)) != made.var.low]
        return there + [made.var.low] * (made.width - len(there))
    values = [value]
    for length in made.dims:
        if not all(isinstance(row, list) and len(row) == length for row in values):
            raise BadInput(f"'{made.name}' is a list of {' lists of '.join(map(str, made.dims))}")
        values = [item for row in values if isinstance(row, list) for item in row]
    return [_cell(made, item, at) for at, item in enumerate(values)]


def _cell(made: Field, value: object, at: int = 0) -> int:
    none = [("none", made.var.low), ("nothing", made.var.low)] if made.optional else []
    if (labels := made.sort.labels()) and isinstance(value, str | bool | int):
        known = _YES_NO.items() if made.sort.name == "bool" else [(name, at) for at, name in labels.items()]
        noun = "truth value" if made.sort.name == "bool" else made.sort.name.lower()
        return named(str(value), [*known, *none], noun)
    if isinstance(value, str) and plain_name(value) in dict(none):
        return made.var.low
    if labels:
        raise BadInput(f"'{made.name}' cannot be {_typed(value)}")
    low, high = (limit.low for limit in made.limits[at])
    if type(value) is not int or not low <= value <= high:
        raise BadInput(f"'{made.name}' is a whole number from {low} to {high}, not {_typed(value)}")
    return value


def _typed(value: object) -> str:
    return "a list" if isinstance(value, list) else "a table" if isinstance(value, dict) else repr(value)
