"""Rewrites a program so that an ordinary search tells which kinds of play win, and which meet a hole."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr, Var
from ruleslawyer.ir.program import (
    Block,
    Choose,
    Finish,
    Flag,
    If,
    Mark,
    Outcome,
    Picker,
    Program,
    Reward,
    Set,
    Stmt,
    Symmetry,
    Tally,
    changed,
)

OVERFLOW = Flag("unjudged", ("total",))


def won(kind: int) -> Flag:
    return Flag("met", (str(kind),))


def blocked(kind: int) -> Flag:
    return Flag("broken", (str(kind),))


def _everywhere(program: Program, change: Callable[[Stmt], list[Stmt]]) -> Program:
    return changed(program, change)


def _with_field(program: Program, field: Var, opening: list[Stmt]) -> Program:
    setup, *others = program.steps
    steps = (replace(setup, body=opening + setup.body), *others)
    return replace(program, fields=(*program.fields, field), steps=steps)


def marked(program: Program, seat: int | None, kinds: Sequence[Expr] = (ex.TRUE,)) -> Program:
    """A play of the kind that test k describes raises won(k) if it wins, and blocked(k) at an open hole."""

    def marks(flag: Callable[[int], Flag]) -> list[Stmt]:
        return [If(test, [Mark(flag(kind))]) for kind, test in enumerate(kinds)]

    def change(stmt: Stmt) -> list[Stmt]:
        if isinstance(stmt, Finish) and stmt.result:
            wins = ex.any_of(stmt.result.wins) if seat is None else stmt.result.wins[seat]
            return [If(wins, marks(won)), stmt]
        if isinstance(stmt, Finish) and stmt.outcome is Outcome.STOP:
            return [*marks(blocked), stmt]
        return [stmt]

    symmetry = program.symmetry if seat is None else Symmetry.NONE
    return replace(_everywhere(program, change), symmetry=symmetry)


def counting_turns(program: Program) -> Program:
    """Each turn is rewarded, as a measure after the last."""
    one: list[Stmt] = [Reward(len(program.measures), ex.ONE)]
    steps = tuple(replace(step, body=one + step.body) if step.is_turn else step for step in program.steps)
    return replace(program, steps=steps)


def adding_up(
    program: Program,
    measure: int,
    total: Var,
    *,
    grows: bool,
    to_come: Callable[[int], Expr] = lambda _: ex.ZERO,
) -> Program:
    """Keeps the measure's total in the position.

    One that only grows is of no interest once it is sure to reach the top of the field, and play ends there.
    `to_come` gives the least that a win must still add, from the step with some number.
    Any other raises OVERFLOW where it does not fit.
    """
    so_far, top = ex.load(total), ex.const(total.high)

    def change(stmt: Stmt) -> list[Stmt]:
        if isinstance(stmt, Reward) and stmt.measure == measure:
            new = ex.add(so_far, stmt.amount)
            kept = ex.greatest(ex.least(new, top), ex.const(total.low))
            check: list[Stmt] = [] if grows else [If(ex.ne(new, kept), [Mark(OVERFLOW)])]
            return [Block([*check, Set(total, ex.ZERO, kept)], tally=Tally(total, ex.ZERO, "add"))]
        if isinstance(stmt, Finish) and stmt.outcome is Outcome.NEXT and grows:
            return [If(ex.le(top, ex.add(so_far, to_come(stmt.step))), [Finish(Outcome.END)]), stmt]
        return [stmt]

    return _with_field(_everywhere(program, change), total, [Set(total, ex.ZERO, ex.ZERO)])


def without_rewards(program: Program) -> Program:
    return replace(_everywhere(program, lambda stmt: [] if isinstance(stmt, Reward) else [stmt]), measures=())


def choosing_values(program: Program, candidates: Sequence[Mapping[str, int]], which: Var) -> Program:
    """The set-up picks one of the candidates for the parameters that were left open, and keeps its number."""
    pick = Var("candidate", 0, len(candidates) - 1)
    opening: list[Stmt] = [
        Choose(pick, (ex.ONE,) * len(candidates), Picker.CHANCE),
        Set(which, ex.ZERO, ex.load(pick)),
    ]
    for symbol in program.symbols:
        values = [ex.const(candidate[symbol.name]) for candidate in candidates]
        opening.append(Set(symbol, ex.ZERO, ex.select(ex.load(pick), values)))
    return replace(_with_field(program, which, opening), symbols=())
