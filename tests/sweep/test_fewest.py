"""`verify fewest` against searches written here, which share no code with it."""

import random
from fractions import Fraction
from functools import cache
from itertools import product
from math import inf

import pytest

from helpers import write_game
from ruleslawyer import api
from ruleslawyer.analysis.fewest import costs

MAZE = '''
    game("Maze", players=1)
    DOORS = {doors}
    TOLLS = {tolls}

    class Player(Seat): ...

    class Map(Table):
        room: int = count(upto=7)

    here = Map()

    class Go(Decision):
        """{{player}} takes door {{door}}."""
        player: Player
        door: int = among(range(2))

    class Paid(Event):
        toll: int

    @step
    def walk():
        door = decide(Go(mover())).door
        announce(Paid(TOLLS[here.room][door]))
        here.room = DOORS[here.room][door]

    @rule("Leaving")
    def way_out():
        """Room 6 wins and room 7 loses. There is no room 8."""
        return ending(winners=Player.all()) if here.room == 6 else ending() if here.room == 7 else None

    @measure
    def tolls(paid: Paid):
        """Tolls paid."""
        return paid.toll

    @measure
    def dear(paid: Paid):
        """Tolls above 2."""
        return paid.toll > 2
'''

# Stones are taken PAIR or 5 at a time, and whoever takes the last wins. Winning is far from monotone.
STONES = '''
    game("Stones", players=2)
    HEAP = parameter("Stones.", 9, least=1, most=12)
    PAIR = parameter("The other take.", 3, least=2)

    class Player(Seat): ...

    class Pot(Table):
        left: int = count(upto=HEAP, start=HEAP)

    pot = Pot()

    class Take(Decision):
        """{player} takes many: {many}."""
        player: Player
        many: bool = among((False, True))

    @step
    def turn():
        pot.left = max(0, pot.left - (5 if decide(Take(mover())).many else PAIR)) if pot.left > 1 else 0
        pass_turn()

    @rule("Winning")
    def one_left():
        """Whoever leaves just one stone wins."""
        if pot.left == 1 and HEAP > 1:
            return ending(winners=mover().previous)
        return ending() if pot.left == 0 else None

    @measure
    def owed(player: Player):
        """A third of the heap, to the winner's credit."""
        return (-HEAP if player in winners() else 1) / 3
'''


def maze(doors, tolls):
    return write_game(MAZE.format(doors=doors, tolls=tolls))


def cheapest(doors, tolls):
    """To each room, by Bellman and Ford."""
    least = [0, *[inf] * 8]
    for _, room, door in product(range(9), range(6), range(2)):
        least[doors[room][door]] = min(least[doors[room][door]], least[room] + tolls[room][door])
    return least


def random_maze(seed):
    """With loops and holes, or for every third seed, with refunds and no loops."""
    dice, refunds = random.Random(seed), seed % 3 == 0
    rooms = [range(room + 1, 8) if refunds else range(8 + seed % 2) for room in range(8)]
    doors = [[dice.choice(rooms[room] if room < 6 else [7]) for _ in range(2)] for room in range(8)]
    return doors, [[dice.choice([0, 1, 3, 5, 70, -4 * refunds]) for _ in range(2)] for _ in range(8)]


@pytest.mark.parametrize(
    ("seed", "engine"),
    [*product(range(18), ["interpreter"]), *product(range(18, 24), ["auto"]), (3, "z3"), (4, "explore")],
)
def test_random_mazes(seed, engine):
    doors, tolls = random_maze(seed)
    found = api.fewest(maze(doors, tolls), "tolls", "dear", "turns", engine=engine)
    prices = (tolls, [[toll > 2 for toll in room] for room in tolls], [[1, 1]] * 8)
    for minimum, price in zip(found.minima, prices, strict=True):
        *_, win, _, hole = cheapest(doors, price)
        assert minimum.high == (None if win == inf else win)
        # Nothing says that a toll behind a hole is not a refund.
        is_open = hole < (inf if price is tolls else win)
        assert minimum.verdict == ("unknown" if is_open else "proved")
        assert minimum.low is None or minimum.low <= min(win, hole if is_open else inf)
        if minimum.play:
            room, paid = 0, 0
            for move in minimum.play.moves:
                room, paid = doors[room][move.picks[0]], paid + price[room][move.picks[0]]
            assert (room, paid) == (6, win)


