"""What `verify fewest` found out."""

from dataclasses import dataclass
from fractions import Fraction
from typing import Literal

from ruleslawyer.results import Game, Play


@dataclass(frozen=True)
class Minimum:
    """The least value over the plays that win. If it is proved and `high` is None, no play wins."""

    kind: Literal["measure", "total", "equal"]  # the last two are about parameters
    names: tuple[str, ...]
    low: Fraction | None = None  # nothing less wins; None if no such bound is known
    high: Fraction | None = None  # what `play` wins with
    doubt: str = ""  # why it is not proved
    engines: tuple[str, ...] = ()
    play: Play | None = None
    settings: tuple[dict[str, int], ...] = ()  # the values that make `high` and win; `play` is for the first
    has_luck: bool = False  # chance has a say in `play`

    @property
    def verdict(self) -> Literal["proved", "unknown"]:
        return "unknown" if self.doubt else "proved"

    @property
    def value(self) -> Fraction | None:
        return None if self.doubt else self.high


@dataclass(frozen=True)
class Fewest:
    game: Game
    players: int
    left_out: tuple[str, ...]
    seat: int | None  # who must be among the winners; None for anyone
    minima: tuple[Minimum, ...]

    @property
    def exit_code(self) -> int:
        return 3 if any(minimum.doubt for minimum in self.minima) else 0
