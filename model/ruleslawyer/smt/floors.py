"""How much it must still cost to raise a flag, judged by a few fields alone.

Z3 finds the cheapest step from each combination of their values to each other, with the rest of the position
left free. No play is cheaper than the shortest path over those steps, however long it goes on.
"""

from collections.abc import Sequence

import networkx as nx
import z3

from ruleslawyer.budget import Budget
from ruleslawyer.ir.expr import Var
from ruleslawyer.ir.program import Flag, Program
from ruleslawyer.smt.translate import Term
from ruleslawyer.smt.unrolling import SOME_EFFORT, Chain, Formulas, State

Outline = tuple[int, ...]  # the step to come, and then the value of each field

SETUP: Outline = (0,)
_GOAL: Outline = ()
_ALLOWANCE = 3 * SOME_EFFORT


def floors(
    program: Program, cost: Var, goal: Flag, fields: Sequence[Var], budget: Budget
) -> dict[Outline, int | None]:
    """Each step adds 0 or more to `cost`. Every outline that a play can have is listed, with None if the
    goal is out of reach from it.

    Raises OutOfEffort if Z3 cannot tell.
    """
    formulas, doing = Formulas(program, goal.__eq__, integers=True), "Asking Z3 for a lower bound"
    opening, later = Chain(formulas, budget, doing), Chain(formulas, budget, doing, from_setup=False)
    later.given.append(later.start.cells[cost][0] == 0)
    for chain in (opening, later):
        chain.extend()
        chain.allowance = _ALLOWANCE
        chain.keep_solver()

    def terms(state: State) -> list[Term]:
        return [state.step, *(state.cells[var][0] for var in fields)]

    def is_at(state: State, outline: Outline) -> Term:
        return z3.And([term == value for term, value in zip(terms(state), outline, strict=True)])

    backwards: nx.DiGraph[Outline] = nx.DiGraph()
    backwards.add_nodes_from((_GOAL, SETUP))
    outlines = [SETUP]
    for outline in outlines:
        chain = opening if outline == SETUP else later
        (link,) = chain.links
        paid, met = link.final[cost][0], link.flags.get(goal, formulas.false)
        news = [z3.Or(met, link.goes_on), formulas.true if chain is opening else is_at(chain.start, outline)]
        while chain.can(*news, effort=SOME_EFFORT):
            to = _GOAL if chain.value(met) else tuple(map(chain.value, terms(link.after)))
            if to not in backwards:
                outlines.append(to)
            backwards.add_edge(to, outline, weight=chain.value(paid))
            same_way = met if to == _GOAL else z3.And(z3.Not(met), is_at(link.after, to))
            news.append(z3.Implies(same_way, paid < chain.value(paid)))
    least = nx.single_source_dijkstra_path_length(backwards, _GOAL)
    return {outline: int(least[outline]) if outline in least else None for outline in outlines}
