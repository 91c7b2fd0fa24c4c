"""However the constructors fold an expression, it has Python's value, and that lies within its bounds."""

import operator
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ruleslawyer.interpreter.machine import value_of
from ruleslawyer.ir import expr as ex

VARS = [ex.Var("a", -3, 2), ex.Var("b", 0, 4), ex.Var("c", -3, -1), ex.Var("d", 0, 1)]
CELLS = [
    {var: (value,) for var, value in zip(VARS, values, strict=True)}
    for values in product(*(range(var.low, var.high + 1) for var in VARS))
]
ARITHMETIC = {
    ex.add: operator.add, ex.sub: operator.sub, ex.mul: operator.mul, ex.div: operator.floordiv,
    ex.mod: operator.mod, ex.least: min, ex.greatest: max,
}  # fmt: skip
COMPARISONS = {ex.eq: operator.eq, ex.ne: operator.ne, ex.lt: operator.lt, ex.le: operator.le}
LOGIC = {ex.both: operator.and_, ex.either: operator.or_}


def applied(build, meaning, *operands):
    """An operand is an expression, and what Python makes of it in each of CELLS."""
    exprs, values = zip(*operands, strict=True)
    return build(*exprs), [int(meaning(*row)) for row in zip(*values, strict=True)]


def constant(value):
    return ex.const(value), [value] * len(CELLS)


def number(random, depth):
    kind = random.randrange(8 if depth else 3)
    if kind == 0:
        return constant(random.randint(-3, 5))
    if kind < 3:
        var = random.choice(VARS)
        return ex.load(var), [cells[var][0] for cells in CELLS]
    if kind == 3:
        return truth(random, depth - 1)
    a, b = number(random, depth - 1), number(random, depth - 1)
    if kind == 4:
        return applied(ex.ite, lambda test, x, y: x if test else y, truth(random, depth - 1), a, b)
    if kind == 5:
        choices = [
            number(random, 0) if random.random() < 0.2 else constant(random.randrange(3)) for _ in range(3)
        ]
        index = applied(ex.mod, operator.mod, a, constant(3))
        return applied(lambda at, *rest: ex.select(at, rest), lambda at, *rest: rest[at], index, *choices)
    build, meaning = random.choice(list(ARITHMETIC.items()))
    return a if build in (ex.div, ex.mod) and 0 in b[1] else applied(build, meaning, a, b)


def truth(random, depth):
    kind = random.randrange(5 if depth else 3)
    if kind == 0:
        return applied(ex.nonzero, bool, number(random, depth))
    if kind < 3:
        return applied(*random.choice(list(COMPARISONS.items())), number(random, depth), number(random, 0))
    if kind == 3:
        return applied(ex.negate, operator.not_, truth(random, depth - 1))
    return applied(*random.choice(list(LOGIC.items())), truth(random, depth - 1), truth(random, depth - 1))


def assert_means(expr, values):
    assert [value_of(expr, cells) for cells in CELLS] == values
    assert expr.low <= min(values) <= max(values) <= expr.high


@settings(max_examples=400)
@given(st.randoms(use_true_random=True))
def test_an_expression_has_pythons_value_within_its_bounds(random):
    assert_means(*number(random, 3))


@pytest.mark.parametrize("build", [*ARITHMETIC, *COMPARISONS], ids=lambda build: build.__name__)
def test_every_pair_of_small_ranges(build):
    ranges = [range(low, high + 1) for low in range(-3, 5) for high in range(low, 5)]
    for first, second in product(ranges, ranges):
        a, b = ex.Var("a", first[0], first[-1]), ex.Var("b", second[0], second[-1])
        pairs = [(x, y) for x, y in product(first, second) if y or build not in (ex.div, ex.mod)]
        expr = build(ex.load(a), ex.load(b)) if pairs else None
        for x, y in pairs:
            assert (
                expr.low
                <= value_of(expr, {a: (x,), b: (y,)})
                == (ARITHMETIC | COMPARISONS)[build](x, y)
                <= expr.high
            )


@given(st.randoms(use_true_random=True))
def test_tests_called_exclusive_never_both_hold(random):
    for (a, a_holds), (b, b_holds) in product(
        [truth(random, random.randrange(2)) for _ in range(5)], repeat=2
    ):
        assert not (ex.exclusive(a, b) and any(map(operator.and_, a_holds, b_holds)))


def test_two_values_of_one_variable_are_exclusive():
    is_one, is_two = (ex.eq(ex.load(VARS[1]), ex.const(value)) for value in (1, 2))
    assert ex.exclusive(ex.both(is_one, ex.load(VARS[3])), is_two)
    assert not ex.exclusive(ex.either(is_one, is_two), is_two)


def test_what_the_bounds_decide_is_folded():
    negative, natural = ex.load(VARS[2]), ex.load(VARS[1])
    assert ex.lt(negative, natural) == ex.TRUE
    assert ex.eq(negative, natural) == ex.FALSE
    assert ex.greatest(negative, natural) == ex.mod(natural, ex.const(5)) == natural


def test_thousands_of_terms_stay_shallow_enough_to_evaluate():
    terms, cells = [ex.load(VARS[3])] * 5000, {VARS[3]: (1,)}
    assert value_of(ex.total(terms), cells) == 5000
    assert (ex.total([]), ex.all_of([]), ex.any_of([])) == (ex.ZERO, ex.TRUE, ex.FALSE)
