"""With best play, tic-tac-toe is a draw."""

from ruleslawyer.language import always, can_force, ends_within, winners
from tic_tac_toe import Player, has_a_line

FIRST, SECOND = Player.all()


@can_force(side=FIRST)
def first_can_draw() -> bool:
    """The first player need never lose."""
    return FIRST in winners()


@can_force(side=SECOND)
def second_can_draw() -> bool:
    """Nor need the second, so best play is a draw."""
    return SECOND in winners()


@can_force(side=FIRST, expect="refuted")
def first_can_win() -> bool:
    """The first player can force a win."""
    return SECOND not in winners()


@always
def one_line_at_most() -> bool:
    """The players never both have a line."""
    return not all(has_a_line(player) for player in Player.all())


@ends_within
def nine_moves() -> int:
    """No game has more moves than there are squares."""
    return 9
