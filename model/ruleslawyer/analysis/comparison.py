"""The shortest play on which two versions of a game part, told under each."""

from collections import Counter
from dataclasses import dataclass, replace
from itertools import takewhile
from operator import eq
from typing import Literal

from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.narration import move_from, spoken, table_rows, tell
from ruleslawyer.budget import LimitReached
from ruleslawyer.interpreter.machine import Path, paths, replay
from ruleslawyer.ir.program import Flag, Outcome, Picks, Position, Program, Route, Say, Symmetry, walk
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
    """It is "no" only if from every position, the same picks by the same players lead to the same result."""
    from ruleslawyer.explore.alignment import Unlike, on_common_ground, with_trails
    from ruleslawyer.explore.parting import same_code

    first, second = _lined_up(one, other, replace(_REAL, fold=True))
    try:
        if not _alike(first, second):
            raise Unlike
        programs = on_common_ground(first.program, second.program)
    except Unlike:
        return _at_setup(one.lowered(_REAL), other.lowered(_REAL))
    if not one.options.get("symmetry", True):
        programs = [replace(program, symmetry=Symmetry.NONE) for program in programs]
    secrets = [{made.var.name for made in side.fields if made.hidden} for side in (first, second)]
    if (
        changed := (secrets[0] ^ secrets[1])
        & {made.var.name for made in first.fields}
        & {made.var.name for made in second.fields}
    ):
        return Comparison("yes", f"They differ in whether {' and '.join(sorted(changed))} can be seen.")
    real = _lined_up(one, other, _REAL)
    ordered = {
        var.name.removesuffix(".order")
        for side in real
        for var in side.program.fields
        if var.name.endswith(".order")
    }
    pick_by_pick = with_trails(programs, picks=True, ordered=ordered)
    if same_code(*pick_by_pick):
        return Comparison("no")
    found = _searched(one, other, with_trails(programs, picks=False))
    if found.parts == "yes" and _may_be_renamed(one.lowered(_REAL), other.lowered(_REAL)):
        return replace(
            found,
            parts="unknown",
            detail="This play differs, unless the renamed fields were matched wrongly.",
        )
    if found.parts != "no":
        return found
    if (found := _searched(one, other, pick_by_pick)).parts != "yes":
        return found
    reason = "Random play goes alike, but the choices, what is shown or the order of a pile differ."
    return Comparison("unknown", reason)


def _may_be_renamed(one: Lowered, other: Lowered) -> bool:
    """Whether the fields that only one side has could be matched in another way than they were."""
    own, theirs = (
        {made.name: made.var for made in side.fields if made.role != "internal"} for side in (one, other)
    )
    gone, new = [own[name] for name in own.keys() - theirs], [theirs[name] for name in theirs.keys() - own]
    return bool(gone and new) and not (
        len(gone) == len(new) == 1 and (gone[0].low, gone[0].size) == (new[0].low, new[0].size)
    )


def _lined_up(one: Job, other: Job, purpose: Purpose) -> tuple[Lowered, Lowered]:
    """Fresh programs, in which a field that may have been renamed has its first name again."""
    first, second = lower(one.spec, purpose), lower(other.spec, purpose)
    names = [{var.name for var in side.program.fields} for side in (first, second)]
    gone = [var for var in first.program.fields if var.name not in names[1]]
    for var in second.program.fields:
        alike = [
            old for old in gone if (old.low, old.size, old.per_seat) == (var.low, var.size, var.per_seat)
        ]
        if var.name not in names[0] and alike:
            # If only the class was renamed, the field's own name still tells which it is.
            old = max(alike, key=lambda old: old.name.partition(".")[2] == var.name.partition(".")[2])
            gone.remove(old)
            var.name = old.name
    return first, second


def _alike(one: Lowered, other: Lowered) -> bool:
    """False if a thing of some Kind has moved to another place in its list."""
    own, theirs = _codes(one), _codes(other)
    return all(own[label] == theirs[label] for label in own.keys() & theirs.keys())


def _codes(lowered: Lowered) -> dict[str, set[int]]:
    said = (stmt for step in lowered.program.steps for stmt in walk(step.body) if isinstance(stmt, Say))
    lists = [
        *(made.sort.labels() for made in lowered.fields),
        *(piece.labels for say in said for piece in say.words),
    ]
    codes: dict[str, set[int]] = {}
    for at, label in (entry for labels in filter(None, lists) for entry in labels.items()):
        codes.setdefault(label, set()).add(at)
    return codes


def _at_setup(one: Lowered, other: Lowered) -> Comparison:
    """For versions whose positions cannot be laid side by side: can they even start alike?"""
    shared = {made.name.replace("_", " ") for made in one.fields} & {
        made.name.replace("_", " ") for made in other.fields
    }

    def pieces(side: Lowered, position: Position) -> frozenset[tuple[str, ...]]:
        rows = table_rows(side, position)
        return frozenset(
            (owner, name, *sorted(value.split(", "))) for owner, name, value in rows if name in shared
        )

    starts = [
        {pieces(side, path.position): path.picks for path in paths(side.program, side.program.start())}
        for side in (one, other)
    ]
    if starts[0].keys() == starts[1].keys():
        return Comparison(
            "unknown",
            "Their steps or their lists of things differ, so their positions cannot be compared.",
        )
    own, theirs = (
        next((picks for start, picks in side.items() if start not in rest), next(iter(side.values())))
        for side, rest in (starts, starts[::-1])
    )
    play, other_move = (
        tell(one, (own,), shortest=True).play,
        move_from(other, other.program.start(), theirs, 0),
    )
    was, now = (
        {(owner, name): Counter(value.split(", ")) for owner, name, value in move.table}
        for move in (play.moves[-1], other_move)
    )
    changes = [
        f"{owner}'s {name} {verb} {' and '.join(items.elements())}"
        for owner, name in was
        if (owner, name) in now
        for verb, items in (
            ("gains", now[owner, name] - was[owner, name]),
            ("loses", was[owner, name] - now[owner, name]),
        )
        if items
    ]
    detail = f"They differ from the start: {'; '.join(changes) or 'in their pieces'}."
    return Comparison(
        "yes", detail, play, other_move if other_move.changes != play.moves[-1].changes else None
    )


def _searched(one: Job, other: Job, programs: list[Program]) -> Comparison:
    from ruleslawyer.explore.alignment import TOO_MANY_CHOICES
    from ruleslawyer.explore.parting import Parting

    turns, search = one.options.get("turns"), None
    try:
        search = Parting(programs[0], programs[1], lambda: one.lowered(_REAL).program, one.budget)
        if any(search.parts_at is not None for _ in search.run(turns)):
            with one.budget.unlimited():
                return _told(*_lined_up(one, other, _REAL), search.lead_in())
        if Flag("stopped") in search.reached:
            return Comparison("unknown", "They go alike up to the open holes, and may part behind one.")
        if TOO_MANY_CHOICES in search.reached:
            return Comparison("unknown", "Some step has too many choices to compare them all.")
        if search.complete:
            return Comparison("no")
        return Comparison("unknown", f"The search stopped at the limit of {turns} on {one.spec.turn_word}s.")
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
    nearest = max(sides[1 - at], key=lambda others: len(list(takewhile(bool, map(eq, others, picks)))))
    own, theirs = (nearest, picks) if at else (picks, nearest)
    play = tell(one, (*lead_in, own), shortest=True).play
    result = sides[at][picks][1]
    if chances[0] == chances[1]:
        detail = (
            "In the last move, they differ in who chooses, in who sees what, or in what is left to chance."
        )
        return Comparison("yes", detail, play, move_from(other, same, theirs, play.turns))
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
