"""Says why a line of a log is illegal, and by which rule. The plain interpreter retells the step."""

import ast
from collections.abc import Iterable

from ruleslawyer.analysis.conform.compiled import position_at
from ruleslawyer.analysis.conform.log import Entry
from ruleslawyer.analysis.conform.referee import Referee, pile_of
from ruleslawyer.analysis.conform.spelling import told
from ruleslawyer.analysis.conform.tracking import Miss, Way
from ruleslawyer.analysis.playing.following import Misfit, asked
from ruleslawyer.analysis.playing.passages import Passage, Prompt, joined, making, run_step
from ruleslawyer.analysis.playing.stage import Stage
from ruleslawyer.errors import EngineFault
from ruleslawyer.ir.program import Outcome
from ruleslawyer.results import Citation, seat_name

_MOST_LISTED = 8
_MOST_COMPARED = 2000


def retold(stage: Stage, way: Way) -> Passage:
    """With the words and the rules of the whole step, if it has paused for events that wait."""
    passage = _since_the_pause(stage, way)
    while way.paused:
        passage = joined(stage, _since_the_pause(stage, way := way.paused), passage)
    return passage


def _since_the_pause(stage: Stage, way: Way) -> Passage:
    start = position_at(stage.program, way.pause.step.index, way.start)
    passage = run_step(stage, start, way.turns, making(way.picks))
    if passage.outcome != way.outcome or passage.end.cells != position_at(stage.program, 0, way.memory).cells:
        raise EngineFault("the interpreter does not follow a step of the log as the compiled rules do")
    return passage


def nearest(referee: Referee, misses: list[Miss]) -> Miss:
    """Of the ways that a line does not fit, the one that comes closest."""

    def closeness(miss: Miss) -> tuple[int, ...]:
        (number, entry), way = miss
        if entry.kind in ("position", "result"):
            is_due = way.outcome is Outcome.END or (way.outcome is not None and entry.kind == "position")
            wrong = len(list(referee.differences(way.pause, way.memory, entry))) if is_due else 0
            return number, is_due, way.outcome is not None, -wrong
        is_asked = referee.is_asked(way.pause, way.memory, entry)
        return number, is_asked, is_asked and bool(referee.meant(way.pause, way.memory, entry))

    return max(misses[:_MOST_COMPARED], key=closeness)


def misfit(referee: Referee, miss: Miss, passage: Passage) -> Misfit:
    stage, entry, way = referee.stage, miss.line.entry, miss.way
    at_work = _at_work(stage, passage)
    endings = [rule for rule in stage.spec.rules_on(None) if rule.in_force]
    ended_by = tuple(rule.cite() for rule in endings if rule.name in passage.fired)
    if prompt := passage.waiting:
        if referee.is_asked(way.pause, way.memory, entry):
            return _refused(referee, miss, prompt, at_work)
        if miss.line in way.early:
            return Misfit((f"{_entry(referee, entry)} is no part of this joint move.",), at_work)
        return Misfit(
            (f"The log has {_entry(referee, entry)}, and the rules call for {asked(prompt)}.",), at_work
        )
    if entry.kind == "position" or (entry.kind == "result" and passage.ending):
        reasons = tuple(referee.differences(way.pause, way.memory, entry))
        return Misfit(reasons, at_work if entry.kind == "position" else ended_by)
    if passage.ending:
        return Misfit((f"The log goes on with {_entry(referee, entry)}, after the game's end.",), ended_by)
    return Misfit(
        ("The log has a result, and no rule ends the game here.",), tuple(one.cite() for one in endings)
    )


def _at_work(stage: Stage, passage: Passage) -> tuple[Citation, ...]:
    """The rules that have reacted or answered in the step, the latest first, and then the step."""
    rules = (stage.spec.rules[name] for name in reversed(passage.fired))
    cited = [
        rule.cite()
        for rule in rules
        if rule.subject and getattr(rule.subject, "base", "") != "Decision" and not rule.is_shield
    ]
    setup = stage.spec.setup
    step = stage.cite(passage.move.step) if passage.start.step else setup and setup.cite()
    return (*cited, step) if step else tuple(cited)


def _refused(referee: Referee, miss: Miss, prompt: Prompt, at_work: tuple[Citation, ...]) -> Misfit:
    entry, way, menu = miss.line.entry, miss.way, prompt.stmt.menu
    assert menu
    meant = [prompt.offered(option) for option in referee.meant(way.pause, way.memory, entry)]
    if any(offer.pick is not None for offer in meant):
        raise EngineFault("the interpreter allows a choice that the compiled rules do not")
    if barred := next((offer for offer in meant if offer.barred_by), None):
        return Misfit((f"The rules bar this: {barred.words}",), barred.barred_by)
    legal = [offer.values for offer in prompt.offers() if offer.pick is not None]
    value = told(entry.values[0][1]) if entry.values else ""
    if entry.kind != "decision":
        what = {"draw": f"come from the {pile_of(menu)}", "roll": "be rolled", "place": "be the place"}[
            entry.kind
        ]
        listed = _listed(one for values in legal for one in values.values())
        return Misfit((f"{value} cannot {what} here.", f"What can: {listed}."), at_work)
    logged = _fields((name, told(one)) for name, one in entry.values)
    reasons = [f"{_entry(referee, entry)}, with {logged}, is not an option."]
    reasons += [f"There is to choose with: {_fields(prompt.cards.items())}."] if prompt.cards else []
    reasons += [f"The legal choices: {_listed(_fields(values.items()) for values in legal)}."]
    return Misfit(tuple(reasons), (*_declared(referee, menu.name), *at_work))


def _declared(referee: Referee, decision: str) -> tuple[Citation, ...]:
    """The decision's own class, whose fields say what can be chosen at all."""
    if not (node := referee.classes.get(decision)):
        return ()
    chosen = (one for one in node.body if isinstance(one, ast.AnnAssign) and one.value)
    text = "; ".join(f"{ast.unparse(one.target)} is {ast.unparse(one.value or one)}" for one in chosen)
    return (Citation(decision, text, "", referee.stage.spec.source.name, node.lineno),)


def _fields(values: Iterable[tuple[str, str]]) -> str:
    return " and ".join(f"{name} {value}" for name, value in values)


def _listed(options: Iterable[str]) -> str:
    distinct = list(dict.fromkeys(options))
    more = len(distinct) - _MOST_LISTED
    return "; ".join(distinct[:_MOST_LISTED]) + (f"; and {more:,} more" if more > 0 else "")


def _entry(referee: Referee, entry: Entry) -> str:
    name, seat = referee.resolved(entry)
    if seat is None:
        return name or f"a {entry.kind}"
    return f"{seat_name(seat)}'s choice of {name or 'a place in a pile'}"
