"""One step of a program as formulas over the position that it starts from and the picks made in it."""

from dataclasses import dataclass, field
from typing import Any

import z3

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
    Picker,
    Program,
    Set,
    Stmt,
    operands,
    walk,
)

Term = Any
Cells = dict[Var, list[Term]]


@dataclass
class Flow:
    """The paths that reach one point of the code."""

    reached: Term
    cells: Cells


@dataclass
class Run:
    """What a body does. The formulas mean something only for picks that satisfy `valid`."""

    valid: list[Term] = field(default_factory=list)
    picks: list[tuple[Term, Term, Picker]] = field(default_factory=list)  # whether it is made, and what it is
    flags: dict[Flag, list[Term]] = field(default_factory=dict)  # each way of being raised
    finishes: list[tuple[Finish, Flow]] = field(default_factory=list)


class Translator:
    """Numbers are signed bit-vectors too wide to overflow, or with `integers`, whole numbers.

    Both are exact. Bits suit the search for a play. Whole numbers suit a sum that must stay the same,
    which is one line of algebra and yet takes minutes to prove adder by adder.
    """

    def __init__(self, program: Program, *, integers: bool) -> None:
        self.program, self.z3, self.integers = program, z3.Context(), integers
        self.sort = (
            z3.IntSort(self.z3) if integers else z3.BitVecSort(_largest(program).bit_length() + 1, self.z3)
        )
        self.true, self.false = z3.BoolVal(True, self.z3), z3.BoolVal(False, self.z3)
        self._constants: dict[int, Term] = {}
        self._names = 0

    def constant(self, value: int) -> Term:
        if value not in self._constants:
            self._constants[value] = self.sort.cast(value)
        return self._constants[value]

    def fresh(self, name: str) -> Term:
        self._names += 1
        return z3.Const(f"{name}!{self._names}", self.sort)

    def any_of(self, terms: list[Term]) -> Term:
        return z3.Or(terms) if len(terms) > 1 else terms[0] if terms else self.false

    def all_of(self, terms: list[Term]) -> Term:
        return z3.And(terms) if len(terms) > 1 else terms[0] if terms else self.true

    def as_number(self, term: Term) -> Term:
        return z3.If(term, self.constant(1), self.constant(0)) if isinstance(term, z3.BoolRef) else term

    def as_test(self, term: Term) -> Term:
        return term if isinstance(term, z3.BoolRef) else term != self.constant(0)

    def _either(self, test: Term, a: Term, b: Term) -> Term:
        if a is b:
            return a
        if isinstance(a, z3.BoolRef) and isinstance(b, z3.BoolRef):
            return z3.If(test, a, b)
        return z3.If(test, self.as_number(a), self.as_number(b))

    def _select(self, index: Term, first: int, terms: list[Term]) -> Term:
        result = terms[-1]
        for at in reversed(range(len(terms) - 1)):
            result = self._either(index == self.constant(first + at), terms[at], result)
        return result

    def term(self, expr: Expr, cells: Cells) -> Term:
        """A Bool for a test, and a number for anything else."""
        if expr.is_const:
            return self.constant(expr.low)
        if expr.var:
            held, index = cells.get(expr.var) or [self.constant(expr.var.low)], expr.args[0]
            if index.is_const:
                return held[index.low]
            return self._select(
                self.as_number(self.term(index, cells)), index.low, held[index.low : index.high + 1]
            )
        args = [self.term(arg, cells) for arg in expr.args]
        match expr.op:
            case "not":
                return z3.Not(self.as_test(args[0]))
            case "and" | "or":
                return (z3.And if expr.op == "and" else z3.Or)(*map(self.as_test, args))
            case "ite":
                return self._either(self.as_test(args[0]), args[1], args[2])
            case "lookup":
                return self._select(self.as_number(args[0]), 0, list(map(self.constant, expr.table)))
        return _arithmetic(expr.op, *map(self.as_number, args))

    def run(self, body: list[Stmt], start: Flow, into: Run) -> None:
        self._body(body, Flow(start.reached, dict(start.cells)), into, {})

    def merged(self, flows: list[Flow], tests: list[Term] | None = None) -> Flow | None:
        """The flows never overlap. `tests` may tell them apart more simply than their conditions do."""
        if len(flows) <= 1:
            return flows[0] if flows else None
        cells = dict(flows[-1].cells)
        for flow, test in zip(flows[:-1], tests or [flow.reached for flow in flows], strict=False):
            for var, terms in flow.cells.items():
                if var not in cells:
                    cells[var] = terms  # never read on the other paths
                elif cells[var] is not terms:
                    cells[var] = [self._either(test, a, b) for a, b in zip(terms, cells[var], strict=True)]
        return Flow(self.any_of([flow.reached for flow in flows]), cells)

    def _body(self, body: list[Stmt], start: Flow, run: Run, exits: dict[Label, list[Flow]]) -> Flow | None:
        flow: Flow | None = start
        for stmt in body:
            flow = flow and self._statement(stmt, flow, run, exits)
        return flow

    def _statement(self, stmt: Stmt, flow: Flow, run: Run, exits: dict[Label, list[Flow]]) -> Flow | None:
        match stmt:
            case Set():
                self._set(stmt, flow.cells)
            case Mark():
                run.flags.setdefault(stmt.flag, []).append(flow.reached)
            case Choose():
                pick = self.fresh("pick")
                opens = [self.as_test(self.term(weight, flow.cells)) for weight in stmt.weights]
                ways = [z3.And(pick == self.constant(at), is_open) for at, is_open in enumerate(opens)]
                run.valid.append(z3.Implies(flow.reached, self.any_of(ways)))
                run.picks.append((flow.reached, pick, stmt.picker))
                flow.cells[stmt.pick] = [pick]
            case Leave():
                exits[stmt.label].append(flow)
                return None
            case Finish():
                run.finishes.append((stmt, flow))
                return None
            case Each():
                return self._body([one for part in stmt.bodies for one in part], flow, run, exits)
            case Block():
                left: list[Flow] = []
                through = self._body(
                    stmt.body, flow, run, exits | {stmt.label: left} if stmt.label else exits
                )
                return self.merged([*left, through] if through else left)
            case If():
                return self._if(stmt, flow, run, exits)
        return flow

    def _if(self, stmt: If, flow: Flow, run: Run, exits: dict[Label, list[Flow]]) -> Flow | None:
        test = self.as_test(self.term(stmt.test, flow.cells))
        conditions = [z3.And(flow.reached, test), z3.And(flow.reached, z3.Not(test))]
        arms = [
            self._body(body, Flow(reached, dict(flow.cells)), run, exits)
            for body, reached in zip((stmt.then, stmt.otherwise), conditions, strict=True)
        ]
        joined = self.merged([arm for arm in arms if arm], [test])
        if joined and all(
            arm and arm.reached is reached for arm, reached in zip(arms, conditions, strict=True)
        ):
            joined.reached = flow.reached
        return joined

    def _set(self, stmt: Set, cells: Cells) -> None:
        value = self.term(stmt.value, cells)
        if stmt.var.size == 1:
            cells[stmt.var] = [value]
            return
        held, index = list(cells[stmt.var]), self.as_number(self.term(stmt.index, cells))
        for at in range(stmt.index.low, stmt.index.high + 1):
            held[at] = (
                value if stmt.index.is_const else self._either(index == self.constant(at), value, held[at])
            )
        cells[stmt.var] = held

    def outcome(self, run: Run, outcome: Outcome) -> Term:
        return self.any_of([flow.reached for finish, flow in run.finishes if finish.outcome is outcome])


