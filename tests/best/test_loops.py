"""Games on small random graphs, where anyone may be able to keep play going, and payoffs have either sign."""

from itertools import product
from random import Random

import numpy as np
import pytest

from helpers import write_game
from ruleslawyer import api

ROOMS, EXITS = 6, 3
MAZE = '''
game("Maze", players=2)
OWNER, DOORS, PAYS = {owners}, {doors}, {pays}

class Player(Seat): ...

class Maze(Table):
    room: int = count(upto={last})

maze = Maze()

class Go(Decision):
    """{{player}} takes door {{door}}."""
    player: Player
    door: int = among(range(2))

@step
def walking() -> None:
    door = decide(Go(Player.at(0) if OWNER[maze.room] == 0 else Player.at(1))).door
    maze.room = DOORS[maze.room][door][{face}]

@rule("Book")
def leaving() -> Ending | None:
    """An exit pays."""
    if maze.room < {rooms}:
        return None
    return ending(payoff=lambda player: PAYS[maze.room - {rooms}] * (1 - 2 * player.number))
'''


def random_maze(seed):
    random = Random(seed)

    def door():
        if seed % 3 == 0:
            return [random.randrange(ROOMS + EXITS)] * 3
        if random.random() < 0.5:
            return [random.randrange(ROOMS)] * 3
        return [random.randrange(ROOMS + EXITS) for _ in range(3)]

    pays = [random.choice((-2, 0, 1)), random.choice((-1, 1, 2)), 3]
    return [random.randrange(2) for _ in range(ROOMS)], [[door(), door()] for _ in range(ROOMS)], pays


def solved(owners, doors, pays, face):
    spec = MAZE.format(owners=owners, doors=doors, pays=pays, face=face, rooms=ROOMS, last=ROOMS + EXITS - 1)
    return api.odds(write_game(spec), policy="best").measures


def by_trying_every_strategy(owners, doors, pays, seat):
    worst = {}
    for taken in product(range(2), repeat=ROOMS):
        chances = np.diag([0.0] * ROOMS + [1.0] * EXITS)
        for room, door in enumerate(taken):
            np.add.at(chances[room], doors[room][door], 1 / 3)
        worth = np.linalg.matrix_power(chances, 2**18)[0, ROOMS:] @ pays * (1 - 2 * seat)
        own = tuple(door for door, owner in zip(taken, owners, strict=True) if owner == seat)
        worst[own] = min(worth, worst.get(own, worth))
    return max(worst.values())


@pytest.mark.parametrize("seed", [*range(10), 19, 25, 32, 53, 55, 58])
def test_endless_play_is_worth_nothing_to_either_side(seed):
    owners, doors, pays = random_maze(seed)
    measures = solved(owners, doors, pays, "roll(range(3))" if seed % 3 else "0")
    for seat in range(2):
        value, expected = measures[f"payoff[{seat}]"], by_trying_every_strategy(owners, doors, pays, seat)
        assert (value.low, value.high) == pytest.approx((expected, expected), abs=1e-9)
        assert value.exact is not None


def test_certainty_comes_from_the_graph():
    """Each round wins with chance 1/3 and costs nothing, so floats alone would never quite get there."""
    doors = [[[room, (room + 1) % ROOMS, ROOMS + 2], [ROOMS] * 3] for room in range(ROOMS)]
    measures = solved([0] * ROOMS, doors, [0, 1, 3], "roll(range(3))")
    assert [value.exact for value in measures.values()] == [3, -3]
