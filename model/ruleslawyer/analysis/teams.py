"""Whether a game is cooperative, judged by the form of its endings."""

from collections.abc import Hashable

from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr, Var
from ruleslawyer.ir.program import Block, Finish, If, Label, Leave, Program, Result, Set, Stmt, children, walk

_Place = tuple[tuple[list[Stmt], int], ...]  # the way down to a statement


def wins_together(program: Program) -> bool:
    """Some ending has winners, and every ending works out each seat's win in the same way."""
    wins = [result.wins for result in results_of(program)]
    return any(own[0] != ex.FALSE for own in wins) and _alike(program, wins)


def ends_alike(program: Program) -> bool:
    """Every ending works out each seat's win and payoff in the same way."""
    return _alike(program, [row for one in results_of(program) for row in (one.wins, one.payoffs)])


def results_of(program: Program) -> list[Result]:
    statements = (stmt for step in program.steps for stmt in walk(step.body))
    return [stmt.result for stmt in statements if isinstance(stmt, Finish) and stmt.result]


def _alike(program: Program, rows: list[tuple[Expr, ...]]) -> bool:
    forms = _Forms(program)
    try:
        return all(len(set(map(forms.of, row))) == 1 for row in rows)
    except RecursionError:
        return False


class _Forms:
    """Numbers the expressions of an ending. Each seat has its own copy of the code, with its own names."""

    def __init__(self, program: Program) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._known: dict[Expr, int] = {}
        self._places: dict[Var, list[_Place]] = {}
        for step in program.steps:
            self._note(step.body, ())

    def _note(self, body: list[Stmt], outer: _Place) -> None:
        for at, stmt in enumerate(body):
            if isinstance(stmt, Set) and not (stmt.var.stored or stmt.var.mutable):
                self._places.setdefault(stmt.var, []).append((*outer, (body, at)))
            for child in children(stmt):
                self._note(child, (*outer, (body, at)))

    def of(self, expr: Expr) -> int:
        if expr not in self._known:
            key: Hashable
            if expr.var in self._places:
                key = self._outline(self._code_for(expr.var), expr.var, ())
            else:
                key = (expr._replace(args=()), *map(self.of, expr.args))
            self._known[expr] = self._numbers.setdefault(key, len(self._numbers))
        return self._known[expr]

    def _code_for(self, var: Var) -> list[Stmt]:
        """The shortest run of statements that holds all those that set it."""
        first, last = self._places[var][0], self._places[var][-1]
        shared = [(one, other) for one, other in zip(first, last, strict=False) if one[0] is other[0]]
        if not shared:
            return [stmt for place in self._places[var] for stmt in place[0][0]]
        (body, start), (_, end) = shared[-1]
        return body[start : end + 1]

    def _outline(self, body: list[Stmt], var: Var, labels: tuple[Label | None, ...]) -> Hashable:
        """Whatever in this code has a say in the variable's value."""
        parts: list[Hashable] = []
        for stmt in body:
            inner = (*labels, stmt.label) if isinstance(stmt, Block) else labels
            below = tuple(self._outline(child, var, inner) for child in children(stmt))
            if isinstance(stmt, Set) and stmt.var is var:
                parts.append(self.of(stmt.value))
            elif isinstance(stmt, Leave):
                parts.append(("leave", labels.index(stmt.label) if stmt.label in labels else -1))
            elif any(below):
                parts.append((self.of(stmt.test) if isinstance(stmt, If) else None, *below))
        return tuple(parts)
