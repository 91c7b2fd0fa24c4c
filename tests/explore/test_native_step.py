"""The compiled step takes exactly the interpreter's paths."""

from fractions import Fraction

import pytest
from hypothesis import example, given

from positions import PROGRAMS, a_sample_of, positions, program_of
from ruleslawyer.budget import Budget
from ruleslawyer.explore.tracer import Tracer
from ruleslawyer.interpreter.machine import paths


def native_paths(tracer, position):
    step = tracer.step
    columns = step.compiler.columns
    for record in step.records(step.layout.pack(step.program, position)):
        read = {name: int(record[at]) for name, at in columns.items() if name != "first_pick"}
        yield {
            "picks": tracer.picks(record),
            "outcome": read["outcome"],
            "position": step.layout.unpack(record),
            "flags": {
                flag for flag, at in step.compiler.flags.items() if read[f"flags{at // 63}"] >> at % 63 & 1
            },
            "chance": Fraction(read["part"], read["whole"]),
            "blame": read["blame"],
            "first_decision": None if read["first_decision"] < 0 else read["first_decision"],
        }


@pytest.mark.parametrize("name", PROGRAMS)
def test_the_native_step_takes_the_interpreters_paths(name):
    program = program_of(name)
    tracer = Tracer(program, Budget())

    @a_sample_of(20)
    @given(positions(program))
    @example(program.start())
    def check(position):
        native = list(native_paths(tracer, position))
        assert native == [{key: getattr(path, key) for key in native[0]} for path in paths(program, position)]

    check()


def test_the_wide_toy_needs_several_words():
    assert Tracer(program_of("wide"), Budget()).step.layout.words > 2
