"""A program's steps as relations between named constants, in SMT-LIB's own words."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import z3

from ruleslawyer.ir.expr import Var
from ruleslawyer.ir.program import Flag, Outcome, Program
from ruleslawyer.smt.unrolling import Formulas, State


@dataclass(frozen=True)
class Relation:
    """Over `step` and the cells, each pick.N, next.step and next.CELL, `goes_on`, `ends`, and each flag."""

    picks: int
    body: str


@dataclass(frozen=True)
class Relations:
    bits: int
    setup: Relation  # which reads no position
    move: Relation


def relations(
    program: Program, cells: Mapping[Var, Sequence[str]], flags: Mapping[str, Sequence[Flag]]
) -> Relations:
    """Each name in `flags` is true where the step raises one of its flags."""
    wanted = {flag for group in flags.values() for flag in group}
    formulas = Formulas(program, wanted.__contains__)

    def number(name: str) -> z3.BitVecRef:
        return z3.Const(name, formulas.sort)

    def relation(before: State, *, is_setup: bool) -> Relation:
        link, valid = formulas.link(before, formulas.true, is_setup=is_setup)
        truths = {"goes_on": link.goes_on, "ends": link.outcomes[Outcome.END]} | {
            name: formulas.any_of([link.flags[flag] for flag in group if flag in link.flags])
            for name, group in flags.items()
        }
        whole = z3.And(
            valid,
            number("next.step") == link.after.step,
            *(z3.Bool(name, formulas.z3) == term for name, term in truths.items()),
            *(
                number(f"next.{name}") == term
                for var, names in cells.items()
                for name, term in zip(names, link.final[var], strict=True)
            ),
        )
        picks = [(pick, number(f"pick.{at}")) for at, (_, pick, _) in enumerate(link.picks)]
        return Relation(len(picks), z3.substitute(whole, *picks).sexpr())

    anywhere = State(number("step"), {var: list(map(number, names)) for var, names in cells.items()})
    return Relations(
        formulas.sort.size(),
        relation(formulas.first_state()[0], is_setup=True),
        relation(anywhere, is_setup=False),
    )
