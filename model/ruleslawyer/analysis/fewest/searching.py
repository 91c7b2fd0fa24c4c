"""Puts one marked program to the engines: each in turn until one answers, and Z3 once more as a check."""

from collections.abc import Callable, Collection
from dataclasses import dataclass, replace
from math import inf

from ruleslawyer.analysis.fewest.marking import OVERFLOW
from ruleslawyer.analysis.job import Engine, Job
from ruleslawyer.analysis.narration import Story
from ruleslawyer.analysis.survey import Survey
from ruleslawyer.errors import EngineFault
from ruleslawyer.interpreter.machine import trace, value_of
from ruleslawyer.ir.program import Choose, Flag, Picker, Program
from ruleslawyer.ir.search import Search
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.lowering.steps import Lowered

_FEW_STATES, _MANY_STATES = 300_000, 30_000_000
_EFFORT_TO_CHECK, _EFFORT_TO_ANSWER = 3_000_000, 100_000_000
_TOO_LARGE = "the limit on positions"

HOLE = "Some plays run into an open hole, and the rules do not say how they go on."


class _Rewritten(Job):
    """The same job, with each of its programs changed."""

    def __init__(self, job: Job, change: Callable[[Program], Program], allowance: float) -> None:
        super().__init__(job.files, job.spec, job.options, job.budget)
        self._plain, self._change, self._allowance = job, change, allowance
        self._changed: dict[int, Lowered] = {}

    def lowered(self, purpose: Purpose) -> Lowered:
        plain = self._plain.lowered(purpose)
        if id(plain) not in self._changed:
            self._changed[id(plain)] = replace(plain, program=self._change(plain.program))
        return self._changed[id(plain)]

    def search(
        self,
        purpose: Purpose,
        wanted: Callable[[Flag], bool],
        *,
        engine: Engine | None = None,
        seats_in_order: bool = False,
        beam: int | None = None,
    ) -> Search:
        if engine != "z3":
            return super().search(purpose, wanted, engine=engine, seats_in_order=seats_in_order, beam=beam)
        from ruleslawyer.smt.search import BoundedSearch

        return BoundedSearch(self.lowered(purpose).program, wanted, self.budget, self._allowance)


@dataclass(frozen=True)
class Found:
    reached: frozenset[Flag]
    engine: str
    limit: str  # what kept the search from answering
    is_complete: bool
    story: Story | None  # a play to the first of the goals that was reached
    has_luck: bool = False

    @property
    def doubt(self) -> str:
        return self.limit and f"The search stopped at {self.limit}."


@dataclass(frozen=True)
class Question:
    job: Job
    purpose: Purpose
    change: Callable[[Program], Program]
    goals: tuple[Flag, ...]  # the best first
    others: tuple[Flag, ...] = ()  # of interest only where some goal is not reached

    def answer(self, shortcut: Callable[[], bool] | None = None) -> Found:
        """`shortcut` may show that no goal is reached, and is tried before a long search."""
        engine = self.job.engine
        if shortcut and engine != "z3" and not (found := self._ask(engine, states=_FEW_STATES)).limit:
            return found
        if shortcut and shortcut():
            return Found(frozenset(), engine, "", True, None)
        if engine != "auto":
            return self._ask(engine)
        tries = [self._ask("explore", states=_MANY_STATES)]
        if tries[0].limit:
            tries.append(self._ask("z3", effort=_EFFORT_TO_ANSWER))
        if tries[-1].limit and tries[0].limit == _TOO_LARGE:
            tries.append(self._ask("explore"))
        for found in tries[:-1]:
            self._compare(found, tries[-1])
        if not tries[-1].limit:
            return tries[-1]
        best = min(tries, key=lambda found: [goal not in found.reached for goal in self.goals])
        return replace(best, limit=tries[0 if len(tries) == 2 else -1].limit)

    def confirmed(self, reached: frozenset[Flag], by: Collection[str]) -> tuple[str, ...]:
        """Has a second engine take a short look for a goal besides these. Gives all who agree."""
        if self.job.engine != "auto":
            return tuple(by)
        goals_only = replace(self, others=())
        if "z3" in by:
            other = goals_only._ask("explore", states=_FEW_STATES)
        else:
            other = goals_only._ask("z3", effort=_EFFORT_TO_CHECK)
        self._compare(Found(reached, " with ".join(by), "", True, None), other)
        return tuple(sorted({*by} if other.limit else {*by, other.engine}))

    def _compare(self, a: Found, b: Found) -> None:
        for one, other in ((a, b), (b, a)):
            if one.is_complete and (other.reached - one.reached).intersection(self.goals):
                raise EngineFault(f"{other.engine} finds a play that {one.engine} rules out")

    def _ask(self, engine: Engine, *, states: float = inf, effort: float = inf) -> Found:
        job, wanted = _Rewritten(self.job, self.change, effort), {*self.goals, *self.others}
        with Survey(job, self.purpose, wanted.__contains__, engine=engine) as survey:

            def has_all() -> bool:
                return all(goal in survey.reached for goal in self.goals)

            survey.run(lambda: has_all() or survey.stats.states > states)
            limit = "" if survey.complete or has_all() else survey.limit or _TOO_LARGE
            best = next((goal for goal in self.goals if goal in survey.reached and goal != OVERFLOW), None)
            story = survey.story(best) if best else None
            has_luck = bool(story and _has_luck(job.lowered(self.purpose).program, story))
            return Found(frozenset(survey.reached), survey.engine, limit, survey.complete, story, has_luck)


def _has_luck(program: Program, story: Story) -> bool:
    for position, path in story.steps:
        picks = iter(path.picks)
        for stmt, cells in trace(program, position):
            if isinstance(stmt, Choose):
                ways = sum(value_of(weight, cells) > 0 for weight in stmt.weights)
                if stmt.picker is Picker.CHANCE and ways > 1:
                    return True
                cells[stmt.pick] = (next(picks),)
    return False
