"""The classic games in plain Python. Nothing here comes from ruleslawyer."""

from fractions import Fraction
from functools import cache

import numpy as np


def lines(width, height, length):
    spots = {(x, y) for x in range(width) for y in range(height)}
    ways = ((0, 1), (1, 0), (1, 1), (-1, 1))
    runs = ({(x + dx * k, y + dy * k) for k in range(length)} for x, y in spots for dx, dy in ways)
    return [run for run in runs if run <= spots]


def in_a_row(width, height, length, *, gravity):
    """How many positions and games there are, and the first player's share in random and best play."""
    winning, spots = lines(width, height, length), [(x, y) for x in range(width) for y in range(height)]

    @cache
    def solve(mine, theirs):
        """For the player to move."""
        if any(line <= theirs for line in winning):
            return 1, Fraction(0), Fraction(0)
        taken = mine | theirs
        free = [
            (x, y)
            for x, y in spots
            if (x, y) not in taken and not (gravity and y and (x, y - 1) not in taken)
        ]
        if not free:
            return 1, Fraction(1, 2), Fraction(1, 2)
        games, random, best = zip(*(solve(theirs, mine | {spot}) for spot in free), strict=True)
        return sum(games), 1 - sum(random) / len(free), 1 - min(best)

    result = solve(frozenset(), frozenset())
    return solve.cache_info().currsize, *result


def pig(goal):
    """The first player's chance with best play, by value iteration."""
    spots = [(own, other, turn) for own in range(goal) for other in range(goal) for turn in range(goal - own)]
    chance, change = dict.fromkeys(spots, 0.5), 1
    while change > 1e-14:
        change = 0
        for own, other, turn in reversed(spots):
            rolls = sum(chance.get((own, other, turn + face), 1) for face in range(2, 7))
            best = max(
                (rolls + 1 - chance[other, own, 0]) / 6, 1 - chance[other, own + turn, 0] if turn else 0
            )
            change = max(change, abs(best - chance[own, other, turn]))
            chance[own, other, turn] = best
    return chance[0, 0, 0]


JUMPS = {
    1: 38, 4: 14, 9: 31, 16: 6, 21: 42, 28: 84, 36: 44, 47: 26, 49: 11, 51: 67, 56: 53, 62: 19, 64: 60,
    71: 91, 80: 100, 87: 24, 93: 73, 95: 75, 98: 78,
}  # fmt: skip


def _spins():
    """The chance of going from one square to another, short of the last."""
    moves = np.zeros((101, 101))
    for square in range(100):
        for to in range(square + 1, square + 7):
            moves[square, JUMPS.get(to, to) if to <= 100 else square] += 1 / 6
    return moves[:100, :100]


def chutes_alone():
    return np.linalg.solve(np.eye(100) - _spins(), np.ones(100))[0]


def chutes_for_two():
    """The mean number of turns, and the first player's chance. The two pawns never affect each other."""
    where, spins, turns, first = np.eye(100)[0], _spins(), 0, 0
    for _ in range(2000):
        before, where = where.sum(), where @ spins
        turns += before * before + where.sum() * before
        first += (before - where.sum()) * before
    return turns, first
