"""Turns a program into Python functions that run from one choice to the next.

The plain interpreter is far too slow for a long log. The text that is compiled here holds
only numbers and names of our own, and nothing that a spec has written.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import accumulate, count
from typing import Any

from ruleslawyer.ir.expr import Expr, Var, loads
from ruleslawyer.ir.program import (
    Block,
    Choose,
    Each,
    Finish,
    If,
    Label,
    Leave,
    Position,
    Program,
    Say,
    Set,
    Stmt,
    Words,
    children,
    operands,
    walk,
)  # fmt: skip

Memory = list[int]
"""The cells of the position, and then the temporaries of one step."""
Code = Callable[[Memory], Any]

_DEEPEST = 30  # well inside what Python's parser takes, for statements and for brackets
_FORMS = {
    "add": "({}+{})", "sub": "({}-{})", "mul": "({}*{})", "div": "({}//{})", "mod": "({}%{})",
    "min": "min({},{})", "max": "max({},{})", "eq": "({}=={})", "lt": "({}<{})", "not": "(not {})",
    "and": "({} and {})", "or": "({} or {})", "ite": "({1} if {0} else {2})",
}  # fmt: skip


@dataclass(eq=False)
class Pause:
    """Where a step waits for a pick, or is over."""

    stmt: Choose | Finish
    step: "CompiledStep"
    joint: int  # how many joint moves come before it in the step
    live: list[int] = field(default_factory=list)  # the temporaries that may be read later
    then: str = ""

    def resume(self, memory: Memory, pick: int) -> "Pause":
        assert isinstance(self.stmt, Choose)
        memory[self.step.slots[self.stmt.pick]] = pick
        return self.step.run(self.then, memory)

    def key(self, memory: Memory) -> object:
        """The same for two memories from which play goes on alike."""
        return self, tuple(memory[: self.step.width]), tuple(map(memory.__getitem__, self.live))


def position_at(program: Program, step: int, memory: Memory) -> Position:
    ends = accumulate(var.size for var in program.fields)
    spans = zip(program.fields, ends, strict=True)
    return Position(step, tuple(tuple(map(int, memory[end - var.size : end])) for var, end in spans))


class CompiledStep:
    def __init__(self, program: Program, index: int) -> None:
        self.index, self.is_turn = index, program.steps[index].is_turn
        starts = list(accumulate((var.size for var in program.fields), initial=0))
        self.slots, self.width = dict(zip(program.fields, starts, strict=False)), starts[-1]
        self._blank: Memory = []
        self._names: dict[str, Any] = {"__builtins__": {}, "min": min, "max": max}
        self._numbers = count()
        self._pauses: dict[Stmt, Pause] = {}
        self._needed: set[Stmt] = set()
        self._splitting: set[Stmt] = set()  # play may come back into the middle of these
        self._exits: dict[Label, str] = {}
        self._study(body := program.steps[index].body)
        self._first = self._function(body, "None")

    def begin(self, cells: Memory) -> tuple[Pause, Memory]:
        memory = cells[: self.width] + self._blank
        return self.run(self._first, memory), memory

    def run(self, name: str, memory: Memory) -> Pause:
        at = self._names[name]
        while at.__class__ is not Pause:
            at = at(memory)
        return at

    def reader(self, expr: Expr) -> Code:
        """For an expression of a choice or a finish."""
        return eval(f"lambda m:{self._expr(expr)}", self._names)  # type: ignore[no-any-return]

    def _study(self, body: list[Stmt]) -> None:
        """A step has no loops, so whatever reads a value comes later in the order written."""
        statements, joint = list(walk(body)), 0
        first_set: dict[Var, int] = {}
        for at, stmt in enumerate(statements):
            joint += isinstance(stmt, Say) and stmt.role == "all_chosen"
            if isinstance(stmt, Choose | Finish):
                self._pauses[stmt] = Pause(stmt, self, joint)
            if isinstance(stmt, Set | Choose):
                first_set.setdefault(stmt.var if isinstance(stmt, Set) else stmt.pick, at)
        left = {stmt.label for stmt in statements if isinstance(stmt, Leave)}
        read: set[Var] = set()
        for at, stmt in reversed(list(enumerate(statements))):
            inner = [one for child in children(stmt) for one in child]
            is_kept = isinstance(stmt, Set) and (stmt.var.stored or stmt.var in read)
            if is_kept or isinstance(stmt, Choose | Finish | Leave) or not self._needed.isdisjoint(inner):
                self._needed.add(stmt)
                read |= {var for expr in _read_by(stmt) for var, _ in loads(expr) if not var.stored}
            is_left = isinstance(stmt, Block) and stmt.label in left
            if is_left or isinstance(stmt, Choose) or not self._splitting.isdisjoint(inner):
                self._splitting.add(stmt)
            if isinstance(stmt, Choose):
                self._slot(stmt.pick)
                self._pauses[stmt].live = [self._slot(var) for var in read if first_set.get(var, at) < at]
            if isinstance(stmt, Set | Choose) and first_set[var := _written(stmt)] == at and var in read:
                self._slot(var)
                read.remove(var)
        for var in read:
            self._slot(var)

    def _slot(self, var: Var) -> int:
        if var not in self.slots:
            self.slots[var] = self.width + len(self._blank)
            self._blank.append(var.low)
        return self.slots[var]

    def _function(self, body: list[Stmt], then: str) -> str:
        """Defines a function that runs the body and goes on to `then`, and gives its name."""
        lines = self._lines(body, then, 1)
        self._define(name := f"f{next(self._numbers)}", lines)
        return name

    def _define(self, name: str, lines: list[str]) -> None:
        exec("\n".join([f"def {name}(m):", *lines]), self._names)

    def _lines(self, body: list[Stmt], then: str | None, depth: int) -> list[str]:
        """With `then` as None, the lines fall through to whatever follows them."""
        runs: list[list[Stmt]] = [[]]
        for stmt in (stmt for stmt in body if stmt in self._needed):
            runs[-1].append(stmt)
            if stmt in self._splitting or (then and depth + _height(stmt) > _DEEPEST):
                runs.append([])
        for run in reversed(runs[1:]):
            if run:
                lines = self._run(run, then, 1, is_split=run is not runs[-1])
                self._define(then := f"f{next(self._numbers)}", lines)
        return self._run(runs[0], then, depth, is_split=len(runs) > 1)

    def _run(self, run: list[Stmt], then: str | None, depth: int, *, is_split: bool) -> list[str]:
        plain = run[:-1] if is_split else run
        lines = [line for stmt in plain for line in self._stmt(stmt, None, depth)]
        if is_split:
            return lines + self._stmt(run[-1], then, depth)
        return [*lines, " " * depth + (f"return {then}" if then else "pass")]

    def _stmt(self, stmt: Stmt, then: str | None, depth: int) -> list[str]:
        indent = " " * depth
        if then and depth > _DEEPEST // 2:
            return [f"{indent}return {self._function([stmt], then)}"]
        match stmt:
            case Set():
                return [f"{indent}{self._cell(stmt.var, stmt.index, 0)}={self._expr(stmt.value)}"]
            case If():
                yes, no = (self._lines(arm, then, depth + 1) for arm in (stmt.then, stmt.otherwise))
                return [f"{indent}if {self._expr(stmt.test)}:", *yes, f"{indent}else:", *no]
            case Block() | Each():
                if isinstance(stmt, Block) and stmt.label and then:
                    self._exits[stmt.label] = then
                return self._lines([one for child in children(stmt) for one in child], then, depth)
            case Leave():
                return [f"{indent}return {self._exits[stmt.label]}"]
        pause = self._names[name := f"p{next(self._numbers)}"] = self._pauses[stmt]
        pause.then = then or ""
        return [f"{indent}return {name}"]

    def _cell(self, var: Var, index: Expr, depth: int) -> str:
        slot = self.slots[var]
        return f"m[{slot + index.low}]" if index.is_const else f"m[{slot}+{self._expr(index, depth + 1)}]"

    def _expr(self, expr: Expr, depth: int = 0) -> str:
        if expr.is_const:
            return f"({expr.low})"
        if depth > _DEEPEST:
            self._names[name := f"e{next(self._numbers)}"] = self.reader(expr)
            return f"{name}(m)"
        if expr.var:
            return self._cell(expr.var, expr.args[0], depth)
        args = [self._expr(arg, depth + 1) for arg in expr.args]
        return f"{expr.table}[{args[0]}]" if expr.op == "lookup" else _FORMS[expr.op].format(*args)


def _written(stmt: Set | Choose) -> Var:
    return stmt.var if isinstance(stmt, Set) else stmt.pick


def _height(stmt: Stmt) -> int:
    return 1 + max((_height(one) for child in children(stmt) for one in child), default=0)


def _read_by(stmt: Stmt) -> Iterator[Expr]:
    if isinstance(stmt, Finish):
        yield from (*stmt.result.wins, *stmt.result.payoffs, stmt.result.how) if stmt.result else ()
        return
    yield from operands(stmt)
    if isinstance(stmt, Choose) and (menu := stmt.menu):
        yield from filter(None, (menu.seat, *(option.there for option in menu.options)))
        yield from (bars for option in menu.options for _, bars in option.barred_by)
        for _, words in (*menu.cards, *(value for option in menu.options for value in option.values)):
            yield from _in_words(words)


def _in_words(words: Words) -> Iterator[Expr]:
    for piece in words:
        yield from (piece.when,) if isinstance(piece.content, str) else (piece.when, piece.content)
