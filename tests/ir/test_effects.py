"""Code is called free of order only if every order does give the same cells."""

from itertools import permutations, product

from hypothesis import given, settings
from hypothesis import strategies as st

from ruleslawyer.interpreter.machine import paths
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.effects import order_free
from ruleslawyer.ir.program import Block, Finish, If, Label, Leave, Outcome, Position, Program, Set, Step

ROW = ex.Var("row", 0, 1, size=4, stored=True)
fixed = st.integers(0, 3).map(ex.const)
places = st.one_of(fixed, fixed, fixed.map(lambda at: ex.load(ROW, at)))
reads = places.map(lambda at: ex.load(ROW, at))
writes = st.builds(Set, st.just(ROW), places, st.sampled_from([ex.ZERO, ex.ONE]) | reads.map(ex.negate))
bodies = st.lists(
    writes | st.builds(If, reads, st.lists(writes, min_size=1, max_size=1)), min_size=1, max_size=1
)


def results(order):
    body = [*(stmt for part in order for stmt in part), Finish(Outcome.END)]
    program = Program(1, (ROW,), (Step("only", body, True),))
    return tuple(next(paths(program, Position(0, (row,)))).position for row in product((0, 1), repeat=4))


@settings(max_examples=200)
@given(st.lists(bodies, min_size=2, max_size=3))
def test_bodies_called_free_of_order_are(parts):
    assert not order_free(parts) or len(set(map(results, permutations(parts)))) == 1


def test_own_cells_and_equal_constants_are_free_of_order():
    assert order_free([[Set(ROW, at, ex.negate(ex.load(ROW, at)))] for at in map(ex.const, range(4))])
    assert order_free([[Set(ROW, ex.ZERO, ex.ONE)], [Set(ROW, ex.ZERO, ex.ONE)]])


def test_leaving_a_loop_early_depends_on_the_order():
    label = Label()
    assert not order_free([[Leave(label)], []])
    assert order_free([[Block([Leave(label)], label)], []])
