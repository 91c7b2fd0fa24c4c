"""Compares the values that a log spells out with those of the game."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import lru_cache

from ruleslawyer.analysis.conform.log import UNSEEN, Tokens
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Piece, Words
from ruleslawyer.lowering.fields import Field
from ruleslawyer.lowering.spec import plain_name
from ruleslawyer.results import seat_name

Atom = int | str | bool | None
"""One value as a log writes it. A seat and a thing of a kind are their names."""

_NUMBER = re.compile(r"-?[0-9]+")
_YES_NO = {0: "no", 1: "yes"}
_CONSTANTS = {True: ("yes", "true"), False: ("no", "false"), None: ("nothing", "none")}
_plain = lru_cache(maxsize=4096)(plain_name)


def atom(labels: Mapping[int, str] | None, value: int) -> Atom:
    return int(value) if not labels else bool(value) if labels == _YES_NO else labels[value]


def atoms(words: Words, value_of: Callable[[Expr], int]) -> list[Atom]:
    """A value's words, without what only joins the items of a list."""
    found: list[Atom] = []
    for piece in words:
        if value_of(piece.when):
            if not isinstance(piece.content, str):
                found.append(atom(piece.labels, value_of(piece.content)))
            elif len(words) == 1 or piece.content not in (", ", "none"):
                found.append(None if piece.content == "nothing" else piece.content)
    return found


def field_atoms(made: Field, labels: Mapping[int, str] | None, cells: Sequence[int]) -> list[Atom]:
    if made.role == "pile":
        return [atom(labels, card) for card, copies in enumerate(cells) for _ in range(copies)]
    cells = [value for value in cells if value != made.var.low] if made.grows else cells
    return [None if made.optional and value == made.var.low else atom(labels, value) for value in cells]


def told(values: Iterable[Atom]) -> str:
    return (
        ", ".join(_CONSTANTS[one][0] if one is None or type(one) is bool else str(one) for one in values)
        or "none"
    )


class Speller:
    """Knows the game's names, since one that is spelt exactly must not be taken for another."""

    def __init__(self, players: int, pieces: Iterable[Piece], labels: Iterable[str]) -> None:
        self._seats = {seat_name(seat): str(seat) for seat in range(players)}
        self._exact = set(labels)
        for piece in pieces:
            self._exact.update(
                [piece.content] if isinstance(piece.content, str) else (piece.labels or {}).values()
            )

    def is_unseen(self, tokens: Tokens) -> bool:
        return tokens == (UNSEEN,) and UNSEEN not in self._exact

    def spells(self, token: str, value: Atom) -> bool:
        if token == value or self.is_unseen((token,)):
            return True
        if value is None or isinstance(value, bool):
            return _plain(token) in _CONSTANTS[value]
        if isinstance(value, int):
            return token == str(value)
        if _NUMBER.fullmatch(token):
            return self._seats.get(value) == token
        return token not in self._exact and _plain(token) == _plain(value)

    def in_order(self, tokens: Tokens, values: Sequence[Atom]) -> bool:
        if len(tokens) != len(values):
            return self.is_unseen(tokens) or _is_nothing(tokens, values)
        return all(map(self.spells, tokens, values))

    def in_any_order(self, tokens: Tokens, values: Sequence[Atom]) -> bool:
        if len(tokens) != len(values):
            return self.is_unseen(tokens) or _is_nothing(tokens, values)
        left = list(values)
        for token in (token for token in tokens if not self.is_unseen((token,))):
            at = next((at for at, value in enumerate(left) if self.spells(token, value)), None)
            if at is None:
                return False
            del left[at]
        return True


def _is_nothing(tokens: Tokens, values: Sequence[Atom]) -> bool:
    """An empty list and null are alike."""
    if values:
        return not tokens and list(values) == [None]
    return len(tokens) == 1 and _plain(tokens[0]) in _CONSTANTS[None]
