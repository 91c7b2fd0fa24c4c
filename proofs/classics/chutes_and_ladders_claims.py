"""The race can go on for ever, and `verify odds chutes-and-ladders` says how long it takes on average."""

from chutes_and_ladders import CHUTES, LADDERS, Player
from ruleslawyer.language import accepted, always, winners

accepted("endless:play", "A pawn may keep landing on chutes, though the chance of that is 0.")


@always
def nobody_rests_on_a_slope() -> bool:
    """No pawn ever stays at the foot of a ladder or the top of a chute."""
    return all(player.square not in [*LADDERS, *CHUTES] for player in Player.all())


@always(at_end=True)
def one_winner() -> bool:
    """The win is never shared."""
    return len(winners()) == 1
