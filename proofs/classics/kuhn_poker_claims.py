"""What holds in Kuhn poker however it is played. docs/other-tools.md shows how to find its value."""

from kuhn_poker import JACK, KING, Player
from ruleslawyer.language import always, ends_within, payoff, possible, winners


@always(at_end=True)
def zero_sum() -> bool:
    """One player wins what the other loses."""
    return sum(payoff(player) for player in Player.all()) == 0


@always(at_end=True)
def the_king_loses_only_by_folding() -> bool:
    """A player with the King wins, unless they fold."""
    return all(player in winners() or player.has_folded for player in Player.all() if KING in player.held)


@possible(at_end=True)
def a_bluff_can_work() -> bool:
    """The Jack can take the pot."""
    return any(JACK in player.held for player in winners())


@ends_within
def three_moves() -> int:
    """The longest game is pass, bet, and an answer."""
    return 3
