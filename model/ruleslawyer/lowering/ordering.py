"""Runs the reactions to one event, and finds those whose order matters but is not stated."""

from dataclasses import dataclass, replace
from functools import partial
from itertools import combinations, permutations

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.effects import Cell, Effects, commute, effects
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Block, Each, Flag, If, Label, Leave, Reward, Say, Set, Stmt, walk
from ruleslawyer.lowering import holes
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.holes import Hole, sentence
from ruleslawyer.lowering.spec import Rule
from ruleslawyer.lowering.values import number

_MOST_INTERACTING = 5


@dataclass(eq=False)
class Reaction:
    rule: Rule
    condition: Expr
    holds: Expr
    body: list[Stmt]
    apart: set[Rule]  # rules that never run together with this one

    def __post_init__(self) -> None:
        self.effects: Effects = effects(self.body)

    def excludes(self, other: "Reaction") -> bool:
        apart = other.rule in self.apart or self.rule in other.apart
        overridden = self.rule in other.rule.overridden_by or other.rule in self.rule.overridden_by
        return apart or (overridden and self.rule.in_force) or ex.exclusive(self.condition, other.condition)

    def interacts(self, other: "Reaction") -> bool:
        leaves = self.effects.leaves or other.effects.leaves
        return not self.excludes(other) and (bool(leaves) or not commute(self.effects, other.effects))

    def stated_order(self, other: "Reaction") -> bool:
        return self.rule in other.rule.follows or other.rule in self.rule.follows


def run_in_every_order(ctx: Context, reactions: list[Reaction]) -> None:
    ordered = sorted(reactions, key=lambda reaction: len(reaction.rule.follows))
    ctx.work(len(ordered) ** 2)
    for first, later in combinations(ordered, 2):
        if first.stated_order(later) and first.interacts(later):
            ctx.note_yielding(later.rule, first.rule, ex.both(first.holds, later.holds))
    unstated = [(a, b) for a, b in combinations(ordered, 2) if not a.stated_order(b) and a.interacts(b)]
    if not unstated:
        ctx.out.code += _in_sequence(ordered)
        return
    both_apply = ctx.out.tame(ex.any_of(ex.both(a.holds, b.holds) for a, b in unstated))

    def plainly() -> None:
        ctx.out.code += _in_sequence(ordered)

    def group_by_group() -> None:
        for group in _groups(ordered):
            _compare_orders(ctx, group)

    ctx.out.branch(both_apply, group_by_group, plainly)


def _in_sequence(reactions: list[Reaction]) -> list[Stmt]:
    done, body = Label(), list[Stmt]()
    for at, reaction in enumerate(reactions):
        later = reactions[at + 1 :]
        # Skipping the tests of rules that cannot apply turns a list of cards into one switch.
        skip: list[Stmt] = [Leave(done)] if later and all(map(reaction.excludes, later)) else []
        body += (
            reaction.body + skip if reaction.holds == ex.TRUE else [If(reaction.holds, reaction.body + skip)]
        )
    return [Block(body, done)]


def _groups(reactions: list[Reaction]) -> list[list[Reaction]]:
    """Sets of reactions such that those of different sets commute."""
    groups: list[list[Reaction]] = []
    for reaction in reactions:
        touched = [group for group in groups if any(map(reaction.interacts, group))]
        merged = [member for group in touched for member in group]
        groups = [group for group in groups if group not in touched] + [[*merged, reaction]]
    return [sorted(group, key=reactions.index) for group in groups]


