"""Which flags no step can raise, from any position at all that satisfies some proved invariants."""

from collections.abc import Collection, Sequence

import z3

from ruleslawyer.budget import Budget
from ruleslawyer.ir.program import Flag, Program
from ruleslawyer.smt.unrolling import SOME_EFFORT, Chain, Formulas, OutOfEffort


def out_of_reach(
    program: Program, flags: Collection[Flag], invariants: Sequence[str], budget: Budget
) -> set[Flag]:
    """The others are only candidates: the position that raises one may be out of reach of any play."""
    formulas = Formulas(program, lambda flag: flag in flags or flag.kind in ("broken", "unjudged"))
    doing = "Asking Z3 which rules can meet"
    # After set-up and a first step, every position is the result of a step, which says much about it.
    opening, later = Chain(formulas, budget, doing), Chain(formulas, budget, doing, from_setup=False)
    opening_links, (_, last) = [opening.extend() for _ in range(2)], [later.extend() for _ in range(2)]
    for claim in invariants:
        later.given += map(z3.Not, formulas.raised(formulas.program.invariants[claim], later.start))
    questions = [(later, [last]), (opening, opening_links)]

    def cannot(flag: Flag) -> bool:
        try:
            return not any(
                chain.can(
                    formulas.any_of([link.flags[flag] for link in links if flag in link.flags]),
                    effort=SOME_EFFORT,
                )
                for chain, links in questions
            )
        except OutOfEffort:
            return False

    return set(filter(cannot, flags))
