from ruleslawyer.language import (
    Ending,
    Event,
    Seat,
    Table,
    announce,
    count,
    ending,
    game,
    measure,
    reading,
    rule,
    step,
)

game("Dbl", players=2)
R = reading("Q?", a="A.", b="B.")


class Player(Seat): ...


class T(Table):
    n: int = count(upto=9)


t = T()


class E(Event): ...


class G(Event): ...


@step
def turn() -> None:
    """Go."""
    announce(E())


@rule("1")
def a(_: E) -> None:
    """Up."""
    t.n = t.n + 1
    announce(G())


@rule("1")
def b(_: E) -> None:
    """Up."""
    t.n = t.n + 2


@rule("W")
def over() -> Ending | None:
    """End."""
    return ending() if t.n == 6 else None


@measure
def g(_: G) -> int:
    """Gs."""
    return 1


@measure
def score() -> int:
    """Score."""
    return t.n if R == "a" else 2 * t.n
