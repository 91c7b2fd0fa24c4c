"""Replays a route in the interpreter, and tells it in the words of the table."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import prod

from ruleslawyer.errors import EngineFault, Place
from ruleslawyer.interpreter.machine import Cells, Path, Told, paths, replay, value_of
from ruleslawyer.ir.program import Flag, Outcome, Picks, Position, Route, Words
from ruleslawyer.lowering.fields import Field
from ruleslawyer.lowering.steps import Lowered
from ruleslawyer.results import Move, Play, seat_name

# "1 red and 0 blue" reads better as "1 red".
_NONE_OF = re.compile(r"(?<= )0 \w+ and (?=[1-9]\d* \w+\.$)|(?<=\w) and 0 \w+(?=\.$)")
_QUESTION_AFTER_COLON = re.compile(r"(?<=: )(Do|Does|Is|Are|Can|May|Must|Who|What|Which|How|When|Where)\b")


@dataclass(frozen=True)
class Story:
    play: Play
    steps: list[tuple[Position, Path]]
    # For a play that leads to a hole: what is in question, who says what, and where it arises.
    question: str = ""
    voices: tuple[tuple[str, str], ...] = ()
    place: Place | None = None

    @property
    def passes_a_hole(self) -> bool:
        return any(flag.is_hole for _, path in self.steps for flag in path.flags)


def finding_id(flag: Flag) -> str:
    return f"{flag.kind}:{'+'.join(flag.names)}"


def hole_of(settled: Flag) -> Flag:
    return Flag("gap" if settled.names[0] == "gap" else "conflict", settled.names[1:])


def spoken(words: Words, cells: Cells) -> str:
    return "".join(piece.read(lambda expr: value_of(expr, cells)) for piece in words)


def tell(
    lowered: Lowered,
    route: Route,
    flag: Flag | None = None,
    *,
    shortest: bool = False,
    repeats_from: int | None = None,
) -> Story:
    """If a flag is given, the route's last step must raise it. A play to a hole ends at the hole."""
    steps = replay(lowered.program, route)
    last = steps[-1][1]
    if flag and flag.kind != "trap" and flag not in last.flags:
        raise EngineFault(f"the interpreter does not find {flag} at the end of the play {route}")
    hole = hole_of(flag) if flag and flag.kind == "settled" else flag
    at_hole = next((at for at, told in enumerate(last.told) if hole and told.say.hole == hole), None)
    moves, turn = [], 0
    for position, path in steps:
        turn += lowered.program.steps[position.step].is_turn
        moves.append(_move(lowered, position, path, turn, at_hole if path is last else None))
    # A set-up in which nothing is dealt or decided is not worth a line.
    silent = len(moves) > 1 and not (moves[0].lines or moves[0].picks or moves[0].passes)
    start = None if repeats_from is None else repeats_from - silent
    play = Play(tuple(moves[silent:]), lowered.program.players, shortest, start)
    if at_hole is None:
        return Story(play, steps)
    say, cells = last.told[at_hole]
    voices = tuple((name, spoken(answer, cells)) for name, answer in say.voices)
    question = _QUESTION_AFTER_COLON.sub(lambda word: word[0].lower(), spoken(say.words, cells))
    return Story(play, steps, question, voices, say.place)


def move_from(lowered: Lowered, position: Position, picks: Picks, turn: int) -> Move:
    return _move(lowered, position, next(paths(lowered.program, position, picks)), turn, None)


def sentence(told: Told) -> str:
    words = spoken(told.say.words, told.cells)
    if told.say.seen_by:
        audience = [
            seat_name(seat) for seat, sees in enumerate(told.say.seen_by) if value_of(sees, told.cells)
        ]
        if len(audience) < len(told.say.seen_by):
            words += f" (Seen only by {' and '.join(audience) or 'nobody'}.)"
    return shortened(words) if told.say.role == "choice" else words


def shortened(choice: str) -> str:
    return _NONE_OF.sub("", choice)


