"""Tall Tales always ends, and with one winner."""

from ruleslawyer.language import always, before, ends_within, possible, winners
from tall_tales import LIVES, SIDES, Player


@always
def one_life_at_a_time() -> bool:
    """No turn costs more than one life in all."""
    return sum(before(player.lives) - player.lives for player in Player.all()) <= 1


@always
def out_means_no_lives() -> bool:
    """A player is out exactly when they have no lives."""
    return all(player.is_out == (player.lives == 0) for player in Player.all())


@possible(at_end=True)
def a_flawless_win() -> bool:
    """A player can win without losing a life."""
    return any(player.lives == LIVES for player in winners())


@ends_within
def boasts_run_out() -> int:
    """Boasts can rise only so far before someone loses a life."""
    return (SIDES + 1) * (len(Player.all()) * LIVES - 1)
