"""Whether a game is cooperative, judged by the form of its endings."""

from collections.abc import Hashable
from functools import cache

from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr, Var
from ruleslawyer.ir.program import Finish, Program, Result, Set, children, walk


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
    bodies = [step.body for step in program.steps]
    statements = [stmt for body in bodies for stmt in walk(body)]
    given: dict[Var, list[tuple[int, Set]]] = {}
    for body in (*bodies, *(body for stmt in statements for body in children(stmt))):
        for stmt in body:
            if isinstance(stmt, Set) and not stmt.var.stored and not stmt.var.mutable:
                given.setdefault(stmt.var, []).append((id(body), stmt))
    forms: dict[Hashable, int] = {}

    @cache
    def form(expr: Expr) -> int:
        """Two temporaries are alike if each branch gives them like values."""
        key: Hashable = (expr._replace(args=()), *map(form, expr.args))
        if expr.var in given:
            key = tuple((branch, form(stmt.value)) for branch, stmt in given[expr.var])
        return forms.setdefault(key, len(forms))

    try:
        return all(len(set(map(form, row))) == 1 for row in rows)
    except RecursionError:
        return False
