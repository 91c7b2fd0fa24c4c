"""The words that stand at the top level of a spec: game, settings, components and the decorators."""

import ast
from collections.abc import Callable
from dataclasses import dataclass, replace

from ruleslawyer.errors import BadInput, SpecError, suggestion
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Var
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.holes import as_number, as_seat
from ruleslawyer.lowering.library import builtin
from ruleslawyer.lowering.onlookers import Memory
from ruleslawyer.lowering.operators import all_there
from ruleslawyer.lowering.spec import Claim, Component, Declared, Example, Phase, Policy, Rule, plain_name
from ruleslawyer.lowering.statements import Function
from ruleslawyer.lowering.values import (
    INT,
    NONE,
    Item,
    Scalar,
    Seq,
    Text,
    Value,
    Word,
    fixed_number,
    fixed_text,
    mismatch,
    number,
)
from ruleslawyer.results import Setting, Verdict

MOST_PLAYERS = 16


class Decorator(Value):
    if_unused = "Put it above a function, with '@' before it."

    def __init__(self, declare: Callable[[Function], Declared]) -> None:
        self.declare = declare

    def describe(self) -> str:
        return "a decorator"


@dataclass
class Parameter(Scalar):
    name: str


def _at_top_level(ctx: Context, word: str) -> None:
    if not ctx.mode.top_level or ctx.mode.calls or ctx.fields:
        raise SpecError("E207", f"{word}() belongs at the top level of the file")


def _assigned_name(ctx: Context, word: str) -> str:
    _at_top_level(ctx, word)
    if not ctx.assigning:
        raise SpecError("E307", f"{word}() needs a name", f"Write 'NAME = {word}(...)'.")
    return plain_name(ctx.assigning)


def _switch(value: Value) -> bool:
    return value is not NONE and bool(fixed_number(value))


@builtin()
def game(
    ctx: Context, title: Value, /, *, players: Value, turn: Value | None = None, typical: Value | None = None
) -> Value:
    _at_top_level(ctx, "game")
    spec = ctx.spec
    if spec.players:
        raise SpecError("E304", "a spec has only one game()")
    counts = [
        fixed_number(count) for count in (all_there(ctx, players) if isinstance(players, Seq) else [players])
    ]
    if not counts or min(counts) < 1 or max(counts) > MOST_PLAYERS:
        raise SpecError("E308", f"a game is for 1 to {MOST_PLAYERS} players")
    spec.title, spec.player_counts = fixed_text(title), tuple(sorted(set(counts)))
    spec.turn_word = fixed_text(turn) if turn else spec.turn_word
    spec.typical = policy_name(fixed_text(typical)) if typical else spec.typical
    spec.players = min(counts) if spec.choices.players is None else spec.choices.players
    return number(spec.players)


def policy_name(typed: str) -> str:
    return plain_name(typed).replace("_", "-")


def _chosen(ctx: Context, setting: Setting) -> int | str:
    if setting.name in ctx.spec.settings or setting.name == "players":
        raise SpecError("E304", f"there is already a setting called '{setting.name}'")
    typed = {plain_name(name): value for name, value in ctx.spec.choices.settings.items()}
    value = typed.get(setting.name, setting.default)
    if setting.values:
        words = {plain_name(word): word for word in setting.values}
        if plain_name(str(value)) not in words:
            hint = suggestion(str(value), setting.values)
            raise BadInput(
                f"{setting.name} cannot be '{value}': it is one of {', '.join(setting.values)}. {hint}".strip()
            )
        value = words[plain_name(str(value))]
    else:
        try:
            value = int(str(value))
        except ValueError:
            raise BadInput(f"{setting.name} must be a whole number, not '{value}'") from None
    ctx.spec.settings[setting.name] = replace(setting, value=value)
    return value


def _worded(ctx: Context, word: str, words: Value, values: dict[str, Value]) -> Value:
    name = _assigned_name(ctx, word)
    if len(values) < 2:
        raise SpecError("E308", f'{word}() needs two or more values, each as value="what it means"')
    meanings = {value: fixed_text(meaning) for value, meaning in values.items()}
    default = next(iter(meanings))
    setting = Setting(
        name, "reading" if word == "reading" else "parameter", fixed_text(words), default, default, meanings
    )
    return Word(name, str(_chosen(ctx, setting)), tuple(meanings))


@builtin()
def reading(ctx: Context, question: Value, /, **values: Value) -> Value:
    return _worded(ctx, "reading", question, values)


