"""Poker with three cards, one card each, and one bet."""

from ruleslawyer.language import (
    Decision, Ending, Event, Hand, Kind, Pile, Seat, Table, among, announce, count, decide, ending, game,
    hand, measure, mover, pass_turn, payoff, pile, rule, setup, share, step,
)  # fmt: skip

game("Kuhn Poker", players=2, turn="move")


class Card(Kind):
    rank: int


JACK = Card("Jack", rank=1)
QUEEN = Card("Queen", rank=2)
KING = Card("King", rank=3)


class Action(Kind): ...


PASS = Action("pass")
BET = Action("bet")


class Player(Seat):
    held: Hand[Card] = hand()
    stake: int = count(upto=2, least=1)
    has_moved: bool = False
    has_folded: bool = False


class Dealer(Table):
    deck: Pile[Card] = pile(full=True)


dealer = Dealer()


class Move(Decision):
    """{player} chooses to {action}."""

    player: Player
    action: Action = among(Action.all())


class Moved(Event):
    player: Player
    action: Action


def pot_goes_to(winner: Player) -> Ending:
    won = winner.next.stake
    return ending(winners=winner, payoff=lambda player: won if player == winner else -won)


@setup
def deal() -> None:
    """Each player stakes one chip and gets one card, face down."""
    for player in Player.all():
        player.held.put(dealer.deck.draw())


@step
def betting() -> None:
    """The players take turns to pass or bet."""
    move = decide(Move(mover()))
    move.player.has_moved = True
    announce(Moved(move.player, move.action))
    pass_turn()


@rule("Betting")
def a_bet_is_one_chip(moved: Moved) -> None:
    """To bet, or to call a bet, is to stake one more chip."""
    if moved.action == BET:
        moved.player.stake += 1


@rule("Betting")
def passing_a_bet_folds(moved: Moved) -> None:
    """A player who passes after a bet has folded."""
    if moved.action == PASS and moved.player.next.stake > moved.player.stake:
        moved.player.has_folded = True


@rule("Winning")
def a_fold_loses() -> Ending | None:
    """If a player folds, the other takes the pot."""
    return pot_goes_to(mover()) if mover().previous.has_folded else None


@rule("Winning")
def the_higher_card_wins() -> Ending | None:
    """Once both have moved and the stakes are level, the higher card takes the pot."""
    one, other = mover(), mover().next
    if one.has_moved and one.stake == other.stake:
        return pot_goes_to(one if one.held.card.rank > other.held.card.rank else other)
    return None


@measure
def win(player: Player) -> float:
    """The share of the win."""
    return share(player)


@measure
def chips(player: Player) -> int:
    """Chips won, or lost."""
    return payoff(player)
