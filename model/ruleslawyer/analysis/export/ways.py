"""Every path through a step, from the native tracer or from the interpreter."""

from collections.abc import Hashable
from typing import Any, NamedTuple, Protocol

from ruleslawyer.analysis.job import Job
from ruleslawyer.interpreter.machine import paths
from ruleslawyer.ir.program import Picks, Position, Program
from ruleslawyer.ir.slicing import Slice


class Way(NamedTuple):
    """Taken with chance part / whole. Natively, a `whole` that does not fit a word is 0."""

    part: int
    whole: int
    outcome: int
    after: Hashable
    rewards: tuple[int, ...]
    picks: Picks
    flags: Hashable  # true if any is raised, and equal where the same are


class Walker(Protocol):
    program: Program
    start: Hashable

    def ways(self, state: Any) -> list[Way]: ...

    def position(self, state: Any) -> Position: ...


def walker(job: Job, cut: Slice, *, plain: bool = False) -> Walker:
    """The native one counts states once if the program's symmetry makes them alike."""
    return _Plain(cut) if plain or job.engine == "interpreter" else _Native(job, cut)


class _Plain:
    def __init__(self, cut: Slice) -> None:
        self.program = cut.program
        self.start: Hashable = cut.program.start()

    def ways(self, state: Position) -> list[Way]:
        found = []
        for path in paths(self.program, state):
            rewards = [0] * len(self.program.measures)
            for measure, amount in path.rewards:
                rewards[measure] += amount
            part, whole = path.chance.as_integer_ratio()
            found.append(
                Way(part, whole, path.outcome, path.position, tuple(rewards), path.picks, path.flags)
            )
        return found

    def position(self, state: Position) -> Position:
        return state


class _Native:
    def __init__(self, job: Job, cut: Slice) -> None:
        from ruleslawyer.explore.native import NativeStep
        from ruleslawyer.explore.symmetry import Reduction
        from ruleslawyer.explore.variants import Tracing

        self.program = cut.program
        self._step = NativeStep(Tracing(cut, Reduction.of(cut)), job.budget)
        layout, columns = self._step.layout, self._step.compiler.columns
        self._first = layout.pack(cut.program, cut.program.start())
        self.start: Hashable = tuple(self._first.tolist())
        self._columns = [columns[name] for name in ("part", "whole", "outcome", "picks", "first_pick")]
        first_reward = columns["first_pick"] - len(cut.program.measures)
        self._rewards, self._flags = (
            slice(first_reward, columns["first_pick"]),
            slice(columns["flags0"], first_reward),
        )

    def ways(self, state: tuple[int, ...]) -> list[Way]:
        part, whole, outcome, picks, first = self._columns
        words, rewards, flags = len(state), self._rewards, self._flags
        self._first[:] = state
        return [
            Way(
                row[part],
                row[whole],
                row[outcome],
                tuple(row[:words]),
                tuple(row[rewards]),
                tuple(row[first : first + row[picks]]),
                tuple(raised) if any(raised := row[flags]) else (),
            )
            for row in self._step.records(self._first).tolist()
        ]

    def position(self, state: tuple[int, ...]) -> Position:
        return self._step.layout.unpack(state)
