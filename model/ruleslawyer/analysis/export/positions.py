"""The graph of a game's positions, with no reduction, in the words of the table."""

from collections import deque
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Literal

from ruleslawyer.analysis.export.ways import Walker, walker
from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.narration import label
from ruleslawyer.analysis.playing.passages import making, run_step
from ruleslawyer.analysis.playing.stage import Stage, is_order
from ruleslawyer.analysis.playing.views import facts
from ruleslawyer.errors import BadInput
from ruleslawyer.ir.program import Outcome, Picks, Position, Symmetry
from ruleslawyer.ir.slicing import sliced

MOST_POSITIONS = 10_000
MOST_ARROWS = 50_000
_MOST_PATHS = 1_000_000


@dataclass
class Box:
    kind: Literal["start", "position", "end", "hole", "unexplored"]
    lines: list[str] = field(default_factory=list)


@dataclass
class Arrow:
    source: int
    target: int
    lines: list[str]  # of the first way
    ways: int


@dataclass
class Drawing:
    boxes: list[Box]
    arrows: list[Arrow]


@dataclass
class _Sketch:
    """The graph without words, which is quick to make and so to refuse."""

    numbers: dict[tuple[int, Hashable], int]  # by outcome and state; at a hole, by its flags
    routes: dict[tuple[int, int], tuple[Picks, int]] = field(default_factory=dict)  # the first, and how many
    expanded: set[int] = field(default_factory=set)


def drawing(job: Job) -> Drawing:
    stage = Stage(job, "random")
    program = replace(stage.program, symmetry=Symmetry.NONE)
    walk = walker(job, sliced(program, lambda flag: flag.is_hole, whole=True))
    sketch = _sketch(stage, walk)
    boxes, positions = list[Box](), dict[int, Position]()
    for at, (outcome, state) in enumerate(sketch.numbers):
        if outcome == Outcome.STOP:
            boxes.append(Box("hole"))
            continue
        positions[at] = walk.position(state)
        is_cut = outcome == Outcome.NEXT and at not in sketch.expanded
        box = Box("end" if outcome == Outcome.END else "unexplored" if is_cut else "position")
        box.lines = _described(stage, positions[at])
        boxes.append(box if at else Box("start", ["Set-up"]))
    arrows, told = list[Arrow](), set[int]()
    for (source, target), (picks, ways) in sketch.routes.items():
        job.budget.tick(lambda: f"Putting moves into words: {len(arrows):,} of {len(sketch.routes):,}")
        passage = run_step(stage, positions[source], 0, making(picks))
        lines = [line for line in passage.move.lines if line != passage.ending]
        arrows.append(Arrow(source, target, lines or list(passage.move.changes), ways))
        if target not in told:
            told.add(target)
            boxes[target].lines += [passage.hole.id] if passage.hole else filter(None, [passage.ending])
    return Drawing(boxes, arrows)


def _sketch(stage: Stage, walk: Walker) -> _Sketch:
    job, steps = stage.job, stage.program.steps
    most_turns, paths = job.options.get("turns"), 0
    sketch, pending = _Sketch({(Outcome.NEXT, walk.start): 0}), deque([(walk.start, 0, 0)])
    while pending:
        state, source, turns = pending.popleft()
        is_turn = steps[walk.position(state).step].is_turn
        if source in sketch.expanded or (is_turn and turns == most_turns):
            continue
        job.budget.tick(lambda: f"Listing positions: {len(sketch.numbers):,}")
        sketch.expanded.add(source)
        for way in walk.ways(state):
            key = way.outcome, way.flags if way.outcome == Outcome.STOP else way.after
            target = sketch.numbers.setdefault(key, len(sketch.numbers))
            picks, ways = sketch.routes.get((source, target), (way.picks, 0))
            sketch.routes[source, target], paths = (picks, ways + 1), paths + 1
            if way.outcome == Outcome.NEXT and not ways:
                # What takes no turn goes first, so that each position is met by its fewest turns.
                (pending.append if is_turn else pending.appendleft)((way.after, target, turns + is_turn))
        sizes = (
            (len(sketch.numbers), MOST_POSITIONS, "positions"),
            (len(sketch.routes), MOST_ARROWS, "arrows"),
            (paths, _MOST_PATHS, "ways to make its moves"),
        )
        for size, most, what in sizes:
            if size > most:
                fewer = f"--turns {turns}" if is_turn else "fewer --turns"
                hint = f"Try {fewer}, or smaller settings." if source else "Try smaller settings."
                raise BadInput(f"{stage.spec.title} is too large to draw: more than {most:,} {what}. {hint}")
    return sketch


def _described(stage: Stage, position: Position) -> list[str]:
    lines = [
        f"{owner}: {'; '.join(f'{name} {value}' for name, value in fields.items())}"
        for owner, fields in facts(stage, position, brief=True).items()
    ]
    for made, cells in zip(stage.fields.values(), position.cells, strict=True):
        for at, card in enumerate(cells) if is_order(made) else ():
            if card != made.var.low:
                lines.append(f"{label(made, card)} lies under {at % made.width} of its pile")
    steps = stage.program.steps
    return [*lines, f"Next: {steps[position.step].name}"] if position.step and len(steps) > 2 else lines
