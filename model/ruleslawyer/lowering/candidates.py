"""Which rules apply to an event. Their conditions are all read as it is raised."""

import ast
from dataclasses import dataclass, field
from functools import partial

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.lowering.chains import Loops
from ruleslawyer.lowering.classes import Record
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.expressions import test
from ruleslawyer.lowering.spec import Rule, Scope

_MOST_NESTED_EVENTS = 16


@dataclass
class Candidate:
    """A rule on the event, with its condition read as the event was raised."""

    rule: Rule
    scope: Scope
    body: list[ast.stmt]
    condition: Expr  # over the position, so that two conditions can be compared
    holds: Expr = ex.FALSE
    replaced_by: list["Candidate"] = field(default_factory=list)


def _split(node: ast.FunctionDef | ast.Lambda) -> tuple[list[tuple[ast.expr, bool]], list[ast.stmt]]:
    """The tests that make up a rule's condition, each with the value it must have, and the rest."""
    assert isinstance(node, ast.FunctionDef)
    body, tests = node.body[1:], []
    while True:
        match body:
            case [
                ast.If(body=[ast.Return(value=None | ast.Constant(value=None))], orelse=[]) as guard,
                *rest,
            ]:
                tests.append((guard.test, False))
                body = rest
            case [ast.If(orelse=[]) as whole]:
                return [*tests, (whole.test, True)], whole.body
            case _:
                return tests, body


def candidates_for(ctx: Context, event: Record) -> list[Candidate]:
    if len(ctx.mode.within) > _MOST_NESTED_EVENTS:
        events = ctx.mode.events
        if looping := {cls.name for cls in events if events.count(cls) > 1}:
            raise Loops(looping)
        chain = " -> ".join(declared.name for declared in ctx.mode.within[-4:])
        raise SpecError("E407", f"events are nested more than {_MOST_NESTED_EVENTS} deep: ... {chain}")
    found: list[Candidate] = []
    for rule in ctx.spec.rules_on(event.cls):
        if rule.is_shield:
            continue
        scope = rule.function.scope_for([event], {})
        tests, body = _split(rule.function.node)
        if rule.order_names and not all(isinstance(stmt, ast.Pass) for stmt in body):
            hint = "Give it only a docstring, or also 'if CONDITION: pass'."
            raise SpecError("E309", "an erratum with order= does nothing itself", hint, rule.place)
        condition, compared = ex.TRUE, ctx.words_compared
        with ctx.using(read_only="a rule's condition", within=(*ctx.mode.within, rule)):
            for node, wanted in tests:
                holds = ctx.out.holds_when(condition, partial(test, ctx, scope, node)) or ex.FALSE
                condition = ex.both(condition, holds if wanted else ex.negate(holds))
        if condition == ex.FALSE:
            ctx.note_firing(rule, condition, compared)
        else:
            found.append(Candidate(rule, scope, body, condition, ctx.out.pin(condition)))
    read = {one.rule: one.holds for one in found}
    for one in found:
        # An erratum replaces a printed rule later, after a look at what the printed rule would do.
        above = [other for other in found if other.rule in one.rule.overridden_by]
        one.replaced_by = [other for other in above if other.rule.is_erratum and not one.rule.is_erratum]
        beaten = ex.any_of(
            read[other.rule] for other in above if other.rule.in_force and other not in one.replaced_by
        )
        ctx.note_firing(one.rule, one.holds, ctx.words_compared)
        for other in above:
            ctx.note_yielding(one.rule, other.rule, ex.both(one.holds, read[other.rule]))
        one.holds = ctx.out.pin(ex.both(one.holds, ex.negate(beaten)))
    ctx.note_both_yielding(read)
    return found
