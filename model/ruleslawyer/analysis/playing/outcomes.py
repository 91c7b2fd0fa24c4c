"""Every way in which the next step can go from a position, grouped by the rules that decide it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import islice

from ruleslawyer.analysis.playing.passages import making, run_step
from ruleslawyer.analysis.playing.stage import Stage
from ruleslawyer.errors import BadInput
from ruleslawyer.interpreter.machine import paths
from ruleslawyer.ir.program import Choose, Position
from ruleslawyer.lowering.spec import plain_name
from ruleslawyer.results import Citation, Finding, Move

MOST_PATHS = 20_000


@dataclass(frozen=True)
class Group:
    rules: tuple[Citation, ...]
    ending: str
    hole: Finding | None
    moves: list[Move]  # no two tell the same story


@dataclass(frozen=True)
class Outcomes:
    groups: list[Group]
    barred: list[tuple[str, tuple[Citation, ...]]]  # the choices that `given` asks for, and the rules forbid
    is_complete: bool


def outcomes(stage: Stage, position: Position, given: Sequence[str] = ()) -> Outcomes:
    """With `given`, only those whose story holds each of these phrases."""
    rules = stage.spec.rules
    groups: dict[object, Group] = {}
    told: set[object] = set()
    barred: dict[str, tuple[Citation, ...]] = {}
    asked: set[tuple[Choose, tuple[int, ...]]] = set()
    every = paths(stage.program, position)
    for path in islice(every, MOST_PATHS):
        passage = run_step(stage, position, 0, making(path.picks))
        move, hole = passage.move, passage.hole
        for at, (prompt, _) in enumerate(passage.made):
            if (
                given
                and not groups
                and prompt.seat is not None
                and (prompt.stmt, path.picks[:at]) not in asked
            ):
                asked.add((prompt.stmt, path.picks[:at]))
                offers = (offer for offer in prompt.offers() if offer.barred_by)
                barred |= {one.words: one.barred_by for one in offers if _asks_for(given, one.words, move)}
        if not all(_holds(" ".join(move.lines), phrase) for phrase in given):
            continue
        # A rule that only narrowed the options decides nothing about what came of the one taken.
        deciding = [name for name in passage.fired if not _is_on_a_decision(stage, name)]
        key = frozenset(deciding), passage.ending, hole and hole.id
        cited = tuple(rules[name].cite() for name in deciding)
        group = groups.setdefault(key, Group(cited, passage.ending, hole, []))
        if (story := (key, move.lines, move.changes)) not in told:
            told.add(story)
            group.moves.append(move)
    is_complete = next(every, None) is None
    if not groups and not barred and is_complete:
        raise BadInput(
            f"no outcome's story has {' and '.join(map(repr, given))}. Leave 'given' out to see them all."
        )
    ordered = sorted(groups.values(), key=lambda group: group.hole is None)
    return Outcomes(ordered, [] if groups else list(barred.items()), is_complete)


def _is_on_a_decision(stage: Stage, rule: str) -> bool:
    return getattr(stage.spec.rules[rule].subject, "base", "") == "Decision"


def _asks_for(given: Sequence[str], option: str, move: Move) -> bool:
    story = " ".join(move.lines)
    is_named = any(_holds(option, phrase) and not _holds(story, phrase) for phrase in given)
    return is_named and all(_holds(f"{story} {option}", phrase) for phrase in given)


def _holds(story: str, phrase: str) -> bool:
    whole, part = (" ".join(re.findall(r"[^\W_]+", plain_name(words))) for words in (story, phrase))
    return f" {part} " in f" {whole} "
