"""A depth-first walk over a complete search: the longest play from each state, and which lie on loops."""

import numpy as np

from ruleslawyer.budget import Budget
from ruleslawyer.explore import context
from ruleslawyer.explore import shapes as at
from ruleslawyer.explore.layout import Words
from ruleslawyer.explore.native import NativeStep, address
from ruleslawyer.explore.table import Table
from ruleslawyer.explore.variants import Searching

_PATHS_A_PAUSE = 2_000_000


class Marks:
    """What the walk found, for each state of the table."""

    def __init__(self, table: Table, step: NativeStep[Searching], start: Words, budget: Budget) -> None:
        self._table, self._budget = table, budget
        budget.reserve(4 * int((1 << table.rows[:, at.BITS]).sum()))
        self._marks = [np.zeros(1 << bits, np.int32) for bits in table.rows[:, at.BITS].tolist()]
        table.rows[:, at.MARKS] = [address(marks) for marks in self._marks]
        # Two walks that start from opposite sides share the work. Only one can make sense of loops.
        walks = [_Walk(table, step, start, budget, member) for member in range(min(2, table.crew.size))]
        if not self._finish(walks):
            walks = [_Walk(table, step, start, budget, 0, may_loop=True)]
            self._finish(walks)
        self.can_always_end = not any(walk.row[at.W_DOOMED] for walk in walks)

    def _finish(self, walks: list["_Walk"]) -> bool:
        table = self._table
        visits = max(1, _PATHS_A_PAUSE * len(table) // (table.paths + len(table)))
        while True:
            states = table.crew.run(lambda member: walks[member].go_on(visits), len(walks))
            if at.WALK_DONE in states or at.WALK_MET_LOOP in states:
                return at.WALK_MET_LOOP not in states
            for walk, state in zip(walks, states, strict=True):
                if state == at.WALK_NEEDS_ROOM:
                    walk.make_room()
            done = sum(int(walk.row[at.W_VISITS]) for walk in walks) / len(table)
            self._budget.tick(lambda done=done: f"Looking for endless play: {min(done, 1):.0%}")  # type: ignore[misc]

    def of(self, states: Words) -> Words:
        states, marks = np.ascontiguousarray(states), np.empty(len(states), np.int64)
        self._table.kernels.read_marks(
            address(self._table.rows), address(states), len(states), address(marks)
        )
        return marks


class _Walk:
    def __init__(
        self,
        table: Table,
        step: NativeStep[Searching],
        start: Words,
        budget: Budget,
        member: int,
        may_loop: bool = False,
    ) -> None:
        self._table, self._budget = table, budget
        self._shared, scratch = step.new_context()[0], table.scratch[member]
        self._shared[context.LIMIT] = address(scratch) + scratch.nbytes
        self._turn_steps = np.array([0, *(one.is_turn for one in step.program.steps)], np.int64)
        self._heads = np.zeros(1 << at.HEAD_BITS, np.int64)
        self._edges = np.array([[*start, 0]], np.int64)
        self._frames, self._open = (
            np.zeros((1, at.FRAME_WORDS), np.int64),
            np.zeros((1, at.OPEN_WORDS), np.int64),
        )
        self.row = np.zeros(at.WALK_ROW + 16, np.int64)
        self.row[: at.W_EDGES] = (
            step.address, address(self._shared), address(scratch), address(self._turn_steps),
            step.layout.step.mask, member, may_loop,
        )  # fmt: skip
        self.row[[at.W_EDGE_TOP, at.W_HEADS]] = self._edges.nbytes, address(self._heads)
        self.make_room()

    def make_room(self) -> None:
        def grown(stack: Words) -> Words:
            self._budget.reserve(2 * stack.nbytes)
            return np.concatenate([stack, np.zeros((len(stack) + 4096, stack.shape[1]), np.int64)])

        if self.row[at.W_OPEN_TOP] == self.row[at.W_DEPTH_ROOM]:
            self._frames, self._open = grown(self._frames), grown(self._open)
        else:
            self._edges = grown(self._edges)
        self.row[[at.W_EDGES, at.W_EDGE_ROOM]] = address(self._edges), self._edges.nbytes
        self.row[[at.W_FRAMES, at.W_OPEN, at.W_DEPTH_ROOM]] = (
            address(self._frames),
            address(self._open),
            len(self._open),
        )

    def go_on(self, visits: int) -> int:
        return self._table.kernels.walk_on(address(self.row), address(self._table.rows), visits)
