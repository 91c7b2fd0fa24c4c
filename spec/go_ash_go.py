"""Hold one card, draw one, play one. Be the last player in, or hold the highest card when the game ends."""

from ruleslawyer.language import (
    AlreadyHas, Decision, EmptyPile, Ending, Event, Hand, Kind, LeavesHolding, NeverEnds, NoChoice, Pile,
    Seat, Table, Tie, TurnComes, TurnLost, among, announce, assumption, components, decide, ended_by, ending,
    erratum, game, hand, highest, knock_out, lose_turn, measure, mover, no_effect, pairs, pass_along,
    pass_turn, pile, policy, reading, rule, setup, share, show, shuffle, status, step, swap, winners,
)  # fmt: skip

PLAYERS = game("Go, Ash, Go!", players=range(2, 5), typical="keep-ash")

DECK = reading(
    "Do the four Meatys and the two Spikes include those in costume?",
    fifteen="Both counts include the costumes, which is the only way to fit the box.",
    sixteen="There are two plain Spikes besides Luau Spike.",
    eighteen="There are four plain Meatys besides those in costume.",
    nineteen="There are four plain Meatys and two plain Spikes.",
)
MEATY_NAMES = reading(
    "May Meaty's player name a Meaty in costume?",
    non_meaty="No card with Meaty in its name may be guessed.",
    costumes_too="Only plain Meaty may not be guessed.",
)
SPIKE_GUESS = reading(
    "Does a guess of Spike hit Luau Spike?",
    exact="A guess of Spike misses Luau Spike.",
    either="Spike is one name that hits both.",
)
PASS_DIRECTION = reading(
    "Which way is left?", with_play="Left is the next seat in play.", against_play="Left is the seat before."
)
PROTECTED_TARGETS = reading(
    "Can a protected player be picked?",
    barred="A protected player cannot be picked.",
    wasted="A protected player can be picked, and the card then does nothing.",
)
FIERY_EFFECT = reading(
    "When does Fiery pull a card?",
    always="Fiery pulls a card whenever he is played.",
    when_forced="Fiery pulls a card only when a Small Child Fan is the card kept.",
)
LOST_TURN = reading(
    "Does a lost turn count as 'your next turn'?",
    keeps_effects="Protection and Firequacker last through a lost turn.",
    ends_effects="A lost turn ends protection and Firequacker.",
)
FIERY_PULLS = reading(
    "Is Fiery among the discards that he pulls from?",
    others="Fiery is discarded only after he has pulled.",
    himself_too="Fiery can pull himself.",
)
LUAU_ON_ASH = reading(
    "Who is out when Luau Spike makes someone discard Ash?",
    holder_out="Ash's holder is out, and draws nothing.",
    player_out="Luau Spike's player is out.",
)
FIERY_REFILLS = reading(
    "Does Fiery's card keep the game going after the last draw?",
    off="The game ends after the last draw, even if Fiery then puts a card back.",
    on="The card that Fiery puts back keeps the game going.",
)
GUESS_BY_POINTING = reading(
    "Can a guess be made without speaking?",
    on="Choices are made by pointing, so Firequacker puts nobody out.",
    off="Meaty's guess must be spoken, even under Firequacker.",
)
PROTECTION_WINS = reading(
    "Which way does the erratum protection_wins go?",
    on="Pirate Meaty and Uncle Thrusty leave protected players out.",
    off="Pirate Meaty and Uncle Thrusty take in everyone who is still in.",
)
assumption("Two to four people play, since the box has four reminder cards.")
assumption("Ann starts, and play goes on by seat.")
assumption("Played cards form a face-up discard pile.")
assumption("Players see their own cards, also those that come by a trade, a pass or a shuffle.")
assumption("Targets, guesses and Fiery's pull are public. Only Fiery's player knows where the card goes.")
assumption("The two cards of Spike's trade are seen by the two traders.")


class Card(Kind):
    level: int
    copies: int = 1


