"""Measures as people say them."""

import re
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal
from functools import partial
from math import isfinite

from ruleslawyer.results import Value, seat_name


def measure_label(name: str) -> str:
    """Plays call the seats by name, so win[0] says whose it is."""
    seat = re.fullmatch(r".*\[([0-9]+)\]", name)
    return f"{name} {seat_name(int(seat[1]))}" if seat else name


def figure(value: Value) -> str:
    def plain(number: float, rounding: str = ROUND_HALF_EVEN) -> str:
        shown = Decimal(repr(float(number))) * (100 if value.is_chance else 1)
        digits = 4 if value.is_chance else 6
        # Rounding must not turn nearly certain into certain.
        if value.is_chance and 99 < shown < 100:
            digits = max(digits, 3 - (100 - shown).adjusted())
        rounded = float(Context(digits, rounding).plus(shown))
        return "nearly 100%" if digits > 10 else f"{rounded:.{digits}g}{'%' * value.is_chance}"

    low, high = (partial(plain, *pair) for pair in ((value.low, ROUND_FLOOR), (value.high, ROUND_CEILING)))
    if value.estimate is not None:
        return f"about {plain(value.estimate)} ({low()} to {high()})"
    if value.value is not None:
        if value.is_chance and value.value == 1 > value.low:
            return "nearly 100%"
        is_rare = value.is_chance and 1e-15 < value.value < 0.01
        return f"1 in {1 / value.value:,.0f}" if is_rare else plain(value.value)
    if isfinite(value.low) and isfinite(value.high):
        return "unknown" if value.is_chance and (value.low, value.high) == (0, 1) else f"{low()} to {high()}"
    if isfinite(value.low):
        return f"at least {low()}"
    return f"at most {high()}" if isfinite(value.high) else "unknown"
