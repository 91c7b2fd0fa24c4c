"""A measure as the cost of a play, and the questions that can be asked about it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise, product

from ruleslawyer.analysis.fewest.marking import (
    OVERFLOW,
    adding_up,
    counting_turns,
    marked,
    without_rewards,
    won,
)
from ruleslawyer.analysis.fewest.searching import Question
from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.narration import Story, tell
from ruleslawyer.analysis.odds import never_negative
from ruleslawyer.budget import LimitReached
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr, Var
from ruleslawyer.ir.program import Flag, Measure, Program, Reward, walk
from ruleslawyer.ir.slicing import sliced
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.results import Play

TURNS = "turns"

_WORDED = Purpose(strict=True)
# Random play gives every legal choice a weight, and a policy brings the measures' rewards with it.
_REWARDED = Purpose(policy="random", strict=True)
_LONGEST_SWING = 256  # in steps of the largest cost, for a total that can both rise and fall
_MOST_OUTLINES = 64


def measure_names(job: Job) -> list[str]:
    rewarded = [measure.name for measure in job.lowered(_REWARDED).program.measures]
    kinds = {name.partition("[")[0] for name in rewarded}
    return [*rewarded, *(one.name for one in job.spec.measures if one.name not in kinds)]


@dataclass
class Cost:
    """Totals are whole numbers, still to be divided by the measure's scale."""

    job: Job
    name: str
    seat: int | None

    def __post_init__(self) -> None:
        self._is_turns = self.name not in measure_names(self.job)
        self.purpose = _WORDED if self._is_turns else _REWARDED
        self.program = self.job.lowered(self.purpose).program
        plain = Measure(self.name, "", 1, 0, int(self._is_turns), once=False, is_chance=False)
        self.measure = next((one for one in self.program.measures if one.name == self.name), plain)
        self.grows = self.measure.low >= 0
        # Code behind a hole is not in the program, and might lower the total.
        self.grows_past_holes = self._is_turns or never_negative(self.job, self.measure)
        self.most_in_a_step = max(1, *map(self._most_in, range(len(self.program.steps))))
        self.swing = self.most_in_a_step * (2 if self.measure.once else _LONGEST_SWING)

    def _index(self, program: Program) -> int:
        names = [measure.name for measure in program.measures]
        return names.index(self.name) if self.name in names else len(names)

    def _most_in(self, step: int) -> int:
        index, statements = self._index(self.program), walk(self.program.steps[step].body)
        amounts = (stmt.amount for stmt in statements if isinstance(stmt, Reward) and stmt.measure == index)
        return sum(max(amount.high, -amount.low) for amount in amounts)

    def replayed(self, story: Story) -> tuple[int, Play]:
        """A play's total and its words, by the interpreter on the programs as the spec gives them."""
        route, index = tuple(path.picks for _, path in story.steps), self._index(self.program)
        play = tell(self.job.lowered(_WORDED), route).play
        steps = tell(self.job.lowered(self.purpose), route).steps
        rewards = (amount for _, path in steps for own, amount in path.rewards if own == index)
        return play.turns if self._is_turns else sum(rewards), play

    def ignored(self, goal: Flag) -> Question:
        return Question(self.job, self.purpose, lambda old: marked(without_rewards(old), self.seat), (goal,))

    def banded(self, edges: Sequence[int], goal: Callable[[int], Flag], *, guided: bool = False) -> Question:
        """Band k holds the totals from edge k up to the next, and the first also all that lie below it."""
        total = Var(
            "total so far", *((0, edges[-1]) if self.grows else (-self.swing, self.swing)), stored=True
        )
        under = [ex.FALSE, *(ex.lt(ex.load(total), ex.const(edge)) for edge in edges[1:])]
        bands = [ex.both(ex.negate(lower), upper) for lower, upper in pairwise(under)]
        goals = (*map(goal, range(len(bands))), *[OVERFLOW] * (not self.grows))
        return Question(self.job, self.purpose, partial(self._kept_in, total, bands, guided), goals)

    def _kept_in(self, total: Var, bands: Sequence[Expr], guided: bool, program: Program) -> Program:
        def to_come(step: int) -> Expr:
            return self._to_come(program, step, total.high) if guided and self.floors else ex.ZERO

        counted = counting_turns(program) if self._is_turns else program
        counted = adding_up(counted, self._index(program), total, grows=self.grows, to_come=to_come)
        return marked(without_rewards(counted), self.seat, bands)

    @cached_property
    def _telling(self) -> list[Var]:
        """The small fields of the table, which mostly say how far a game has come."""
        live = sliced(self.ignored(won(0)).change(self.program), won(0).__eq__).program.fields
        plain = (made.var for made in self.job.lowered(self.purpose).fields if made.role == "plain")
        shared = (var for var in plain if var in live and var.size == 1 and not var.per_seat | var.holds_seat)
        chosen, outlines = [], 1
        for var in sorted(shared, key=lambda var: var.high - var.low):
            if (outlines := outlines * (var.high - var.low + 1)) <= _MOST_OUTLINES:
                chosen.append(var)
        return chosen

    @cached_property
    def floors(self) -> dict[tuple[int, ...], int | None] | None:
        """What Z3 shows that a win must still cost, if it can be asked and can tell."""
        if not self.grows or self.job.engine not in ("auto", "z3"):
            return None
        from ruleslawyer.smt.floors import floors

        cost = Var("cost of a step", 0, self.most_in_a_step + 1, stored=True)
        program = self._kept_in(cost, [ex.TRUE], False, self.program)
        try:
            return floors(program, cost, won(0), self._telling, self.job.budget)
        except LimitReached:
            return None

    def _by_outline(self, program: Program, value: Callable[[tuple[int, ...]], int]) -> Expr:
        """Looks a number up by the values of the telling fields."""
        by_name, index = {var.name: var for var in program.fields}, ex.ZERO
        for var in self._telling:
            place = ex.sub(ex.load(by_name[var.name]), ex.const(var.low))
            index = ex.add(ex.mul(index, ex.const(var.high - var.low + 1)), place)
        outlines = product(*(range(var.low, var.high + 1) for var in self._telling))
        return ex.select(index, [ex.const(value(outline)) for outline in outlines])

    def _to_come(self, program: Program, step: int, top: int) -> Expr:
        known = {at: min(top, least) for at, least in (self.floors or {}).items() if least is not None}
        return self._by_outline(program, lambda values: known.get((step, *values), top))

    def with_known_outlines(self, program: Program) -> Program:
        """For induction, which would otherwise start from values of those fields that no play has."""
        if self.floors is None:
            return program
        seen = {outline[1:] for outline in self.floors if outline[0]}
        return replace(program, facts=(*program.facts, self._by_outline(program, seen.__contains__)))