def test_a_loop_of_refunds_has_no_minimum(verify):
    maze([[0, 6], *[[7, 7]] * 7], [[-1, 2]] * 8)
    outcome = verify("fewest toy tolls --engine interpreter --format json")
    assert (outcome.status, outcome.json["minima"][0]["value"], outcome.json["minima"][0]["low"]) == (
        3,
        None,
        None,
    )


def test_a_limit_on_turns_proves_nothing_about_a_longer_play():
    game = maze([[6, 1], [2, 2], [6, 6], *[[7, 7]] * 5], [[9, 1], *[[1, 1]] * 7])
    for engine in ("interpreter", "auto"):
        (minimum,) = api.fewest(game, "tolls", turns=2, engine=engine).minima
        assert (minimum.verdict, minimum.high) == ("unknown", 9)
        assert minimum.low <= 3


def test_a_wrong_bound_from_z3_is_a_fault(verify, monkeypatch):
    maze([[6, 6], *[[7, 7]] * 7], [[2, 3]] * 8)
    monkeypatch.delenv("RULESLAWYER_DEBUG", raising=False)
    monkeypatch.setattr(costs.Cost, "floors", {(0,): 3, (1, 0): 3})
    assert verify("fewest toy tolls").status == 4


@cache
def fewest_matches(hands, targets):
    """Each call may hit or miss."""
    if not targets:
        return 0
    least = inf
    options = (
        [(r, b) for r in range(red + 1) for b in range(blue + 1) if 1 <= r + b <= 3] for red, blue in hands
    )
    for call in product(*options):
        left = tuple(sorted((red - r, blue - b) for (red, blue), (r, b) in zip(hands, call, strict=True)))
        hit = targets[0] in map(sum, zip(*call, strict=True))
        least = min(least, sum(map(sum, call)) + fewest_matches(left, targets[hit:]))
    return least


@pytest.mark.parametrize(("players", "matches"), [(2, 16), (3, 18), (4, 21)])
def test_the_fewest_matches_for_building(players, matches):
    (minimum,) = api.fewest("bonfire", "matches", players=players, settings={"half": "build"}).minima
    assert (minimum.value, minimum.play.turns) == (matches, 5)
    assert "z3" in minimum.engines
    assert players > 2 or fewest_matches(((5, 5),) * 2, (1, 2, 3, 4, 5)) == matches


def test_the_smallest_hands():
    total, equal = api.fewest("bonfire", "red", "blue", settings={"half": "build", "flames": 3}).minima
    won = [pair for pair in product(range(6), repeat=2) if fewest_matches((pair, pair), (1, 2, 3)) < inf]
    assert total.value == min(map(sum, won))
    assert {tuple(one.values()) for one in total.settings} == {
        pair for pair in won if sum(pair) == total.value
    }
    assert equal.value == min(red for red, blue in won if red == blue)


def winners_at_stones(heap, pair, seat=0):
    if heap <= 1:
        return set()
    rests = (heap - pair, heap - 5)
    return {seat for rest in rests if rest == 1}.union(
        *(winners_at_stones(rest, pair, 1 - seat) for rest in rests)
    )


@pytest.mark.parametrize("engine", ["interpreter", "z3"])
@pytest.mark.parametrize("seat", [0, 1])
def test_parameters_for_one_seat(seat, engine):
    total, equal = api.fewest(write_game(STONES), "heap", "pair", seat=seat, engine=engine, upto=12).minima
    won = [case for case in product(range(1, 13), range(2, 13)) if seat in winners_at_stones(*case)]
    assert total.value == min(map(sum, won))
    assert equal.high == min(
        (heap for heap, pair in won if heap == pair <= max(6, total.value)), default=None
    )


