"""With best play, Connect Four in a small frame is a draw."""

from connect_four import HEIGHT, WIDTH, Player, frame
from ruleslawyer.language import always, can_force, ends_within, winners

FIRST, SECOND = Player.all()
# Known results: the second player wins in frames of 6 by 4, 8 by 4 and 6 by 6, and the first in 7 by 6.
SECOND_WINS = (WIDTH, HEIGHT) in ((6, 4), (8, 4), (6, 6))
FIRST_WINS = (WIDTH, HEIGHT) == (7, 6)


@can_force(side=FIRST, expect="refuted" if SECOND_WINS else "proved")
def first_can_draw() -> bool:
    """The first player need never lose."""
    return FIRST in winners()


@can_force(side=SECOND, expect="refuted" if FIRST_WINS else "proved")
def second_can_draw() -> bool:
    """The second player need never lose."""
    return SECOND in winners()


@always
def no_disc_floats() -> bool:
    """Every disc rests on the bottom or on another disc."""
    return all(
        column[row] is None or column[row - 1] is not None
        for column in frame.columns
        for row in range(1, HEIGHT)
    )


@ends_within
def a_move_for_each_place() -> int:
    """No game has more moves than the frame has places."""
    return WIDTH * HEIGHT