def _move(lowered: Lowered, before: Position, path: Path, turn: int, until: int | None) -> Move:
    told = path.told[:until]
    passed = [one.say.hole for one in told if one.say.hole in path.flags]
    lines = [sentence(one) for one in told if one.say.role in ("choice", "event", "ending")]
    is_whole = until is None and path.outcome in (Outcome.NEXT, Outcome.END)
    return Move(
        turn=turn,
        step=lowered.program.steps[before.step].name,
        situation="".join(sentence(one) for one in told if one.say.role == "situation"),
        lines=tuple(lines) or ("Here the rules give out.",) * (until is not None),
        changes=changes(lowered, before, path.position) if is_whole else (),
        choices=tuple(
            (seat_name(value_of(one.say.seat, one.cells)), sentence(one)) for one in told if one.say.seat
        ),
        passes=tuple(dict.fromkeys(finding_id(hole) for hole in passed if hole)),
        picks=path.picks,
        table=table_rows(lowered, path.position if is_whole else before),
    )


def table_rows(lowered: Lowered, position: Position) -> tuple[tuple[str, str, str], ...]:
    """The whole position, as rows of owner, field and value. The table's own fields come last."""
    rows, players = [], lowered.program.players
    for made, values in zip(lowered.fields, position.cells, strict=False):
        for owner in range(len(values) // made.width if made.role != "internal" or made.name == "out" else 0):
            own = values[owner * made.width : (owner + 1) * made.width]
            shown = (
                [label(made, at) for at, copies in enumerate(own) for _ in range(copies)]
                if made.role == "pile"
                else [label(made, value) for value in own]
            )
            rows.append(
                (
                    owner if made.var.per_seat else players,
                    made.name.replace("_", " "),
                    ", ".join(shown) or "none",
                )
            )
    rows.sort(key=lambda row: row[0])
    return tuple((seat_name(seat) if seat < players else "Table", name, value) for seat, name, value in rows)


def label(made: Field, value: int) -> str:
    labels = made.sort.labels()
    return "none" if made.optional and value == made.var.low else labels[value] if labels else str(value)


def changes(
    lowered: Lowered,
    before: Position,
    after: Position,
    is_seen: Callable[[Field, int], bool] = lambda _field, _owner: True,
) -> tuple[str, ...]:
    by_owner: dict[int, list[str]] = {}
    for made, old, new in zip(lowered.fields, before.cells, after.cells, strict=False):
        for owner in range(len(old) // made.width):
            cells = slice(owner * made.width, (owner + 1) * made.width)
            dealt = made.role == "hand" or (made.role == "pile" and made.var.per_seat)
            is_told = made.role != "internal" and (before.step or dealt) and is_seen(made, owner)
            if is_told and old[cells] != new[cells]:
                seat = owner if made.var.per_seat else lowered.program.players
                by_owner.setdefault(seat, []).append(_change(made, old[cells], new[cells]))
    owners = [*map(seat_name, range(lowered.program.players)), "Table"]
    return tuple(f"{owners[seat]}: {', '.join(own)}" for seat, own in sorted(by_owner.items()))


def _change(made: Field, old: tuple[int, ...], new: tuple[int, ...]) -> str:
    name, named = made.name.replace("_", " "), partial(label, made)

    differing = [(at, was, now) for at, (was, now) in enumerate(zip(old, new, strict=True)) if was != now]
    if made.role == "pile":
        gains = [named(at) for at, was, now in differing for _ in range(now - was)]
        loses = [named(at) for at, was, now in differing for _ in range(was - now)]
        moved = (
            f"{verb} {' and '.join(cards)}" for verb, cards in (("gains", gains), ("loses", loses)) if cards
        )
        return f"{name} {' but '.join(moved)}"
    if made.role == "hand":
        return "holds nothing" if new[0] == made.var.low else f"holds {named(new[0])}"
    if made.role == "status":
        return name if new[0] else f"{name} ends"
    return ", ".join(f"{name}{subscripts(made, at)} {named(now)}" for at, _, now in differing)


def subscripts(made: Field, at: int) -> str:
    if made.key_names:
        return f"[{made.key_names[at]}]"
    return "".join(f"[{at // prod(made.dims[depth + 1 :]) % size}]" for depth, size in enumerate(made.dims))