def _compare_orders(ctx: Context, group: list[Reaction]) -> None:
    unstated = [(a, b) for a, b in combinations(group, 2) if not a.stated_order(b) and a.interacts(b)]
    if not unstated:
        ctx.out.code += _in_sequence(group)
        return
    orders = _distinct_orders(group, unstated)
    differ = {(a, b): ex.both(a.holds, b.holds) for a, b in unstated}
    # With choices inside, the results cannot be laid side by side, so both applying is a conflict.
    if not any(reaction.effects.chooses or reaction.effects.leaves for reaction in group):
        results = _trials(ctx, group, list(orders.values()))
        outcome = dict(zip(orders, results, strict=True))
        for at, pair in enumerate(unstated):
            flipped = ((key, (*key[:at], not key[at], *key[at + 1 :])) for key in orders if key[at])
            differ[pair] = ctx.out.pin(
                ex.any_of(
                    ex.ne(x, y)
                    for one, other in flipped
                    if other in orders
                    for x, y in zip(outcome[one], outcome[other], strict=True)
                )
            )
    for pair, test in differ.items():
        ctx.out.when(test, partial(_conflict, ctx, *pair))
    ways = [ex.TRUE] * len(orders)
    way = ctx.out.branch(
        ex.any_of(differ.values()), lambda: number(holes.each_way(ctx, ways)), lambda: number(ex.ZERO)
    )
    for at, order in enumerate(orders.values()):
        ctx.out.charge(_size(order))
        ctx.out.emit(If(ex.eq(holes.as_number(ctx, way), ex.const(at)), _in_sequence(order)))


def _distinct_orders(
    group: list[Reaction], unstated: list[tuple[Reaction, Reaction]]
) -> dict[tuple[bool, ...], list[Reaction]]:
    """One order for each way of settling the unstated pairs."""
    free = list(dict.fromkeys(reaction for pair in unstated for reaction in pair))
    if len(free) > _MOST_INTERACTING or len(group) > _MOST_INTERACTING + 2:
        names = ", ".join(reaction.rule.name for reaction in group)
        message = f"more than {_MOST_INTERACTING} rules react to this event and affect each other: {names}"
        raise SpecError("E408", message, "Say which goes first with after=, or give them conditions.")
    orders: dict[tuple[bool, ...], list[Reaction]] = {}
    for order in permutations(group):
        if not any(later.rule in first.rule.follows for first, later in combinations(order, 2)):
            orders.setdefault(tuple(order.index(a) < order.index(b) for a, b in unstated), list(order))
    return orders


def _trials(ctx: Context, group: list[Reaction], orders: list[list[Reaction]]) -> list[list[Expr]]:
    """Tries each order and undoes it again. Gives the cells as each order leaves them."""
    changed = {cell for reaction in group for cell in reaction.effects.changed()}
    lasting: list[Cell] = sorted(
        (cell for cell in changed if cell[0].stored or cell[0] is ctx.step.next_step),
        key=lambda cell: (cell[0].name, cell[1]),
    )

    def copies() -> list[Expr]:
        temps = [ctx.out.temp(var.low, var.high_at(at)) for var, at in lasting]
        for temp, (var, at) in zip(temps, lasting, strict=True):
            ctx.out.emit(Set(temp, ex.ZERO, ex.load(var, ex.const(at))))
        return [ex.load(temp) for temp in temps]

    start, results = copies(), []
    for order in orders:
        ctx.out.charge(_size(order))
        ctx.out.code += _silenced(_in_sequence(order))
        results.append(copies())
        ctx.out.code += (
            Set(var, ex.const(at), value) for (var, at), value in zip(lasting, start, strict=True)
        )
    return results


def _size(order: list[Reaction]) -> int:
    return sum(1 for reaction in order for _ in walk(reaction.body))


def _silenced(body: list[Stmt]) -> list[Stmt]:
    """A copy that gives no rewards, and tells of nothing but holes."""
    kept: list[Stmt] = []
    for stmt in body:
        match stmt:
            case If():
                kept.append(If(stmt.test, _silenced(stmt.then), _silenced(stmt.otherwise)))
            case Block():
                kept.append(replace(stmt, body=_silenced(stmt.body)))
            case Each():
                kept.append(replace(stmt, bodies=[_silenced(part) for part in stmt.bodies]))
            case _ if not isinstance(stmt, Reward) and not (isinstance(stmt, Say) and not stmt.hole):
                kept.append(stmt)
    return kept


def _conflict(ctx: Context, first: Reaction, second: Reaction) -> None:
    names = tuple(sorted((first.rule.name, second.rule.name)))
    words = sentence(ctx, "Two rules apply at once, and it matters which goes first.")
    hole = Hole(Flag("conflict", names), words, tuple((name, ()) for name in names))
    holes.report(ctx, hole)
    holes.seek_rescue(ctx, hole)
