"""Lists the paths through a step natively, and turns a chain of reduced states back into a real play."""

from collections.abc import Callable, Iterator

import numpy as np

from ruleslawyer.budget import Budget
from ruleslawyer.errors import EngineFault
from ruleslawyer.explore.layout import Words, column
from ruleslawyer.explore.native import NativeStep
from ruleslawyer.explore.symmetry import Reduction
from ruleslawyer.explore.variants import Searching, Tracing
from ruleslawyer.interpreter.machine import Path, traps
from ruleslawyer.ir.program import Flag, Outcome, Picks, Program, Route, Symmetry
from ruleslawyer.ir.slicing import sliced


class Tracer:
    """Works on the whole program: every field, every choice, and no symmetry."""

    def __init__(self, program: Program, budget: Budget) -> None:
        self._budget = budget
        cut = sliced(program, lambda _: True, whole=True)
        self.step = NativeStep(Tracing(cut, Reduction(Symmetry.NONE)), budget)
        self._columns, self._words = self.step.compiler.columns, self.step.layout.words

    def picks(self, record: Words) -> Picks:
        first = self._columns["first_pick"]
        return tuple(record[first : first + record[self._columns["picks"]]].tolist())

    def raising(self, records: Words, flag: Flag) -> Picks | None:
        """The first of the paths from one state that raises the flag."""
        if flag.kind == "trap":
            return traps(self.step.program, list(map(self._outline, records))).get(flag)
        word, bit = divmod(self.step.compiler.flags[flag], 63)
        hits = records[records[:, self._columns[f"flags{word}"]] >> bit & 1 == 1]
        # One that is real play, and that passes the fewest other holes, tells the story best.
        holes = [divmod(at, 63) for other, at in self.step.compiler.flags.items() if other.is_hole]
        passed = sum(
            (hits[:, self._columns[f"flags{word}"]] >> bit & 1 for word, bit in holes), np.zeros(len(hits))
        )
        return self.picks(hits[passed.argmin()]) if len(hits) else None

    def ending(self, records: Words) -> Picks | None:
        ends = records[np.isin(records[:, self._columns["outcome"]], (Outcome.END, Outcome.STOP))]
        return self.picks(ends[0]) if len(ends) else None

    def _outline(self, record: Words) -> Path:
        first, outcome, blame = (
            int(record[self._columns[name]]) for name in ("first_decision", "outcome", "blame")
        )
        return Path(
            self.picks(record),
            first_decision=None if first < 0 else first,
            outcome=Outcome(outcome),
            blame=blame,
        )

    def follow(
        self, reduced: NativeStep[Searching], chain: list[Words], last: Callable[[Words], Picks | None] | None
    ) -> Route:
        """A real play through the chain's states, and then, if `last` is given, the step that it picks."""
        layout = self.step.layout
        start = layout.pack(self.step.program, self.step.program.start())
        # Several real states may stand behind one reduced one, and only some may lead on.
        ways: list[Iterator[tuple[Words, Picks]]] = [iter([(start, ())])]
        route: list[Picks] = []
        tried: set[tuple[int, bytes]] = set()
        while ways:
            self._budget.progress("Writing out a play")
            del route[len(ways) - 1 :]
            if not (way := next(ways[-1], None)):
                ways.pop()
            elif (key := (len(ways), way[0].tobytes())) not in tried:
                tried.add(key)
                route.append(way[1])
                if len(ways) < len(chain):
                    ways.append(self._ways_to(reduced, way[0], chain[len(ways)]))
                elif not last:
                    return tuple(route[1:])
                elif (picks := last(self.step.records(way[0]))) is not None:
                    return (*route[1:], picks)
        raise EngineFault("a play found in the reduced game has no counterpart in the real one")

    def _ways_to(
        self, reduced: NativeStep[Searching], state: Words, target: Words
    ) -> Iterator[tuple[Words, Picks]]:
        records = self.step.records(state)
        records = records[records[:, self._columns["outcome"]] == Outcome.NEXT]
        for record in records[(self._reduced(reduced, records) == target).all(axis=1)]:
            yield record[: self._words], self.picks(record)

    def _reduced(self, reduced: NativeStep[Searching], states: Words) -> Words:
        real = {var.name: spots for var, spots in self.step.layout.spots.items()}
        result = np.zeros((len(states), reduced.layout.words), np.int64)
        result[:, 0] = column(states, self.step.layout.step)
        for var, spots in reduced.layout.spots.items():
            for source, target in zip(real.get(var.name, ()), spots, strict=False):
                result[:, target.word] |= column(states, source) << target.shift
        anchor = reduced.compiler.reduction.anchor
        reduced.reduce(
            result, column(states, real[anchor.name][0]) if anchor else np.zeros(len(states), np.int64)
        )
        return result
