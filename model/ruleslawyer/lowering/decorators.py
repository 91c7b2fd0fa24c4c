"""The decorators that make a function a rule, a step, an example, a policy or a measure."""

import ast
from collections.abc import Callable
from typing import TypeVar

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.declarations import is_on, policy_name
from ruleslawyer.lowering.library import builtin
from ruleslawyer.lowering.onlookers import Memory
from ruleslawyer.lowering.operators import all_there
from ruleslawyer.lowering.spec import Declared, Example, Phase, Policy, Rule, plain_name
from ruleslawyer.lowering.statements import Function
from ruleslawyer.lowering.values import (
    NONE,
    Seq,
    Text,
    Value,
    fixed_number,
    fixed_text,
    mismatch,
)

D = TypeVar("D", bound=Declared)


class Decorator(Value):
    def __init__(self, declare: Callable[[Function], Declared]) -> None:
        self.declare = declare

    def describe(self) -> str:
        return "a decorator"

    def hint_if_unused(self) -> str:
        return "Put it above a function, with '@' before it."


def one_or_more(ctx: Context, given: Value) -> list[Value]:
    return [] if given is NONE else all_there(ctx, given) if isinstance(given, Seq) else [given]


def _names(ctx: Context, rules: Value) -> tuple[str, ...]:
    values = one_or_more(ctx, rules)
    if wrong := [value for value in values if not isinstance(value, Rule | Text)]:
        raise mismatch("a rule, or its name in quotes", wrong[0])
    return tuple(value.name if isinstance(value, Rule) else fixed_text(value) for value in values)


def _rule(
    ctx: Context,
    source: Value,
    is_erratum: bool,
    overrides: Value,
    after: Value,
    order: Value,
    when: Value | None,
) -> Value:
    if isinstance(source, Function):
        raise SpecError("E309", "a rule needs its source", 'Such as @rule("Scoring, second sentence").')
    applies = not when or when.truth(ctx) != ex.FALSE
    cited, beats, follows = fixed_text(source), _names(ctx, overrides), _names(ctx, after)
    ordered = _names(ctx, order)
    if order is not NONE and not 2 <= len(set(ordered)) == len(ordered):
        raise SpecError("E308", "order= takes two or more different rules")

    def declare(function: Function) -> Declared:
        made = Rule(function, cited, is_erratum, applies, True, beats, follows, ordered)
        without = map(plain_name, ctx.spec.choices.without)
        made.in_force = not (is_erratum and (ctx.spec.choices.as_printed or plain_name(made.name) in without))
        ctx.spec.rules[made.name] = made
        return made

    return Decorator(declare)


@builtin()
def rule(
    ctx: Context, source: Value, /, *, overrides: Value = NONE, after: Value = NONE, when: Value | None = None
) -> Value:
    return _rule(ctx, source, False, overrides, after, NONE, when)


@builtin()
def erratum(
    ctx: Context,
    source: Value,
    /,
    *,
    overrides: Value = NONE,
    after: Value = NONE,
    order: Value = NONE,
    when: Value | None = None,
) -> Value:
    return _rule(ctx, source, True, overrides, after, order, when)


def decorating(function: Value | None, declare: Callable[[Function], Declared]) -> Value:
    """Serves a decorator that may be written with or without brackets."""
    return declare(_decorated(function)) if function else Decorator(declare)


def _decorated(function: Value) -> Function:
    # A function that has a decorator is a plain Function only while that decorator is applied.
    if (
        isinstance(function, Function)
        and isinstance(function.node, ast.FunctionDef)
        and function.node.decorator_list
    ):
        return function
    hint = "Put it above a function, with '@' before it. Its options go by name."
    raise SpecError("E309", f"a decorator cannot be called with {function.describe()}", hint)


def keeping(register: list[D], declared: D) -> D:
    register.append(declared)
    return declared


@builtin()
def step(ctx: Context, function: Value | None = None, /, *, turn: Value | None = None) -> Value:
    return decorating(function, lambda one: keeping(ctx.spec.phases, Phase(one, not turn or is_on(turn))))


@builtin()
def setup(ctx: Context, function: Value, /) -> Value:
    if ctx.spec.setup:
        raise SpecError("E304", "a spec has only one @setup")
    ctx.spec.setup = made = Declared(_decorated(function))
    return made


@builtin()
def situation(ctx: Context, function: Value, /) -> Value:
    if ctx.spec.situation:
        raise SpecError("E304", "a spec has only one @situation")
    ctx.spec.situation = made = Declared(_decorated(function))
    return made


@builtin()
def measure(ctx: Context, function: Value, /) -> Value:
    return keeping(ctx.spec.measures, Declared(_decorated(function)))


@builtin()
def remember(ctx: Context, function: Value, /) -> Value:
    return keeping(ctx.spec.memories, Memory(_decorated(function)))


@builtin()
def example(ctx: Context, source: Value, /, *, players: Value | None = None) -> Value:
    if isinstance(source, Function):
        raise SpecError("E309", "an example needs its source", 'Such as @example("Page 2", players=4).')
    cited, count = fixed_text(source), fixed_number(players) if players else None
    if count is not None and count not in ctx.spec.player_counts:
        raise SpecError("E308", f"the game is not for {count} players")
    return Decorator(lambda function: keeping(ctx.spec.examples, Example(function, cited, count)))


@builtin()
def policy(ctx: Context, function: Value | None = None, /, *, name: Value | None = None) -> Value:
    def declare(one: Function) -> Declared:
        made = Policy(one, "")
        made.policy = policy_name(fixed_text(name) if name else made.name)
        if made.policy == "random":
            raise SpecError("E304", "the policy 'random' is built in")
        return keeping(ctx.spec.policies, made)

    return decorating(function, declare)
