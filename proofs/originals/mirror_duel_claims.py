"""With its erratum, every chain of hits in Mirror Duel comes to an end."""

from mirror_duel import HAND, Wizard
from ruleslawyer.language import always, before, ends_within, mover, possible, winners


@ends_within
def every_chain_ends() -> int:
    """No game outlasts the cards that were dealt."""
    return 2 * HAND


@always
def nobody_heals() -> bool:
    """Life never rises."""
    return all(wizard.life <= before(wizard.life) for wizard in Wizard.all())


@always
def one_is_left_standing() -> bool:
    """No chain of hits takes the last life of both wizards."""
    return any(wizard.life > 0 for wizard in Wizard.all())


@possible(at_end=True)
def a_spell_can_backfire() -> bool:
    """A wizard can lose their last life to their own spell."""
    return mover().previous.life == 0 and mover() in winners()
