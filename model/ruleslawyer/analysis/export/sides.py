"""Makes a path's picks say who made each: the side that is free to choose, or luck.

Luck is chance, and also every seat that follows a policy. Each pick gets a marker pick just before it.
"""

from collections.abc import Callable, Collection
from dataclasses import replace

from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.program import (
    Choose,
    Flag,
    Mark,
    Measure,
    Picker,
    Picks,
    Program,
    Reward,
    Say,
    Stmt,
    changed,
)

ALL_CHOSEN = Flag("surprise", ("all chosen",))
_LUCK, _SIDE, _UNSEEN, _REVEAL = range(4)


def _changed(program: Program, change: Callable[[Stmt], list[Stmt]]) -> Program:
    return changed(program, change)


def _is_among(seat: ex.Expr, side: Collection[int]) -> ex.Expr:
    return ex.any_of(ex.eq(seat, ex.const(one)) for one in side)


def against_policy(program: Program, side: Collection[int]) -> Program:
    """In a program with menus, has the other seats follow the policy. This comes before slicing."""

    def change(stmt: Stmt) -> list[Stmt]:
        if isinstance(stmt, Say) and stmt.role == "all_chosen":
            return [Mark(ALL_CHOSEN)]
        if not (isinstance(stmt, Choose) and stmt.menu and stmt.menu.seat):
            return [stmt]
        weights, is_free = list(stmt.weights), _is_among(stmt.menu.seat, side)
        for option in stmt.menu.options:
            if option.pick is not None and option.liking:
                weights[option.pick] = ex.ite(is_free, weights[option.pick], option.liking)
        return [replace(stmt, weights=tuple(weights), seat=stmt.menu.seat)]

    return _changed(program, change)


def marked(program: Program, side: Collection[int]) -> Program:
    """Adds a last measure, whose only use is to keep the markers from being sliced away."""

    def kept(choose: Choose) -> list[Stmt]:
        return [choose, Reward(len(program.measures), ex.load(choose.pick))]

    def marker(*weights: ex.Expr) -> list[Stmt]:
        return kept(Choose(ex.Var("marker", 0, _REVEAL), weights, Picker.CHANCE))

    def change(stmt: Stmt) -> list[Stmt]:
        if isinstance(stmt, Mark) and stmt.flag == ALL_CHOSEN:
            return marker(ex.FALSE, ex.FALSE, ex.FALSE, ex.TRUE)
        if not isinstance(stmt, Choose):
            return [stmt]
        is_free = ex.const(stmt.picker is Picker.PLAYER)
        if stmt.seat and len(side) < program.players:
            is_free = _is_among(stmt.seat, side)
        is_joint = bool(stmt.menu and stmt.menu.kind == "joint")
        seen, unseen = (ex.FALSE, ex.negate(is_free)) if is_joint else (ex.negate(is_free), ex.FALSE)
        return [*marker(seen, is_free, unseen, ex.FALSE), *kept(stmt)]

    keeper = Measure("markers", "", 1, 0, 0, once=False, is_chance=False)
    return replace(_changed(program, change), measures=(*program.measures, keeper))


def stretches(picks: Picks) -> list[Picks]:
    """The side's first picks, then luck's, then the side's, and so on. Only the first and last may be empty.

    In a joint move the side comes first, since it must not learn what the others have chosen.
    """
    runs: list[Picks] = [(), ()]
    unseen: Picks = ()
    rest = iter(picks)
    for kind in rest:
        if kind == _REVEAL:
            runs[-1], unseen = runs[-1] + unseen, ()
        elif kind == _UNSEEN:
            unseen += (next(rest),)
        elif kind == _LUCK:
            runs[-1] += (next(rest),)
        elif runs[-1]:
            runs += [(next(rest),), ()]
        else:
            runs[-2] += (next(rest),)
    return runs
