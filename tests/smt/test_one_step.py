"""Z3's formulas for a step allow exactly the interpreter's paths."""

import pytest
import z3
from hypothesis import given

from positions import PROGRAMS, a_sample_of, positions, program_of
from ruleslawyer.interpreter.machine import paths
from ruleslawyer.ir.program import Outcome
from ruleslawyer.smt.unrolling import Formulas, State


def step_from(formulas, position):
    fields = zip(formulas.program.fields, position.cells, strict=True)
    state = State(
        formulas.constant(position.step), {var: list(map(formulas.constant, cells)) for var, cells in fields}
    )
    return formulas.link(state, formulas.true, is_setup=position.step == 0)


def number(term):
    return term.as_signed_long() if z3.is_bv(term) else term.as_long()


def z3_paths(formulas, position):
    link, legal = step_from(formulas, position)
    # The cells are constants, so most of the step folds away.
    choices = [(z3.simplify(made), pick) for made, pick, _ in link.picks]
    choices = [(made, pick) for made, pick in choices if not z3.is_false(made)]
    cells = [term for side in (link.final, link.after.cells) for terms in side.values() for term in terms]
    outputs = [*link.outcomes.values(), *link.flags.values(), link.after.step, *cells]
    bundle = z3.simplify(z3.Function("outputs", *(term.sort() for term in outputs), formulas.sort)(*outputs))
    solver = z3.SimpleSolver(ctx=formulas.z3)
    solver.add(legal)
    while solver.check() == z3.sat:
        model = solver.model()
        taken = [(made, pick) for made, pick in choices if z3.is_true(model.eval(made, True))]
        picks = tuple(number(model.eval(pick, True)) for _, pick in taken)
        settled = z3.substitute(bundle, *((pick, model.eval(pick, True)) for _, pick, _ in link.picks))
        values = iter(z3.simplify(settled).children())
        (outcome,) = (one for one in link.outcomes if z3.is_true(next(values)))
        flags = {flag for flag in link.flags if z3.is_true(next(values))}
        step = number(next(values))
        final, going = (
            tuple(tuple(number(next(values)) for _ in terms) for terms in link.final.values())
            for _ in range(2)
        )
        yield picks, (outcome, flags, final, (step, going) if outcome is Outcome.NEXT else None)
        solver.add(
            z3.Not(formulas.all_of([z3.And(made, pick == model.eval(pick, True)) for made, pick in taken]))
        )


@pytest.mark.parametrize("integers", [False, True], ids=["bit-vectors", "integers"])
@pytest.mark.parametrize("name", PROGRAMS)
def test_z3_allows_the_interpreters_paths_and_no_others(name, integers):
    program = program_of(name)
    formulas = Formulas(program, lambda _: True, integers=integers)
    is_large = name.startswith("go-ash-go")

    @a_sample_of(3 if is_large else 10)
    @given(positions(program))
    def check(position):
        assert dict(z3_paths(formulas, position)) == {
            path.picks: (
                path.outcome,
                path.flags,
                path.position.cells,
                path.position if path.outcome is Outcome.NEXT else None,
            )
            for path in paths(program, position)
        }

    check()
