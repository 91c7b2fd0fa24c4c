"""Ways in which `can_force` could be proved falsely."""

import pytest

from helpers import write_game
from ruleslawyer import api

GUESSING = '''
game("Guessing", players=2)

class Player(Seat):
    coin: int = {coin}

class Board(Table):
    right: bool = False
    over: bool = False

board = Board()

class Call(Decision):
    """{{player}} calls {{face}}."""
    player: Player
    face: int = among(range(2))

ANN, BOB = Player.at(0), Player.at(1)

@step
def calling() -> None:
    {play}

@rule("Book")
def the_end() -> Ending | None:
    """Bob wins if he is right."""
    return ending(winners=BOB if board.right else ANN) if board.over else None
'''
CLAIM = '''
from toy import BOB

@can_force(side=BOB, {options})
def bob_wins():
    """Bob wins."""
    return BOB in winners()
'''
SECRET = "hidden(count(upto=1))"


def judged(*play, coin="count(upto=1)", over="True", options=""):
    spec = GUESSING.format(coin=coin, play="\n    ".join([*play, f"board.over = {over}"]))
    return api.verify(write_game(spec, CLAIM.format(options=options))).checks[0]


def test_who_calls_second_can_match():
    check = judged("first = decide(Call(ANN)).face", "board.right = first == decide(Call(BOB)).face")
    assert check.verdict == "proved"
    assert len(check.strategy.table) == 3


@pytest.mark.parametrize(
    "calls", ["[Call(ANN), Call(BOB)]", "Call(p) for p in Player.all()", "Call(p) for p in mover().around()"]
)
def test_nobody_sees_the_other_part_of_a_joint_move(calls):
    play = f"calls = together({calls})", "board.right = sum(call.face for call in calls) != 1"
    assert judged(*play).verdict == "refuted"


def test_a_hidden_coin_may_be_read_only_with_open_hands():
    play = "ANN.coin = roll((0, 1))", "board.right = decide(Call(BOB)).face == ANN.coin"
    assert judged(*play).verdict == "proved"
    assert judged(*play, coin=SECRET).verdict == "unknown"
    assert judged(*play, coin=SECRET, options="open_hands=True").verdict == "proved"


def test_a_player_may_read_their_own_coin():
    check = judged("BOB.coin = roll((0, 1))", "board.right = decide(Call(BOB)).face == BOB.coin", coin=SECRET)
    assert check.verdict == "proved"
    assert "Bob's coin" in check.strategy.table[1][0]


def test_probability_1_is_not_whatever_chance_does():
    assert judged("board.right = roll((0, 1)) == 1", over="board.right").verdict == "refuted"
    assert api.odds("toy.py", policy="best").measures["win[1]"].exact == 1


def test_a_strategy_does_not_put_off_its_win_for_ever():
    check = judged("board.right = decide(Call(BOB)).face == 1", over="board.right")
    assert check.strategy.table[1:] == (("Bob calls 1.",),)


def test_slips_count():
    play = ("board.right = decide(Call(BOB)).face == 1",)
    assert judged(*play, options="slips=2", over="board.right").verdict == "proved"
    check = judged(*play, options="slips=2")
    assert check.verdict == "refuted"
    assert check.play.moves[-1].lines[:2] == ('A slip, in place of "Bob calls 1":', "Bob calls 0.")


def test_a_hole_counts_only_where_the_side_cannot_keep_away_from_it():
    win = "board.right = decide(Call(BOB)).face == 1"
    assert judged("ANN.coin += 2 * decide(Call(ANN)).face", win).verdict == "unknown"
    assert judged("ANN.coin += 2 * decide(Call(BOB)).face", win).verdict == "proved"


def test_a_roll_that_only_the_opponent_is_shown_is_hidden():
    play = "coin = roll((0, 1))", "show(coin, to=ANN)", "board.right = decide(Call(BOB)).face == coin"
    assert judged(*play).verdict == "unknown"
    assert api.odds("toy.py", policy="best").open_hands


@pytest.mark.parametrize(("needed", "verdict"), [("ANN.coin", "unknown"), ("1", "proved")])
def test_a_sentence_that_tells_a_secret_is_no_choice(needed, verdict):
    play = f"ANN.coin = roll((0, 1))\n    board.right = decide(Call(BOB)).face == {needed}"
    spec = GUESSING.format(coin=SECRET, play=f"{play}\n    board.over = True")
    spec = spec.replace("calls {face}", "calls {'her coin' if face == ANN.coin else 'the other face'}")
    check = api.verify(write_game(spec, CLAIM.format(options=""))).checks[0]
    assert check.verdict == verdict
    assert not check.strategy or check.strategy.table[1:] == (("Bob chooses face 1.",),)


BOMB = '''
game("Bomb", players=2)

class Card(Kind):
    copies: int

BOMB, SAFE = Card("Bomb", 1), Card("Safe", 2)

class Player(Seat): ...

class Board(Table):
    deck: Pile[Card] = pile(full=True)
    over: bool = False
    right: bool = False

board = Board()

class Call(Decision):
    """{player} calls {"bomb" if bomb else "safe"}."""
    player: Player
    bomb: bool = among((False, True))

ANN, BOB = Player.at(0), Player.at(1)

@setup
def hiding() -> None:
    board.deck.remove(BOMB)
    board.deck.put_anywhere(BOMB, by=ANN)

@step
def calling() -> None:
    board.right = decide(Call(BOB)).bomb == (board.deck.draw() is BOMB)
    board.over = True

@rule("Book")
def the_end() -> Ending | None:
    """Bob wins if he is right."""
    return ending(winners=BOB if board.right else ANN) if board.over else None
'''


def test_only_open_hands_show_where_a_card_was_put():
    game = write_game(BOMB, CLAIM.format(options=""))
    assert api.verify(game).checks[0].verdict == "unknown"
    report = api.odds(game, policy="best")
    assert (report.open_hands, report.measures["win[1]"].exact) == (True, 1)
    assert report.strategy.table[1][0].startswith("card 1 of deck is")
