"""Two players drop discs into an upright frame, and each tries for four in a line."""

from ruleslawyer.language import (
    Decision, Ending, Seat, Table, among, decide, ending, game, measure, mover, parameter, pass_turn, rule,
    share, step,
)  # fmt: skip

game("Connect Four", players=2, turn="move")

WIDTH = parameter("Columns in the frame.", 4, least=1)
HEIGHT = parameter("Discs that a column holds.", 4, least=1)

LINES = [
    [(column + k * right, row + k * up) for k in range(4)]
    for right, up in ((1, 0), (0, 1), (1, 1), (1, -1))
    for column in range(WIDTH)
    for row in range(HEIGHT)
    if column + 3 * right < WIDTH and 0 <= row + 3 * up < HEIGHT
]


class Player(Seat): ...


class Frame(Table):
    columns: list[list[Player | None]] = [[None] * HEIGHT] * WIDTH  # each from the bottom up


frame = Frame()


def has_four(player: Player) -> bool:
    return any(all(frame.columns[column][row] == player for column, row in line) for line in LINES)


def is_full(column: int) -> bool:
    return frame.columns[column][-1] is not None


class Drop(Decision):
    """{player} drops a disc into column {column}."""

    player: Player
    column: int = among(range(WIDTH))


@step
def dropping() -> None:
    """The players take turns to drop one disc, which falls to the lowest free place."""
    drop = decide(Drop(mover()))
    for row in range(HEIGHT):
        if frame.columns[drop.column][row] is None:
            frame.columns[drop.column][row] = drop.player
            break
    pass_turn()


@rule("Play", when=WIDTH > 1)
def room_in_the_column(drop: Drop) -> bool:
    """A full column takes no more discs."""
    return not is_full(drop.column)


@rule("Winning", when=bool(LINES) and WIDTH > 1 and WIDTH * HEIGHT >= 7)  # smaller frames allow no win
def four_in_a_line() -> Ending | None:
    """A player who has just made four in a row, a column or a diagonal wins."""
    return ending(winners=mover().previous) if has_four(mover().previous) else None


@rule("Winning", after=four_in_a_line)
def a_full_frame() -> Ending | None:
    """If the frame fills up with no line, the game is a draw."""
    return ending(winners=Player.all()) if all(is_full(column) for column in range(WIDTH)) else None


@measure
def win(player: Player) -> float:
    """The share of the win. A draw is half each."""
    return share(player)
