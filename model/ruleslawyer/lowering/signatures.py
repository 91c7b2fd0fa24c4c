"""Checks what each declared function takes, and works out which rules give way to which."""

import ast
from collections.abc import Iterable
from itertools import combinations

from ruleslawyer.errors import SpecError, suggestion
from ruleslawyer.lowering.classes import RecordClass, read_annotation
from ruleslawyer.lowering.spec import Declared, Rule, Spec
from ruleslawyer.lowering.values import Value


def check_signatures(spec: Spec) -> None:
    anything = {(), ("Decision",), ("Question",), ("Event",)}
    plain = [*spec.phases, *spec.claims, *(one for one in (spec.setup, spec.situation) if one)]
    _check(spec, plain, {()}, "takes no arguments")
    _check(
        spec,
        spec.rules.values(),
        {*anything, ("Event", "Seat")},
        "takes a Decision, a Question, an Event or nothing",
    )
    _check(spec, spec.examples, anything, "takes a Decision, a Question, an Event or nothing")
    _check(spec, spec.policies, {("Decision",)}, "takes a Decision")
    _check(
        spec,
        spec.measures,
        {(), ("Seat",), ("Decision",), ("Event",)},
        "takes a player, a Decision, an Event or nothing",
    )
    _check(spec, spec.memories, {(), ("Seat",)}, "takes a player or nothing")
    for declared in [*spec.rules.values(), *spec.examples, *spec.claims]:
        if not declared.text:
            hint = "Say in one sentence what it means; findings quote it."
            raise SpecError("E309", f"'{declared.name}' needs a docstring", hint, declared.place)
    names = [declared.name for declared in (*spec.examples, *spec.claims)]
    for claim in spec.claims:
        if names.count(claim.name) > 1:
            raise SpecError("E304", f"the spec has an example called '{claim.name}' too", place=claim.place)


def _check(spec: Spec, functions: Iterable[Declared], allowed: set[tuple[str, ...]], rule: str) -> None:
    def kind(cls: Value | None) -> str:
        return cls.base if isinstance(cls, RecordClass) else "Seat" if cls is spec.seat else "?"

    for declared in functions:
        listed, scope = declared.function.node.args, declared.function.scope
        args = [*listed.posonlyargs, *listed.args, *listed.kwonlyargs]
        annotations = [read_annotation(scope, arg.annotation) for arg in args]
        classes = [None if read.wrappers or read.optional else read.leaf for read in annotations]
        if tuple(map(kind, classes)) not in allowed or listed.kwonlyargs:
            hint = (
                "The type of the argument says what it is about, as in 'call: Call'." if any(allowed) else ""
            )
            node: ast.AST = args[0] if args else declared.function.node
            raise SpecError("E309", f"'{declared.name}' {rule}", hint, scope.source.place(node))
        declared.takes = [cls for cls in classes if cls]


def settle_precedence(spec: Spec) -> None:
    for rule in spec.rules.values():
        for other in _named(spec, rule, rule.overrides_names):
            other.overridden_by.add(rule)
        reacts = isinstance(rule.subject, RecordClass) and rule.subject.base == "Event"
        (rule.follows if reacts else rule.overridden_by).update(_named(spec, rule, rule.after_names))
        _check_order(spec, rule, reacts)
    _close({rule: rule.overridden_by for rule in spec.rules.values()})
    _close({rule: rule.follows for rule in spec.rules.values()})
    for rule in spec.rules.values():
        for first, later in combinations(_named(spec, rule, rule.order_names), 2):
            if later in first.follows:
                message = f"'{rule.name}' puts '{first.name}' first, but that comes after '{later.name}'"
                raise SpecError("E312", message, place=rule.place)


def _check_order(spec: Spec, erratum: Rule, reacts: bool) -> None:
    ordered = _named(spec, erratum, erratum.order_names)
    if ordered and (not reacts or any(rule.is_shield for rule in (erratum, *ordered))):
        hint = "Between answers or endings, use overrides=."
        raise SpecError("E311", "order= is for rules that react to an event", hint, erratum.place)


def _close(yields_to: dict[Rule, set[Rule]]) -> None:
    """Adds to each set the rules that it leads to by way of others."""
    direct = {rule: set(others) for rule, others in yields_to.items()}
    for rule, reached in yields_to.items():
        pending = list(reached)
        while pending:
            new = direct[pending.pop()] - reached
            reached |= new
            pending += new
        if rule in reached:
            raise _circular(rule, direct)


def _named(spec: Spec, rule: Rule, names: tuple[str, ...]) -> list[Rule]:
    for name in names:
        if name not in spec.rules:
            raise SpecError("E201", f"no rule is called '{name}'", suggestion(name, spec.rules), rule.place)
        if spec.rules[name].subject is not rule.subject:
            message = f"'{rule.name}' and '{name}' are not about the same decision, question or event"
            raise SpecError("E311", message, place=rule.place)
    return [spec.rules[name] for name in names]


def _circular(start: Rule, yields_to: dict[Rule, set[Rule]]) -> SpecError:
    import networkx

    edges = sorted((rule.name, other.name) for rule, others in yields_to.items() for other in others)
    graph: networkx.DiGraph[str] = networkx.DiGraph(edges)
    circle = [first for first, _ in networkx.find_cycle(graph, start.name)]
    return SpecError(
        "E312",
        f"precedence goes in a circle: {' gives way to '.join([*circle, circle[0]])}",
        place=start.place,
    )
