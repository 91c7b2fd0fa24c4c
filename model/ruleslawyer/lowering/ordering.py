"""Runs the reactions to one event, and finds those whose order matters but is not stated."""

from dataclasses import dataclass
from functools import partial
from itertools import combinations, permutations
from typing import NamedTuple

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.effects import Effects, commute, effects
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Block, Flag, If, Label, Leave, Stmt, walk
from ruleslawyer.lowering import holes
from ruleslawyer.lowering.context import Context, NeedsOrder
from ruleslawyer.lowering.emitter import Exit
from ruleslawyer.lowering.holes import Hole, sentence
from ruleslawyer.lowering.spec import Rule
from ruleslawyer.lowering.trials import try_out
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


Pair = tuple[Reaction, Reaction]
Key = tuple[bool, ...]  # for each pair whose order is not stated, whether its first goes first


class Ordering(NamedTuple):
    """An erratum with order=, and where it applies."""

    erratum: Rule
    holds: Expr

    def puts_first(self, pair: Pair) -> bool | None:
        """Whether the first of the pair goes first. None if the erratum is not about both."""
        names, (first, second) = self.erratum.order_names, (reaction.rule.name for reaction in pair)
        return names.index(first) < names.index(second) if first in names and second in names else None


def run_in_every_order(ctx: Context, reactions: list[Reaction], orderings: list[Ordering]) -> None:
    ordered = sorted(reactions, key=lambda reaction: len(reaction.rule.follows))
    ctx.work(len(ordered) ** 2)
    for first, later in combinations(ordered, 2):
        if first.stated_order(later) and first.interacts(later):
            ctx.note_yielding(later.rule, first.rule, ex.both(first.holds, later.holds))
        elif ctx.folded_piles and not first.excludes(later) and not first.stated_order(later):
            # A folded pile has forgotten its order, which may be all that the two disagree about.
            piles = ({var.name for var, _ in one.effects.changed()} for one in (first, later))
            if shared := ctx.folded_piles.intersection(*piles):
                raise NeedsOrder(min(shared))
    unstated = [(a, b) for a, b in combinations(ordered, 2) if not a.stated_order(b) and a.interacts(b)]
    if not unstated:
        ctx.out.code += _in_sequence(ordered)
        return
    both_apply = ctx.out.tame(ex.any_of(ex.both(a.holds, b.holds) for a, b in unstated))

    def plainly() -> None:
        ctx.out.code += _in_sequence(ordered)

    def group_by_group() -> None:
        for group in _groups(ordered):
            (_case_by_case if len(group) > _MOST_INTERACTING else _compare_orders)(ctx, group, orderings)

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


def _case_by_case(ctx: Context, group: list[Reaction], orderings: list[Ordering]) -> None:
    """A rule on every card ties all the cards' rules into one group, though only a few apply at once."""
    import networkx

    together: networkx.Graph[int] = networkx.empty_graph(len(group))
    together.add_edges_from((a, b) for a, b in combinations(together, 2) if not group[a].excludes(group[b]))

    def one_case(done: Exit, members: list[int]) -> None:
        for part in _groups([group[at] for at in members]):
            _compare_orders(ctx, part, orderings)
        ctx.out.jump(done)

    def all_cases(done: Exit) -> None:
        for members in networkx.find_cliques(together):
            ctx.work(len(group))
            others = ex.any_of(reaction.holds for at, reaction in enumerate(group) if at not in members)
            ctx.out.when(ex.negate(others), partial(one_case, done, sorted(members)))

    ctx.out.block(all_cases)


