"""The measures under a fixed policy. A play that meets an open hole or a limit widens the bounds."""

import ast
from collections.abc import Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from math import inf
from typing import NamedTuple

from ruleslawyer.analysis.exact import Exact, TooCostly, solve
from ruleslawyer.analysis.job import Job
from ruleslawyer.budget import LimitReached
from ruleslawyer.errors import BadInput, suggestion
from ruleslawyer.interpreter.machine import paths
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.odds import Edge, Tally
from ruleslawyer.ir.program import Finish, If, Measure, Outcome, Position, Program, Set, Stmt, Symmetry
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.lowering.declarations import policy_name
from ruleslawyer.lowering.policies import NO_SLIPS, SOLVED, following
from ruleslawyer.lowering.steps import Lowered
from ruleslawyer.results import Stats, Value

_DEEP = 48  # steps


class Effort(NamedTuple):
    fractions: bool = True  # without, they are worked out only where they are the quicker way
    paths: int = 400_000  # the most for fractions
    states: float = inf
    negligible: float = 0.0  # very long plays with less chance than this in all are left to the bounds
    patience: int = 1_000_000  # the positions to push before a deep game is tried from the end


@dataclass(frozen=True)
class Odds:
    values: dict[str, Value]
    stats: Stats
    undecided: float  # the chance that a play meets an open hole, or the limit on turns
    limit: str = ""
    running: float = 0.0  # the chance that a play goes on past what was followed
    notes: tuple[str, ...] = ()
    doubts: tuple[str, ...] = ()  # of a simulation: what was left undecided, and why


def checked_policy(job: Job, typed: str, also: Sequence[str] = ()) -> str:
    """A fixed policy, or one for each seat with commas. `also` is what else the command would have taken."""
    spec, names = job.spec, [policy_name(part) for part in typed.split(",")]
    for name, part in zip(names, typed.split(","), strict=True):
        if name in spec.policy_names:
            continue
        known = list(dict.fromkeys([*spec.policy_names, *also]))
        if name in SOLVED:
            who = "one seat cannot follow it" if also else "only 'odds' and 'sweep' take it"
            fixed = ", ".join(spec.policy_names)
            raise BadInput(f"'{name}' is not a fixed policy, so {who}. The fixed ones are: {fixed}.")
        hint = f"{suggestion(name, known)} It has: {', '.join(known)}.".strip()
        raise BadInput(f"{spec.title} has no policy '{part.strip()}'. {hint}")
    if len(names) not in (1, spec.players):
        raise BadInput(f"give one policy, or one for each of the {spec.players} seats, not {len(names)}")
    return names[0] if len(set(names)) == 1 else ",".join(names)


def work_out(job: Job, policy: str, *, fractions: bool = True, slip_chance: Fraction = NO_SLIPS) -> Odds:
    program = with_unrewarded(job, program_for(job, following(policy, slip_chance)))
    return weighed(job, program, Effort(fractions))


def lowered_for(job: Job, purpose: Purpose) -> Lowered:
    return job.lowered(replace(purpose, fold=job.engine != "interpreter"))


def program_for(job: Job, purpose: Purpose) -> Program:
    """That of `lowered_for`, with as much symmetry as the options allow."""
    return job.lowered(purpose).program if job.engine == "interpreter" else job.reducible(purpose)


def weighed(job: Job, program: Program, effort: Effort) -> Odds:
    """The measures of a strict program whose choices are weighted."""
    turns = job.options.get("turns")
    if job.engine == "interpreter":
        odds = _interpreted(job, cut_after(program, turns))
    else:
        odds = _pushed(job, cut_after(program, turns), effort)
    is_loose = any(value.value is None and value.low == -inf for value in odds.values.values())
    if is_loose and not (odds.undecided or odds.limit):
        return replace(odds, limit="a loop in which a measure has no bound")
    if turns is not None and odds.undecided and not odds.limit:
        limit = f"the limit of {turns} on {job.spec.turn_word}s"
        return replace(odds, limit=limit, stats=replace(odds.stats, complete=False, turns_covered=turns))
    return odds


def cut_after(program: Program, turns: int | None) -> Program:
    if turns is None:
        return program
    taken = ex.Var("turns taken", 0, min(turns, 2**32), stored=True)
    count: list[Stmt] = [
        If(ex.eq(ex.load(taken), ex.const(taken.high)), [Finish(Outcome.STOP)]),
        Set(taken, ex.ZERO, ex.add(ex.load(taken), ex.ONE)),
    ]
    steps = tuple(replace(step, body=count + step.body) if step.is_turn else step for step in program.steps)
    return replace(program, fields=(*program.fields, taken), steps=steps)


def _nothing_known(program: Program) -> Tally:
    return Tally([0.0] * len(program.measures), 0.0, 1.0)


