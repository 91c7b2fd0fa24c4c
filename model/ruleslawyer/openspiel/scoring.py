"""What an ending is worth to each seat, and what can be promised about that."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from ruleslawyer.errors import BadInput
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.program import Finish, Flag, If, Mark, Outcome, Picks, Position, Result, Stmt, rewritten
from ruleslawyer.openspiel.tree import Choice, Exit, Tree

_MOST_NODES = 5000

Utility = Literal["ZERO_SUM", "IDENTICAL", "GENERAL_SUM"]


@dataclass(frozen=True)
class Scoring:
    """Play that is cut off or meets a hole is worth 0, so that always lies between the bounds."""

    returns: Callable[[Exit], Sequence[float]]
    utility: Utility
    low: float
    high: float


def scoring(tree: Tree, kind: str) -> Scoring:
    if kind not in ("auto", "shares"):
        raise BadInput(f"returns is auto or shares, not '{kind}'")
    if kind == "shares":
        return Scoring(_shares, "GENERAL_SUM", 0, 1)
    results = [stmt.result for stmt in tree.statements if isinstance(stmt, Finish) and stmt.result]
    payoffs = [payoff for result in results for payoff in result.payoffs]
    if any(payoff != ex.ZERO for payoff in payoffs):
        return _by_payoffs(tree, payoffs)
    players = tree.stage.program.players
    if players == 1 or _always(tree, lambda result: _alike(result.wins)):
        return Scoring(lambda end: end.wins, "IDENTICAL", 0, 1)
    return Scoring(_zero_sum, "ZERO_SUM", -1 / (players - 1), 1)


def _shares(end: Exit) -> list[float]:
    return [wins / max(1, sum(end.wins)) for wins in end.wins]


def _zero_sum(end: Exit) -> list[float]:
    """1 for a sole winner, and 0 each where all win or nobody does."""
    players, winners = len(end.wins), sum(end.wins)
    return [(players * wins - winners) / (max(1, winners) * (players - 1)) for wins in end.wins]


def _by_payoffs(tree: Tree, payoffs: list[ex.Expr]) -> Scoring:
    if (endings := _endings(tree)) is not None:
        amounts = [amount for end in endings for amount in end]
        is_zero_sum, is_alike = not any(map(sum, endings)), all(len(set(end)) == 1 for end in endings)
    else:
        amounts = [bound for payoff in payoffs for bound in (payoff.low, payoff.high)]
        is_zero_sum = _always(tree, lambda result: ex.eq(ex.total(result.payoffs), ex.ZERO))
        is_alike = not is_zero_sum and _always(tree, lambda result: _alike(result.payoffs))
    utility: Utility = "ZERO_SUM" if is_zero_sum else "IDENTICAL" if is_alike else "GENERAL_SUM"
    return Scoring(lambda end: end.payoffs, utility, min([0, *amounts]), max([0, *amounts]))


def _endings(tree: Tree) -> set[tuple[int, ...]] | None:
    """The payoffs of every ending, if the game is small."""
    nodes: list[tuple[Position, Picks]] = [(tree.stage.program.start(), ())]
    seen, endings = set[Position](), set[tuple[int, ...]]()
    for start, picks in nodes:
        if len(nodes) > _MOST_NODES:
            return None
        if isinstance(halt := tree.run(start, picks), Choice):
            nodes += ((start, (*picks, pick)) for pick in halt.picks.values())
        elif halt.outcome is Outcome.END:
            endings.add(halt.payoffs)
        elif halt.outcome is Outcome.NEXT and halt.position not in seen:
            seen.add(halt.position)
            nodes.append((halt.position, ()))
    return endings


def _alike(values: Sequence[ex.Expr]) -> ex.Expr:
    return ex.all_of(ex.eq(values[0], value) for value in values[1:])


def _always(tree: Tree, test: Callable[[Result], ex.Expr]) -> bool:
    """Whether Z3 can show that it holds of every ending."""
    from ruleslawyer.smt.one_step import out_of_reach

    program, fails = tree.stage.program, Flag("surprise", ("ending",))

    def checked(stmt: Stmt) -> list[Stmt]:
        if isinstance(stmt, Finish) and stmt.result:
            return [If(ex.negate(test(stmt.result)), [Mark(fails)]), stmt]
        return [stmt]

    steps = tuple(replace(step, body=rewritten(step.body, checked)) for step in program.steps)
    return bool(out_of_reach(replace(program, steps=steps), [fails], (), tree.stage.job.budget))
