"""Drops tests whose answer is plain from what went before. Slicing can then often drop a whole field.

A status that ends when its player's turn comes is an example: the mover never has it, so the check for
giving it to them twice goes, and that may have been all that read it.
"""

from dataclasses import replace
from typing import NamedTuple

from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr, Var
from ruleslawyer.ir.program import Block, Choose, Each, Finish, If, Label, Leave, Outcome, Program, Set, Stmt

_MOST_FACTS = 64  # each statement looks at them all


class _Fact(NamedTuple):
    """Where `test` holds, the cell has the value."""

    cell: Expr
    value: Expr
    test: Expr = ex.TRUE


# Each fact with the variables that it reads, other than that of its cell.
Facts = dict[_Fact, frozenset[Var]]


def tidied(program: Program) -> Program:
    # Only what is so for the seat that a field points at is carried from step to step. That is as true of a
    # position with its seats relabelled, and what is so for seat 0 is not.
    pointers = [var for var in program.fields if var.holds_seat and var.size == 1 and var.low == 0]
    switches = [
        var
        for var in program.fields
        if var.per_seat and var.size == program.players and var.high == 1 and not var.holds_seat
    ]
    lasting = {
        _Fact(cell, ex.const(var.low))
        for var in switches
        for seat in pointers
        if (cell := ex.load(var, ex.load(seat))).var and seat.high < var.size
    }
    at_first = {
        _Fact(cell, ex.const(var.low))
        for var in (*switches, *pointers)
        for at in range(var.size)
        if (cell := ex.load(var, ex.const(at))).var
    }
    while True:
        tidier = _Tidier(lasting)
        bodies = [
            tidier.body(step.body, {fact: _read(fact) for fact in (lasting if at else at_first)})[0]
            for at, step in enumerate(program.steps)
        ]
        if tidier.lasting == lasting:
            steps = (replace(step, body=body) for step, body in zip(program.steps, bodies, strict=True))
            return replace(program, steps=tuple(steps))
        lasting = tidier.lasting


def _read(fact: _Fact) -> frozenset[Var]:
    return frozenset(var for expr in (*fact.cell.args, fact.value, fact.test) for var, _ in ex.loads(expr))


def _common(one: Facts | None, other: Facts | None) -> Facts | None:
    """None stands for a place that no path gets to."""
    if one is None or other is None:
        return other if one is None else one
    return one if one is other else {fact: read for fact, read in one.items() if fact in other}


def _plainly(expr: Expr, facts: Facts) -> Expr:
    """A cell as the constant, or the seat that it is a copy of, if that is known."""
    if not expr.var:
        return expr
    index = _plainly(expr.args[0], facts)
    for cell in (expr, ex.load(expr.var, index)):
        for fact in facts:
            if fact.cell.var is expr.var and fact.cell == cell and fact.test == ex.TRUE:
                return _plainly(fact.value, facts)
    return expr


class _Tidier:
    def __init__(self, lasting: set[_Fact]) -> None:
        self.lasting = set(lasting)  # less those that some step does not leave true
        self._followed = {var for fact in lasting for var, _ in ex.loads(fact.cell)}
        self._at_exit: dict[Label, Facts | None] = {}

    def body(self, body: list[Stmt], facts: Facts | None) -> tuple[list[Stmt], Facts | None]:
        kept: list[Stmt] = []
        for stmt in body:
            if facts is None:
                break
            statements, facts = self._statement(stmt, facts)
            kept += statements
        return kept, facts

    def _statement(self, stmt: Stmt, facts: Facts) -> tuple[list[Stmt], Facts | None]:
        match stmt:
            case Set():
                return [stmt], self._after(stmt.var, stmt.index, stmt.value, facts)
            case Choose():
                return [stmt], self._after(stmt.pick, ex.ZERO, ex.load(stmt.pick), facts)
            case If():
                return self._branch(stmt, facts)
            case Block():
                body, after = self.body(stmt.body, facts)
                left = self._at_exit.pop(stmt.label, None) if stmt.label else None
                return [replace(stmt, body=body)], _common(after, left)
            case Each():
                # The bodies stay as they are, so that their order still cannot matter.
                return [stmt], self.body([inner for body in stmt.bodies for inner in body], facts)[1]
            case Leave():
                self._at_exit[stmt.label] = _common(self._at_exit.get(stmt.label), facts)
                return [stmt], None
            case Finish():
                if stmt.outcome is Outcome.NEXT:
                    self.lasting = {one for one in self.lasting if _plainly(one.cell, facts) == one.value}
                return [stmt], None
        return [stmt], facts

    def _branch(self, stmt: If, facts: Facts) -> tuple[list[Stmt], Facts | None]:
        if (test := _plainly(stmt.test, facts)).is_const:
            return self.body(stmt.then if test.low else stmt.otherwise, facts)
        noted = None
        match stmt:
            case If(then=[Set(var=var, index=index, value=value)], otherwise=[]) if (
                var.mutable and value.is_const
            ):
                noted = _Fact(ex.load(var, index), value, stmt.test)
        if noted in facts:
            return [], facts
        (then, after), (otherwise, other) = self.body(stmt.then, facts), self.body(stmt.otherwise, facts)
        known = _common(after, other)
        return [If(stmt.test, then, otherwise)], _with(known, noted) if noted and known is not None else known

    def _after(self, var: Var, index: Expr, given: Expr, facts: Facts) -> Facts:
        cell, value = ex.load(var, _plainly(index, facts)), _plainly(given, facts)
        if lost := [
            fact
            for fact, read in facts.items()
            if var in read or (fact.cell.var is var and not _survives(fact, cell, value))
        ]:
            facts = {fact: read for fact, read in facts.items() if fact not in lost}
        is_copy = value.var in self._followed and value.var.holds_seat and not var.stored
        is_of_interest = var in self._followed or (given.var in self._followed and not var.stored)
        return _with(facts, _Fact(cell, value)) if is_of_interest and (value.is_const or is_copy) else facts


def _with(facts: Facts, fact: _Fact) -> Facts:
    read = _read(fact)
    is_kept = fact.cell.var and fact.cell.var not in read and len(facts) < _MOST_FACTS
    return facts | {fact: read} if is_kept else facts


def _survives(fact: _Fact, written: Expr, value: Expr) -> bool:
    """Of a fact about the same variable."""
    places = (*fact.cell.args, *written.args)
    is_elsewhere = len(places) == 2 and all(place.is_const for place in places) and places[0] != places[1]
    return is_elsewhere or (value.is_const and value == fact.value)
