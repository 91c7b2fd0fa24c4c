"""A small card game as a spec, and every one of its plays listed by code that shares nothing with it."""

from collections import Counter
from fractions import Fraction
from itertools import permutations
from typing import NamedTuple

from helpers import write_game

_SPEC = '''
game("Duel", players=2)

class Card(Kind):
    level: int
    copies: int

LOW, MID, HIGH = Card("Low", 1, 2), Card("Mid", 2, 1), Card("High", 3, 2)

class Player(Seat):
    cards: Pile[Card] = pile()
    points: int = count(upto=8)
    code: list[int] = hidden([count(upto=1)] * 2)

    @property
    def has_high(self) -> bool:
        return HIGH in self.cards

class Baize(Table):
    deck: Pile[Card] = pile(full=True)
    kitty: Hand[Card] = hand()

table = Baize()

class Lay(Decision):
    """{player} lays {card}."""
    player: Player
    card: Card = among(Card.all())

class Scored(Event):
    points: int

@setup
def deal() -> None:
    for player in Player.all():
        player.cards.add(table.deck.draw())
        player.cards.add(table.deck.draw())

@step
def laying() -> None:
    card = decide(Lay(mover())).card
    mover().cards.remove(card)
    points = card.level + roll((0, 0, 1))
    mover().points += points
    announce(Scored(points))
    pass_turn()

@rule("Book")
def from_the_hand(lay: Lay) -> bool:
    """Only a card in hand."""
    return lay.card in lay.player.cards

def result() -> Ending:
    leaders = [p for p in Player.all() if p.points >= p.next.points]
    return ending(winners=leaders, payoff=lambda p: p.points - p.next.points)

@rule("Book")
def a_rout() -> Ending | None:
    """A lead of four ends it."""
    return result() if any(p.points >= p.next.points + 4 for p in Player.all()) else None

@rule("Book", after=a_rout)
def out_of_cards() -> Ending | None:
    """So do empty hands."""
    return None if any(p.cards for p in Player.all()) else result()

@policy
def bold(lay: Lay) -> int:
    return lay.card.level

@policy
def meek(lay: Lay) -> bool:
    return lay.card is LOW

@measure
def win(player: Player) -> float:
    return share(player)

@measure
def score(scored: Scored) -> int:
    return scored.points
'''
_LEVELS = {"Low": 1, "Mid": 2, "High": 3}
_LIKING = {"random": lambda card: 1, "bold": _LEVELS.get, "meek": lambda card: int(card == "Low")}


def duel(more="", claims=""):
    return write_game(_SPEC + more, claims and f"from toy import Player\n{claims}")


class Duel(NamedTuple):
    chance: Fraction
    dealt: tuple
    laid: tuple
    points: tuple

    def share(self, seat):
        lead = self.points[seat] - self.points[1 - seat]
        return 1 if lead > 0 else Fraction(1, 2) if lead == 0 else 0


def every_duel(policies="random", slip=0):
    names = (policies.split(",") * 2)[:2]
    deals = list(permutations(["Low", "Low", "Mid", "High", "High"], 4))
    pending = [Duel(Fraction(1, len(deals)), (deal[:2], deal[2:]), (), (0, 0)) for deal in deals]
    while pending:
        game = pending.pop()
        if len(game.laid) == 4 or abs(game.points[0] - game.points[1]) >= 4:
            yield game
            continue
        seat = len(game.laid) % 2
        hand = list(Counter(game.dealt[seat]) - Counter(game.laid[seat::2]))
        weights = [_LIKING[names[seat]](card) for card in hand]
        weights = weights if any(weights) else [1] * len(hand)
        for card, weight in zip(hand, weights, strict=True):
            picked = (1 - slip) * Fraction(weight, sum(weights)) + slip * Fraction(1, len(hand))
            for bonus, rolled in ((0, Fraction(2, 3)), (1, Fraction(1, 3))):
                points = tuple(
                    own + (_LEVELS[card] + bonus) * (at == seat) for at, own in enumerate(game.points)
                )
                pending.append(Duel(game.chance * picked * rolled, game.dealt, (*game.laid, card), points))


def true_measures(policies="random", slip=0):
    games = list(every_duel(policies, slip))
    wins = {f"win[{seat}]": sum(game.chance * game.share(seat) for game in games) for seat in (0, 1)}
    return wins | {"score": sum(game.chance * sum(game.points) for game in games)}


def true_charts(policies="random"):
    games = [game for game in every_duel(policies) if game.chance]

    def spread(figure):
        chances = Counter()
        for game in games:
            chances[str(figure(game))] += game.chance
        return dict(chances)

    def dealt(card):
        holders = [(game, seat) for game in games for seat in (0, 1) if card in game.dealt[seat]]
        return sum(g.chance * g.share(seat) for g, seat in holders) / sum(g.chance for g, _ in holders)

    wins = true_measures(policies)
    return {
        "seats": {"Ann": wins["win[0]"], "Bob": wins["win[1]"]},
        "endings": spread(lambda g: "a rout" if abs(g.points[0] - g.points[1]) >= 4 else "out of cards"),
        "length": spread(lambda g: len(g.laid)),
        "payoff[0]": spread(lambda g: g.points[0] - g.points[1]),
        "payoff[1]": spread(lambda g: g.points[1] - g.points[0]),
        "score": spread(lambda g: sum(g.points)),
        "played[Lay.card]": {card: sum(g.chance * g.laid.count(card) for g in games) for card in _LEVELS},
        "dealt[Card]": {card: dealt(card) for card in _LEVELS},
    }
