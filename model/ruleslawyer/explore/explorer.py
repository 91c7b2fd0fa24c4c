"""The explorer's search. Once a game proves large, it starts again with a leaner step.

Most flags are raised in the first few turns. The lean step no longer looks for those, nor keeps the
fields that only they read, and it checks that play makes progress.
"""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import cache

from ruleslawyer.budget import Budget
from ruleslawyer.explore import progress
from ruleslawyer.explore.longest import LongestSearch
from ruleslawyer.explore.search import NativeSearch, reduced
from ruleslawyer.explore.tracer import Tracer
from ruleslawyer.ir.program import (
    Choose,
    Finish,
    Flag,
    If,
    Mark,
    Outcome,
    Picker,
    Program,
    Route,
    Stmt,
    changed,
    probe_tests,
    walk,
)
from ruleslawyer.ir.search import Finite, Longest, Loop, Search
from ruleslawyer.ir.slicing import Slice, sliced

LARGE = 8_000_000  # moves in the coming layer: about as long as compiling the step once more
_GROWTH = 4  # while each layer multiplies the moves by this, starting once more costs little
_SAMPLE = 1000
_CONFLICT_MET = Flag("surprise", ("conflict",))


def _stop_at_ruling(stmt: Stmt) -> list[Stmt]:
    is_ruling = isinstance(stmt, Choose) and stmt.picker is Picker.RULING
    return [Mark(_CONFLICT_MET), Finish(Outcome.STOP)] if is_ruling else [stmt]


class Explorer(Search):
    """`real` gives the program in which plays are told. It differs from `program` at most by folded piles."""

    engine = "explore"

    def __init__(
        self,
        program: Program,
        real: Callable[[], Program],
        wanted: Callable[[Flag], bool],
        budget: Budget,
        *,
        in_stages: bool = True,
        beam: int | None = None,
    ) -> None:
        super().__init__()
        self._budget, self._beam = budget, beam
        self._tracer = cache(lambda: Tracer(real(), budget))
        self._cut = reduced(program, wanted, in_stages=in_stages)
        self._search = NativeSearch(self._cut, self._tracer, budget, beam)
        self.symmetry, self.is_reduced = self._search.symmetry, self._search.is_reduced
        self._routes: dict[Flag, Callable[[], Route]] = {}
        self._checks_progress = False
        self._leaner: Slice | None = None
        self._moves = 0  # of the current search, a layer ago

    def run(self, turns: int | None = None) -> Iterator[None]:
        last_layer = last_total = 0

        def is_large() -> bool:
            nonlocal last_layer, last_total
            earlier, last_layer, last_total = last_layer, self.transitions - last_total, self.transitions
            coming = last_layer * min(last_layer / (earlier + 1), 30)
            return max(coming, last_total) > LARGE and not self._beam and self._search.turns_covered != turns

        if (yield from self._follow(turns, is_large)):
            return
        moves = self._search.sample_moves(_SAMPLE)
        counts = progress.guess(self._cut, *moves)
        # Most large searches meet no conflict at all, and being ready to go past one is costly.
        self._is_hopeful = not any(flag.is_hole for flag in self.reached)
        self._checks_progress, self._leaner = bool(counts), self._lean(counts)
        while self._leaner:
            self._search.close()
            self._moves = 0
            self._lean_cut, self._leaner, self._known = self._leaner, None, len(self.reached)
            self._search = NativeSearch(self._lean_cut, self._tracer, self._budget, is_large=True)
            yield from self._follow(turns, lambda: self._has_a_better_step(counts))

    def _has_a_better_step(self, counts: list[progress.Count] | None) -> bool:
        earlier, self._moves = self._moves, self._search.transitions
        if _CONFLICT_MET in self._search.reached:
            self._is_hopeful = False
            self._leaner = self._lean(counts)
        elif len(self.reached) > self._known and self._moves > _GROWTH * earlier:
            self._known, leaner = len(self.reached), self._lean(counts)
            self._leaner = leaner if len(leaner.program.fields) < len(self._lean_cut.program.fields) else None
        return self._leaner is not None

    def _follow(self, turns: int | None, give_up: Callable[[], bool]) -> Generator[None, None, bool]:
        """Runs the current search, and says whether that was the last."""
        try:
            for _ in self._search.run(turns):
                if _CONFLICT_MET not in self._search.reached:
                    self._take_news()
                    yield
                if (not self.complete) and give_up():
                    return False
        finally:
            if _CONFLICT_MET not in self._search.reached:
                self._take_news()
        return True

    def _take_news(self) -> None:
        search = self._search
        for flag, turns in search.reached.items():
            if flag not in self.reached and flag.kind != "surprise":
                self.reached[flag], self._routes[flag] = turns, search.route_later(flag)
        # With fewer fields, a search may be complete in fewer turns than an earlier one had covered.
        if search.complete or search.turns_covered >= self.turns_covered:
            self.states, self.transitions, self.complete = search.states, search.transitions, search.complete
            self.turns_covered = max(self.turns_covered, search.turns_covered)

    def _lean(self, counts: list[progress.Count] | None) -> Slice:
        program = sliced(self._cut.program, lambda flag: flag not in self.reached).program
        if self._is_hopeful:
            # In this order, or a conflict that only a ruled-out flag depends on would pass unnoticed.
            ruled_out = set(self.ruled_out())
            program = sliced(changed(program, _stop_at_ruling), lambda flag: flag not in ruled_out).program
        probes = probe_tests(program)

        def drop_idle_probe(stmt: Stmt) -> list[Stmt]:
            is_probe = isinstance(stmt, If) and stmt.test in probes
            return [] if is_probe and not any(isinstance(one, Mark) for one in walk([stmt])) else [stmt]

        program = changed(program, drop_idle_probe)
        return sliced(progress.checking(program, counts) if counts else program, lambda _: True)

    def route(self, flag: Flag) -> Route:
        return self._routes[flag]()

    def shape(self) -> Longest | Loop:
        if not (self._makes_progress and self._search.is_in_lanes):
            return self._search.shape()
        self._search.close()
        with closing(LongestSearch(self._lean_cut, self._tracer, self._budget, is_large=True)) as again:
            return again.longest()

    def finiteness(self) -> Finite | Longest | Loop:
        return Finite() if self._makes_progress else self.shape()

    @property
    def _makes_progress(self) -> bool:
        return self._checks_progress and progress.NO_PROGRESS not in self._search.reached

    def close(self) -> None:
        self._search.close()