MEATY = Card("Meaty", 1, copies=4 if DECK in ("eighteen", "nineteen") else 1)
PIRATE = Card("Pirate Meaty", 1)
VAMPIRE = Card("Vampire Meaty", 1)
ASTRONAUT = Card("Astronaut Meaty", 1)
GLOW = Card("Glow", 2, copies=3)
SPIKE = Card("Spike", 3, copies=2 if DECK in ("sixteen", "nineteen") else 1)
LUAU = Card("Luau Spike", 3)
FIREQUACKER = Card("Firequacker", 4)
FAN = Card("Small Child Fan", 5, copies=2)
THRUSTY = Card("Uncle Thrusty", 6)
FIERY = Card("Fiery", 7)
ASH = Card("Ash", 8)

PLAYING_CARDS = components("Cards", box=15, needed=sum(card.copies for card in Card.all()), exact=True)
REMINDER_CARDS = components("Cards", box=4, needed=PLAYERS)


class Finish(Kind): ...


LAST_STANDING, ASH_DISCARDED, PILE_EMPTY = (
    Finish("last standing"),
    Finish("Ash discarded"),
    Finish("pile empty"),
)


class Player(Seat):
    hand: Hand[Card] = hand()
    protected: bool = status(until=TurnComes)
    quacking: bool = status(until=TurnComes)


class Ballpark(Table):
    draw_pile: Pile[Card] = pile(full=True)
    discards: Pile[Card] = pile(face_up=True)
    last_turn: bool = False


table = Ballpark()


class Play(Decision):
    """{player} draws {drawn}, and plays {card}."""

    player: Player
    held: Card
    drawn: Card
    card: Card = among((held, drawn))


class Target(Decision):
    """{player} picks {target}."""

    player: Player
    candidates: list[Player]
    target: Player = among(candidates)


class Pair(Decision):
    """{player} picks {two[0]} and {two[1]}."""

    player: Player
    two: tuple[Player, Player] = among(pairs(player.around()))


class Guess(Decision):
    """{player} guesses {name}."""

    player: Player
    name: Card = among(Card.all())


class Played(Event):
    player: Player
    card: Card


class Drew(Event):
    player: Player


class Speaks(Event):
    player: Player


class Discarded(Event):
    player: Player
    card: Card


def still_in() -> list[Player]:
    return [player for player in Player.all() if player.is_in]


def draw(player: Player) -> Card:
    card = table.draw_pile.draw()
    announce(Drew(player))
    return card


def discard(player: Player, card: Card) -> None:
    table.discards.add(card)
    announce(Discarded(player, card))


def reaches(player: Player) -> bool:
    return PROTECTED_TARGETS == "barred" or not player.protected


def pass_left(players: list[Player]) -> None:
    pass_along(player.hand for player in (players if PASS_DIRECTION == "with_play" else reversed(players)))


def showdown(how: Finish) -> Ending:
    return ending(winners=highest(still_in(), key=lambda player: player.hand.card.level), how=how)


@setup
def deal() -> None:
    """Everyone gets one card from the shuffled deck."""
    for player in Player.all():
        player.hand.put(table.draw_pile.draw())


@step
def turn() -> None:
    """Draw, play one of your two cards, do what it says, and discard it."""
    player: Player = mover()
    play = decide(Play(player, player.hand.take(), draw(player)))
    player.hand.put(play.drawn if play.card is play.held else play.held)
    announce(Played(player, play.card))
    if not (FIERY_PULLS == "himself_too" and play.card is FIERY):
        discard(player, play.card)
    pass_turn()


# The cards


@rule("Meaty")
def meaty(play: Played) -> None:
    """Pick an opponent and name a card. If they hold it, they are out."""
    if play.card is MEATY:
        target = decide(Target(play.player, play.player.opponents())).target
        if reaches(target):
            announce(Speaks(play.player))
            if play.player.is_in:
                name = decide(Guess(play.player)).name
                if name in target.hand or (SPIKE_GUESS == "either" and name is SPIKE and LUAU in target.hand):
                    knock_out(target)


@rule("Meaty")
def meaty_cannot_be_named(guess: Guess) -> bool:
    """Meaty is not a guess that may be made."""
    barred = (MEATY, PIRATE, VAMPIRE, ASTRONAUT) if MEATY_NAMES == "non_meaty" else (MEATY,)
    return guess.name not in barred and not (SPIKE_GUESS == "either" and guess.name is LUAU)


