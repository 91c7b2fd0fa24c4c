"""A bluffing game: roll a die in secret and boast of it. Anyone may call you a liar."""

from ruleslawyer.language import (
    Decision, Ending, Event, NoChoice, Seat, Table, among, announce, count, decide, ending, erratum, game,
    hidden, knock_out, measure, mover, parameter, pass_turn, roll, rule, share, show, skip_the_rest, step,
)  # fmt: skip

game("Tall Tales", players=(3, 4))

SIDES = parameter("Sides of the die.", 4, least=2)
LIVES = parameter("Lives that each player starts with.", 2, least=1)


class Player(Seat):
    lives: int = count(upto=LIVES, start=LIVES)
    die: int = hidden(count(upto=SIDES))  # 0 until it is rolled


class Tavern(Table):
    boast: int = count(upto=SIDES)  # the one to beat


tavern = Tavern()


class Boast(Decision):
    """{player} boasts of a {number}."""

    player: Player
    number: int = among(range(1, SIDES + 1))


class Doubt(Decision):
    """{player} {"calls it a lie" if calls else "lets it pass"}."""

    player: Player
    calls: bool = among([False, True])


class Challenge(Event):
    teller: Player
    doubter: Player


def lose_a_life(player: Player) -> None:
    player.lives -= 1
    if player.lives == 0:
        knock_out(player)


@step
def boasting() -> None:
    """Roll in secret and name a number. The others are asked in turn, until one challenges it."""
    teller = mover()
    teller.die = roll(range(1, SIDES + 1))
    tavern.boast = decide(Boast(teller)).number
    for other in teller.opponents():
        if decide(Doubt(other)).calls:
            show(f"{teller} lifts the cup on a {teller.die}.")
            announce(Challenge(teller, other))
            tavern.boast = 0
            break
    teller.die = 0
    pass_turn()


@rule("Boasting")
def ever_taller(boast: Boast) -> bool:
    """A boast must be higher than the one before, unless that was challenged."""
    return boast.number > tavern.boast


@rule("Challenges")
def a_liar_pays(challenge: Challenge) -> None:
    """If the die shows less than the boast, the teller loses a life. A player with no lives is out."""
    if challenge.teller.die < tavern.boast:
        lose_a_life(challenge.teller)


@rule("Challenges")
def a_doubter_pays(challenge: Challenge) -> None:
    """Otherwise the challenger loses a life."""
    if challenge.teller.die >= tavern.boast:
        lose_a_life(challenge.doubter)


@rule("Winning")
def the_last_one_in() -> Ending | None:
    """The last player who is in wins."""
    left = [player for player in Player.all() if player.is_in]
    return ending(winners=left) if len(left) == 1 else None


@erratum("Our ruling")
def nothing_left_to_boast(stuck: NoChoice) -> None:
    """A player who cannot go higher loses a life, and the next player starts afresh."""
    lose_a_life(stuck.player)
    stuck.player.die = tavern.boast = 0
    pass_turn()
    skip_the_rest()


@measure
def win(player: Player) -> float:
    """The share of the win."""
    return share(player)
