"""Measures as people say them."""

import re
from math import isfinite

from ruleslawyer.results import Value, seat_name


def measure_label(name: str) -> str:
    """Plays call the seats by name, so win[0] says whose it is."""
    seat = re.fullmatch(r".*\[([0-9]+)\]", name)
    return f"{name} {seat_name(int(seat[1]))}" if seat else name


def figure(value: Value) -> str:
    def plain(number: float) -> str:
        if not value.is_chance:
            return f"{number:.6g}"
        # Rounding must not turn nearly certain into certain.
        return "nearly 100%" if 0.99995 <= number < 1 else f"{100 * number:.4g}%"

    if value.estimate is not None:
        return f"about {plain(value.estimate)} ({plain(value.low)} to {plain(value.high)})"
    if value.value is not None:
        is_rare = value.is_chance and 1e-15 < value.value < 0.01
        return f"1 in {1 / value.value:,.0f}" if is_rare else plain(value.value)
    if isfinite(value.low) and isfinite(value.high):
        return (
            "unknown"
            if value.is_chance and (value.low, value.high) == (0, 1)
            else f"{plain(value.low)} to {plain(value.high)}"
        )
    if isfinite(value.low):
        return f"at least {plain(value.low)}"
    return f"at most {plain(value.high)}" if isfinite(value.high) else "unknown"