def test_winning_need_not_be_monotone_nor_possible(verify):
    game = write_game(STONES)
    assert [1 in winners_at_stones(heap, 3) for heap in (7, 8, 9)] == [True, False, True]
    assert api.fewest(game, "heap", seat="bob", engine="interpreter").minima[0].value == 7
    line = "fewest toy heap --seat 1 --engine interpreter --format json"
    for more, status, winnable in (("--upto 6", 3, None), ("--set pair=2 --upto 5", 0, True)):
        outcome = verify(f"{line} {more}")
        assert (outcome.status, outcome.json["minima"][0]["winnable"]) == (status, winnable)
    write_game(STONES.replace("9, least=1, most=12", "3, least=1, most=6"))
    assert (verify(line).status, verify(line).json["minima"][0]["winnable"]) == (0, False)


def test_a_fraction_at_the_end():
    game = write_game(STONES)
    assert api.fewest(game, "owed[1]", settings={"heap": 7}, engine="interpreter").minima[
        0
    ].value == Fraction(-7, 3)


def test_an_open_hole_leaves_the_smallest_hands_unknown(verify):
    outcome = verify(
        "fewest bonfire red --set blue=1 --set flames=2 --as-printed --engine interpreter --upto 3"
    )
    assert outcome.status == 3
    assert "open hole" in outcome.out


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("bonfire", "Missing argument"),
        ("bonfire mathces", "Did you mean 'matches'?"),
        ("bonfire half", "not a parameter with a number"),
        ("bonfire matches --seat 2", "no seat '2'"),
        ("bonfire matches --upto 3", "for parameters"),
        ("bonfire flames --upto 0", "at least 1"),
        ("toy owed", "owed[0], owed[1]"),
    ],
)
def test_bad_input(verify, options, words):
    write_game(STONES)
    outcome = verify(f"fewest {options}")
    assert outcome.status == 2
    assert words in outcome.err


def test_parameters_that_cannot_be_left_open_are_tried_one_by_one(verify, die):
    """The die's faces are a list, so their number must be fixed."""
    outcome = verify("fewest die sides hits --engine interpreter --format json")
    total, equal = outcome.json["minima"]
    assert (outcome.status, total["settings"], total["luck"]) == (0, [{"sides": 1, "hits": 1}], False)
    assert equal["value"] == 1
    die.write_text(die.read_text().replace("most=PLAYERS * 3", "most=SIDES"))
    assert "one at a time" in verify("fewest die sides hits --engine interpreter").err


def test_a_mistake_at_a_smaller_value_leaves_the_answer_open(verify, die):
    die.write_text(
        die.read_text().replace("place <= HITS", "place == 6").replace("place > HITS", "place != 6")
    )
    outcome = verify("fewest die sides --engine interpreter --format json")
    (minimum,) = outcome.json["minima"]
    assert (outcome.status, minimum["low"], minimum["high"], minimum["luck"]) == (3, 5, 6, True)


BOUNDED = '''
game("Bounded", players=1)
A = parameter("One.", 0, most=3)
{between}
B = parameter("The other.", {rest})

class Player(Seat): ...

@step
def waiting() -> None:
    pass_turn()

@rule("Book")
def at_once() -> Ending | None:
    """Everyone wins."""
    return ending(winners=Player.all())
'''


@pytest.mark.parametrize(
    ("between", "least"),
    [("", "10 - 3 * A"), ("C = 3 * A\ndef floor():\n    return 10 - C", "floor()")],
)
def test_bounds_that_move_with_another_parameter_are_refused(verify, between, least):
    """With the bounds in force the least total is 10, but a=3 b=1 wins."""
    write_game(BOUNDED.format(between=between, rest=f"10, least={least}"))
    outcome = verify("fewest toy a b --engine interpreter")
    assert (outcome.status, "the bounds of b depend" in outcome.err) == (2, True)
    assert api.fewest("toy.py", "b", settings={"a": 3}, engine="interpreter").minima[0].value == 1


def test_a_default_may_move_with_another_parameter():
    game = write_game(BOUNDED.format(between="", rest="A + 2, least=1"))
    assert api.fewest(game, "a", "b", engine="interpreter").minima[0].value == 1
