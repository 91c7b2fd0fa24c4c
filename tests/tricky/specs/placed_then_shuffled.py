from ruleslawyer.language import Ending, Kind, Pile, Seat, Table, ending, game, mover, pile, rule, step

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


@step
def turn() -> None:
    """Hide the bomb, then the other draws."""
    t.deck.put_anywhere(BOMB, by=mover())
    t.deck.add(SAFE)
    mover().next.lost = t.deck.draw() == BOMB
    t.done = True


@rule("W")
def over() -> Ending | None:
    """Whoever draws the bomb loses, otherwise wins."""
    return ending(winners=mover() if mover().next.lost else mover().next) if t.done else None
