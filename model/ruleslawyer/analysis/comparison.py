"""The shortest play on which two versions of a game part, told under each."""

from collections import Counter
from dataclasses import dataclass, replace
from os.path import commonprefix
from typing import Literal

from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.narration import move_from, spoken, tell
from ruleslawyer.budget import LimitReached
from ruleslawyer.interpreter.machine import Path, paths, replay
from ruleslawyer.ir.program import Flag, Outcome, Picks, Position, Program, Route, Symmetry
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.lowering.steps import Lowered, lower
from ruleslawyer.results import Move, Play

_REAL = Purpose(strict=True)


@dataclass(frozen=True)
class Comparison:
    parts: Literal["yes", "no", "unknown"]
    detail: str = ""
    play: Play | None = None  # under the first version
    other_move: Move | None = None  # its last move under the second


def compare(one: Job, other: Job) -> Comparison:
    from ruleslawyer.explore.parting import Parting, Unlike

    first, second = (lower(job.spec, replace(_REAL, fold=True)).program for job in (one, other))
    if not one.options.get("symmetry", True):
        first = replace(first, symmetry=Symmetry.NONE)
    turns, search = one.options.get("turns"), None
    try:
        search = Parting(first, second, lambda: one.lowered(_REAL).program, one.budget)
        if any(search.parts_at is not None for _ in search.run(turns)):
            with one.budget.unlimited():
                return _told(one.lowered(_REAL), other.lowered(_REAL), search.lead_in())
        if Flag("stopped") in search.reached:
            return Comparison("unknown", "They may part behind an open hole.")
        if search.complete:
            return Comparison("no")
        return Comparison("unknown", f"The search stopped at the limit of {turns} on {one.spec.turn_word}s.")
    except Unlike:
        return Comparison("yes", "The two differ from the start, in their pieces or steps.")
    except LimitReached as limit:
        return Comparison("unknown", f"The search stopped at {limit}.")
    finally:
        if search:
            search.close()


def _told(one: Lowered, other: Lowered, lead_in: Route) -> Comparison:
    position = replay(one.program, lead_in)[-1][1].position if lead_in else one.program.start()
    cells = {var.name: values for var, values in zip(one.program.fields, position.cells, strict=True)}
    # Only the list of a pile's known places can differ in length, and its unknown places are at its low.
    padded = ((*cells.get(var.name, ()), *(var.low,) * var.size)[: var.size] for var in other.program.fields)
    same = Position(position.step, tuple(padded))
    sides = [_results(one.program, position), _results(other.program, same)]
    chances: list[Counter[object]] = [Counter(), Counter()]
    for side, chance in zip(sides, chances, strict=True):
        for path, result in side.values():
            chance[result] += path.chance  # type: ignore[assignment]

    def how_telling(entry: tuple[int, Picks]) -> tuple[bool, bool, bool]:
        """Best of all: the same picks lead to something that cannot happen in the other version."""
        at, picks = entry
        result, counterpart = sides[at][picks][1], sides[1 - at].get(picks)
        is_new = result not in chances[1 - at]
        return (
            is_new,
            chances[0][result] != chances[1][result],
            bool(counterpart and counterpart[1] != result),
        )

    at, picks = max(((at, picks) for at, side in enumerate(sides) for picks in side), key=how_telling)
    nearest = max(sides[1 - at], key=lambda others: len(commonprefix([others, picks])))  # type: ignore[type-var]
    own, theirs = (nearest, picks) if at else (picks, nearest)
    play = tell(one, (*lead_in, own), shortest=True).play
    result = sides[at][picks][1]
    if result in chances[1 - at]:
        odds = (float(chance[result]) for chance in chances)
        return Comparison(
            "yes",
            "The last move comes out so with chance {:.3g} in random play, against {:.3g}.".format(*odds),
            play,
        )
    return Comparison("yes", "", play, move_from(other, same, theirs, play.turns))


def _results(program: Program, position: Position) -> dict[Picks, tuple[Path, object]]:
    """What each path comes to, in a form that means the same in both versions."""
    found: dict[Picks, tuple[Path, object]] = {}
    for path in paths(program, position):
        cells = zip(program.fields, path.position.cells, strict=True)
        result: object = (
            path.position.step,
            frozenset((var.name, values) for var, values in cells if set(values) != {var.low}),
        )
        if path.outcome is not Outcome.NEXT:
            told = next(paths(program, position, path.picks)).told
            result = "".join(spoken(say.words, held) for say, held in told if say.role == "ending")
        found[path.picks] = path, result
    return found
