"""Is success in Bonfire Party guaranteed? That depends on what is meant."""

from bonfire import BLUE, HALF, PLAYERS, RED, Player, base
from ruleslawyer.language import always, can_force, ends_within, winners


@can_force(side=Player.all())
def team_can_win() -> bool:
    """A team that agrees on a plan always wins."""
    return bool(winners())


@always(at_end=True, expect="refuted")
def every_play_wins() -> bool:
    """The team wins whatever anyone plays."""
    return bool(winners())


@ends_within
def always_ends() -> int:
    """Every game ends, since each call costs each player a match."""
    return (RED + BLUE) * (2 if HALF == "both" else 1)


@always(for_every=(RED, BLUE), upto=1000)
def matches_conserved() -> bool:
    """Every match that was dealt is in a hand or on the base."""
    red = base.red + sum(player.red for player in Player.all())
    blue = base.blue + sum(player.blue for player in Player.all())
    return red == PLAYERS * RED and blue == PLAYERS * BLUE
