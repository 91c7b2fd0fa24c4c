"""Every way in which the next step can go from a position, grouped by the rules that decide it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from ruleslawyer.analysis.playing.passages import Passage, joined, making, run_step
from ruleslawyer.analysis.playing.stage import Stage
from ruleslawyer.errors import BadInput
from ruleslawyer.interpreter.machine import paths
from ruleslawyer.ir.program import Choose, Outcome, Position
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
    every = _passages(stage, position)
    for passage in filter(None, islice(every, MOST_PATHS)):
        move, hole = passage.move, passage.hole
        for at, (prompt, _) in enumerate(passage.made):
            if (
                given
                and not groups
                and prompt.seat is not None
                and (prompt.stmt, move.picks[:at]) not in asked
            ):
                asked.add((prompt.stmt, move.picks[:at]))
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
    is_complete = not list(islice(every, 1))
    if not groups and not barred and is_complete:
        raise BadInput(
            f"no outcome's story has {' and '.join(map(repr, given))}. Leave 'given' out to see them all."
        )
    ordered = sorted(groups.values(), key=lambda group: group.hole is None)
    return Outcomes(ordered, [] if groups else list(barred.items()), is_complete)


def _passages(stage: Stage, position: Position) -> Iterator[Passage | None]:
    """Each way through the step and its chains of events. None is a pause, so that those count as work."""
    pending: list[tuple[Passage | None, frozenset[Position]]] = [(None, frozenset())]
    while pending:
        earlier, seen = pending.pop()
        start, paused = earlier.end if earlier else position, []
        for path in paths(stage.program, start):
            passage = run_step(stage, start, 0, making(path.picks))
            passage = joined(stage, earlier, passage) if earlier else passage
            if passage.outcome is not Outcome.NEXT or not stage.is_mid_chain(passage.end.step):
                yield passage
            elif passage.end in seen:
                yield replace(
                    passage, ending="The chain of events comes round again, and can do so for ever."
                )
            else:
                paused.append((passage, seen | {passage.end}))
                yield None
        pending += reversed(paused)


def _is_on_a_decision(stage: Stage, rule: str) -> bool:
    return getattr(stage.spec.rules[rule].subject, "base", "") == "Decision"


def _asks_for(given: Sequence[str], option: str, move: Move) -> bool:
    story = " ".join(move.lines)
    is_named = any(_holds(option, phrase) and not _holds(story, phrase) for phrase in given)
    return is_named and all(_holds(f"{story} {option}", phrase) for phrase in given)


def _holds(story: str, phrase: str) -> bool:
    whole, part = (" ".join(re.findall(r"[^\W_]+", plain_name(words))) for words in (story, phrase))
    return f" {part} " in f" {whole} "
