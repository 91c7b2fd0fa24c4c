"""Prepares a program to be run for many states at once, which differ only in their *bulk*: the piles.

A value *varies* if it reads the bulk. Afterwards, one that varies is found in three places only: as the
whole value given to a temporary, as a weight, and as the cell that a write adds to.
"""

from collections import Counter
from dataclasses import replace

from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr, Var
from ruleslawyer.ir.program import (
    Choose,
    Finish,
    If,
    Reward,
    Set,
    Stmt,
    Symmetry,
    operands,
    rewritten,
    walk,
)
from ruleslawyer.ir.slicing import Slice, resliced

Bulk = frozenset[Var]

_LANE_OPS = ("load", "add", "sub", "min", "max", "eq", "lt", "not", "and", "or", "ite")
_MOST_CELLS = 128
_WIDE = 12  # nodes


def bulk_of(cut: Slice, symmetry: Symmetry) -> Bulk:
    """Rows of small counts that play adds to or takes from. Any choice of rows would be sound."""
    program = cut.program
    rows = {
        var
        for var in program.fields
        if var.size > (program.players if var.per_seat else 1)
        and _is_byte(var)
        and not var.holds_seat
        and not (var.per_seat and symmetry)
        and all(var in live for live in cut.live_at_step[1:])
    }
    statements = (stmt for step in program.steps[1:] for stmt in walk(step.body))
    rows &= {stmt.var for stmt in statements if isinstance(stmt, Set) and stmt.value.op in ("add", "sub")}
    return frozenset(rows if sum(var.size for var in rows) <= _MOST_CELLS else ())


def varies(expr: Expr, bulk: Bulk) -> bool:
    return expr.var in bulk or any(varies(arg, bulk) for arg in expr.args)


def prepared(cut: Slice, bulk: Bulk) -> Slice:
    """The same fields and successors."""
    steps = (
        replace(step, body=rewritten(_remembering(_inlined(step.body, bulk), bulk), _Hoister(bulk).statement))
        for step in cut.program.steps
    )
    return resliced(cut, replace(cut.program, steps=tuple(steps)), lambda _: True)


def _is_byte(bounded: Var | Expr) -> bool:
    return bounded.low >= -128 and bounded.high <= 127


def _added(write: Set) -> Expr | None:
    cell, value = ex.load(write.var, write.index), write.value
    if value.op in ("add", "sub") and value.args[0] == cell:
        return value.args[1] if value.op == "add" else ex.sub(ex.ZERO, value.args[1])
    return None


def _with_operands(stmt: Stmt, new: list[Expr]) -> Stmt:
    match stmt:
        case Set():
            return Set(stmt.var, *new)
        case If():
            return If(new[0], stmt.then, stmt.otherwise)
        case Choose():
            return replace(stmt, weights=tuple(new[: len(stmt.weights)]), seat=stmt.seat and new[-1])
        case Reward():
            return Reward(stmt.measure, new[0])
        case Finish():
            return replace(stmt, blame=new[0])
    return stmt


def _inlined(body: list[Stmt], bulk: Bulk) -> list[Stmt]:
    """Works a value that varies out where it is used. A test on it then parts fewer states than it would."""
    statements = list(walk(body))
    times_set = Counter(stmt.var for stmt in statements if isinstance(stmt, Set))
    uses: dict[Var, list[int]] = {}
    for at, stmt in enumerate(statements):
        for var in {var for expr in operands(stmt) for var, _ in ex.loads(expr)}:
            uses.setdefault(var, []).append(at)
    known: dict[Var, Expr] = {}

    def written_out(expr: Expr) -> Expr:
        if expr.var in known:
            return known[expr.var]
        args = tuple(map(written_out, expr.args))
        if all(new is old for new, old in zip(args, expr.args, strict=True)):
            return expr
        if expr.op == "sub" and args[0].op == "add" and args[0].args[0] == args[1]:
            return args[0].args[1]
        return expr._replace(args=args, size=1 + sum(arg.size for arg in args))

    for at, stmt in enumerate(statements):
        if not isinstance(stmt, Set) or stmt.var.stored or stmt.var.mutable or times_set[stmt.var] > 1:
            continue
        value, used = written_out(stmt.value), uses.get(stmt.var, [at])
        is_shared_test = len(used) > 1 and value.high - value.low == 1 and not value.var
        # A checked index has narrower bounds than its value, and the code for a cell relies on them.
        is_narrowed = value.low < stmt.var.low or value.high > stmt.var.high
        if varies(value, bulk) and not (is_shared_test or is_narrowed) and value.size < 256:
            # A path takes its statements in the order written, so these are all that can come between.
            read, between = {var for var, _ in ex.loads(value)}, statements[at + 1 : used[-1]]
            if not any(_target(other) in read for other in between):
                known[stmt.var] = value

    def change(stmt: Stmt) -> list[Stmt]:
        if isinstance(stmt, Set) and stmt.var in known:
            return []
        return [_with_operands(stmt, list(map(written_out, operands(stmt))))]

    return rewritten(body, change)


