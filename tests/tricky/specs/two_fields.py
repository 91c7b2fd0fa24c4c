from ruleslawyer.language import Ending, Seat, Table, count, ending, game, roll, rule, step

game("R", players=2)


class Player(Seat): ...


class T(Table):
    a: int = count(upto=2)
    b: int = count(upto=2)


t = T()


@step
def turn() -> None:
    """Go."""
    t.a += 1
    t.b = roll([0, 1])


@rule("W")
def over() -> Ending | None:
    """Ends."""
    return ending() if t.a == 2 else None