@builtin()
def variant(ctx: Context, question: Value, /, **values: Value) -> Value:
    return _worded(ctx, "variant", question, values)


@builtin()
def parts(ctx: Context, question: Value, /, **values: Value) -> Value:
    if ctx.spec.parts:
        raise SpecError("E304", "a spec has only one parts()")
    ctx.spec.parts = _assigned_name(ctx, "parts")
    return _worded(ctx, "parts", question, values)


@builtin()
def parameter(
    ctx: Context, words: Value, default: Value, /, *, least: Value | None = None, most: Value | None = None
) -> Value:
    name, usual = _assigned_name(ctx, "parameter"), fixed_number(default)
    low, high = fixed_number(least) if least else 0, fixed_number(most) if most else 2**62
    if not low <= usual <= high:
        raise SpecError(
            "E308", f"the default of {name} is outside its bounds", "Without least=, the lowest is 0."
        )
    value = int(_chosen(ctx, Setting(name, "parameter", fixed_text(words), usual, usual, {})))
    if not low <= value <= high:
        raise BadInput(
            f"{name} must be {f'at least {low}' if value < low else f'at most {high}'}, not {value}"
        )
    if name not in ctx.spec.choices.symbolic:
        return Parameter(ex.const(value), INT, name)
    symbol = Var(name, low, max(value, min(high, ctx.spec.choices.symbolic[name])), stored=True)
    ctx.spec.symbols.append(symbol)
    return Parameter(ex.load(symbol), INT, name)


@builtin()
def assumption(ctx: Context, words: Value, /) -> None:
    _at_top_level(ctx, "assumption")
    ctx.spec.assumptions.append(fixed_text(words))


@builtin()
def components(ctx: Context, source: Value, /, *, box: Value, needed: Value, exact: Value = NONE) -> Value:
    name, amount = _assigned_name(ctx, "components"), as_number(ctx, needed)
    count = amount.low if amount.is_const else None
    ctx.spec.components.append(
        Component(fixed_text(source), fixed_number(box), count, _switch(exact), ctx.place, name)
    )
    return ctx.spec.components[-1]


@builtin()
def accepted(ctx: Context, finding: Value, why: Value, /) -> None:
    _at_top_level(ctx, "accepted")
    ctx.spec.accepted[fixed_text(finding)] = fixed_text(why)


def _names(ctx: Context, rules: Value) -> tuple[str, ...]:
    values = [] if rules is NONE else all_there(ctx, rules) if isinstance(rules, Seq) else [rules]
    if wrong := [value for value in values if not isinstance(value, Rule | Text)]:
        raise mismatch("a rule, or its name in quotes", wrong[0])
    return tuple(value.name if isinstance(value, Rule) else fixed_text(value) for value in values)


def _rule(
    ctx: Context, source: Value, is_erratum: bool, overrides: Value, after: Value, when: Value | None
) -> Value:
    if isinstance(source, Function):
        raise SpecError("E309", "a rule needs its source", 'Such as @rule("Scoring, second sentence").')
    applies = not when or when.truth(ctx) != ex.FALSE
    cited, beats, follows = fixed_text(source), _names(ctx, overrides), _names(ctx, after)

    def declare(function: Function) -> Declared:
        made = Rule(function, cited, is_erratum, applies, True, beats, follows)
        without = map(plain_name, ctx.spec.choices.without)
        made.in_force = not (is_erratum and (ctx.spec.choices.as_printed or plain_name(made.name) in without))
        ctx.spec.rules[made.name] = made
        return made

    return Decorator(declare)


@builtin()
def rule(
    ctx: Context, source: Value, /, *, overrides: Value = NONE, after: Value = NONE, when: Value | None = None
) -> Value:
    return _rule(ctx, source, False, overrides, after, when)


@builtin()
def erratum(
    ctx: Context, source: Value, /, *, overrides: Value = NONE, after: Value = NONE, when: Value | None = None
) -> Value:
    return _rule(ctx, source, True, overrides, after, when)


def _decorating(function: Value | None, declare: Callable[[Function], Declared]) -> Value:
    """Serves a decorator that may be written with or without brackets."""
    if function and not isinstance(function, Function):
        raise SpecError("E210", "this takes only named arguments")
    return declare(function) if function else Decorator(declare)


def _keeping(register: list, declared: Declared) -> Declared:  # type: ignore[type-arg]
    register.append(declared)
    return declared


@builtin()
def step(ctx: Context, function: Value | None = None, /, *, turn: Value | None = None) -> Value:
    return _decorating(function, lambda one: _keeping(ctx.spec.phases, Phase(one, not turn or _switch(turn))))


