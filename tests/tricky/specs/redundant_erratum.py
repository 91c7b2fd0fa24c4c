from ruleslawyer.language import (
    Ending,
    Question,
    Seat,
    ask,
    count,
    ending,
    erratum,
    game,
    mover,
    roll,
    rule,
    step,
)

game("Q", players=2)


class Player(Seat):
    points: int = count(upto=9)


class Worth(Question[int]):
    """What is {n} worth?"""

    n: int


@step
def throw() -> None:
    """Throw."""
    mover().points += ask(Worth(roll(range(1, 5))))


@rule("W")
def five() -> Ending | None:
    """Ends."""
    return ending(winners=mover()) if mover().points else None


@rule("S")
def low(d: Worth) -> int | None:
    """Up to 2 is worth 1."""
    return 1 if d.n <= 2 else None


@erratum("S")
def high(d: Worth) -> int | None:
    """3 and up is worth 2."""
    return 2 if d.n >= 3 else None


@erratum("S")
def four(d: Worth) -> int | None:
    """4 is worth 2."""
    return 2 if d.n == 4 else None
