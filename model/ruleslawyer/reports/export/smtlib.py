"""A script in SMT-LIB 2.6: the rules as two relations, a play made of them, and one question."""

from collections.abc import Sequence

from ruleslawyer.analysis.export.query import Query
from ruleslawyer.reports.export.heading import comment, heading
from ruleslawyer.reports.layout import wrapped
from ruleslawyer.results import Report, counted
from ruleslawyer.smt.script import Relation


def question(report: Report, query: Query) -> list[str]:
    within = f"within {counted(query.turns, report.game.turn)}"
    if not query.covers_the_turns:
        within += f" and {counted(query.steps, 'step')}"
    if not (claim := query.claim):
        return [f"Can play reach an open hole {within}? sat means yes, and unsat no."]
    verb, verdict = ("false", "refutes") if claim.kind == "always" else ("true", "proves")
    return [
        f"Can {claim.name} be {verb} {within}, before any open hole?",
        f"sat {verdict} the claim. unsat says nothing about longer plays.",
    ]


def smtlib_lines(report: Report, query: Query) -> list[str]:
    steps = ", ".join(f"{at} {step.name}" for at, step in enumerate(query.program.steps) if at)
    notes = [
        *heading(report),
        "",
        *question(report, query),
        "",
        "A position is the step that comes next, and these cells. Numbers are signed and never overflow.",
        *(f"  {line}" for line in (f"step: {steps}", *query.legend)),
        "",
        "A step takes a position and picks, one for each choice that a player or chance may have to make.",
        "It gives the next position, and says whether play goes_on, whether the game ends, and whether:",
        *(f"  {name}: {meaning}" for name, meaning in query.flags.items()),
        "Play stops at an open hole. A name that ends in @0 is about the set-up, and @N about the Nth step.",
    ]
    lines = comment(";", notes)
    lines += ["", "(set-option :produce-models true)", "(set-logic QF_BV)"]
    lines.append(f"(define-sort Number () (_ BitVec {query.relations.bits}))")
    lines += _defined(query, "setup", query.relations.setup, [])
    lines += _defined(query, "move", query.relations.move, _position(query))
    for at in range(query.steps + 1):
        lines += _taken(query, at)
    hits = [
        f"(and counts@{at} {_joined('or', [f'{goal}@{at}' for goal in query.goals], 'false')})"
        for at in range(query.steps + 1)
    ]
    lines += ["", "; The question. To ask another, change this assertion."]
    lines += [*wrapped(f"(assert {_joined('or', hits, 'false')})", rest=2), "(check-sat)"]
    return [*lines, "; After sat, (get-model) gives the play."]


def _position(query: Query) -> list[str]:
    return ["step", *query.cells]


def _truths(query: Query) -> list[str]:
    return ["goes_on", "ends", *query.flags]


def _picks(relation: Relation) -> list[str]:
    return [f"pick.{at}" for at in range(relation.picks)]


def _joined(operator: str, terms: Sequence[str], empty: str) -> str:
    return f"({operator} {' '.join(terms)})" if len(terms) > 1 else terms[0] if terms else empty


def _defined(query: Query, name: str, relation: Relation, before: list[str]) -> list[str]:
    numbers = [*before, *_picks(relation), *(f"next.{cell}" for cell in _position(query))]
    takes = [*(f"({one} Number)" for one in numbers), *(f"({one} Bool)" for one in _truths(query))]
    # Z3 indents each nested let further, which would be most of the file.
    body = " ".join(relation.body.split()).replace(" (let ", "\n  (let ")
    return ["", *wrapped(f"(define-fun {name} ({' '.join(takes)}) Bool", rest=4), f"  {body})"]


def _taken(query: Query, at: int) -> list[str]:
    """Step `at` of the play. It counts if it is taken, and lies within the turns that are asked about."""
    relation, bits = query.relations.move if at else query.relations.setup, query.relations.bits
    numbers = [f"{one}@{at}" for one in (*_picks(relation), *_position(query))]
    truths = [f"{one}@{at}" for one in _truths(query)]
    declared = [
        *(f"(declare-const {one} Number)" for one in numbers),
        *(f"(declare-const {one} Bool)" for one in truths),
    ]
    lines = ["", f"; Step {at}" if at else "; The set-up", *declared]
    if not at:
        lines += ["(define-fun turns@0 () (_ BitVec 32) (_ bv0 32))", "(define-fun counts@0 () Bool true)"]
        return [*lines, *wrapped(f"(assert (setup {' '.join([*numbers, *truths])}))", rest=2)]
    last = at - 1
    turns = [
        f"(= step@{last} (_ bv{one} {bits}))" for one, step in enumerate(query.program.steps) if step.is_turn
    ]
    so_far = f"(ite {_joined('or', turns, 'false')} (bvadd turns@{last} (_ bv1 32)) turns@{last})"
    counts = f"(and counts@{last} goes_on@{last} (bvule turns@{at} (_ bv{query.turns} 32)))"
    given = " ".join([*(f"{cell}@{last}" for cell in _position(query)), *numbers, *truths])
    return [
        *lines,
        f"(define-fun turns@{at} () (_ BitVec 32) {so_far})",
        f"(define-fun counts@{at} () Bool {counts})",
        *wrapped(f"(assert (=> counts@{at} (move {given})))", rest=2),
    ]
