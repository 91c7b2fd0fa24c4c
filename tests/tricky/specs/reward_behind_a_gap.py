from ruleslawyer.language import (
    Ending,
    Event,
    Question,
    Seat,
    Table,
    announce,
    ask,
    ending,
    erratum,
    game,
    measure,
    roll,
    rule,
    step,
)

game("B", players=2)


class Player(Seat): ...


class T(Table):
    done: bool = False


t = T()


class Worth(Question[int]):
    """What is {n} worth?"""

    n: int


class Bonus(Question[int]):
    """Which bonus has {n}?"""

    n: int


class Paid(Event):
    n: int


@rule("W")
def over() -> Ending | None:
    """Ends."""
    return ending() if t.done else None


@step
def turn() -> None:
    """Go."""
    if roll([0, 1]) == 0:
        announce(Paid(0))
    else:
        t.done = ask(Worth(1)) > 0
        announce(Paid(10))
    t.done = True


@erratum("S")
def one(d: Worth) -> int:
    """Worth 1."""
    return 1


@measure
def paid(e: Paid) -> int:
    """Paid."""
    return e.n
