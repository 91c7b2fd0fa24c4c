from ruleslawyer.language import (
    Ending,
    Event,
    Question,
    Seat,
    Table,
    announce,
    count,
    ending,
    game,
    measure,
    rule,
    setup,
    step,
)

game("S", players=2)


class Player(Seat):
    x: int = count(upto=1)


class T(Table):
    k: int = count(upto=2)


t = T()


class Q(Question[int]): ...


class G(Event): ...


@setup
def deal() -> None:
    Player.at(0).x = 1


@step
def turn() -> None:
    """Go."""
    for p in Player.all():
        if p.x == 1:
            p.x = 1 // (p.x - 1)
        else:
            announce(G())
    t.k += 1


@rule("W")
def over() -> Ending | None:
    """End."""
    return ending() if t.k == 1 else None


@measure
def g(_: G) -> int:
    """Gs."""
    return 1
