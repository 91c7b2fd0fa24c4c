"""A trick-taking game with a tiny pack: follow suit if you can, and stars are trumps."""

from ruleslawyer.language import (
    Decision, Ending, Hand, Kind, Pile, Question, Seat, Table, among, ask, count, decide, ending, erratum,
    game, give_turn, hand, measure, mover, parameter, pass_turn, pile, rule, setup, share, show, step,
)  # fmt: skip

PLAYERS = game("Short Whist", players=(2, 3), turn="card")

TRICKS = parameter("Cards dealt to each player.", 3, least=1, most=3)


class Suit(Kind): ...


SUNS, MOONS, STARS = Suit("suns"), Suit("moons"), Suit("stars")
TRUMPS = STARS


class Card(Kind):
    suit: Suit
    rank: int


PACK = [Card(f"{rank} of {suit}", suit, rank) for suit in Suit.all() for rank in (1, 2, 3)]


class Player(Seat):
    cards: Pile[Card] = pile()
    played: Hand[Card] = hand(face_up=True)
    tricks: int = count(upto=TRICKS)


class Baize(Table):
    stock: Pile[Card] = pile(full=True)
    led: Suit | None = None


table = Baize()


class Play(Decision):
    """{player} plays the {card}."""

    player: Player
    card: Card = among(player.cards)


class Taker(Question[Player]):
    """Who takes the trick, with {table.led} led?"""


def highest_of(suit: Suit | None) -> Player | None:
    players = [player for player in Player.all() if player.played.card.suit == suit]
    return max(players, key=lambda player: player.played.card.rank, default=None)


@setup
def deal() -> None:
    """Deal the hands. Any other cards stay face down."""
    for player in Player.all():
        for _ in range(TRICKS):
            player.cards.add(table.stock.draw())


@step
def playing() -> None:
    """Each player in turn plays one card. Whoever takes the trick leads to the next."""
    player = mover()
    card = decide(Play(player)).card
    player.cards.remove(card)
    player.played.put(card)
    table.led = table.led or card.suit
    if not all(one.played for one in Player.all()):
        pass_turn()
        return
    taker = ask(Taker())
    show(f"{taker} takes the trick.")
    taker.tricks += 1
    for one in Player.all():
        one.played.take()
    table.led = None
    give_turn(taker)


@rule("Playing a Trick")
def follow_suit(play: Play) -> bool:
    """A player who holds a card of the suit led must play one."""
    return play.card.suit == table.led or all(card.suit != table.led for card in play.player.cards)


@rule("Playing a Trick")
def trumps_are_held_back(play: Play) -> bool:
    """Nobody may lead a trump to the first trick."""
    is_first_lead = table.led is None and len(play.player.cards) == TRICKS
    return not (is_first_lead and play.card.suit == TRUMPS)


@rule("Taking a Trick")
def the_highest_trump(_: Taker) -> Player | None:
    """The highest trump takes the trick."""
    return highest_of(TRUMPS)


@rule("Taking a Trick", after=the_highest_trump)
def the_highest_of_the_suit_led(_: Taker) -> Player | None:
    """If no trump was played, the highest card of the suit led takes it."""
    return highest_of(table.led)


@rule("Winning")
def most_tricks() -> Ending | None:
    """When the hands are played out, the players with the most tricks win."""
    if sum(player.tricks for player in Player.all()) < TRICKS:
        return None
    most = max(player.tricks for player in Player.all())
    return ending(winners=[player for player in Player.all() if player.tricks == most])


@erratum("Our ruling", overrides=trumps_are_held_back)
def nothing_but_trumps(play: Play) -> bool | None:
    """A player who holds only trumps may lead one."""
    return True if all(card.suit == TRUMPS for card in play.player.cards) else None


@measure
def win(player: Player) -> float:
    """The share of the win."""
    return share(player)
