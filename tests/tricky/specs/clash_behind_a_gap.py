from ruleslawyer.language import (
    Ending,
    Event,
    Question,
    Seat,
    Table,
    announce,
    ask,
    ending,
    game,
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
    n = roll([1, 2, 3, 4])
    announce(Paid(ask(Worth(n)) + ask(Bonus(n))))
    t.done = True


@rule("S")
def any_roll(d: Bonus) -> int:
    """Bonus 1."""
    return 1


@rule("S")
def a_four(d: Bonus) -> int | None:
    """A four has bonus 2."""
    return 2 if d.n == 4 else None


@rule("S")
def low(d: Worth) -> int | None:
    """Up to 3 is worth 1."""
    return 1 if d.n <= 3 else None
