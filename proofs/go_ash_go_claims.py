"""What Go, Ash, Go! guarantees, and the traps that are part of its design."""

from go_ash_go import ASH, PILE_EMPTY, PLAYERS, Card, Player, table
from ruleslawyer.language import (
    accepted, always, before, ended_by, ends_within, mover, possible, remember, winners,
)  # fmt: skip

accepted("trap:ash+spike", "Ash is the best card to hold at the end, and this is the risk of holding her.")
accepted(
    "trap:ash+luau_spike", "Ash is the best card to hold at the end, and this is the risk of holding her."
)


@always(by_induction=True)
def cards_conserved() -> bool:
    """Every card is in the pile, among the discards or in a hand, exactly once."""
    return all(
        table.draw_pile.count(card) + table.discards.count(card) + sum(card in p.hand for p in Player.all())
        == card.copies
        for card in Card.all()
    )


@ends_within
def always_ends() -> int:
    """Every game ends within 16 turns, less one for each player."""
    return 16 - PLAYERS


@always(at_end=True)
def someone_wins() -> bool:
    """Every game has a winner, and no winner is out."""
    return bool(winners()) and all(player.is_in for player in winners())


@always
def out_stays_out() -> bool:
    """A player who is out never comes back, and holds no card."""
    return all(player.is_out and not player.hand for player in Player.all() if before(player.is_out))


@always
def protection_holds() -> bool:
    """No other player's card changes a protected hand."""
    return all(
        player.is_in and before(player.hand.card) in player.hand
        for player in Player.all()
        if before(player.protected) and player is not before(mover())
    )


@always(at_end=True)
def ash_wins_the_last_draw() -> bool:
    """When the pile runs out, whoever holds Ash wins alone."""
    return ended_by() is not PILE_EMPTY or winners() == [p for p in Player.all() if ASH in p.hand]


@remember
def has_played(player: Player) -> bool:
    return player is before(mover())


@possible
def out_before_first_turn() -> bool:
    """A player can be out before their first turn."""
    return any(player.is_out and not has_played(player) for player in Player.all())
