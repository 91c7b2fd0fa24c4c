"""Takes a joint move seat by seat, so that equal part-made moves are merged.

Four players with nine choices each make 6,561 joint moves from a position. Where what follows only
folds each player's choice into that player's own fields and into running totals, the same positions
are reached through four steps of nine.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.effects import commute, effects, order_free
from ruleslawyer.ir.expr import Expr, Var
from ruleslawyer.ir.program import (
    Choose,
    Each,
    Finish,
    Mark,
    Outcome,
    Program,
    Set,
    Step,
    Stmt,
    operands,
    walk,
)
from ruleslawyer.ir.slicing import sliced


def staged(program: Program) -> Program:
    """The program must have been sliced, so that nothing but what matters stands in the way."""
    for index in range(1, len(program.steps)):
        for split in reversed(list(_splits(program.steps[index].body))):
            if cut := _cut(program, index, *split):
                program = cut
                break
    return program


def _splits(body: list[Stmt]) -> Iterator[tuple[list[Stmt], list[list[Stmt]], list[Stmt]]]:
    """The step as what comes before, one part for each seat, and what comes after.

    Each split has one more of the loops over seats fused into the parts than the last.
    """
    joints = (at for at, stmt in enumerate(body) if isinstance(stmt, Each) and stmt.joint and stmt.by_seat)
    start = next(joints, len(body))
    before, parts, passed = body[:start], list[list[Stmt]](), list[Stmt]()
    for at, stmt in enumerate(body[start:], start):
        if isinstance(stmt, Each) and stmt.by_seat:
            parts = (
                [part + more for part, more in zip(parts, stmt.bodies, strict=True)] if parts else stmt.bodies
            )
            own = effects([stmt])
            if not order_free(parts) or not commute(own, effects(passed)) or (passed and own.finishes):
                return
            yield before, parts, passed + body[at + 1 :]
        elif (
            isinstance(stmt, Set)
            and stmt.var.mutable
            and stmt.value.is_const
            and not _touches(body[start:at], stmt.var)
        ):
            before = [*before, stmt]  # a running total starts
        elif isinstance(stmt, Set | Mark):
            passed.append(stmt)
        else:
            return


def _touches(body: list[Stmt], var: Var) -> bool:
    found = effects(body)
    return (var, 0) in found.reads | found.changed()


def _cut(
    program: Program, index: int, before: list[Stmt], parts: list[list[Stmt]], after: list[Stmt]
) -> Program | None:
    if len(parts) < 2 or any(
        isinstance(stmt, Choose) and stmt.blame for stmt in walk(program.steps[index].body)
    ):
        return None
    # Only running totals may cross from one seat's part to the next: they belong to no seat.
    started = {stmt.var for stmt in before if isinstance(stmt, Set) and stmt.var.mutable}
    pieces = [before + parts[0], *parts[1:-1], parts[-1] + after]
    written = [{var for var, _ in effects(piece).changed() if not var.stored} for piece in pieces]
    carried = {
        var
        for at, piece in enumerate(pieces)
        for stmt in walk(piece)
        for expr in operands(stmt)
        for var, _ in ex.loads(expr)
        if any(var in earlier for earlier in written[:at])
    }
    if not carried <= started:
        return None
    totals = sorted(carried, key=lambda var: var.name)
    caps = [cap for var in totals if (cap := _cap(var, parts, after))]
    step, first_new = program.steps[index], len(program.steps)
    bodies = [
        [*piece, *caps, Finish(Outcome.NEXT, first_new + at)] for at, piece in enumerate(pieces[:-1])
    ] + pieces[-1:]
    steps = [*program.steps[:index], replace(step, body=bodies[0]), *program.steps[index + 1 :]]
    steps += (Step(step.name, body, False, done) for done, body in enumerate(bodies) if done)
    return sliced(
        replace(program, fields=(*program.fields, *totals), steps=tuple(steps)), lambda _: True
    ).program


def _cap(total: Var, parts: list[list[Stmt]], after: list[Stmt]) -> Set | None:
    """A total that only grows, and is only compared, need not grow past what it is compared with."""
    so_far = ex.load(total)
    for stmt in walk([stmt for part in parts for stmt in part]):
        if isinstance(stmt, Set) and stmt.var is total:
            others = [arg for arg in stmt.value.args if arg != so_far]
            if stmt.value != so_far and not (
                stmt.value.op == "add" and len(others) == 1 and others[0].low >= 0
            ):
                return None
        elif any(var is total for expr in operands(stmt) for var, _ in ex.loads(expr)):
            return None
    unsettled = {var for part in parts for var, _ in effects(part).changed()}
    times_set = Counter(stmt.var for stmt in walk(after) if isinstance(stmt, Set))
    known: dict[Var, Expr] = {}
    bounds: dict[Expr, None] = {}
    for stmt in walk(after):
        for expr in operands(stmt):
            for other in _compared_with(expr, so_far):
                if other is None:
                    return None
                bounds[_early(other, known, unsettled) or ex.const(other.high)] = None
        if isinstance(stmt, Set):
            if stmt.var is total:
                return None
            unsettled.add(stmt.var)
            if stmt in after and times_set[stmt.var] == 1 and not stmt.var.stored:
                known |= {stmt.var: value} if (value := _early(stmt.value, known, unsettled)) else {}
    cap = ex.const(total.low)
    for bound in bounds:
        cap = ex.greatest(cap, ex.add(bound if len(bounds) <= 8 else ex.const(bound.high), ex.ONE))
    return Set(total, ex.ZERO, ex.least(so_far, cap))


def _compared_with(expr: Expr, total: Expr) -> list[Expr | None]:
    """The other side of each comparison with the total, and None for each use of another kind."""
    if expr == total:
        return [None]
    if expr.op in ("eq", "lt") and total in expr.args:
        other = expr.args[expr.args[0] == total]
        return [other, *_compared_with(other, total)]
    return [other for arg in expr.args for other in _compared_with(arg, total)]


def _early(expr: Expr, known: dict[Var, Expr], unsettled: set[Var]) -> Expr | None:
    """The same value in terms of the position before the joint move, if there is such a thing."""
    if expr.var in known:
        return known[expr.var]
    if expr.var and (expr.var in unsettled or not expr.var.stored):
        return None
    args = [early for arg in expr.args if (early := _early(arg, known, unsettled))]
    size = 1 + sum(arg.size for arg in args)
    return expr._replace(args=tuple(args), size=size) if len(args) == len(expr.args) and size < 64 else None