def _pushed(job: Job, program: Program, effort: Effort, *, seats_in_order: bool = False) -> Odds:
    from ruleslawyer.explore.pushing import Pusher

    tally, stats, limit = _nothing_known(program), Stats(), ""
    patience: float = effort.patience
    try:
        pusher, tried_fractions = Pusher(program, job.budget, in_stages=not seats_in_order), False
        with closing(pusher.layers()) as layers:
            for depth, tally in enumerate(layers):
                if pusher.is_cut_short and not seats_in_order:
                    layers.close()
                    return _pushed(job, replace(program, symmetry=Symmetry.NONE), effort, seats_in_order=True)
                stats = Stats(pusher.states, pusher.transitions, symmetry=pusher.symmetry.name.lower())
                if pusher.states > effort.states:
                    raise LimitReached(f"the limit of {effort.states:,.0f} positions")
                if depth >= 4 * _DEEP and tally.running < effort.negligible:
                    return _from_tally(job, program, tally, replace(stats, complete=True), "")
                if depth >= _DEEP and pusher.states > patience and tally.running:
                    patience = inf
                    if odds := _from_the_end(job, program):
                        return odds
                is_small = pusher.widest < 20_000 if pusher.loops else pusher.transitions < 2 * effort.paths
                if (
                    (pusher.loops or (effort.fractions and not tally.running))
                    and is_small
                    and not tried_fractions
                ):
                    tried_fractions = True
                    with suppress(TooCostly, OverflowError, LimitReached):
                        if tally.running:
                            start, edges = tuple(pusher.start.tolist()), pusher.edges()
                            exact = solve(start, edges, len(program.measures), job.budget, effort.paths)
                        else:
                            exact = Exact(pusher.exact_sums(), set(), stats.states, stats.transitions)
                        return _from_fractions(job, program, exact, stats)
        limit = "" if pusher.settled else "the limit on how often a loop is followed"
    except LimitReached as reached:
        limit = str(reached)
    return _from_tally(job, program, tally, replace(stats, complete=not limit), limit)


def _from_the_end(job: Job, program: Program) -> Odds | None:
    from ruleslawyer.analysis.backwards import from_the_end

    if not (found := from_the_end(program, job.budget)):
        return None
    values = {
        measure.name: _value(measure, 0.0, bounds, unseen(job, measure, found.stopped))
        for measure, bounds in zip(program.measures, found.sums, strict=True)
    }
    gap = max((high - low for low, high in found.sums), default=0.0)
    return Odds(values, found.stats, found.stopped, running=gap)


def _interpreted(job: Job, program: Program) -> Odds:
    try:
        exact = solve(program.start(), partial(_edges, program), len(program.measures), job.budget, inf)
    except (LimitReached, TooCostly) as reached:
        limit = str(reached) or "the limit on the length of a fraction"
        return _from_tally(job, program, _nothing_known(program), Stats(engine="interpreter"), limit)
    return _from_fractions(job, program, exact, Stats(exact.states, exact.paths, engine="interpreter"))


def _edges(program: Program, position: Position) -> Iterator[Edge[Position]]:
    for path in paths(program, position):
        rewards = [
            sum(amount for own, amount in path.rewards if own == at) for at in range(len(program.measures))
        ]
        following = path.position if path.outcome is Outcome.NEXT else None
        yield Edge(*path.chance.as_integer_ratio(), rewards, following, path.outcome is Outcome.STOP)


def _could_add(measure: Measure, chance: float, low: float, high: float) -> tuple[float, float]:
    """The least and most that plays with this chance in all could add, if one reward is from low to high."""
    if not chance:
        return 0.0, 0.0
    if measure.once:
        return chance * low, chance * high
    return -inf if low < 0 else 0.0, inf if high > 0 else 0.0


def unseen(job: Job, measure: Measure, chance: float) -> tuple[float, float]:
    """Code behind a sure hole is never lowered, so here only the measure's own text bounds a reward."""
    if measure.is_chance:
        return _could_add(measure, chance, 0, measure.scale)
    return _could_add(measure, chance, 0 if never_negative(job, measure) else -inf, inf)


def never_negative(job: Job, measure: Measure) -> bool:
    """Even behind a hole. The measures that the analysis adds for itself all count things."""
    declared = (one for one in job.spec.measures if one.name == measure.name.partition("[")[0])
    nodes = (node for one in declared for node in ast.walk(one.function.node))
    returned = (node.value for node in nodes if isinstance(node, ast.Return))
    # A number that is written out has no sign.
    return measure.is_chance or all(isinstance(node, ast.Constant | ast.Compare | None) for node in returned)


def with_unrewarded(job: Job, program: Program) -> Program:
    named = {measure.name.partition("[")[0] for measure in program.measures}
    others = (one for one in job.spec.measures if one.name not in named)
    zeros = (Measure(one.name, one.text, 1, 0, 0, once=False, is_chance=False) for one in others)
    return replace(program, measures=(*program.measures, *zeros))


def _value(measure: Measure, total: float, *more: tuple[float, float]) -> Value:
    low, high = ((total + sum(pair[side] for pair in more)) / measure.scale for side in (0, 1))
    if measure.is_chance:
        low, high = min(low, 1.0), min(high, 1.0)
    return Value(measure.text, low, high, is_chance=measure.is_chance)


def _from_tally(job: Job, program: Program, tally: Tally, stats: Stats, limit: str) -> Odds:
    values = {}
    for at, measure in enumerate(program.measures):
        low, high = unseen(job, measure, tally.running)
        if tally.tails and not tally.stopped_tail:
            low, high = _could_add(measure, tally.running, measure.low, measure.high)
            if measure.low == 0 or measure.high == 0:
                low, high = max(low, -abs(tally.tails[at])), min(high, abs(tally.tails[at]))
        values[measure.name] = _value(
            measure, tally.sums[at], unseen(job, measure, tally.stopped), (low, high)
        )
    return Odds(values, stats, tally.stopped, limit, tally.running)


def _from_fractions(job: Job, program: Program, exact: Exact, stats: Stats) -> Odds:
    values, stopped = {}, exact.sums[-1]
    for at, measure in enumerate(program.measures):
        if stopped or at in exact.unbounded:
            at_holes = unseen(job, measure, max(float(stopped), 5e-324) if stopped else 0.0)
            for_ever = _could_add(measure, at in exact.unbounded, measure.low, measure.high)
            values[measure.name] = _value(measure, float(exact.sums[at]), at_holes, for_ever)
        else:
            fraction = exact.sums[at] / measure.scale
            values[measure.name] = Value(
                measure.text, float(fraction), float(fraction), fraction, measure.is_chance
            )
    return Odds(values, replace(stats, complete=True), float(stopped))