@rule("Pirate Meaty")
def pirate_meaty(play: Played) -> None:
    """All hands move one seat to the left."""
    if play.card is PIRATE:
        pass_left(play.player.around())


@rule("Vampire Meaty")
def vampire_meaty(play: Played) -> None:
    """An opponent of your choice misses a turn."""
    if play.card is VAMPIRE:
        target = decide(Target(play.player, play.player.opponents())).target
        if reaches(target):
            lose_turn(target)


@rule("Astronaut Meaty")
def astronaut_meaty(play: Played) -> None:
    """You miss a turn, and are protected until your next one."""
    if play.card is ASTRONAUT:
        lose_turn(play.player)
        play.player.protected = True


@rule("Glow")
def glow(play: Played) -> None:
    """Swap hands with an opponent of your choice."""
    if play.card is GLOW:
        target = decide(Target(play.player, play.player.opponents())).target
        if reaches(target):
            swap(play.player.hand, target.hand)


@rule("Spike")
def spike(play: Played) -> None:
    """Two players of your choice swap. Whoever then has the lower card is out; on equal levels, you are."""
    if play.card is SPIKE:
        one, other = decide(Pair(play.player)).two
        if reaches(one) and reaches(other):
            swap(one.hand, other.hand)
            show(f"{one} gets {one.hand}, and {other} gets {other.hand}.", to=(one, other))
            lead = one.hand.card.level - other.hand.card.level
            knock_out(play.player if lead == 0 else one if lead < 0 else other)


@rule("Luau Spike")
def luau_spike(play: Played) -> None:
    """A player of your choice, who may be you, discards their card and draws another."""
    if play.card is LUAU:
        target = decide(Target(play.player, play.player.around())).target
        if reaches(target):
            discard(target, target.hand.take())
            if target.is_in:
                target.hand.put(draw(target))


@rule("Firequacker")
def firequacker(play: Played) -> None:
    """Until your next turn, everyone may only quack."""
    if play.card is FIREQUACKER:
        play.player.quacking = True


@rule("Firequacker", when=GUESS_BY_POINTING == "off")
def speaking_is_out(spoke: Speaks) -> None:
    """While Firequacker is in force, a player who speaks is out."""
    if any(player.quacking for player in Player.all()) and not spoke.player.protected:
        knock_out(spoke.player)


@rule("Small Child Fan")
def small_child_fan(play: Played) -> None:
    """You are protected until your next turn."""
    if play.card is FAN:
        play.player.protected = True


@rule("Small Child Fan, and Astronaut Meaty")
def protection(_: Played, player: Player) -> bool:
    """No card has any effect on a protected player."""
    return player.protected


@rule("Small Child Fan, and Astronaut Meaty", when=PROTECTED_TARGETS == "barred")
def protected_cannot_be_picked(pick: Target) -> bool:
    """A protected player cannot be a card's target."""
    return not pick.target.protected


@rule("Small Child Fan, and Astronaut Meaty", when=PROTECTED_TARGETS == "barred")
def protected_cannot_trade(pick: Pair) -> bool:
    """A protected player cannot be one of Spike's two."""
    return not any(player.protected for player in pick.two)


@rule("Small Child Fan, Astronaut Meaty and Firequacker", when=LOST_TURN == "ends_effects")
def a_lost_turn_is_a_turn(lost: TurnLost) -> None:
    """What lasts until your next turn ends when you miss that turn."""
    lost.player.protected = lost.player.quacking = False


@rule("Uncle Thrusty")
def uncle_thrusty(play: Played) -> None:
    """Everyone's cards are shuffled together and dealt back unseen."""
    if play.card is THRUSTY:
        shuffle(player.hand for player in play.player.around())


@rule("Fiery")
def fiery_must_be_played(play: Play) -> bool:
    """Holding Fiery and a Small Child Fan, you have to play Fiery."""
    return not (play.card is FAN and FIERY in (play.held, play.drawn))


