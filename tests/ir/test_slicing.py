"""A slice shows the whole program's wanted flags and outcomes, and leads to the same live fields."""

import pytest
from hypothesis import given

from positions import PROGRAMS, a_sample_of, positions, program_of
from ruleslawyer.interpreter.machine import paths
from ruleslawyer.ir.program import Outcome, Position
from ruleslawyer.ir.slicing import sliced

WANTED = {"all": lambda _: True, "holes": lambda flag: flag.is_hole, "none": lambda _: False}


def seen(program, position, cut, wanted):
    def live_part(position):
        cells = dict(zip(program.fields, position.cells, strict=True))
        return position.step, frozenset((var, cells[var]) for var in cut.live_at_step[position.step])

    chances = {}
    for path in paths(program, position):
        following = live_part(path.position) if path.outcome is Outcome.NEXT else None
        key = path.outcome, frozenset(filter(wanted, path.flags)), path.blame, following
        chances[key] = chances.get(key, 0) + path.chance
    return chances


@pytest.mark.parametrize("flags", ["all", "none"])
@pytest.mark.parametrize("name", PROGRAMS)
def test_a_slice_behaves_like_the_whole_with_its_dead_fields_cleared(name, flags):
    program, wanted = program_of(name), WANTED[flags]
    cut = sliced(program, wanted)

    @a_sample_of(6)
    @given(positions(program))
    def check(position):
        cells, live = dict(zip(program.fields, position.cells, strict=True)), cut.live_at_step[position.step]
        kept = tuple(cells[var] if var in live else (var.low,) * var.size for var in cut.program.fields)
        assert seen(cut.program, Position(position.step, kept), cut, wanted) == seen(
            program, position, cut, wanted
        )

    check()


def test_a_field_stays_only_if_a_wanted_flag_can_see_it():
    program = program_of("go-ash-go")
    fields = {
        name: {var.name for var in sliced(program, wanted).program.fields} for name, wanted in WANTED.items()
    }
    assert "remembered.has_played" in fields["all"] - fields["holes"]
    assert sliced(program, WANTED["none"], whole=True).program.fields == program.fields
