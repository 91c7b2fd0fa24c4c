"""A race along a hundred squares, with no choices: ladders lead up, and chutes lead down."""

from ruleslawyer.language import (
    Ending, Event, Question, Seat, announce, ask, count, ending, game, measure, mover, pass_turn, roll, rule,
    share, step,
)  # fmt: skip

game("Chutes and Ladders", players=range(1, 5))

LAST = 100
LADDERS = {1: 38, 4: 14, 9: 31, 21: 42, 28: 84, 36: 44, 51: 67, 71: 91, 80: 100}
CHUTES = {16: 6, 47: 26, 49: 11, 56: 53, 62: 19, 64: 60, 87: 24, 93: 73, 95: 75, 98: 78}


class Player(Seat):
    square: int = count(upto=LAST)  # 0 is off the board


class Landing(Question[int]):
    """Where does a pawn end up when the spin takes it to square {square}?"""

    square: int


class Moved(Event):
    """{player} is on square {player.square}."""

    player: Player


@step
def spinning() -> None:
    """The players take turns to spin a number from one to six, and move that many squares."""
    player = mover()
    player.square = ask(Landing(player.square + roll(range(1, 7))))
    announce(Moved(player))
    pass_turn()


@rule("Moving")
def up_a_ladder(landing: Landing) -> int | None:
    """A pawn that lands at the foot of a ladder climbs to its top."""
    return LADDERS.get(landing.square)


@rule("Moving")
def down_a_chute(landing: Landing) -> int | None:
    """A pawn that lands at the top of a chute slides to its foot."""
    return CHUTES.get(landing.square)


@rule("Winning")
def an_exact_spin(landing: Landing) -> int | None:
    """A pawn that would pass the last square does not move."""
    return mover().square if landing.square > LAST else None


@rule("Moving", after=(up_a_ladder, down_a_chute, an_exact_spin))
def any_other_square(landing: Landing) -> int:
    """Any other pawn stays where it lands, even if the square is taken."""
    return landing.square


@rule("Winning")
def first_to_the_top() -> Ending | None:
    """The first player on the last square wins."""
    home = [player for player in Player.all() if player.square == LAST]
    return ending(winners=home) if home else None


@measure
def win(player: Player) -> float:
    """The share of the win."""
    return share(player)


@measure
def turns(_: Moved) -> int:
    """Turns taken, by all players together."""
    return 1
