"""Changes to a lowered program, for questions that its own measures do not answer."""

from collections.abc import Callable, Iterable
from dataclasses import replace

from ruleslawyer.ir.program import Finish, Measure, Program, Result, Reward, Stmt, changed


def at_the_end(program: Program, more: Callable[[Result], list[Stmt]]) -> Program:
    def change(stmt: Stmt) -> list[Stmt]:
        return [*more(stmt.result), stmt] if isinstance(stmt, Finish) and stmt.result else [stmt]

    return changed(program, change)


def with_measures(program: Program, names: Iterable[str], like: Measure) -> tuple[Program, int]:
    """Also gives the index of the first of them."""
    measures = (*program.measures, *(replace(like, name=name) for name in names))
    return replace(program, measures=measures), len(program.measures)


def only_measures(program: Program, is_kept: Callable[[Measure], bool]) -> Program:
    kept = [at for at, measure in enumerate(program.measures) if is_kept(measure)]
    places = {old: new for new, old in enumerate(kept)}

    def change(stmt: Stmt) -> list[Stmt]:
        if not isinstance(stmt, Reward):
            return [stmt]
        return [Reward(places[stmt.measure], stmt.amount)] if stmt.measure in places else []

    return replace(changed(program, change), measures=tuple(program.measures[at] for at in kept))
