"""Rewrites a game so that its position says which players have played alike.

Those who have form a group, and each seat keeps the size of its own. The members of a group have the same
fields, so once the seats are sorted, cutting the row by these sizes gives the groups back.
"""

from collections.abc import Callable
from dataclasses import replace

from ruleslawyer.analysis.odds import cut_after
from ruleslawyer.explore.listing import DECIDING, KEPT, PICKED, WON
from ruleslawyer.explore.staging import staged
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr, Var
from ruleslawyer.ir.program import (
    Choose,
    Each,
    Finish,
    Outcome,
    Picker,
    Program,
    Result,
    Reward,
    Set,
    Step,
    Stmt,
    changed,
    rewritten,
    walk,
)
from ruleslawyer.ir.slicing import sliced


def all_win(result: Result) -> Expr:
    return ex.all_of(result.wins)


def with_goal(program: Program, goal: Callable[[Result], Expr]) -> Program:
    def rewarded(stmt: Stmt) -> list[Stmt]:
        return [Reward(WON, goal(stmt.result)), stmt] if isinstance(stmt, Finish) and stmt.result else [stmt]

    return changed(program, rewarded)


def within_steps(program: Program, most: int) -> Program:
    """Play stops, as at a hole, that many steps after the set-up."""
    setup, *steps = program.steps
    return cut_after(replace(program, steps=(setup, *(replace(step, is_turn=True) for step in steps))), most)


def seat_by_seat(program: Program) -> Program:
    """For asking what can happen at all, where neither groups nor chances matter."""
    return staged(sliced(program, lambda _: False).program)


def group_sizes(players: int) -> Var:
    return Var("group size", 1, players, players, stored=True, per_seat=True)


def with_groups(program: Program, sizes: Var, *, as_one: bool) -> Program:
    """Groups split by what their members pick. With `as_one`, they all pick the same."""
    seats = range(program.players)
    everyone: list[Stmt] = [Set(sizes, ex.const(seat), ex.const(program.players)) for seat in seats]
    bodies = (_Grouping(step, sizes, as_one).body() for step in program.steps)
    setup, *steps = (replace(step, body=body) for step, body in zip(program.steps, bodies, strict=True))
    setup = replace(setup, body=everyone + setup.body)
    return replace(program, fields=(*program.fields, sizes), steps=(setup, *steps))


class _Grouping:
    def __init__(self, step: Step, sizes: Var, as_one: bool) -> None:
        self._step, self._sizes, self._as_one = step, sizes, as_one
        self._seats = range(sizes.size)
        most = max((len(stmt.weights) for stmt in walk(step.body) if isinstance(stmt, Choose)), default=1)
        self._heads = [Var(f"first of group {seat}", 0, seat) for seat in self._seats]
        self._picks = [Var(f"picked by {seat}", 0, most, mutable=True) for seat in self._seats]  # 0 for none
        self._joint = {
            inner: seat
            for stmt in walk(step.body)
            if isinstance(stmt, Each) and stmt.joint
            for seat, body in enumerate(stmt.bodies)
            for inner in walk(body)
        }

    def body(self) -> list[Stmt]:
        opening: list[Stmt] = [Set(pick, ex.ZERO, ex.ZERO) for pick in self._picks]
        opening.append(Reward(KEPT, ex.load(self._sizes)))
        for seat in self._seats[1:]:
            head, size = ex.load(self._heads[seat - 1]), ex.load(self._sizes, ex.const(seat - 1))
            has_room = ex.lt(ex.const(seat), ex.add(head, size))
            opening.append(Set(self._heads[seat], ex.ZERO, ex.ite(has_room, head, ex.const(seat))))
        return opening + rewritten(self._step.body, self._changed)

    def _changed(self, stmt: Stmt) -> list[Stmt]:
        match stmt:
            case Each(joint=True):
                return [Reward(DECIDING, ex.ZERO), stmt]
            case Choose(picker=Picker.PLAYER):
                return self._decision(stmt)
            case Choose():
                return [stmt, Reward(KEPT, ex.load(stmt.pick))]
            case Finish():
                told = (Reward(PICKED + seat, ex.load(self._picks[seat])) for seat in self._seats)
                splits = stmt.outcome is Outcome.NEXT and not self._as_one and self._joint
                return [*told, *(map(self._new_size, self._seats) if splits else ()), stmt]
        return [stmt]

    def _decision(self, choose: Choose) -> list[Stmt]:
        assert choose.seat
        picked = ex.add(ex.load(choose.pick), ex.ONE)
        if (seat := self._joint.get(choose)) is None:
            notes = (
                Set(pick, ex.ZERO, ex.ite(ex.eq(choose.seat, ex.const(seat)), picked, ex.ZERO))
                for seat, pick in enumerate(self._picks)
            )
            return [Reward(DECIDING, ex.ZERO), choose, *notes]
        if self._as_one and seat:
            leads, last = ex.eq(ex.load(self._heads[seat]), ex.const(seat)), ex.load(self._picks[seat - 1])
            weights = (
                ex.both(weight, ex.either(leads, ex.eq(last, ex.const(at))))
                for at, weight in enumerate(choose.weights, 1)
            )
            choose = replace(choose, weights=tuple(weights))
        return [choose, Set(self._picks[seat], ex.ZERO, picked)]

    def _new_size(self, seat: int) -> Stmt:
        def alike(other: int) -> Expr:
            pairs = (self._heads, self._picks)
            return ex.all_of(ex.eq(ex.load(own[seat]), ex.load(own[other])) for own in pairs)

        others = ex.total(alike(other) for other in self._seats if other != seat)
        return Set(self._sizes, ex.const(seat), ex.add(others, ex.ONE))
