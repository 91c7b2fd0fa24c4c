"""Two players take turns to mark a grid of three by three, and each tries for a line."""

from ruleslawyer.language import (
    Decision, Ending, Seat, Table, among, decide, ending, game, measure, mover, pass_turn, rule, share, step,
)  # fmt: skip

game("Tic-Tac-Toe", players=2, turn="move")

# The squares are numbered from 0 to 8, row by row.
LINES = [(0, 1, 2), (3, 4, 5), (6, 7, 8), (0, 3, 6), (1, 4, 7), (2, 5, 8), (0, 4, 8), (2, 4, 6)]


class Player(Seat): ...


class Grid(Table):
    marks: list[Player | None] = [None] * 9


grid = Grid()


def has_a_line(player: Player) -> bool:
    return any(all(grid.marks[square] == player for square in line) for line in LINES)


class Mark(Decision):
    """{player} marks square {square}."""

    player: Player
    square: int = among(range(9))


@step
def marking() -> None:
    """The players take turns to mark one square."""
    mark = decide(Mark(mover()))
    grid.marks[mark.square] = mark.player
    pass_turn()


@rule("Play")
def an_empty_square(mark: Mark) -> bool:
    """Only an empty square may be marked."""
    return grid.marks[mark.square] is None


@rule("Winning")
def three_in_a_line() -> Ending | None:
    """Three marks in a row, a column or a diagonal win."""
    lined_up = [player for player in Player.all() if has_a_line(player)]
    return ending(winners=lined_up) if lined_up else None


@rule("Winning", after=three_in_a_line)
def a_full_grid() -> Ending | None:
    """If the grid fills up with no line, the game is a draw."""
    return ending(winners=Player.all()) if None not in grid.marks else None


@measure
def win(player: Player) -> float:
    """The share of the win. A draw is half each."""
    return share(player)
