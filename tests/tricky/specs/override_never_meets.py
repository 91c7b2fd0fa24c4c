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
    pass_turn,
    roll,
    rule,
    step,
)

game("D", players=2)


class Player(Seat):
    points: int = count(upto=9)


class Worth(Question[int]):
    """What is {n} worth?"""

    n: int


@step
def throw() -> None:
    """Throw."""
    mover().points += ask(Worth(roll(range(1, 5))))
    pass_turn()


@rule("W")
def five() -> Ending | None:
    """Five wins."""
    home = [p for p in Player.all() if p.points >= 3]
    return ending(winners=home) if home else None


@rule("S")
def low(d: Worth) -> int | None:
    """Up to 2 is worth 1."""
    return 1 if d.n <= 2 else None


@erratum("S", overrides=low)
def high(d: Worth) -> int | None:
    """3 and up is worth 2."""
    return 2 if d.n >= 3 else None
