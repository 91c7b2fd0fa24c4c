"""Bouton's theorem: the first player wins exactly when the XOR of the heaps is not zero."""

from nim import A, B, C, Player
from ruleslawyer.language import can_force, ends_within, winners

FIRST, SECOND = Player.all()


@can_force(side=FIRST, expect="proved" if A ^ B ^ C else "refuted")
def first_can_win() -> bool:
    """The first player can force a win."""
    return FIRST in winners()


@can_force(side=SECOND, expect="refuted" if A ^ B ^ C else "proved")
def second_can_win() -> bool:
    """The second player can force a win."""
    return SECOND in winners()


@ends_within
def a_move_for_each_counter() -> int:
    """No game has more moves than there are counters."""
    return A + B + C
