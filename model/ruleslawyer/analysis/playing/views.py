"""Sentences and positions as one seat sees them, or as they are."""

from itertools import groupby

from ruleslawyer.analysis.narration import label
from ruleslawyer.analysis.playing.knowledge import Knowledge
from ruleslawyer.analysis.playing.stage import Stage, can_see, is_bookkeeping
from ruleslawyer.interpreter.machine import Cells, value_of
from ruleslawyer.ir.program import Piece, Position, Words
from ruleslawyer.lowering.fields import Field
from ruleslawyer.results import counted, seat_name

TABLE = "Table"
Facts = dict[str, dict[str, str]]
"""For each player and then the table, each field's value."""


class Saying:
    """Words that are masked only when they are read, since the rest of the step may lay a value open."""

    def __init__(self, stage: Stage, words: Words, cells: Cells, knowledge: Knowledge | None) -> None:
        self._stage, self._knowledge = stage, knowledge
        self._parts: list[tuple[Piece, str, int, int]] = []
        for piece in words:
            when = content = 0
            if knowledge:
                when = knowledge.clue(piece.when, cells)
                if value_of(piece.when, cells) and not isinstance(piece.content, str):
                    content = knowledge.clue(piece.content, cells)
            if (text := piece.read(lambda expr: value_of(expr, cells))) or when:
                self._parts.append((piece, text, when, content))

    def __str__(self) -> str:
        knowledge = self._knowledge
        marked = [
            (not knowledge or (knowledge.knows(when) and knowledge.knows(content)), piece, text)
            for piece, text, when, content in self._parts
        ]
        runs = groupby((part for part in marked if part[2] or not part[0]), key=lambda part: part[0])
        return "".join(
            "".join(text for _, _, text in run) if is_known else self._mask([piece for _, piece, _ in run])
            for is_known, run in runs
        )

    def _mask(self, pieces: list[Piece]) -> str:
        """Depends only on the form of the pieces, never on their values."""
        cards = [made.sort.labels() for made in self._stage.fields.values() if made.role in ("hand", "pile")]
        labels = [piece.labels for piece in pieces if not isinstance(piece.content, str)]
        if labels and all(one in cards for one in labels):
            return "a card" if len(labels) == 1 else "some cards"
        seat = self._stage.spec.seat
        return "someone" if seat and labels == [seat.labels()] else "(hidden)"


def field_name(made: Field) -> str:
    return "turn" if made.role == "internal" and made.name == "mover" else made.name.replace("_", " ")


def _owned(stage: Stage, position: Position) -> list[tuple[str, int, Field, tuple[int, ...]]]:
    """Each field of each player, and then those of the table: the owner's name and seat, and the cells."""
    players = stage.program.players
    return [
        (seat_name(owner) if owner < players else TABLE, owner, made, cells[first : first + made.width])
        for owner in range(players + 1)
        for made, cells in zip(stage.fields.values(), position.cells, strict=True)
        if made.var.per_seat == (owner < players) and not is_bookkeeping(made)
        for first in [owner * made.width * made.var.per_seat]
    ]


def facts(stage: Stage, position: Position, viewer: int | None = None, *, brief: bool = False) -> Facts:
    """`brief` leaves out the statuses that nobody has."""
    found: Facts = {}
    for name, owner, made, cells in _owned(stage, position):
        if not (brief and made.role in ("status", "internal") and made.var.per_seat and not cells[0]):
            value = _value(made, cells) if can_see(viewer, made, owner) else _back(made, cells)
            found.setdefault(name, {})[field_name(made)] = value
        if made in stage.tops:
            top = stage.top(position, made, owner)
            found[name][f"{field_name(made)} top"] = label(made, top) if top >= 0 else "none"
    return found


def _value(made: Field, cells: tuple[int, ...]) -> str:
    if made.role == "pile":
        cards = (label(made, at) for at, copies in enumerate(cells) for _ in range(copies))
        return ", ".join(sorted(cards)) or "none"
    items = [label(made, value) for value in cells if not (made.grows and value == made.var.low)]
    keyed = [f"{key} {item}" for key, item in zip(made.key_names, items, strict=False)]
    return ", ".join(keyed or items) or "none"


def _back(made: Field, cells: tuple[int, ...]) -> str:
    if made.role == "pile":
        return counted(sum(cells), "card")
    if made.role == "hand":
        return "none" if cells[0] == made.var.low else "a card"
    return "(hidden)"
