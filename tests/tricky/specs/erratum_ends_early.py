from ruleslawyer.language import (
    Decision,
    Ending,
    Seat,
    Table,
    among,
    count,
    decide,
    ending,
    erratum,
    game,
    mover,
    pass_turn,
    step,
)

game("Tin", players=2)


class Player(Seat): ...


class Tin(Table):
    n: int = count(upto=4, start=4)


tin = Tin()


class Take(Decision):
    """{player} takes {number}."""

    player: Player
    number: int = among(range(1, 2))


@step
def turn() -> None:
    """Take."""
    tin.n -= decide(Take(mover())).number
    pass_turn()


@erratum("FAQ")
def last() -> Ending | None:
    """Last wins."""
    return ending(winners=mover().next) if tin.n == 0 else None
