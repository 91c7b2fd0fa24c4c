"""Two wizards cast spells at each other. Cards in play trigger on a hit, and can set off one another."""

from ruleslawyer.language import (
    Decision, Ending, Event, Kind, Pile, Seat, Table, among, announce, count, decide, ending, erratum, game,
    measure, mover, parameter, pass_turn, pile, rule, setup, share, step,
)  # fmt: skip

game("Mirror Duel", players=2, turn="card")

LIFE = parameter("Life that each wizard starts with.", 3, least=1)
HAND = parameter("Cards dealt to each wizard.", 4, least=1, most=5)


class Card(Kind):
    copies: int
    strength: int = 0  # of a spell. The other cards stay in play.


SPARK = Card("Spark", copies=3, strength=1)
BOLT = Card("Bolt", copies=3, strength=2)
MIRROR = Card("Mirror", copies=2)
THORNS = Card("Thorns", copies=2)


class Wizard(Seat):
    life: int = count(upto=LIFE, start=LIFE)
    cards: Pile[Card] = pile()
    in_play: Pile[Card] = pile(face_up=True)


class Arena(Table):
    deck: Pile[Card] = pile(full=True)


arena = Arena()


class Cast(Decision):
    """{player} casts {card}."""

    player: Wizard
    card: Card = among(set(player.cards))


class Hit(Event):
    """A hit of {strength} flies at {target}."""

    target: Wizard
    strength: int


class Hurt(Event):
    """{wizard} is down to {wizard.life} life."""

    wizard: Wizard


@setup
def deal() -> None:
    """Deal the hands. Nobody draws after that."""
    for wizard in Wizard.all():
        for _ in range(HAND):
            wizard.cards.add(arena.deck.draw())


@step
def casting() -> None:
    """The wizards take turns to cast a card. A spell hits the other wizard, and the rest stay in play."""
    wizard = mover()
    card = decide(Cast(wizard)).card
    wizard.cards.remove(card)
    if card.strength:
        announce(Hit(wizard.next, card.strength))
    else:
        wizard.in_play.add(card)
    pass_turn()


@rule("Hits")
def a_hit_hurts(hit: Hit) -> None:
    """A hit costs its strength in life, as far as there is any."""
    hit.target.life = max(0, hit.target.life - hit.strength)
    announce(Hurt(hit.target))


@rule("Mirror", overrides=a_hit_hurts)
def a_mirror_reflects(hit: Hit) -> None:
    """A hit on a wizard with a Mirror goes to the other wizard instead."""
    if MIRROR in hit.target.in_play:
        announce(Hit(hit.target.next, hit.strength))


@rule("Thorns")
def thorns_strike_back(hurt: Hurt) -> None:
    """A wizard with Thorns who is hurt, and lives, hits back with a strength of one."""
    if THORNS in hurt.wizard.in_play and hurt.wizard.life > 0:
        announce(Hit(hurt.wizard.next, 1))


@rule("Winning")
def most_life() -> Ending | None:
    """When a wizard has no life left, or the cards run out, whoever has more life wins. A draw is shared."""
    if all(wizard.life for wizard in Wizard.all()) and mover().cards:
        return None
    return ending(winners=[wizard for wizard in Wizard.all() if wizard.life >= wizard.next.life])


@erratum("Our ruling", overrides=a_mirror_reflects)
def facing_mirrors_shatter(hit: Hit) -> None:
    """If both wizards have a Mirror, the one that reflects a hit is discarded."""
    if all(MIRROR in wizard.in_play for wizard in Wizard.all()):
        hit.target.in_play.remove(MIRROR)
        announce(Hit(hit.target.next, hit.strength))


@measure
def win(wizard: Wizard) -> float:
    """The share of the win."""
    return share(wizard)
