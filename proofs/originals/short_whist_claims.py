"""What a player of Short Whist can count on."""

from ruleslawyer.language import always, before, ends_within, possible, winners
from short_whist import PACK, PLAYERS, TRICKS, TRUMPS, Player, table

TOP_TRUMP = max((card for card in PACK if card.suit == TRUMPS), key=lambda card: card.rank)


@always
def no_card_is_in_two_places() -> bool:
    """A card is never in two hands, or in a hand and on the table."""
    return all(
        (card in table.stock) + sum((card in one.cards) + (card in one.played) for one in Player.all()) <= 1
        for card in PACK
    )


@always
def the_top_trump_is_never_beaten() -> bool:
    """When a trick is taken, it goes to whoever played the highest trump in the pack."""
    return all(
        TOP_TRUMP in player.played or player.tricks > before(player.tricks)
        for player in Player.all()
        if before(TOP_TRUMP in player.played)
    )


@possible(at_end=True)
def a_clean_sweep() -> bool:
    """One player can take every trick."""
    return any(player.tricks == TRICKS for player in winners())


@ends_within
def every_card_once() -> int:
    """The game ends when the hands are played out."""
    return PLAYERS * TRICKS
