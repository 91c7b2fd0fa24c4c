from ruleslawyer.language import Ending, Seat, Table, count, ending, game, roll, rule, step

game("R", players=2)


class Player(Seat): ...


class T(Table):
    coin: int = count(upto=2)
    rounds: int = count(upto=2)


t = T()


@step
def turn() -> None:
    """Go."""
    t.rounds += 1
    t.coin = roll([0, 1])


@rule("W")
def over() -> Ending | None:
    """Ends."""
    return ending() if t.rounds == 2 else None
