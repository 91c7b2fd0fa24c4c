"""What has to be known about chains of events before a spec is lowered. It is learnt by trying."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

if TYPE_CHECKING:
    from ruleslawyer.lowering.classes import RecordClass
    from ruleslawyer.lowering.spec import Rule

_EXACT_ROUNDS = 3
_ROOM = 100  # how far a number may still go, once it is seen to grow along the chain


class Loops(Exception):
    """Events of these classes turn out to set themselves off, so lowering must start again."""


class Watch(NamedTuple):
    """A shield that watches what a reaction sets off."""

    reaction: Rule
    shield: Rule
    lifted_by: Rule | None


@dataclass
class Chains:
    looping: set[str] = field(default_factory=set)  # the classes that wait without saying so
    nested: set[str] = field(default_factory=set)  # those that are announced inside themselves
    waiting: dict[RecordClass, None] = field(default_factory=dict)  # those that are ever put in the queue
    bounds: dict[str, tuple[int, int]] = field(default_factory=dict)  # of the numbers that they hold
    watches: dict[Watch, None] = field(default_factory=dict)
    growths: dict[str, int] = field(default_factory=dict)

    def note(self, number: str, low: int, high: int) -> None:
        known = self.bounds.get(number, (low, high))
        self.bounds[number] = min(known[0], low), max(known[1], high)

    def learn(self, seen: Chains) -> bool:
        """Makes room for what one lowering put in the queue. Says whether any of it was new."""
        before = len(self.waiting), len(self.watches), dict(self.bounds)
        self.nested |= seen.nested
        self.waiting |= seen.waiting
        self.watches |= seen.watches
        for number, (low, high) in seen.bounds.items():
            known, growths = self.bounds.get(number), self.growths.get(number, 0)
            if known and (growths > _EXACT_ROUNDS or known[0] <= low <= high <= known[1]):
                continue
            if known and growths == _EXACT_ROUNDS:
                low, high = low - _ROOM * (low < known[0]), high + _ROOM * (high > known[1])
            self.growths[number] = growths + 1
            self.note(number, low, high)
        return before != (len(self.waiting), len(self.watches), self.bounds)