def _largest(program: Program) -> int:
    bodies = [*(step.body for step in program.steps), *program.invariants.values()]
    statements = [stmt for body in bodies for stmt in walk(body)]
    sizes = [len(program.steps), *(max(var.high, -var.low, var.size) for var in program.fields)]
    sizes += (len(stmt.weights) for stmt in statements if isinstance(stmt, Choose))
    pending = [*(expr for stmt in statements for expr in operands(stmt)), *program.facts]
    for expr in pending:
        pending += expr.args
    return max(*sizes, *(max(expr.high, -expr.low) for expr in pending))


def _arithmetic(op: str, a: Term, b: Term) -> Term:
    match op:
        case "add":
            return a + b
        case "sub":
            return a - b
        case "mul":
            return a * b
        case "div" | "mod" if z3.is_int(a):
            quotient = z3.If(b > 0, a / b, -a / -b)  # Z3 rounds down only for a positive divisor
            return quotient if op == "div" else z3.If(b > 0, a % b, -(-a % -b))
        case "mod":
            return a % b  # bvsmod takes the sign of the divisor, as Python does
        case "div":
            return z3.If(a % b == z3.SRem(a, b), a / b, a / b - 1)
        case "min" | "max":
            return z3.If(a < b if op == "min" else a > b, a, b)
    return a == b if op == "eq" else a < b
