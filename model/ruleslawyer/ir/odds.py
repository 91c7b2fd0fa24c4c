"""What the engines hand to the analysis of odds."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import inf
from typing import Generic, NamedTuple, TypeVar

S = TypeVar("S")


class Edge(NamedTuple, Generic[S]):
    """One path through a step, taken with chance part / whole."""

    part: int
    whole: int
    rewards: Sequence[int]
    following: S | None
    stops: bool


@dataclass(frozen=True)
class Tally:
    """The plays followed so far."""

    sums: list[float]  # for each measure: its rewards, each weighed by its chance
    stopped: float  # the chance of meeting an open hole
    running: float  # the chance that play goes on past what was followed
    tails: list[float] | None = None  # where play repeats: a bound on what is still to come of each sum
    stopped_tail: float = inf
