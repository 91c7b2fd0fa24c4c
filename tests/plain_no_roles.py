"""The best shared strategy by brute force, for games written as plain Python.

A game has `start`, `moments(state)`, a list of chances and what is then seen, `options(seen, seat)`, and
`after(seen, picks)`, a list of chances and what follows: a state, or 1 for a win and 0 for a loss.
"""

from fractions import Fraction
from functools import cache
from itertools import combinations, combinations_with_replacement, product
from math import prod


def best_for_two(game):
    @cache
    def value(state, apart):
        if state in (0, 1):
            return state
        return sum(chance * decided(seen, apart) for chance, seen in game.moments(state))

    def decided(seen, apart):
        def wins(a, b):
            return sum(chance * value(later, apart or a != b) for chance, later in game.after(seen, (a, b)))

        table = tuple(tuple(wins(a, b) for b in game.options(seen, 1)) for a in game.options(seen, 0))
        return max(map(max, table)) if apart else most_of_form(table)

    return value(game.start, False)


@cache
def most_of_form(table):
    """Tries the point of every support at which all its options do equally well."""
    best = max(row[at] for at, row in enumerate(table))
    for size in range(2, len(table) + 1) if best < max(map(max, table)) else ():
        for support in combinations(range(len(table)), size):
            rows = [[*(table[a][b] for b in support), -1, 0] for a in support] + [[*[1] * size, 0, 1]]
            if (solution := _solved(rows)) and min(solution[:-1]) >= 0:
                best = max(best, solution[-1])
    return best


def _solved(rows):
    rows = [list(map(Fraction, row)) for row in rows]
    for column in range(len(rows)):
        pivot = next((at for at in range(column, len(rows)) if rows[at][column]), None)
        if pivot is None:
            return None
        rows[column], rows[pivot] = rows[pivot], rows[column]
        for at, row in enumerate(rows):
            if at != column and row[column]:
                factor = row[column] / rows[column][column]
                rows[at] = [mine - factor * theirs for mine, theirs in zip(row, rows[column], strict=True)]
    return [row[-1] / row[at] for at, row in enumerate(rows)]


def best_with_a_die(game, players, faces):
    """The best that any number of players can do if every roll is of a die with that many faces."""

    @cache
    def value(state, labels):
        if state in (0, 1):
            return state
        return sum(chance * decided(seen, labels) for chance, seen in game.moments(state))

    def decided(seen, labels):
        wins = {}
        for picks in product(*(game.options(seen, seat) for seat in range(players))):
            histories = list(zip(labels, picks, strict=True))
            split = tuple(map(histories.index, histories))
            wins[picks] = sum(chance * value(later, split) for chance, later in game.after(seen, picks))
        heads = sorted(set(labels))
        dice = (
            combinations_with_replacement(game.options(seen, head), faces if labels.count(head) > 1 else 1)
            for head in heads
        )
        rolled = ([own[heads.index(label)] for label in labels] for own in product(*dice))
        return max(Fraction(sum(map(wins.get, product(*own))), prod(map(len, own))) for own in rolled)

    return value(game.start, (0,) * players)


class Bonfire:
    """A state is the hands, the target, and whether the team is building."""

    def __init__(self, players, red, blue, most, flames, half="both", totals="this_call", colours="any_mix"):
        self.full, self.most, self.flames = ((red, blue),) * players, most, flames
        self.half, self.totals, self.colours = half, totals, colours
        self.start = (self.full, flames, False) if half == "extinguish" else (self.full, 1, True)

    def moments(self, state):
        return [(1, state)]

    def options(self, state, seat):
        red, blue = state[0][seat]
        calls = [call for call in product(range(red + 1), range(blue + 1)) if 1 <= sum(call) <= self.most]
        return [call for call in calls if self.colours == "any_mix" or 0 in call]

    def after(self, state, calls):
        before, target, building = state
        hands = tuple(
            (hand[0] - call[0], hand[1] - call[1]) for hand, call in zip(before, calls, strict=True)
        )
        since = before if self.totals == "this_call" else self.full
        if any(
            sum(old[at] - new[at] for old, new in zip(since, hands, strict=True)) == target for at in (0, 1)
        ):
            target += 1 if building else -1
        if target > self.flames and self.half == "both":
            return [(1, (self.full, self.flames, False))]
        if not 1 <= target <= self.flames:
            return [(1, 1)]
        return [(1, 0 if (0, 0) in hands else (hands, target, building))]
