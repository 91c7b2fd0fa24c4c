"""Programs to try the engines on, and positions of them for Hypothesis to draw."""

from functools import cache

from hypothesis import Phase, settings
from hypothesis import strategies as st

from agreement import job_for
from helpers import write_game
from ruleslawyer.interpreter.machine import paths, value_of
from ruleslawyer.ir.program import Outcome, Position
from ruleslawyer.lowering.context import Purpose
from toys import TOYS

_BUNDLED = {
    "bonfire": ("bonfire", {"players": 2, "settings": {"most": 2}}),
    "bonfire as printed": ("bonfire", {"players": 3, "settings": {"most": 1}, "as_printed": True}),
    "go-ash-go": ("go-ash-go", {"players": 2}),
    "go-ash-go as printed": ("go-ash-go", {"players": 3, "as_printed": True}),
}
PROGRAMS = [*TOYS, *_BUNDLED]


@cache
def program_of(name):
    game, options = _BUNDLED.get(name) or (write_game(TOYS[name]), {})
    job = job_for(game, **options)
    return job.lowered(Purpose(claims=tuple(job.spec.claims))).program


def a_sample_of(size):
    """Positions grow from a seed, and a smaller seed is no simpler, so there is nothing to shrink."""
    return settings(max_examples=size, phases=[Phase.generate])


def positions(program):
    """Any position after set-up."""
    return st.one_of(_reached(program, _onward(program, program.start())), _arbitrary(program))


def _onward(program, position):
    return [path.position for path in paths(program, position) if path.outcome is Outcome.NEXT]


@st.composite
def _reached(draw, program, openings):
    random = draw(st.randoms(use_true_random=True))
    position = random.choice(openings)
    for _ in range(random.randrange(12)):
        position = random.choice(_onward(program, position) or [position])
    return position


@st.composite
def _arbitrary(draw, program):
    """Induction starts from positions like these, which no play need reach."""
    random = draw(st.randoms(use_true_random=True))

    def cell(low, high):
        return random.choice((low, high, random.randint(low, high), random.randint(low, high)))

    while True:
        cells = {
            var: tuple(cell(var.low, var.high_at(at)) for at in range(var.size)) for var in program.fields
        }
        # A card's place in a pile can be known only if it is in that pile.
        cells |= {var: (var.low,) * var.size for var in program.fields if var.name.endswith(".order")}
        if all(value_of(fact, cells) for fact in program.facts):
            return Position(random.randrange(1, len(program.steps)), tuple(cells.values()))
