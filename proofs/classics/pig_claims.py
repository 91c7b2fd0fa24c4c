"""Nothing is certain in Pig. `verify odds pig --policy best` gives the chances."""

from pig import GOAL, Player
from ruleslawyer.language import accepted, always, before, possible, winners

accepted("endless:play", "Both players may roll ones for ever, though the chance of that is 0.")


@always
def scores_are_safe() -> bool:
    """Points that were held are never lost."""
    return all(player.score >= before(player.score) for player in Player.all())


@always
def the_winner_does_not_hold() -> bool:
    """The game ends before any score reaches the goal."""
    return all(player.score < GOAL for player in Player.all())


@possible(at_end=True)
def won_in_one_turn() -> bool:
    """A player can win without ever holding."""
    return any(player.score == 0 for player in winners())
