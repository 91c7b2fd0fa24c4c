"""Two players take turns to remove counters from three heaps, and each wants the last one."""

from ruleslawyer.language import (
    Decision, Ending, Seat, Table, among, assumption, count, decide, ending, game, measure, mover, parameter,
    pass_turn, rule, share, step,
)  # fmt: skip

game("Nim", players=2, turn="move")

A = parameter("Counters in heap 0.", 3)
B = parameter("Counters in heap 1.", 4)
C = parameter("Counters in heap 2.", 5)
assumption("If the heaps are empty from the start, the first player cannot move, and loses.")


class Player(Seat): ...


class Counters(Table):
    heaps: list[int] = [count(upto=size, start=size) for size in (A, B, C)]


counters = Counters()


class Take(Decision):
    """{player} takes {amount} from heap {heap}."""

    player: Player
    heap: int = among(range(3))
    amount: int = among(range(counters.heaps[heap] + 1))


@step
def taking() -> None:
    """The players take turns to remove counters from one heap, up to all of it."""
    take = decide(Take(mover()))
    counters.heaps[take.heap] -= take.amount
    pass_turn()


@rule("Play", when=A + B + C > 0)
def at_least_one(take: Take) -> bool:
    """A player takes at least one counter."""
    return take.amount >= 1


@rule("Winning")
def the_last_counter() -> Ending | None:
    """Whoever takes the last counter wins."""
    return ending(winners=mover().previous) if sum(counters.heaps) == 0 else None


@measure
def win(player: Player) -> float:
    """The share of the win."""
    return share(player)