@rule("Fiery")
def fiery(play: Played) -> None:
    """A random discard goes back into the pile, at a place of your choice."""
    if play.card is FIERY:
        if FIERY_PULLS == "himself_too":
            discard(play.player, FIERY)
        if FIERY_EFFECT == "always" or FAN in play.player.hand:
            table.draw_pile.put_anywhere(table.discards.draw(), by=play.player)
            if FIERY_REFILLS == "on":
                table.last_turn = False


@rule("Ash")
def ash(discarded: Discarded) -> None:
    """Whoever discards Ash is out."""
    if discarded.card is ASH:
        knock_out(discarded.player if LUAU_ON_ASH == "holder_out" else mover())


# The end of the game


@rule("To Play")
def the_last_draw(drew: Drew) -> None:
    """Whoever draws the pile's last card takes the last turn."""
    if not table.draw_pile and drew.player is mover():
        table.last_turn = True


@rule("To Play")
def last_standing() -> Ending | None:
    """When only one player is still in, they win."""
    return ending(winners=still_in(), how=LAST_STANDING) if len(still_in()) == 1 else None


@rule("To Play, and Ash", after=last_standing)
def ash_discarded() -> Ending | None:
    """Once Ash is discarded, those still in show their cards, and the highest level wins."""
    return showdown(ASH_DISCARDED) if ASH in table.discards else None


@rule("To Play", after=ash_discarded)
def pile_empty() -> Ending | None:
    """After the last turn, those still in show their cards, and the highest level wins."""
    return showdown(PILE_EMPTY) if table.last_turn else None


# Errata


@erratum("Our ruling")
def no_target(hole: NoChoice) -> None:
    """A card with no legal target is played without effect."""
    if hole.decision in (Target, Pair):
        no_effect()


@erratum("Our ruling", overrides=(pirate_meaty, uncle_thrusty))
def protection_wins(play: Played) -> None:
    """Pirate Meaty and Uncle Thrusty leave protected players out (or, if set to off, take them in)."""
    if play.card in (PIRATE, THRUSTY) and any(player.protected for player in Player.all()):
        players = [
            player for player in play.player.around() if PROTECTION_WINS == "off" or not player.protected
        ]
        if play.card is PIRATE:
            pass_left(players)
        else:
            shuffle(player.hand for player in players)


@erratum("Our ruling", overrides=luau_spike)
def luau_empty_pile(play: Played) -> None:
    """With the pile empty, Luau Spike has no effect."""
    if play.card is LUAU and not table.draw_pile:
        pass


@erratum("Our ruling", after=pile_empty)
def luau_draws_last() -> Ending | None:
    """If Luau Spike's victim draws the last card, the game ends with this turn."""
    return showdown(PILE_EMPTY) if not table.draw_pile else None


@erratum("Our ruling")
def fiery_empty_discard(hole: EmptyPile) -> None:
    """With nothing to pull, Fiery has no effect."""
    if hole.pile is table.discards:
        no_effect()


@erratum("Our ruling")
def knocked_out_discards(out: LeavesHolding) -> None:
    """A player who is out discards their card. If it is Ash, she counts as discarded."""
    table.discards.add(out.player.hand.take())


@erratum("Our ruling")
def no_stacking(twice: AlreadyHas) -> None:
    """A player who already has a turn to miss does not miss a second."""
    if twice.status == "lost_turn":
        pass


@erratum("Our ruling")
def shared_win(tie: Tie) -> list[Player]:
    """Players who tie in a showdown share the win."""
    return tie.tied


@erratum("Our ruling")
def quack_ends_with_owner(stuck: NeverEnds) -> None:
    """Firequacker ends when its player is out."""
    if stuck.status == "quacking":
        stuck.player.quacking = False


@policy
def keep_ash(play: Play) -> bool:
    """Nobody plays Ash by choice."""
    return play.card is not ASH


@measure
def win(player: Player) -> float:
    """This seat's share of the win."""
    return share(player)


@measure
def turns(_: Played) -> int:
    """Cards played."""
    return 1


@measure
def end() -> Finish:
    """The game ends this way."""
    how: Finish = ended_by()
    return how


@measure
def tie() -> bool:
    """The win is shared."""
    return len(winners()) > 1
