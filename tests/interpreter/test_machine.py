"""What each statement means, on programs written by hand."""

from fractions import Fraction

import pytest

from ruleslawyer.errors import EngineFault
from ruleslawyer.interpreter.machine import paths, replay, traps
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.program import (
    Block,
    Choose,
    Finish,
    Flag,
    If,
    Label,
    Leave,
    Mark,
    Outcome,
    Picker,
    Program,
    Reward,
    Set,
    Step,
)  # fmt: skip

SCORE, PICK, BLAME = ex.Var("score", 0, 5, stored=True), ex.Var("pick", 0, 2), ex.Var("blame", 0, 3)
END = Finish(Outcome.END)


def program_of(*bodies):
    steps = tuple(Step(f"step {at}", list(body), at > 0) for at, body in enumerate(bodies))
    return Program(1, (SCORE,), steps, blamed=("first", "second"))


def every_path(*body):
    program = program_of(body)
    return list(paths(program, program.start()))


def choose(*weights, blame=None):
    return Choose(PICK, tuple(map(ex.const, weights)), Picker.CHANCE, blame)


def score(value):
    return Set(SCORE, ex.ZERO, value)


def test_a_choice_takes_each_pick_with_a_weight():
    found = every_path(choose(1, 0, 3), score(ex.load(PICK)), END)
    assert [(path.picks, path.chance, path.position.cells) for path in found] == [
        ((0,), Fraction(1, 4), ((0,),)),
        ((2,), Fraction(3, 4), ((2,),)),
    ]


def test_one_path_does_not_see_what_another_did():
    flag = Flag("met", ("claim",))
    first = If(ex.eq(ex.load(PICK), ex.ZERO), [Mark(flag), Reward(0, ex.const(7)), score(ex.ONE)])
    assert [
        (path.flags, path.rewards, path.position.cells) for path in every_path(choose(1, 1), first, END)
    ] == [
        ({flag}, ((0, 7),), ((1,),)),
        (set(), (), ((0,),)),
    ]


def test_leaving_skips_the_rest_of_the_named_block_only():
    outer, inner = Label(), Label()
    nested = Block(
        [choose(1, 1), If(ex.load(PICK), [Leave(outer)], [Leave(inner)]), score(ex.const(4))], inner
    )
    found = every_path(Block([nested, score(ex.const(2))], outer), score(ex.add(ex.load(SCORE), ex.ONE)), END)
    assert [path.position.cells for path in found] == [((3,),), ((1,),)]


@pytest.mark.parametrize(
    ("body", "message"),
    [([score(ex.const(6)), END], "cannot be 6"), ([choose(0, 0), END], "weights"), ([], "past its end")],
)
def test_a_malformed_program_is_our_own_fault(body, message):
    with pytest.raises(EngineFault, match=message):
        every_path(*body)


TWO_STEPS = program_of([Finish(Outcome.NEXT, 1)], [choose(1, 0, 1), score(ex.load(PICK)), END])


def test_a_replay_follows_the_picks():
    assert [path.position.cells for _, path in replay(TWO_STEPS, ((), (2,)))] == [((0,),), ((2,),)]


@pytest.mark.parametrize("route", [((), (1,)), ((), ()), ((), (0, 0)), ((), (0,), ())])
def test_a_replay_refuses_what_is_not_a_play(route):
    with pytest.raises(EngineFault, match="cannot follow"):
        replay(TWO_STEPS, route)


@pytest.mark.parametrize(
    ("blames", "names"), [((1, 2), [("first", "second")]), ((2, 2), [("second",)]), ((1, 0), [])]
)
def test_a_trap_needs_blame_on_every_line(blames, names):
    blame = ex.ite(ex.load(PICK), *map(ex.const, blames))
    found = every_path(choose(1, 1, blame=BLAME), Finish(Outcome.END, blame=blame))
    assert [flag.names for flag in traps(program_of(), found)] == names
