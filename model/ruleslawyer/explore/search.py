"""Breadth-first search over packed, reduced states."""

from collections.abc import Callable, Collection, Iterator
from functools import partial
from itertools import chain

import numpy as np

from ruleslawyer.budget import Budget, LimitReached
from ruleslawyer.explore import context
from ruleslawyer.explore import shapes as at
from ruleslawyer.explore.grouping import Work
from ruleslawyer.explore.layout import Layout, Words
from ruleslawyer.explore.native import NativeStep
from ruleslawyer.explore.staging import staged
from ruleslawyer.explore.symmetry import Reduction
from ruleslawyer.explore.table import Table
from ruleslawyer.explore.tracer import Tracer
from ruleslawyer.explore.variants import Searching
from ruleslawyer.explore.walk import Marks
from ruleslawyer.ir.program import Flag, Picks, Program, Route
from ruleslawyer.ir.search import Longest, Loop, Search
from ruleslawyer.ir.slicing import Slice, sliced, without_flags
from ruleslawyer.ir.tidying import tidied

_PATHS_FOR_A_BARE_STEP = 50_000_000
_MOST_STATES = 2**32 - 1  # a state's parent is kept in 32 bits


def reduced(program: Program, wanted: Callable[[Flag], bool], *, in_stages: bool) -> Slice:
    cut = sliced(tidied(sliced(program, wanted).program), wanted)
    return sliced(staged(cut.program), wanted) if in_stages else cut


def _with_room(rows: np.ndarray, room: int) -> np.ndarray:
    larger = np.empty((room, *rows.shape[1:]), rows.dtype)
    larger[: len(rows)] = rows
    return larger


