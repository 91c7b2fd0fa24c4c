"""What each side can force under best play, for `verify odds`."""

from contextlib import suppress
from dataclasses import dataclass, field, replace
from fractions import Fraction
from math import inf, nextafter

from ruleslawyer.analysis.best.fractions import exact_value
from ruleslawyer.analysis.best.goals import Goal, Goals
from ruleslawyer.analysis.best.slips import survived
from ruleslawyer.analysis.best.strategies import strategy
from ruleslawyer.analysis.best.walking import Walker
from ruleslawyer.analysis.exact import TooCostly
from ruleslawyer.analysis.job import Job
from ruleslawyer.budget import LimitReached
from ruleslawyer.errors import BadInput, EngineFault
from ruleslawyer.explore.solver import OutOfWork, Solver
from ruleslawyer.results import Report, Slips, Stats, Value, counted, seat_name

_MOST_SLIPS_TRIED = 15


def with_best_play(
    job: Job,
    report: Report,
    slips: int | None,
    slip_chance: Fraction,
    *,
    extras: bool = True,
    most_work: float = inf,
) -> Report:
    """Without `extras` there are only the figures: no strategy, and no search for the most slips.

    A search that looks at more than `most_work` moves raises OutOfWork.
    """
    if job.engine == "interpreter":
        raise BadInput("only the explorer works out best play. Use the engine auto or explore.")
    goals = Goals(job, 0 if slips is None else max(slips + 1, _MOST_SLIPS_TRIED), slip_chance)
    found, all_goals = _Figures(job, slips or 0, most_work), list(goals.all())
    for goal in all_goals:
        found.add(goal)
    report = replace(
        report,
        policy="best",
        measures=found.values,
        stats=found.stats if report.command == "odds" else report.stats,
        open_hands=all_goals[0].hides_something,
        notes=(*report.notes, *_notes(job, all_goals, found, slips)),
    )
    if limit := found.limit:
        return replace(
            report, unknowns=(*report.unknowns, f"Best play stopped at {limit}, so the figures are bounds.")
        )
    if not extras:
        return report
    # Of the first kind of figure, the side that does best.
    walker, worth = max((one for one in found.solved if one[0].goal is all_goals[0]), key=lambda one: one[1])
    try:
        if slips is not None:
            report = _with_most_slips(job, report, goals, walker, most_work)
        return replace(report, strategy=strategy(walker, slips or 0, worth, job.spec.turn_word))
    except LimitReached as reached:
        if slips is not None and not report.slips:
            return replace(
                report, unknowns=(*report.unknowns, f"The search for the most slips stopped at {reached}.")
            )
        return replace(report, notes=(*report.notes, f"Writing out a strategy stopped at {reached}."))


def most_slips(job: Job, most_work: int) -> Slips | None:
    """For a team. Gives up after `most_work` moves, or where an open hole leaves the answer in doubt."""
    goal = Goals(job, _MOST_SLIPS_TRIED).outright()
    solver = Solver(goal.contest, job.budget, is_sure=True, most_work=most_work)
    with suppress(OutOfWork):
        return survived(Walker(goal, next(iter(goal.sides.values())), solver))
    return None


def _with_most_slips(job: Job, report: Report, goals: Goals, walker: Walker, most_work: float) -> Report:
    contest = walker.contest
    is_yes_or_no = (contest.bottom, contest.top, walker.goal.is_chance) == (0, 1, True)
    if contest.has_chance or not (is_yes_or_no and contest.is_team):
        goal = goals.outright()
        walker = Walker(
            goal, walker.side, Solver(goal.contest, job.budget, is_sure=True, most_work=most_work)
        )
    whose = f"The count of slips survived is for {seat_name(min(walker.side))}, to win alone."
    return replace(report, slips=survived(walker), notes=(*report.notes, *[whose] * (not contest.is_team)))


