"""What best play is best at: winning, the payoff, or a claim coming true."""

import ast
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from math import lcm

from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.odds import cut_after
from ruleslawyer.analysis.teams import ends_alike, results_of, wins_together
from ruleslawyer.explore.contest import LOPSIDED, Contest, side_field
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr, Var
from ruleslawyer.ir.program import (
    Finish,
    Flag,
    If,
    Mark,
    Outcome,
    Program,
    Result,
    Reward,
    Say,
    Set,
    Stmt,
    Symmetry,
    changed,
    walk,
)
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.lowering.spec import Claim
from ruleslawyer.lowering.steps import Lowered

Side = frozenset[int]


@dataclass(frozen=True)
class Goal:
    """One contest, and the figures that it gives: each is what one side can force, divided by `scale`."""

    lowered: Lowered
    contest: Contest
    sides: dict[str, Side]
    text: str = ""
    scale: int = 1
    is_chance: bool = True

    @property
    def hides_something(self) -> bool:
        statements = (stmt for step in self.lowered.program.steps for stmt in walk(step.body))
        return any(made.hidden for made in self.lowered.fields) or any(
            isinstance(stmt, Say) and set(stmt.seen_by or ()) - {ex.TRUE} for stmt in statements
        )


class Goals:
    """Makes the goals of one game. `slips` is the most that they will be asked about."""

    def __init__(self, job: Job, slips: int = 0, slip_chance: Fraction = Fraction(0)) -> None:
        self._job, self._slips, self._slip_chance = job, slips, slip_chance
        self._lowered = lowered = _lowered(job, Purpose(policy="best", strict=True))
        self._seats = range(job.spec.players)
        self._results, self._ends_alike = results_of(lowered.program), ends_alike(lowered.program)
        # Those who win together are a team for the win, even if each has a payoff of their own.
        self.is_team = self._ends_alike or wins_together(lowered.program)
        self._win = next((one for one in job.spec.measures if one.name == "win"), None)

    def all(self) -> Iterator[Goal]:
        has_payoffs = any(amount != ex.ZERO for result in self._results for amount in result.payoffs)
        if not has_payoffs or any(wins.high for result in self._results for wins in result.wins):
            yield from self._shares()
        if has_payoffs:
            yield from self._payoffs()

    def outright(self) -> Goal:
        """A win, which among rivals must not be shared."""

        def wins(result: Result) -> list[Expr]:
            alone = ex.TRUE if self.is_team else ex.eq(ex.total(result.wins), ex.ONE)
            return [ex.both(own, alone) for own in result.wins]

        return next(self._goals(self._names("win", not self.is_team), "", wins, 0, 1))

    def _names(self, stem: str, by_seat: bool) -> list[str]:
        return [f"{stem}[{seat}]" for seat in self._seats] if by_seat else [stem]

    def _shares(self) -> Iterator[Goal]:
        names = self._names("win", not self.is_team or bool(self._win and self._win.takes))
        known = {one.name: (at, one) for at, one in enumerate(self._lowered.program.measures) if one.once}
        if all(name in known for name in names):
            own = [known[name][1] for name in names]
            scale, is_chance = own[0].scale, all(one.is_chance for one in own)
            low, high = (0, scale) if is_chance else (min(m.low for m in own), max(m.high for m in own))
            kept = {known[name][0]: Var(f"worth of {name}", low, high) for name in names}
            amounts = list(map(ex.load, kept.values()))
            goals = self._goals(names, own[0].text, lambda _: amounts, low, high, kept)
            return (replace(goal, scale=scale, is_chance=is_chance) for goal in goals)
        if names == ["win"]:
            return self._goals(names, "The team wins.", lambda result: result.wins, 0, 1)
        scale = lcm(*(seat + 1 for seat in self._seats))
        parts = [ex.ZERO, *(ex.const(scale // (seat + 1)) for seat in self._seats)]

        def shares(result: Result) -> list[Expr]:
            return [ex.mul(wins, ex.select(ex.total(result.wins), parts)) for wins in result.wins]

        goals = self._goals(names, "The share of the win that goes to this seat.", shares, 0, scale)
        return (replace(goal, scale=scale) for goal in goals)

    def _payoffs(self) -> Iterator[Goal]:
        stem, text = "payoff", "The payoff."
        for measure in self._job.spec.measures:
            node = measure.function.node
            assert isinstance(node, ast.FunctionDef)
            plain = [f"return payoff({argument.arg})" for argument in node.args.args]
            if (
                measure.name != "win"
                and [ast.unparse(line) for line in node.body[bool(measure.text) :]] == plain
            ):
                stem, text = measure.name, measure.text
        amounts = [ex.ZERO, *(amount for result in self._results for amount in result.payoffs)]
        low, high = min(amount.low for amount in amounts), max(amount.high for amount in amounts)
        goals = self._goals(self._names(stem, True), text, lambda end: end.payoffs, low, high, is_payoff=True)
        return (replace(goal, is_chance=False) for goal in goals)

    def _goals(
        self,
        names: list[str],
        text: str,
        amounts: Callable[[Result], Sequence[Expr]],
        bottom: int,
        top: int,
        kept: dict[int, Var] | None = None,
        *,
        is_payoff: bool = False,
    ) -> Iterator[Goal]:
        """`kept` says which measures' rewards `amounts` reads, and from where."""
        is_team = self._ends_alike if is_payoff else self.is_team
        side = None if is_team else side_field(len(self._seats))

        def goal(seat: int, sides: dict[str, Side]) -> Goal:
            def change(stmt: Stmt) -> list[Stmt]:
                if isinstance(stmt, Reward):
                    return (
                        [Set(kept[stmt.measure], ex.ZERO, stmt.amount)]
                        if kept and stmt.measure in kept
                        else []
                    )
                if not isinstance(stmt, Finish) or not stmt.result:
                    return [stmt]
                own = amounts(stmt.result)
                if not side:
                    return [Reward(0, own[seat]), stmt]
                worth = ex.total(ex.mul(ex.load(side, ex.const(at)), one) for at, one in enumerate(own))
                return [
                    If(ex.ne(ex.total(own), ex.const(bottom + top)), [Mark(LOPSIDED)]),
                    Reward(0, worth),
                    stmt,
                ]

            program = _changed(self._lowered.program, change, side)
            contest = Contest(program, bottom, top, side, is_team, self._slips, self._slip_chance)
            return Goal(self._lowered, contest, sides, text)

        if side:
            yield goal(0, {name: frozenset({seat}) for seat, name in enumerate(names)})
        else:
            yield from (goal(seat, {name: frozenset(self._seats)}) for seat, name in enumerate(names))


def claimed(job: Job, claim: Claim, *, with_menus: bool = False) -> Goal:
    """Worth 1 where the claim is true at the end. Where it cannot be worked out, that is as a hole."""
    lowered = _lowered(job, Purpose(claims=(claim,), strict=True, playing="random" if with_menus else None))
    instead: dict[Flag, Stmt] = {
        Flag("met", (claim.name,)): Reward(0, ex.ONE),
        Flag("unjudged", (claim.name,)): Finish(Outcome.STOP),
    }
    is_team = len(claim.side) == job.spec.players
    side = None if is_team else side_field(job.spec.players)
    program = _changed(
        lowered.program, lambda stmt: [instead.get(stmt.flag, stmt) if isinstance(stmt, Mark) else stmt], side
    )
    return Goal(lowered, Contest(program, 0, 1, side, is_team, claim.slips), {claim.name: claim.side})


def _lowered(job: Job, purpose: Purpose) -> Lowered:
    lowered = job.lowered(purpose)
    program = cut_after(lowered.program, job.options.get("turns"))
    symmetry = program.symmetry if job.options.get("symmetry", True) else Symmetry.NONE
    return replace(lowered, program=replace(program, symmetry=symmetry))


def _changed(program: Program, change: Callable[[Stmt], list[Stmt]], side: Var | None) -> Program:
    return replace(changed(program, change), fields=(*program.fields, *([side] if side else [])))
