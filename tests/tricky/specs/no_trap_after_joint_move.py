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
    rule,
    step,
    together,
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
    safe = together([Pick(mover()), Pick(mover().next)])[0].n == 1
    decide(Pick(mover()))
    if not safe:
        knock_out(mover())
    t.n += 1
    pass_turn()


@rule("W")
def over() -> Ending | None:
    """Ends."""
    return ending() if t.n == 2 or any(p.is_out for p in Player.all()) else None
