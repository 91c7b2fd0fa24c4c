"""Integer expressions. Each knows its bounds, and the constructors fold what the bounds decide.

Truth values are 0 and 1. Division rounds down, as in Python, and its divisor is never zero.
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

Op = Literal[
    "const", "load", "lookup", "add", "sub", "mul", "div", "mod", "min", "max",
    "eq", "lt", "not", "and", "or", "ite",
]  # fmt: skip


@dataclass(eq=False, slots=True)
class Var:
    """Cells that each hold a number from `low` to `high`, and start at `low`.

    A stored variable is part of the position. Any other is one cell that lasts for one step.
    """

    name: str
    low: int
    high: int
    size: int = 1
    stored: bool = False
    per_seat: bool = False  # the cells are those of seat 0, then those of seat 1, and so on
    holds_seat: bool = False  # the values are seats, or -1 for nobody
    mutable: bool = False  # not stored, yet set more than once on a path
    highs: tuple[int, ...] = ()  # a bound for each cell, where they differ

    def high_at(self, cell: int) -> int:
        return self.highs[cell] if self.highs else self.high


class Expr(NamedTuple):
    op: Op
    args: tuple["Expr", ...]
    low: int
    high: int
    size: int = 1
    var: Var | None = None
    table: tuple[int, ...] = ()

    @property
    def is_const(self) -> bool:
        return self.op == "const"


def const(value: int) -> Expr:
    return Expr("const", (), int(value), int(value))


ZERO = FALSE = const(0)
ONE = TRUE = const(1)


def _node(op: Op, low: int, high: int, *args: Expr) -> Expr:
    return const(low) if low == high else Expr(op, args, low, high, 1 + sum(arg.size for arg in args))


def load(var: Var, index: Expr = ZERO) -> Expr:
    high = var.high_at(index.low) if index.is_const else var.high
    return const(high) if var.low == high else Expr("load", (index,), var.low, high, index.size, var)


def add(a: Expr, b: Expr) -> Expr:
    if ZERO in (a, b):
        return b if a == ZERO else a
    return _node("add", a.low + b.low, a.high + b.high, a, b)


def sub(a: Expr, b: Expr) -> Expr:
    return a if b == ZERO else _node("sub", a.low - b.high, a.high - b.low, a, b)


def mul(a: Expr, b: Expr) -> Expr:
    if ONE in (a, b):
        return b if a == ONE else a
    corners = [x * y for x in (a.low, a.high) for y in (b.low, b.high)]
    return _node("mul", min(corners), max(corners), a, b)


def div(a: Expr, b: Expr) -> Expr:
    divisors = [y for y in (b.low, -1, 1, b.high) if y and b.low <= y <= b.high]
    corners = [x // y for x in (a.low, a.high) for y in divisors]
    return _node("div", min(corners), max(corners), a, b)


def mod(a: Expr, b: Expr) -> Expr:
    if a.is_const and b.is_const:
        return const(a.low % b.low)
    if a.low >= 0 and a.high < b.low:
        return a
    if a.low >= 0 and b.is_const and a.high < 2 * b.low:
        return (
            Expr("ite", (lt(a, b), a, sub(a, b)), 0, b.low - 1, 3 * a.size + 5)
            if a.low < b.low
            else sub(a, b)
        )
    return _node("mod", min(0, b.low + 1), max(0, b.high - 1), a, b)


def least(a: Expr, b: Expr) -> Expr:
    if a.high <= b.low or b.high <= a.low:
        return a if a.high <= b.low else b
    return _node("min", min(a.low, b.low), min(a.high, b.high), a, b)


def greatest(a: Expr, b: Expr) -> Expr:
    if a.high <= b.low or b.high <= a.low:
        return b if a.high <= b.low else a
    return _node("max", max(a.low, b.low), max(a.high, b.high), a, b)


def eq(a: Expr, b: Expr) -> Expr:
    if a.high < b.low or b.high < a.low:
        return FALSE
    if a == b:
        return TRUE
    return _node("eq", 0, 1, b, a) if a.is_const else _node("eq", 0, 1, a, b)


def ne(a: Expr, b: Expr) -> Expr:
    return negate(eq(a, b))


def lt(a: Expr, b: Expr) -> Expr:
    return FALSE if a == b else _node("lt", int(a.high < b.low), int(a.low < b.high), a, b)


def le(a: Expr, b: Expr) -> Expr:
    return negate(lt(b, a))


def negate(a: Expr) -> Expr:
    return a.args[0] if a.op == "not" else _node("not", 1 - a.high, 1 - a.low, a)


def nonzero(a: Expr) -> Expr:
    return a if a.low >= 0 and a.high <= 1 else ne(a, ZERO)


def both(a: Expr, b: Expr) -> Expr:
    if TRUE in (a, b) or a == b:
        return b if a == TRUE else a
    return _node("and", 0, a.high & b.high, a, b)


def either(a: Expr, b: Expr) -> Expr:
    if FALSE in (a, b) or a == b:
        return b if a == FALSE else a
    return _node("or", a.low | b.low, 1, a, b)


def ite(test: Expr, a: Expr, b: Expr) -> Expr:
    if test.is_const or a == b:
        return a if test.high else b
    if min(a.low, b.low) == 0 and max(a.high, b.high) == 1 and (a.is_const or b.is_const):
        if b.is_const:
            return either(negate(test), a) if b.low else both(test, a)
        return either(test, b) if a.low else both(negate(test), b)
    return _node("ite", min(a.low, b.low), max(a.high, b.high), test, a, b)


def _balanced(op: Literal["and", "or", "add"], terms: list[Expr]) -> Expr:
    """A tree and not a chain, so that thousands of terms stay shallow."""
    if len(terms) <= 1:
        return terms[0] if terms else const(op == "and")
    half = len(terms) // 2
    return {"and": both, "or": either, "add": add}[op](
        _balanced(op, terms[:half]), _balanced(op, terms[half:])
    )


def all_of(terms: Iterable[Expr]) -> Expr:
    return _balanced("and", list(terms))


def any_of(terms: Iterable[Expr]) -> Expr:
    return _balanced("or", list(terms))


def total(terms: Iterable[Expr]) -> Expr:
    return _balanced("add", list(terms))


def select(index: Expr, choices: Sequence[Expr]) -> Expr:
    """`choices[index]`. The bounds of the index must lie within the choices."""
    reachable = choices[index.low : index.high + 1]
    if not all(choice.is_const for choice in reachable):
        return _bisect(index, choices, index.low, index.high)
    values = tuple(choice.low for choice in reachable)
    if min(values) == max(values):
        return reachable[0]
    if values == tuple(range(values[0], values[0] + len(values))):
        return add(index, const(values[0] - index.low))
    return Expr(
        "lookup", (sub(index, const(index.low)),), min(values), max(values), index.size + 1, None, values
    )


def _bisect(index: Expr, choices: Sequence[Expr], first: int, last: int) -> Expr:
    if first == last:
        return choices[first]
    middle = (first + last + 1) // 2
    below = _bisect(index, choices, first, middle - 1)
    return ite(lt(index, const(middle)), below, _bisect(index, choices, middle, last))


def loads(expr: Expr) -> Iterator[tuple[Var, Expr]]:
    """Each variable that the expression reads, with the index."""
    pending = [expr]
    while pending:
        node = pending.pop()
        if node.var:
            yield node.var, node.args[0]
        pending += node.args


def conjuncts(test: Expr) -> list[Expr]:
    return [part for arg in test.args for part in conjuncts(arg)] if test.op == "and" else [test]


def exclusive(a: Expr, b: Expr) -> bool:
    """True only if the two tests plainly cannot both hold."""
    return any(_clash(x, y) for x in conjuncts(a) for y in conjuncts(b))


def _clash(x: Expr, y: Expr) -> bool:
    if FALSE in (x, y) or x == negate(y):
        return True
    if "or" in (x.op, y.op):
        split, other = (x, y) if x.op == "or" else (y, x)
        return all(exclusive(arg, other) for arg in split.args)
    if x.op == y.op == "eq" and x.args[0] == y.args[0]:
        return eq(x.args[1], y.args[1]) == FALSE
    return False