def _compare_orders(ctx: Context, group: list[Reaction], orderings: list[Ordering]) -> None:
    unstated = [(a, b) for a, b in combinations(group, 2) if not a.stated_order(b) and a.interacts(b)]
    if not unstated:
        ctx.out.charge(_size(group))
        ctx.out.code += _in_sequence(group)
        return
    orders = _distinct_orders(group, unstated)
    in_force = [one for one in orderings if one.erratum.in_force]
    anyhow = dict.fromkeys(orders, ex.TRUE)
    allowed = _allowed(ctx, unstated, in_force, anyhow)
    assumed = _allowed(ctx, unstated, [one for one in orderings if one not in in_force], allowed)
    ctx.out.charge(2 * len(orders) * _size(group))
    flips = _flips(ctx, group, unstated, orders, allowed)

    def matters(at: int, among: dict[Key, Expr]) -> Expr:
        return ctx.out.pin(ex.any_of(ex.all_of([among[a], among[b], differ]) for a, b, differ in flips[at]))

    still_open = []
    for at, pair in enumerate(unstated):
        hole, arises = _conflict(ctx, pair), matters(at, allowed)
        stays = arises if assumed is allowed else matters(at, assumed)
        ruling = [one for one in orderings if one.puts_first(pair) is not None]
        ctx.out.when(arises, partial(holes.report, ctx, hole))
        for erratum, holds in ruling:
            before, after = (matters(at, anyhow), arises) if erratum.in_force else (arises, stays)
            settle = holes.settled if erratum.in_force else holes.assume
            ctx.out.when(ex.all_of([holds, before, ex.negate(after)]), partial(settle, ctx, hole, erratum))
        ctx.out.when(stays, partial(holes.seek_rescue, ctx, hole))
        still_open.append(stays)
    ways, first = list(assumed.values()), ex.const(len(orders) - 1)
    for at in reversed(range(len(ways))):
        first = ex.ite(ways[at], ex.const(at), first)
    way = ctx.out.branch(
        ex.any_of(still_open), lambda: number(holes.each_way(ctx, ways)), lambda: number(first)
    )
    for at, order in enumerate(orders.values()):
        ctx.out.emit(If(ex.eq(holes.as_number(ctx, way), ex.const(at)), _in_sequence(order)))


def _allowed(
    ctx: Context, unstated: list[Pair], orderings: list[Ordering], so_far: dict[Key, Expr]
) -> dict[Key, Expr]:
    """Where each order agrees with these errata. Errata that contradict each other settle nothing."""
    if not orderings:
        return so_far
    fits = {}
    for key, fitted in so_far.items():
        against = (
            ex.all_of([one.holds, pair[0].holds, pair[1].holds])
            for one in orderings
            for pair, goes_first in zip(unstated, key, strict=True)
            if one.puts_first(pair) is (not goes_first)
        )
        fits[key] = ctx.out.pin(ex.both(fitted, ex.negate(ex.any_of(against))))
    some_fit = ctx.out.pin(ex.any_of(fits.values()))
    return {key: ctx.out.pin(ex.ite(some_fit, fits[key], so_far[key])) for key in so_far}


def _flips(
    ctx: Context,
    group: list[Reaction],
    unstated: list[Pair],
    orders: dict[Key, list[Reaction]],
    allowed: dict[Key, Expr],
) -> list[list[tuple[Key, Key, Expr]]]:
    """For each pair: the two orders that differ only in that pair, and where their results differ."""
    # With choices inside, the results cannot be laid side by side, so both applying is a conflict.
    results = None
    if not any(reaction.effects.chooses or reaction.effects.leaves for reaction in group):
        changed = {cell for reaction in group for cell in reaction.effects.changed()}
        bodies = [(_in_sequence(order), allowed[key]) for key, order in orders.items()]
        results = dict(zip(orders, try_out(ctx, changed, bodies), strict=True))
    flips: list[list[tuple[Key, Key, Expr]]] = [[] for _ in unstated]
    for at, (first, second) in enumerate(unstated):
        for key in orders:
            if key[at] and (other := (*key[:at], False, *key[at + 1 :])) in orders:
                differ = ex.both(first.holds, second.holds)
                if results:
                    differ = ctx.out.pin(ex.any_of(map(ex.ne, results[key], results[other])))
                flips[at].append((key, other, differ))
    return flips


def _distinct_orders(group: list[Reaction], unstated: list[Pair]) -> dict[Key, list[Reaction]]:
    """One order for each way of settling the unstated pairs."""
    free = list(dict.fromkeys(reaction for pair in unstated for reaction in pair))
    if len(free) > _MOST_INTERACTING or len(group) > _MOST_INTERACTING + 2:
        names = ", ".join(reaction.rule.name for reaction in group)
        message = f"more than {_MOST_INTERACTING} rules react to this event and affect each other: {names}"
        raise SpecError("E408", message, "Say which goes first with after=, or give them conditions.")
    orders: dict[Key, list[Reaction]] = {}
    for order in permutations(group):
        if not any(later.rule in first.rule.follows for first, later in combinations(order, 2)):
            orders.setdefault(tuple(order.index(a) < order.index(b) for a, b in unstated), list(order))
    return orders


def _size(group: list[Reaction]) -> int:
    return sum(1 for reaction in group for _ in walk(reaction.body))


def _conflict(ctx: Context, pair: Pair) -> Hole:
    names = tuple(sorted(reaction.rule.name for reaction in pair))
    words = sentence(ctx, "Two rules apply at once, and it matters which goes first.")
    return Hole(Flag("conflict", names), words, tuple((name, ()) for name in names))
