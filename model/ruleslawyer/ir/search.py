"""What every engine offers to the analysis: a search for the shortest play to each flag."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass

from ruleslawyer.ir.program import Flag, Route, Symmetry


@dataclass(frozen=True)
class Longest:
    """Every play is finite, and this one has the most turns."""

    turns: int
    route: Callable[[], Route]  # worked out only if it is wanted


class Finite:
    """Every play is finite, which was shown without finding the longest."""


@dataclass(frozen=True)
class Loop:
    """The steps of `route` from `start` on lead back to where they began."""

    route: Route
    start: int
    can_always_end: bool


class Search(ABC):
    engine: str
    symmetry = Symmetry.NONE
    is_reduced = False  # by something that may change the order in which seats are taken

    def __init__(self) -> None:
        self.reached: dict[Flag, int] = {}  # the fewest turns to each flag
        self.states = self.transitions = 0
        self.turns_covered = 0  # every play of this many turns has been seen
        self.complete = False
        # Flags that no play raises before an open hole. Working them out may be slow, and is optional.
        self.ruled_out: Callable[[], Collection[Flag]] = tuple

    @abstractmethod
    def run(self, turns: int | None = None) -> Iterator[None]:
        """Searches plays of up to `turns` turns, pausing when there may be news. Can raise LimitReached."""

    @abstractmethod
    def route(self, flag: Flag) -> Route:
        """A shortest play whose last step raises a flag that was reached."""

    @abstractmethod
    def shape(self) -> Longest | Loop:
        """After a complete search: the longest play, or a loop."""

    def finiteness(self) -> Finite | Longest | Loop:
        """Like shape(), where the longest play is not needed."""
        return self.shape()

    def is_shortest(self, flag: Flag) -> bool:
        return True

    @abstractmethod
    def close(self) -> None:
        """Gives back the memory and threads. Only the figures remain."""