class NativeSearch(Search):
    """Searches a reduced program, and has the tracer tell its plays in terms of the real one.

    With `beam`, only so many states of each layer are expanded: quick to find things, and never complete.
    """

    engine = "explore"

    def __init__(
        self,
        cut: Slice,
        tracer: Callable[[], Tracer],
        budget: Budget,
        beam: int | None = None,
        reduction: Reduction | None = None,
        *,
        is_large: bool = False,
    ) -> None:
        super().__init__()
        self._tracer, self._budget, self._beam = tracer, budget, beam
        self._step = NativeStep(Searching(cut, reduction or Reduction.of(cut)), budget)
        self._is_large = is_large
        self._table = Table(self._step, budget)
        self._steps = self._step.program.steps
        self.symmetry = self._step.compiler.reduction.symmetry
        self.is_reduced = bool(self.symmetry) or any(step.seats_done for step in self._steps)
        self._states = self._step.layout.pack(self._step.program, self._step.program.start())[
            np.newaxis
        ].copy()
        self._parents = np.zeros(1, np.uint32)
        self._listed, self._ordered, self._layer = 1, 0, list[Work]()
        self._raised_by: dict[Flag, int] = {}
        self._skipped = False

    def run(self, turns: int | None = None) -> Iterator[None]:
        first, depth = 0, 0
        while first < self._listed:
            # Steps that are not turns add to the layer that they start from.
            begun = first
            while begun < self._listed:
                start, begun = begun, self._listed
                self._expand(start, begun, context.FREE, depth)
            self.turns_covered = depth
            yield
            last = self._listed
            if depth == turns and self._takes_a_turn(first, last).any():
                return
            depth += 1
            self._expand(first, last, context.TURNS, depth)
            first = last
        self.complete = not self._skipped
        yield

    def _takes_a_turn(self, first: int, last: int) -> np.ndarray:
        kinds = np.array([False, *(step.is_turn for step in self._steps)])
        return kinds.take(self._states[first:last, 0] & self._step.layout.step.mask)

    def _expand(self, first: int, last: int, wanted: int, turns: int) -> None:
        table = self._table
        if wanted == context.FREE and turns and all(step.is_turn for step in self._steps[1:]):
            return
        if self._beam and last - first > self._beam:
            first, self._skipped = last - self._beam, True
        raised = np.full(self._step.compiler.slots, -1)
        try:
            for new in chain.from_iterable(
                table.rounds(lambda: self._states, work, wanted) for work in self._work(first, last, wanted)
            ):
                raised = np.maximum(raised, table.contexts[:, context.SLOTS :].max(axis=0)[: len(raised)])
                self._list(new)
                self.states, self.transitions = len(table), table.paths
                self._budget.tick(lambda: f"Exploring turn {turns}: {self.states:,} positions")
        finally:
            for slot in np.flatnonzero(raised >= 0).tolist():
                flag = self._step.compiler.flag_at(slot)
                self.reached.setdefault(flag, turns)
                self._raised_by.setdefault(flag, int(raised[slot]))

    def _work(self, first: int, last: int, wanted: int) -> list[Work]:
        if not self._is_large:
            return [range(first, last)]
        # A state that has been expanded is known by its place, so each is put in order only once.
        fresh = slice(self._ordered, last)
        work = self._table.grouper.work(self._states[fresh], self._parents[fresh], fresh.start)
        layer, self._ordered = [*self._layer, work], last
        self._layer = layer if wanted == context.FREE else []
        return [work] if wanted == context.FREE else layer

    def _list(self, new: int) -> None:
        if (needed := self._listed + new) > _MOST_STATES:
            raise LimitReached(f"the limit of {_MOST_STATES:,} positions")
        size = 8 * self._table.words + 4
        if needed > len(self._states):
            # Pages cost nothing until they are written, so few and large steps keep the copying small.
            self._budget.reserve(needed * size)
            room = max(needed, min(needed * max(16, needed >> 12), self._budget.memory // (2 * size)))
            self._states = _with_room(self._states[: self._listed], room)
            self._parents = _with_room(self._parents[: self._listed], room)
        self._table.gather(self._states[self._listed : needed], self._parents[self._listed : needed])
        self._listed = needed

    @property
    def is_in_lanes(self) -> bool:
        return self._table.grouper.pays

    def count_at(self, steps: Collection[int]) -> int:
        """How many states are about to begin one of these steps."""
        is_counted = np.isin(np.arange(-1, len(self._steps)), list(steps))
        pieces = np.array_split(self._states[: self._listed, 0], 1 + (self._listed >> 20))
        return sum(int(is_counted[piece & self._step.layout.step.mask].sum()) for piece in pieces)

    def sample_moves(self, states: int) -> tuple[Layout, Words, Words]:
        """All the moves from some of the states so far, as the states before and after each."""
        sources = self._states[min(1, self._listed - 1) : self._listed : 1 + self._listed // states]
        targets = [self._successors(state) for state in sources]
        return self._step.layout, np.repeat(sources, list(map(len, targets)), axis=0), np.concatenate(targets)

    def _is_whole(self, state: Words) -> bool:
        """Whether the state is a position, and not a part-made joint move."""
        return not self._steps[int(state[0] & self._step.layout.step.mask) - 1].seats_done

    def _chain_to(self, index: int) -> list[Words]:
        indexes = [index]
        while indexes[-1]:
            indexes.append(int(self._parents[indexes[-1]]))
        return list(self._states[indexes[::-1]])

    def _follow(self, chain: list[Words], last: Callable[[Words], Picks | None] | None) -> Route:
        return self._tracer().follow(self._step, list(filter(self._is_whole, chain)), last)

    def route(self, flag: Flag) -> Route:
        return self.route_later(flag)()

    def route_later(self, flag: Flag) -> Callable[[], Route]:
        """The result still works after the search is closed."""
        chain = self._chain_to(self._raised_by[flag])
        return lambda: self._follow(chain, partial(self._tracer().raising, flag=flag))

    def _successors(self, state: Words) -> Words:
        return self._step.records(state)[:, :-1]

    def shape(self) -> Longest | Loop:
        start = self._states[0].copy()
        # The set-up state is not in the table, since nothing leads back to it. Its mark is that of the
        # free slot where it would go, which no other state can claim once the search is complete.
        marks = Marks(self._table, self._bare_step(), start, self._budget)
        whole = int(marks.of(start[np.newaxis])[0])
        if not whole & at.ENDLESS:
            return Longest(whole >> at.LENGTH_SHIFT, partial(self._longest, marks))
        lead_in = self._chain_to(self._first_on_loop(marks))
        loop = self._way_back(marks, lead_in[-1])
        route = self._follow(lead_in + loop, None)
        return Loop(route, sum(map(self._is_whole, lead_in)) - 1, marks.can_always_end)

    def _bare_step(self) -> NativeStep[Searching]:
        """The walk needs only the successors, and in a large search that is worth compiling apart."""
        compiler = self._step.compiler
        if self.transitions < _PATHS_FOR_A_BARE_STEP:
            return self._step
        step = NativeStep(Searching(without_flags(compiler.cut), compiler.reduction), self._budget)
        step.keep_up_with(self.transitions)
        return step

    def _longest(self, marks: Marks) -> Route:
        chain = [self._states[0].copy()]
        while len(following := self._successors(chain[-1])):
            chain.append(following[(marks.of(following) >> at.LENGTH_SHIFT).argmax()])
        return self._follow(chain, self._tracer().ending)

    def _first_on_loop(self, marks: Marks) -> int:
        batch = 1 << 16
        return next(
            first + index
            for first in range(0, self._listed, batch)
            for index in np.flatnonzero(
                marks.of(self._states[first : min(first + batch, self._listed)]) & at.ON_LOOP
            ).tolist()
            if self._is_whole(self._states[first + index])
        )

    def _way_back(self, marks: Marks, start: Words) -> list[Words]:
        """The states after `start` on a shortest loop, ending with `start` itself."""
        came_from: dict[bytes, Words] = {}
        pending = [start]
        for state in pending:
            self._budget.tick(lambda: "Following a loop")
            following = self._successors(state)
            for other in following[marks.of(following) & at.ON_LOOP != 0]:
                if other.tobytes() not in came_from:
                    came_from[other.tobytes()] = state
                    pending.append(other)
            if start.tobytes() in came_from:
                break
        loop = [start]
        while (earlier := came_from[loop[-1].tobytes()]) is not start:
            loop.append(earlier)
        return loop[::-1]

    def close(self) -> None:
        self._table.close()
        self._states, self._parents = self._states[:1].copy(), self._parents[:1].copy()