@builtin()
def setup(ctx: Context, function: Value, /) -> Value:
    if ctx.spec.setup:
        raise SpecError("E304", "a spec has only one @setup")
    ctx.spec.setup = made = _plainly_declared(function)
    return made


@builtin()
def situation(ctx: Context, function: Value, /) -> Value:
    if ctx.spec.situation:
        raise SpecError("E304", "a spec has only one @situation")
    ctx.spec.situation = made = _plainly_declared(function)
    return made


def _plainly_declared(function: Value, kind: type[Declared] = Declared) -> Declared:
    if not isinstance(function, Function) or not isinstance(function.node, ast.FunctionDef):
        raise SpecError("E210", "this decorator takes no arguments")
    return kind(function)


@builtin()
def measure(ctx: Context, function: Value, /) -> Value:
    return _keeping(ctx.spec.measures, _plainly_declared(function))


@builtin()
def remember(ctx: Context, function: Value, /) -> Value:
    return _keeping(ctx.spec.memories, _plainly_declared(function, Memory))


@builtin()
def example(ctx: Context, source: Value, /, *, players: Value | None = None) -> Value:
    if isinstance(source, Function):
        raise SpecError("E309", "an example needs its source", 'Such as @example("Page 2", players=4).')
    cited, count = fixed_text(source), fixed_number(players) if players else None
    if count is not None and count not in ctx.spec.player_counts:
        raise SpecError("E308", f"the game is not for {count} players")
    return Decorator(lambda function: _keeping(ctx.spec.examples, Example(function, cited, count)))


@builtin()
def policy(ctx: Context, function: Value | None = None, /, *, name: Value | None = None) -> Value:
    def declare(one: Function) -> Declared:
        made = Policy(one, "")
        made.policy = policy_name(fixed_text(name) if name else made.name)
        if made.policy == "random":
            raise SpecError("E304", "the policy 'random' is built in")
        return _keeping(ctx.spec.policies, made)

    return _decorating(function, declare)


def _expected(expect: Value | None) -> Verdict:
    word = fixed_text(expect) if expect else "proved"
    if word not in ("proved", "refuted", "unknown"):
        raise SpecError(
            "E308", "expect is 'proved', 'refuted' or 'unknown'", suggestion(word, ("proved", "refuted"))
        )
    return word  # type: ignore[return-value]


@builtin()
def always(
    ctx: Context,
    function: Value | None = None,
    /,
    *,
    at_end: Value = NONE,
    by_induction: Value = NONE,
    for_every: Value = NONE,
    upto: Value | None = None,
    expect: Value | None = None,
) -> Value:
    left_open = (
        [] if for_every is NONE else all_there(ctx, for_every) if isinstance(for_every, Seq) else [for_every]
    )
    if wrong := [value for value in left_open if not isinstance(value, Parameter)]:
        raise mismatch("a parameter", wrong[0])
    tops = {
        value.name: fixed_number(upto) if upto else 1000
        for value in left_open
        if isinstance(value, Parameter)
    }
    inductive = _switch(by_induction) or bool(tops)
    return _decorating(
        function,
        lambda one: _keeping(
            ctx.spec.claims, Claim(one, "always", _expected(expect), _switch(at_end), inductive, tops)
        ),
    )


@builtin()
def possible(
    ctx: Context, function: Value | None = None, /, *, at_end: Value = NONE, expect: Value | None = None
) -> Value:
    return _decorating(
        function,
        lambda one: _keeping(ctx.spec.claims, Claim(one, "possible", _expected(expect), _switch(at_end))),
    )


@builtin()
def can_force(
    ctx: Context, function: Value | None = None, /, *, side: Value, expect: Value | None = None
) -> Value:
    members = side.entries if isinstance(side, Seq) else [Item(ex.TRUE, side)]
    seats = frozenset(as_seat(ctx, player).low for there, player in members if there.low)
    return _decorating(
        function,
        lambda one: _keeping(ctx.spec.claims, Claim(one, "can_force", _expected(expect), True, side=seats)),
    )


@builtin()
def ends_within(ctx: Context, function: Value | None = None, /, *, expect: Value | None = None) -> Value:
    def declare(one: Function) -> Declared:
        made = Claim(one, "ends_within", _expected(expect))
        turns = one.call(ctx, [], {})
        if turns is not NONE and (bound := as_number(ctx, turns)).is_const:
            made.turns = bound.low
        return _keeping(ctx.spec.claims, made)

    return _decorating(function, declare)
