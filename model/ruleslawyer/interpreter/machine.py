"""Runs one step of a program from one position, along one path or along all of them."""

import operator
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from fractions import Fraction
from typing import NamedTuple

from ruleslawyer.errors import EngineFault
from ruleslawyer.ir.expr import Expr, Var
from ruleslawyer.ir.program import (
    Block,
    Choose,
    Each,
    Finish,
    Flag,
    If,
    Label,
    Leave,
    Mark,
    Outcome,
    Picks,
    Position,
    Program,
    Reward,
    Route,
    Say,
    Set,
    Stmt,
)

_OPERATIONS: dict[str, Callable[[int, int], int]] = {
    "add": operator.add, "sub": operator.sub, "mul": operator.mul, "div": operator.floordiv,
    "mod": operator.mod, "min": min, "max": max, "eq": operator.eq, "lt": operator.lt,
    "and": operator.and_, "or": operator.or_,
}  # fmt: skip

Cells = dict[Var, tuple[int, ...]]


def value_of(expr: Expr, cells: Cells) -> int:
    op, args = expr.op, expr.args
    if op == "const":
        return expr.low
    first = value_of(args[0], cells)
    if var := expr.var:
        return cells[var][first] if var in cells else var.low
    if op == "ite":
        return value_of(args[1 if first else 2], cells)
    if op == "not":
        return 1 - first
    if op == "lookup":
        return expr.table[first]
    return int(_OPERATIONS[op](first, value_of(args[1], cells)))


class Told(NamedTuple):
    say: Say
    cells: Cells  # as they were when it was said


@dataclass
class Path:
    """One way through a step."""

    picks: Picks = ()
    flags: frozenset[Flag] = frozenset()
    chance: Fraction = Fraction(1)
    rewards: tuple[tuple[int, int], ...] = ()  # the measure, and the amount
    told: tuple[Told, ...] = ()
    first_decision: int | None = None  # how many picks come before the one from which a trap is judged
    outcome: Outcome = Outcome.STOP
    blame: int = 0
    position: Position = field(default=Position(0, ()))


class _Rest(NamedTuple):
    """What remains to be run: the statements of `body` from `at` on, and then `outer`."""

    body: list[Stmt]
    at: int
    outer: "_Rest | None"
    label: Label | None = None


def paths(program: Program, position: Position, only: Picks | None = None) -> Iterator[Path]:
    """Every path through the position's step in the order of the picks, or the one that makes `only`."""
    cells = dict(zip(program.fields, position.cells, strict=True))
    pending = [(_Rest(program.steps[position.step].body, 0, None), cells, Path())]
    while pending:
        rest, cells, path = pending.pop()
        stmt, rest = _run_on(rest, cells, path, telling=only is not None)
        if isinstance(stmt, Finish):
            path.outcome, path.blame = stmt.outcome, value_of(stmt.blame, cells)
            path.position = Position(stmt.step, tuple(cells[var] for var in program.fields))
            yield path
            continue
        weights = [value_of(weight, cells) for weight in stmt.weights]
        if min(weights) < 0 or not any(weights):
            raise EngineFault(f"a choice has the weights {weights}")
        if stmt.blame:
            path.first_decision = len(path.picks)
        for pick in reversed(range(len(weights))):
            picks = (*path.picks, pick)
            if weights[pick] and (only is None or only[: len(picks)] == picks):
                chance = path.chance * Fraction(weights[pick], sum(weights))
                pending.append(
                    (rest, cells | {stmt.pick: (pick,)}, replace(path, picks=picks, chance=chance))
                )


def _run_on(rest: _Rest | None, cells: Cells, path: Path, *, telling: bool) -> tuple[Choose | Finish, _Rest]:
    """Runs up to the next choice or the finish."""
    while rest:
        body, start, outer, label = rest
        rest = outer
        for at in range(start, len(body)):
            stmt = body[at]
            if isinstance(stmt, Set):
                _set(stmt, cells)
            elif isinstance(stmt, Mark):
                path.flags |= {stmt.flag}
            elif isinstance(stmt, Reward):
                path.rewards += ((stmt.measure, value_of(stmt.amount, cells)),)
            elif isinstance(stmt, Say):
                path.told += (Told(stmt, dict(cells)),) if telling else ()
            else:
                after = _Rest(body, at + 1, outer, label)
                if isinstance(stmt, Choose | Finish):
                    return stmt, after
                rest = _entering(stmt, cells, after)
                break
    raise EngineFault("a step ran past its end")


def _entering(stmt: If | Block | Each | Leave, cells: Cells, after: _Rest) -> _Rest | None:
    match stmt:
        case If():
            return _Rest(stmt.then if value_of(stmt.test, cells) else stmt.otherwise, 0, after)
        case Block():
            return _Rest(stmt.body, 0, after, stmt.label)
        case Each():
            return _Rest([inner for body in stmt.bodies for inner in body], 0, after)
        case Leave():
            rest: _Rest | None = after
            while rest and rest.label is not stmt.label:
                rest = rest.outer
            return rest and rest.outer


def _set(stmt: Set, cells: Cells) -> None:
    var, at, value = stmt.var, value_of(stmt.index, cells), value_of(stmt.value, cells)
    if not (0 <= at < var.size and var.low <= value <= var.high_at(at)):
        raise EngineFault(f"{var.name}[{at}] cannot be {value}")
    cells[var] = (*cells[var][:at], value, *cells[var][at + 1 :]) if var.size > 1 else (value,)


def trace(program: Program, position: Position) -> Iterator[tuple[Stmt, Cells]]:
    """Each statement on one path, just before it runs. At a Choose, the caller puts its pick in the cells."""
    cells = dict(zip(program.fields, position.cells, strict=True))
    rest: _Rest | None = _Rest(program.steps[position.step].body, 0, None)
    while rest:
        if rest.at == len(rest.body):
            rest = rest.outer
            continue
        stmt, rest = rest.body[rest.at], _Rest(rest.body, rest.at + 1, rest.outer, rest.label)
        yield stmt, cells
        if isinstance(stmt, Finish):
            return
        if isinstance(stmt, Set):
            _set(stmt, cells)
        elif isinstance(stmt, If | Block | Each | Leave):
            rest = _entering(stmt, cells, rest)
    raise EngineFault("a step ran past its end")


def replay(program: Program, route: Route) -> list[tuple[Position, Path]]:
    """Each step of a play: the position that it starts from, and the path that it takes."""
    position, steps = program.start(), list[tuple[Position, Path]]()
    for picks in route:
        path = next(paths(program, position, picks), None)
        if not path or path.picks != picks or (steps and steps[-1][1].outcome is not Outcome.NEXT):
            raise EngineFault(f"the interpreter cannot follow step {len(steps)} of the play {route}")
        steps.append((position, path))
        position = path.position
    return steps


def traps(program: Program, found: list[Path]) -> dict[Flag, Picks]:
    """The traps among all the paths from one position, each with one of its lines."""
    lines: dict[Picks, list[Path]] = {}
    for path in found:
        if path.first_decision is not None and path.outcome is not Outcome.DROP:
            lines.setdefault(path.picks[: path.first_decision], []).append(path)
    trapped: dict[Flag, Picks] = {}
    for group in lines.values():
        if all(path.blame for path in group):
            trapped.setdefault(program.trap(sum({path.blame for path in group})), group[0].picks)
    return trapped