@dataclass
class _Figures:
    job: Job
    slips: int
    most_work: float
    values: dict[str, Value] = field(default_factory=dict)
    solved: list[tuple[Walker, float]] = field(default_factory=list)  # each with what it can force at least
    stats: Stats = field(default_factory=Stats)
    limit: str = ""
    _last: tuple[Fraction, Fraction] = (Fraction(0), Fraction(0))  # the bounds for the last side solved

    def add(self, goal: Goal) -> None:
        contest, solver = goal.contest, None
        self.values |= dict.fromkeys(goal.sides, _value(goal, contest.bottom, contest.top))
        try:
            solver = Solver(contest, self.job.budget, most_work=self.most_work)
            for name, side in goal.sides.items():
                self._solve(name, Walker(goal, side, solver))
        except LimitReached as limit:
            self.limit = str(limit)
            if not goal.is_chance:
                unsolved = (
                    name for name, value in self.values.items() if name in goal.sides and value.value is None
                )
                self.values |= dict.fromkeys(list(unsolved), Value(goal.text, -inf, inf))
        turns = self.job.options.get("turns")
        if turns is not None and any(value.value is None for value in self.values.values()):
            self.limit = self.limit or f"the limit of {turns} on {self.job.spec.turn_word}s"
        if solver:
            states, paths = self.stats.states + solver.states, self.stats.transitions + solver.paths
            self.stats = Stats(states, paths, symmetry=solver.symmetry.name.lower())
        self.stats = replace(self.stats, complete=not self.limit)

    def _solve(self, name: str, walker: Walker) -> None:
        goal, contest, solver = walker.goal, walker.contest, walker.solver
        # Where two take turns and every play ends, what one cannot force the other can.
        is_duel = len(goal.sides) == 2 and not (self.slips or contest.has_joint_moves)
        if is_duel and walker.side == {1} and not (solver.met_loops or solver.met_lopsided):
            whole, (least, most) = contest.bottom + contest.top, self._last
            self.values[name] = _value(goal, whole - most, whole - least)
            if whole - most <= least:
                return  # the strategy to print is the other seat's
        start = walker.state(walker.start(self.slips))
        low, high = solver.value_by_halving(start) if contest.has_few_results else solver.value(start)
        self.solved.append((walker, low))
        self._last = Fraction(low), Fraction(high)
        if low != high:
            with suppress(TooCostly, LimitReached):
                if not low <= (exact := exact_value(solver, start, self.job.budget)) <= high:
                    raise EngineFault(f"{name} is exactly {exact}, which is not from {low} to {high}")
                self._last = exact, exact
        self.values[name] = _value(goal, *self._last)


def _value(goal: Goal, low: Fraction | int, high: Fraction | int) -> Value:
    low, high = Fraction(low, goal.scale), Fraction(high, goal.scale)
    if low == high:
        return Value(goal.text, float(low), float(high), low, goal.is_chance)
    below, above = float(low), float(high)
    below = nextafter(below, -inf) if below > low else below
    above = nextafter(above, inf) if above < high else above
    return Value(goal.text, below, above, None, goal.is_chance)


def _notes(job: Job, goals: list[Goal], found: _Figures, slips: int | None) -> list[str]:
    contest = goals[-1].contest  # among rivals if any is
    notes = {
        "Open hands: every player sees all that is hidden, though not what chance will bring. "
        "These are not the odds of real play.": goals[0].hides_something,
        "Each figure is what that seat can force with all the others against it, "
        "so the figures need not add up.": not goals[0].contest.is_team and job.spec.players > 2,
        "Each payoff is what that seat can force with all the others against it.": not contest.is_team
        and goals[0].contest.is_team,
        "In a joint move the seat commits first and the others answer, "
        "so choosing at random might gain it more.": not contest.is_team and contest.has_joint_moves,
        "Winning and the payoff are each played for alone.": len({goal.is_chance for goal in goals}) > 1,
        f"The figures allow for {counted(slips or 0, 'slip')} in a game, at the worst time.": bool(slips),
        f"Each choice is made at random with chance {contest.slip_chance}.": bool(contest.slip_chance),
        "Play can run into an open hole, or round a loop that it very seldom leaves, so the figures "
        "are bounds. They take a hole to be worth no more and no less than some ending.": not found.limit
        and any(value.value is None and value.high - value.low > 1e-12 for value in found.values.values()),
    }
    return [note for note, applies in notes.items() if applies]
