"""Bonfire Party under random play, written directly. It shares no code with the spec or the product."""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import product
from math import prod


def random_odds(players, red=5, blue=5, most=3, flames=5, half="both", totals="this_call", colours="any_mix"):
    def choices(hand):
        pairs = product(range(hand[0] + 1), range(hand[1] + 1))
        return [(r, b) for r, b in pairs if 1 <= r + b <= most and (colours == "any_mix" or not (r and b))]

    @cache
    def rest_of_half(hands, targets):
        if not targets:
            return Counter(win=Fraction(1))
        options, mean = list(map(choices, hands)), Counter()
        for call in product(*options):  # there is none once a hand is empty
            left = [(hand[0] - part[0], hand[1] - part[1]) for hand, part in zip(hands, call, strict=True)]
            counted = call if totals == "this_call" else [(red - r, blue - b) for r, b in left]
            cleared = targets[0] in map(sum, zip(*counted, strict=True))
            gained = Counter(score=cleared, calls=1, matches=sum(map(sum, call)))
            after = rest_of_half(tuple(sorted(left)), targets[cleared:]) + gained
            mean.update({name: Fraction(value, prod(map(len, options))) for name, value in after.items()})
        return mean

    rising = tuple(range(1, flames + 1))
    build, extinguish = (rest_of_half(((red, blue),) * players, order) for order in (rising, rising[::-1]))
    both = {name: build[name] + build["win"] * extinguish[name] for name in ("score", "calls", "matches")}
    both["win"] = build["win"] * extinguish["win"]
    odds = {"build": build, "extinguish": extinguish, "both": both}[half]
    return {name: odds[name] for name in ("win", "score", "calls", "matches")}