def _wide_tests(expr: Expr, bulk: Bulk) -> list[Expr]:
    """Its largest parts that read many cells of the bulk and nothing else, such as 'a pile is empty'."""
    if expr.size < _WIDE:
        return []
    if expr.op in ("and", "or") and all(var in bulk for var, _ in ex.loads(expr)):
        return [expr]
    return [test for arg in expr.args for test in _wide_tests(arg, bulk)]


def _remembering(body: list[Stmt], bulk: Bulk) -> list[Stmt]:
    """Works a wide test out again only once its cells have changed. Until then, its memory holds 0 or 1."""
    uses = Counter(test for stmt in walk(body) for expr in operands(stmt) for test in _wide_tests(expr, bulk))
    memories = {
        test: Var(f"memory{at}", -1, 1, mutable=True) for at, test in enumerate(uses) if uses[test] > 1
    }
    rows = {test: {var for var, _ in ex.loads(test)} for test in memories}

    def recalled(expr: Expr) -> Expr:
        if not _wide_tests(expr, bulk):
            return expr
        if _wide_tests(expr, bulk) == [expr]:
            return ex.lt(ex.ZERO, ex.load(memories[expr])) if expr in memories else expr
        return expr._replace(args=tuple(map(recalled, expr.args)))

    def change(stmt: Stmt) -> list[Stmt]:
        tests = [test for expr in operands(stmt) for test in _wide_tests(expr, bulk) if test in memories]
        fresh = (
            If(ex.lt(ex.load(memories[test]), ex.ZERO), [Set(memories[test], ex.ZERO, test)])
            for test in tests
        )
        stale = (forget(test) for test in memories if _target(stmt) in rows[test])
        return [*fresh, _with_operands(stmt, list(map(recalled, operands(stmt)))), *stale]

    def forget(test: Expr) -> Stmt:
        return Set(memories[test], ex.ZERO, ex.const(-1))

    return [*map(forget, memories), *rewritten(body, change)]


def _target(stmt: Stmt) -> Var | None:
    return stmt.var if isinstance(stmt, Set) else stmt.pick if isinstance(stmt, Choose) else None


class _Hoister:
    def __init__(self, bulk: Bulk) -> None:
        self._bulk, self._before, self._made = bulk, list[Stmt](), 0

    def statement(self, stmt: Stmt) -> list[Stmt]:
        self._before = []
        if isinstance(stmt, Set) and stmt.var in self._bulk:
            index = self._steady(stmt.index)
            cell, amount = ex.load(stmt.var, index), _added(stmt)
            more = self._steady(amount) if amount else ex.sub(self._steady(stmt.value), self._steady(cell))
            stmt = Set(stmt.var, index, ex.add(cell, more))
        elif not (isinstance(stmt, Choose) and not stmt.seat and all(map(self._fits, stmt.weights))):
            stmt = _with_operands(stmt, list(map(self._steady, operands(stmt))))
        return [*self._before, stmt]

    def _fits(self, expr: Expr) -> bool:
        """Whether it can be worked out in a byte for each state."""
        if not _is_byte(expr) or not varies(expr, self._bulk):
            return _is_byte(expr)
        if expr.var:
            return not varies(expr.args[0], self._bulk)
        return expr.op in _LANE_OPS and all(map(self._fits, expr.args))

    def _steady(self, expr: Expr) -> Expr:
        """The same value, with each part that varies taken from a new temporary."""
        if not varies(expr, self._bulk):
            return expr
        if not self._fits(expr):
            expr = expr._replace(args=tuple(map(self._steady, expr.args)))
            if expr.var not in self._bulk:
                return expr
        self._made += 1
        temporary = Var(f"steady{self._made}", expr.low, expr.high)
        self._before.append(Set(temporary, ex.ZERO, expr))
        return ex.load(temporary)
