from ruleslawyer.language import (
    Decision,
    Ending,
    Seat,
    Table,
    among,
    count,
    decide,
    ending,
    game,
    knock_out,
    mover,
    pass_turn,
    roll,
    rule,
    step,
)

game("Trap", players=2)


class Player(Seat): ...


class T(Table):
    n: int = count(upto=3)


t = T()


class Pick(Decision):
    """{player} picks {n}."""

    player: Player
    n: int = among(range(2))


@step
def turn() -> None:
    """Go."""
    if t.n == 1:
        decide(Pick(mover()))
    else:
        pass
    decide(Pick(mover()))
    if t.n == 0 and roll([1, 1]) == 1:
        knock_out(mover())
    t.n += 1
    pass_turn()


@rule("W")
def over() -> Ending | None:
    """Ends."""
    return ending() if t.n == 2 or any(p.is_out for p in Player.all()) else None
