from fractions import Fraction

import pytest

from helpers import write_game
from plain_no_roles import best_for_two, best_with_a_die
from ruleslawyer import api
from ruleslawyer.errors import BadInput

DOORS = """
PLAYERS = game("Doors", players=range(1, 5))
DOORS = parameter("Doors.", 3)
TRIES = parameter("Tries.", 1)

class Player(Seat):
    door: int = count(upto=DOORS)

class Hall(Table):
    tries: int = count(upto=TRIES)
    through: bool = False

hall = Hall()

class Pick(Decision):
    '''{player} takes door {door}.'''
    player: Player
    door: int = among(range(DOORS))

@step
def picking() -> None:
    picks = together(Pick(player) for player in Player.all())
    hall.through = all(sum(pick.door == door for pick in picks) <= 1 for door in range(DOORS))
    hall.tries += 1

@rule("End")
def over() -> Ending | None:
    '''All are through, or out of tries.'''
    if hall.through:
        return ending(winners=Player.all())
    return ending() if hall.tries == TRIES else None
"""

# Chance comes before and after the choice, and a step of talk comes first that changes no field.
RAFT = """
game("Raft", players=range(2, 4))
TALK = parameter("Words to choose from.", 1)

class Player(Seat):
    strength: int = count(upto=3, start=3)

class River(Table):
    passed: int = count(upto=2)
    sunk: bool = False

river = River()

class Shout(Decision):
    player: Player
    word: int = among(range(TALK))

class Row(Decision):
    '''{player} rows {hard}.'''
    player: Player
    hard: int = among(range(3))

@rule("Rowing")
def within_strength(row: Row) -> bool:
    '''Nobody rows harder than they can.'''
    return row.hard <= row.player.strength

@step(turn=False)
def shouting() -> None:
    for shout in together(Shout(player) for player in Player.all()):
        show("A shout.")

@step
def rowing() -> None:
    current = roll([1, 3, 3])
    rows = together(Row(player) for player in Player.all())
    for row in rows:
        row.player.strength -= row.hard
    if abs(sum(row.hard for row in rows) - current) * 2 < roll([1, 2, 3, 5]):
        river.passed += 1
    else:
        river.sunk = True

@rule("End")
def over() -> Ending | None:
    '''Two rapids are passed, or the raft sinks.'''
    home = [player for player in Player.all() if river.passed == 2]
    return ending(winners=home) if river.sunk or river.passed == 2 else None
"""


class Raft:
    def __init__(self, players, talk):
        self.start, self.talk = ((3,) * players, 0, "shout"), talk

    def moments(self, state):
        if state[2] == "shout":
            return [(1, state)]
        return [(Fraction(1, 3), (*state[:2], current)) for current in (1, 3, 3)]

    def options(self, seen, seat):
        return range(self.talk if seen[2] == "shout" else min(2, seen[0][seat]) + 1)

    def after(self, seen, picks):
        strengths, passed, current = seen
        if current == "shout":
            return [(1, (strengths, passed, "row"))]
        left = tuple(old - hard for old, hard in zip(strengths, picks, strict=True))
        on = 1 if passed else (left, 1, "shout")
        return [(Fraction(1, 4), on if 2 * abs(sum(picks) - current) < luck else 0) for luck in (1, 2, 3, 5)]


def shared(spec, players=2, **settings):
    return api.odds(write_game(spec), policy="no-roles", players=players, settings=settings)


def edited(spec, old, new):
    assert old in spec
    return spec.replace(old, new)


@pytest.mark.parametrize("talk", [1, 2])
def test_chance_and_several_steps_agree_with_brute_force(talk):
    report = shared(RAFT, talk=talk)
    assert report.measures["win"].exact == best_for_two(Raft(2, talk))
    assert report.checks[0].verdict == "refuted"
    assert any("The roll is 3." in line for line in report.strategy.lines)


def test_a_choice_that_changes_nothing_still_tells_players_apart():
    assert shared(RAFT, talk=2).measures["win"].low > shared(RAFT, talk=1).measures["win"].high


def test_three_players_with_chance_do_as_well_as_with_a_small_die():
    win, with_a_die = shared(RAFT, 3, talk=2).measures["win"], best_with_a_die(Raft(3, 2), 3, 4)
    assert with_a_die - 1e-6 <= win.low <= with_a_die + 0.05
    assert with_a_die <= win.high < 1


