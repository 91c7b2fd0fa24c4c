"""Roll a die as often as you dare: the points pile up, but a one loses those of this turn."""

from ruleslawyer.language import (
    Decision, Ending, Event, Kind, Seat, Table, among, announce, assumption, count, decide, ending, game,
    measure, mover, parameter, pass_turn, roll, rule, share, step,
)  # fmt: skip

game("Pig", players=2, turn="move")

GOAL = parameter("The points that win.", 100, least=1)
assumption("A player who could hold and win does so at once.")


class Player(Seat):
    score: int = count(upto=GOAL)


class Turn(Table):
    points: int = count(upto=GOAL + 5)


turn = Turn()


class Action(Kind): ...


ROLL = Action("roll")
HOLD = Action("hold")


class Move(Decision):
    """{player} chooses to {action}."""

    player: Player
    action: Action = among(Action.all())


class Rolled(Event):
    face: int


class Held(Event): ...


@step
def moving() -> None:
    """The player whose turn it is rolls or holds."""
    if decide(Move(mover())).action == ROLL:
        announce(Rolled(roll(range(1, 7))))
    else:
        announce(Held())


@rule("A Turn")
def roll_first(move: Move) -> bool:
    """A turn starts with a roll."""
    return move.action == ROLL or turn.points > 0


@rule("A Turn")
def points_pile_up(rolled: Rolled) -> None:
    """A roll of two to six is added to the points of this turn."""
    if rolled.face != 1:
        turn.points += rolled.face


@rule("A Turn")
def a_one_loses_them(rolled: Rolled) -> None:
    """A one loses the points of this turn, and ends it."""
    if rolled.face == 1:
        turn.points = 0
        pass_turn()


@rule("A Turn", when=GOAL > 2)
def holding_keeps_them(_: Held) -> None:
    """Holding adds the points of this turn to the player's score, and ends the turn."""
    mover().score += turn.points
    turn.points = 0
    pass_turn()


@rule("Winning")
def first_to_the_goal() -> Ending | None:
    """The first player to reach the goal wins."""
    return ending(winners=mover()) if mover().score + turn.points >= GOAL else None


@measure
def win(player: Player) -> float:
    """The share of the win."""
    return share(player)
