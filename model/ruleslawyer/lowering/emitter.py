"""Collects IR statements, and joins branches together again."""

from collections.abc import Callable
from typing import NamedTuple, NoReturn

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr, Var
from ruleslawyer.ir.program import Block, Choose, Finish, If, Label, Leave, Menu, Picker, Set, Stmt
from ruleslawyer.lowering.merging import either_value, merge
from ruleslawyer.lowering.values import NONE, Scalar, Value, boolean

MOST_NODES = 200_000
_LARGEST_UNNAMED = 24


class Unreachable(Exception):
    """The path being lowered has ended, so nothing more is emitted on it."""


class Arm(NamedTuple):
    body: list[Stmt]
    value: Value | None  # None where no path comes out


class Exit:
    """The end of a block, which several paths may jump to, each with a value."""

    def __init__(self) -> None:
        self.label = Label()
        self.arrivals: list[Arm] = []
        self.after_decision = False
        self.skips_decision = False


class Emitter:
    def __init__(self) -> None:
        self.code: list[Stmt] = []
        self.after_decision = False  # whether some path to here has passed the step's first decision
        self.surely_decided = False  # whether every path has; in doubt, False
        self.nodes = self._temps = 0

    def emit(self, stmt: Stmt) -> None:
        self.charge(1)
        self.code.append(stmt)

    def charge(self, nodes: int) -> None:
        self.nodes += nodes
        if self.nodes > MOST_NODES:
            hint = "Loops and helpers are written out in full. Split the work over several steps."
            raise SpecError("E405", f"the rules unfold into more than {MOST_NODES:,} operations", hint)

    def temp(self, low: int, high: int) -> Var:
        self._temps += 1
        return Var(f"t{self._temps}", low, high)

    def variable(self, low: int, high: int, start: Expr | None = None) -> Var:
        """A temporary that may be set more than once on a path."""
        made = self.temp(low, high)
        made.mutable = True
        if start:
            self.emit(Set(made, ex.ZERO, start))
        return made

    def pin(self, value: Expr, low: int | None = None, high: int | None = None) -> Expr:
        """The value as it is now, whatever changes later. The caller vouches for narrower bounds."""
        low = value.low if low is None else max(low, value.low)
        high = value.high if high is None else min(high, value.high)
        if low == high:
            return ex.const(low)
        if value.var and not value.var.stored and (low, high) == (value.low, value.high):
            return value
        temp = self.temp(low, high)
        self.emit(Set(temp, ex.ZERO, value))
        return ex.load(temp)

    def tame(self, value: Expr) -> Expr:
        """Names a large expression, since one that is used twice would otherwise be worked out twice."""
        return self.pin(value) if value.size > _LARGEST_UNNAMED else value

    def choose(self, weights: list[Expr], picker: Picker, menu: Menu | None = None) -> Expr:
        choice = self.choice(weights, picker, menu)
        self.emit(choice)
        return ex.load(choice.pick)

    def choice(self, weights: list[Expr], picker: Picker, menu: Menu | None = None) -> Choose:
        """A choice that is yet to be emitted."""
        self.charge(len(weights))
        return Choose(self.temp(0, len(weights) - 1), tuple(weights), picker, None, menu)

    def slot(self) -> list[Stmt]:
        """A place here for statements that are known only later."""
        block = Block([])
        self.emit(block)
        return block.body

    def finish(self, stmt: Finish) -> NoReturn:
        self.emit(stmt)
        raise Unreachable

    def arm(self, lower: Callable[[], Value | None]) -> Arm:
        """Lowers into a list of its own."""
        outer, self.code, after_decision = self.code, [], self.after_decision
        surely_decided = self.surely_decided
        try:
            return Arm(self.code, lower() or NONE)
        except Unreachable:
            self.after_decision = after_decision
            return Arm(self.code, None)
        finally:
            self.code, self.surely_decided = outer, surely_decided

    def splice(self, arm: Arm) -> Value:
        self.code += arm.body
        if arm.value is None:
            raise Unreachable
        return arm.value

    def branch(self, test: Expr, yes: Callable[[], Value | None], no: Callable[[], Value | None]) -> Value:
        if test.is_const:
            return (yes if test.low else no)() or NONE
        at_start = self.after_decision
        then = self.arm(yes)
        after_then, self.after_decision = self.after_decision, at_start
        otherwise = self.arm(no)
        self.after_decision |= after_then
        if then.value and otherwise.value and _harmless(then.body + otherwise.body):
            self.code += then.body + otherwise.body
            return either_value(self.tame(test), then.value, otherwise.value)
        self.emit(If(test, then.body, otherwise.body))
        return self._join([then, otherwise])

    def when(self, test: Expr, lower: Callable[[], Value | None]) -> Value | None:
        """Lowers under a test. The value means something only where the test holds; None if never."""
        if test.is_const:
            return (lower() or NONE) if test.low else None
        arm = self.arm(lower)
        if _harmless(arm.body):
            self.code += arm.body
        else:
            self.emit(If(test, arm.body))
        return arm.value

    def holds_when(self, test: Expr, lower: Callable[[], Expr]) -> Expr | None:
        """`when`, for code that gives a test."""
        value = self.when(test, lambda: boolean(lower()))
        return value.expr if isinstance(value, Scalar) else None

    def block(self, lower: Callable[[Exit], Value | None]) -> Value:
        """Lowers code that may jump to its own end."""
        end = Exit()

        def to_the_end() -> Value | None:
            value = lower(end)
            end.skips_decision |= not self.surely_decided
            return value

        body, value = self.arm(to_the_end)
        self.surely_decided = not end.skips_decision
        self.after_decision |= end.after_decision
        if value:
            end.arrivals.append(Arm(body, value))
        jumps = len(end.arrivals) - bool(value)
        if body and isinstance(body[-1], Leave) and body[-1].label is end.label:
            body.pop()
            jumps -= 1
        try:
            return self._join(end.arrivals)
        finally:
            self.code += [Block(body, end.label)] if jumps else body

    def jump(self, end: Exit, value: Value = NONE) -> NoReturn:
        end.arrivals.append(Arm(self.slot(), value))
        end.after_decision |= self.after_decision
        end.skips_decision |= not self.surely_decided
        self.emit(Leave(end.label))
        raise Unreachable

    def _join(self, arms: list[Arm]) -> Value:
        arms = [arm for arm in arms if arm.value]
        if not arms:
            raise Unreachable

        def mix(exprs: list[Expr | None]) -> Expr:
            given = [expr for expr in exprs if expr]
            if all(expr == given[0] for expr in given):
                return given[0]
            temp = self.temp(min(expr.low for expr in given), max(expr.high for expr in given))
            self.charge(len(exprs))
            for arm, expr in zip(arms, exprs, strict=True):
                arm.body.append(Set(temp, ex.ZERO, expr or ex.const(temp.low)))
            return ex.load(temp)

        return merge([arm.value for arm in arms], mix)


def _harmless(body: list[Stmt]) -> bool:
    """Whether the code only names values, so that it may run even where its test fails."""
    return all(
        _harmless(stmt.body) and not stmt.label
        if isinstance(stmt, Block)
        else isinstance(stmt, Set)
        and not stmt.var.stored
        and not stmt.var.mutable
        and stmt.var.low <= stmt.value.low
        and stmt.value.high <= stmt.var.high
        for stmt in body
    )


def giving(value: Value) -> Callable[[], Value]:
    """An arm that emits nothing."""
    return lambda: value
