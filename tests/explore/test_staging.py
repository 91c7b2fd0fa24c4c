"""Joint moves taken seat by seat, with totals that are capped, in the cases most likely to go wrong."""

from textwrap import dedent, indent

import pytest

from agreement import assert_same_answers, assert_same_odds
from helpers import write_game

SPEC = '''
game("Auction", players=3)

class Player(Seat):
    coins: int = count(upto=2)

class Board(Table):
    price: int = count(upto=3, start=1)
    rounds: int = count(upto=2)

board = Board()

class Bid(Decision):
    """{{player}} bids {{amount}}."""
    player: Player
    amount: int = among(range(3))

@step
def bidding() -> None:
    """Everyone bids."""
{move}
    board.rounds += 1

@rule("Book")
def two_rounds() -> Ending | None:
    """There are two rounds."""
    return ending(winners=[p for p in Player.all() if p.coins == 2]) if board.rounds == 2 else None

@measure
def price() -> int:
    """The last price."""
    return board.price

@measure
def rich() -> int:
    """Winners."""
    return len(winners())
'''
BIDS = "bids = together(Bid(p) for p in Player.all())"
MOVES = {
    "a price that changes before it is compared": f"""
        {BIDS}
        total = sum(bid.amount for bid in bids)
        board.price = (board.price + 2) % 4
        board.price = 1 if total > board.price else 0
    """,
    "a division that may not be reached": f"""
        {BIDS}
        total = sum(bid.amount for bid in bids)
        board.price = 2 if board.price > 0 and total == 4 // board.price else 0
    """,
    "a division by zero": f"""
        {BIDS}
        total = sum(bid.amount for bid in bids)
        board.price = int(total == 4 // board.price)
    """,
    "a total that can fall": f"""
        {BIDS}
        board.price = int(sum(bid.amount * 2 - 1 for bid in bids) == board.price)
    """,
    "two totals compared": f"""
        {BIDS}
        board.price = int(sum(bid.amount for bid in bids) > sum(bid.amount == 0 for bid in bids))
    """,
    "a total compared with each hand": f"""
        {BIDS}
        total = sum(bid.amount for bid in bids)
        for p in Player.all():
            p.coins = 2 if total == p.coins + 1 else 1
    """,
    "a seat drawn before the move": f"""
        lucky = roll(Player.all())
        if board.price == 0:
            lucky = roll(Player.all())
        {BIDS}
        for bid in bids:
            bid.player.coins = bid.amount
        board.price = lucky.coins
    """,
    "hands read and written": f"""
        {BIDS}
        for bid in bids:
            bid.player.coins = min(2, bid.amount + max(p.coins for p in Player.all()))
    """,
    "a hole part of the way round": f"""
        {BIDS}
        for bid in bids:
            bid.player.coins += bid.amount
    """,
    "two joint moves": f"""
        {BIDS}
        board.price = int(sum(bid.amount for bid in bids) > 2)
        for again in together(Bid(p) for p in Player.all()):
            again.player.coins = min(2, again.amount + board.price)
    """,
}


@pytest.mark.parametrize("name", MOVES)
def test_a_joint_move(name):
    game = write_game(SPEC.format(move=indent(dedent(MOVES[name]).strip(), "    ")))
    assert_same_answers(game, [{}])
    assert_same_odds(game, [{}])
