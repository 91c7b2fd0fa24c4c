from ruleslawyer.language import (
    Decision,
    Ending,
    Kind,
    Seat,
    Table,
    among,
    count,
    decide,
    ending,
    game,
    hidden,
    mover,
    roll,
    rule,
    show,
    step,
)

game("Peek", players=2)


class Player(Seat): ...


class T(Table):
    secret: int = hidden(count(upto=1))
    guess: int = count(upto=2, start=2)


t = T()


class How(Kind): ...


KO = How("knock-out")
POINTS = How("points")


class Guess(Decision):
    player: Player
    n: int = among(range(2))


@step
def turn() -> None:
    """Guess."""
    t.secret = roll([0, 1])
    show(t.guess, to=mover())
    t.guess = decide(Guess(mover())).n


@rule("W")
def over() -> Ending | None:
    """Right wins."""
    return ending(winners=mover() if t.guess == t.secret else mover().next, how=KO) if t.guess < 2 else None
