"""Text that is one of several fixed texts, depending on the position, such as a card's suit."""

from collections.abc import Callable, Sequence

from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Piece
from ruleslawyer.lowering.values import Text, fixed_text


class Alternatives(dict[int, str]):
    """The labels of such a text. They are never the names of players."""


def alternatives(text: Text) -> tuple[Expr, list[str]] | None:
    """Which text it is, and the texts that it may be. None if it is put together in some other way."""
    if all(p.when.is_const and (isinstance(p.content, str) or p.content.is_const) for p in text.pieces):
        return ex.ZERO, [fixed_text(text)]
    match text.pieces:
        case [Piece(content=Expr() as which, labels=Alternatives() as labels, when=ex.TRUE)]:
            return which, list(labels.values())
    return None


def _numbered(texts: Sequence[Text | None]) -> tuple[list[Expr | None], list[str]] | None:
    """Each text as a place in one list of all that they may be."""
    known = {at: alternatives(text) for at, text in enumerate(texts) if text}
    places: list[Expr | None] = [None] * len(texts)
    every: dict[str, int] = {}
    for at, found in known.items():
        if not found:
            return None
        places[at] = ex.select(found[0], [ex.const(every.setdefault(one, len(every))) for one in found[1]])
    return places, list(every)


def one_of(texts: Sequence[Text | None], mix: Callable[[list[Expr | None]], Expr]) -> Text | None:
    # A name stays a name, so that comparing it is still seen to tell the players apart.
    if any(names_someone(text) for text in texts if text) or not (found := _numbered(texts)):
        return None
    return Text((Piece(mix(found[0]), Alternatives(enumerate(found[1]))),))


def names_someone(text: Text) -> bool:
    """Whether the text may hold a player's name."""
    return any(piece.labels and not isinstance(piece.labels, Alternatives) for piece in text.pieces)


def same_text(a: Text, b: Text) -> Expr:
    match _numbered([a, b]):
        case [Expr() as first, Expr() as second], _:
            return ex.eq(first, second)
    return ex.const(fixed_text(a) == fixed_text(b))