@pytest.mark.parametrize(("players", "truth"), [(3, Fraction(4 * 3 * 2, 4**3)), (4, Fraction(24, 4**4))])
def test_the_bounds_enclose_the_chance_that_all_differ(players, truth):
    win = shared(DOORS, players, doors=4).measures["win"]
    assert truth - 1e-6 < win.low <= truth <= win.high < 1


def test_a_win_that_needs_no_roles_is_guaranteed():
    report = shared(edited(DOORS, "<= 1 for", "!= 1 for"), 3)
    assert report.measures["win"].exact == 1
    assert report.checks[0].verdict == "proved"
    assert any("ach takes door" in line for line in report.strategy.lines)


def test_a_guarantee_behind_an_open_hole_is_unknown():
    report = shared(edited(DOORS, "    hall.tries += 1\n", "    hall.tries += 1 if hall.through else 2\n"))
    win = report.measures["win"]
    assert (win.low, win.high, win.exact) == (2 / 3, 1, None)
    assert report.checks[0].verdict == "unknown"


def test_a_single_player_needs_no_roles():
    assert shared(DOORS, 1).measures["win"].exact == 1


def test_trying_for_ever_nearly_always_wins_but_is_not_guaranteed():
    report = shared(edited(DOORS, "    hall.tries += 1\n", ""))
    assert 0.999999 < report.measures["win"].low < report.measures["win"].high == 1
    assert report.checks[0].verdict == "refuted"
    assert report.checks[0].play.repeats_from == 0
    assert report.exit_code == 0


def test_an_ending_for_one_player_is_no_obstacle_if_play_never_reaches_it():
    winners = "winners=[player for player in Player.all() if player.door == 0]"
    assert shared(edited(DOORS, "winners=Player.all()", winners)).measures["win"].exact == Fraction(2, 3)


COUNT = "    hall.tries += 1\n"
KEEP = COUNT + "    for pick in picks:\n        pick.player.door = pick.door\n"
ROW = "    row: list[int] = [count(upto=1)] * 1\n\n"
LOT = "    roll([p.row for p in Player.all()])[0] = 1\n"
SETUP = "@setup\ndef start() -> None:\n    {}\n\n@step"


@pytest.mark.parametrize(
    ("edits", "reason"),
    [
        ({COUNT: COUNT + "    pass_turn()\n"}, "turn order"),
        ({"pick.door == door": "pick.door + pick.player.number == door"}, "seat number"),
        ({"@step": SETUP.format("Player.at(0).door = 1")}, "differ in 'door' after set-up"),
        ({"@step": SETUP.format("hall.through = decide(Pick(Player.at(0))).door == 0")}, "set-up without"),
        ({COUNT: KEEP, "=Player.all())": "=[p for p in Player.all() if p.door == 0])"}, "cooperative"),
        ({COUNT: KEEP, "=Player.all())": "=Player.all(), payoff=lambda p: p.door)"}, "cooperative"),
        ({"winners=Player.all()": "payoff=lambda p: 3"}, "only payoffs"),
        ({"count(upto=DOORS)": "hidden(count(upto=DOORS))"}, "'door' is hidden"),
        (
            {COUNT: COUNT + "    for p in Player.all():\n        show(hall.tries, to=p)\n"},
            "only some players",
        ),
        (
            {COUNT: COUNT + "    for p in Player.all():\n        p.door = roll([0, 1])\n"},
            "each seat on its own",
        ),
        ({COUNT: COUNT + "    roll(Player.all()).door = 1\n"}, "seats"),
        ({"range(DOORS))\n\n": "range(DOORS))\n    mate: Player = among(Player.all())\n\n"}, "seats"),
        (
            {
                "class Hall": ROW + "class Hall",
                COUNT: LOT,
                "pick.door ==": "pick.player.row[0] + pick.door ==",
            },
            "chance",
        ),
        ({"among(range(DOORS))": "among([0, 1, 1])"}, "read the same"),
        ({"among(range(DOORS))": "among([hall.tries, player.door])"}, "worked out from the position"),
        ({COUNT: COUNT + "    again = together(Pick(p) for p in Player.all())\n"}, "one round of choices"),
    ],
)
def test_refusals(edits, reason):
    spec = DOORS
    for old, new in edits.items():
        spec = edited(spec, old, new)
    with pytest.raises(BadInput, match=f"no-roles needs .*{reason}"):
        shared(spec)
