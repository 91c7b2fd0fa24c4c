from ruleslawyer.language import Ending, Seat, Table, count, ending, game, mover, pass_turn, roll, rule, step

game("Split", players=2)


class Player(Seat): ...


class T(Table):
    n: int = count(upto=9)


t = T()


@step
def turn() -> None:
    """Go."""
    t.n += roll([1, 2])
    pass_turn()


@rule("W")
def over() -> Ending | None:
    """End."""
    return ending(winners=mover()) if t.n >= 3 else None
