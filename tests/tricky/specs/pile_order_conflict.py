from ruleslawyer.language import (
    Ending,
    Event,
    Kind,
    Pile,
    Seat,
    Table,
    announce,
    ending,
    game,
    mover,
    pile,
    rule,
    step,
)

game("Bomb", players=2)


class Card(Kind):
    copies: int


BOMB = Card("Bomb", copies=1)
SAFE = Card("Safe", copies=1)


class Player(Seat):
    lost: bool = False


class T(Table):
    deck: Pile[Card] = pile()
    done: bool = False


t = T()


class Played(Event): ...


@step
def turn() -> None:
    """Play, then the other draws."""
    announce(Played())
    mover().next.lost = t.deck.draw() == BOMB
    t.done = True


@rule("1")
def hide(_: Played) -> None:
    """Put the bomb where you like."""
    t.deck.put_anywhere(BOMB, by=mover())


@rule("2")
def refill(_: Played) -> None:
    """Shuffle the safe card in."""
    t.deck.add(SAFE)


@rule("W")
def over() -> Ending | None:
    """Whoever draws the bomb loses, otherwise wins."""
    return ending(winners=mover() if mover().next.lost else mover().next) if t.done else None
