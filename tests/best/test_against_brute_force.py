"""Best play on games made from a seed, which have chance, loops, joint moves and holes."""

import re
from fractions import Fraction
from functools import partial
from pathlib import Path

import pytest

from brute_force import forced, game_tree
from helpers import write_game
from random_games import random_game
from ruleslawyer import api
from ruleslawyer.analysis.catalogue import find
from ruleslawyer.analysis.job import Job
from ruleslawyer.lowering.context import Purpose

SEEDS = (1, 3, 6, 8, 9, 12, 16, 21, 22, 24, 31)  # small games whose values are not all 0
ASKED = [{}, {"slips": 1}, {"slip_chance": Fraction(1, 4)}, {}]

BIDDING = '''
game("Bidding", players=2)

class Player(Seat):
    coins: int = count(upto=3)

class Board(Table):
    pot: int = count(upto=2)
    rounds: int = count(upto=2)

board = Board()

class Bid(Decision):
    player: Player
    amount: int = among(range(3))

@setup
def deal() -> None:
    Player.at(0).coins = 1

@rule("Book")
def afford(bid: Bid) -> bool:
    """Players have more or fewer choices."""
    return bid.amount <= bid.player.coins + 1

@step
def bidding() -> None:
    bids = together(Bid(p) for p in Player.all())
    for bid in bids:
        bid.player.coins = min(3, bid.player.coins + bid.amount % 2)
    board.pot = (board.pot + sum(bid.amount for bid in bids) // 2 + roll((0, 0, 0, 1))) % 3
    board.rounds += 1

@rule("Book")
def the_end() -> Ending | None:
    """There are two rounds."""
    return ending(winners=WINNERS) if board.rounds == 2 else None
'''


def contested_game(seed):
    """Left as they are made, most of the games never end, or end with one result whatever is played."""
    text = random_game(seed).read_text()
    team, rivals = "Player.all() if board.pot % 2 else []", "[p for p in Player.all() if p.coins == 1]"
    won = rivals if seed % 3 else team
    text = re.sub(r"ending\(winners=.*?\) if (?=[^\]]*else None)", f"ending(winners={won}) if ", text)
    text = re.sub(r"if [^\]\n]*all\(p.coins == 0 for p in Player.all\(\)\)", "if board.pot == 3", text)
    text = text.replace("asked.total < 1 ", "asked.total < 2 ")
    luck = "    board.pot = (board.pot + roll((0, 0, 1, 2))) % 4\n" if seed % 5 else ""
    text = re.sub(r'(def step0.*\n.*"""\n)', rf"\1{luck}", text)
    Path("toy_claims.py").unlink()
    return write_game(text.partition("\n")[2])


def program_of(path):
    return Job.of(find(str(path)), {}).lowered(Purpose(policy="best", strict=True)).program


def share(seat, wins, _payoffs):
    return Fraction(wins[seat], sum(wins) or 1)


def outright(side, wins, _payoffs):
    return int({seat for seat, won in enumerate(wins) if won} == side)


def assert_agreement(path, asked, is_team, **options):
    program = program_of(path)
    report = api.odds(path, policy="best", **asked, **options)
    everyone = set(range(program.players))
    for seat, (name, value) in enumerate(report.measures.items()):
        side = everyone if is_team else {seat}
        worth = partial(outright, everyone) if name == "win" else partial(share, seat)
        tree = game_tree(program, side, worth, **asked)
        assert (value.low, value.high) == pytest.approx((forced(tree, 0), forced(tree, 1)), abs=1e-9)
    if (slips := report.slips) and is_team:
        most = -1 if slips.most is None else slips.most
        trees = partial(game_tree, program, everyone, partial(outright, everyone))
        assert most < 0 or forced(trees(min(most, 2)), 0, surely=True) == 1
        assert not slips.is_tight or forced(trees(most + 1), 1, surely=True) == 0


@pytest.mark.parametrize("seed", SEEDS)
def test_values_agree(seed):
    options = {"symmetry": seed % 7 > 1, "threads": 1 + seed % 2}
    assert_agreement(contested_game(seed), ASKED[seed % 4], seed % 3 == 0, **options)


@pytest.mark.parametrize(
    "asked", [{"slips": 1}, {"slips": 2}, {"slip_chance": Fraction(1, 3)}], ids=["1", "2", "by chance"]
)
@pytest.mark.parametrize(
    "winners", ["[p for p in Player.all() if p.coins > board.pot]", "Player.all() if board.pot == 2 else []"]
)
def test_slips_in_joint_moves_agree(winners, asked):
    assert_agreement(write_game(BIDDING.replace("WINNERS", winners)), asked, winners.startswith("Player"))


@pytest.mark.parametrize("seed", (3, 9, 12, 16, 27))
def test_can_force_agrees(seed):
    path, slips = contested_game(seed), seed % 2
    program = program_of(path)
    side = set(range(1, program.players))
    claim = f'''
        from toy import Player

        @can_force(side=[Player.at(seat) for seat in {sorted(side)}], slips={slips})
        def bob_wins():
            """Bob wins."""
            return Player.at(1) in winners()
    '''
    write_game(path.read_text().partition("\n")[2], claim)
    tree = game_tree(program, side, lambda wins, _: wins[1], slips)
    bounds = forced(tree, 0, surely=True), forced(tree, 1, surely=True)
    assert api.verify(path).checks[0].verdict == {(1, 1): "proved", (0, 0): "refuted"}.get(bounds, "unknown")
