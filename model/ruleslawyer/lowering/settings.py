"""Parameters, variants and readings: what a user can choose with --set."""

from dataclasses import dataclass, replace

from ruleslawyer.errors import BadInput, SpecError, suggestion
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Var
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.declarations import assigned_name
from ruleslawyer.lowering.library import builtin
from ruleslawyer.lowering.spec import plain_name
from ruleslawyer.lowering.values import (
    INT,
    Scalar,
    Value,
    Word,
    fixed_number,
    fixed_text,
)
from ruleslawyer.results import Setting


@dataclass
class Parameter(Scalar):
    name: str


def _chosen(ctx: Context, setting: Setting) -> int | str:
    if setting.name in ctx.spec.settings or setting.name == "players":
        raise SpecError("E304", f"there is already a setting called '{setting.name}'")
    typed = {plain_name(name): value for name, value in ctx.spec.choices.settings.items()}
    value = typed.get(setting.name, setting.default)
    if setting.values:
        words = {plain_name(word): word for word in setting.values}
        if plain_name(str(value)) not in words:
            hint = f"it is one of {', '.join(setting.values)}. {suggestion(str(value), setting.values)}"
            raise BadInput(f"{setting.name} cannot be '{value}': {hint}".strip())
        value = words[plain_name(str(value))]
    else:
        try:
            value = int(str(value))
        except ValueError:
            raise BadInput(f"{setting.name} must be a whole number, not '{value}'") from None
    ctx.spec.settings[setting.name] = replace(setting, value=value)
    return value


def _worded(ctx: Context, word: str, words: Value, values: dict[str, Value]) -> Value:
    name = assigned_name(ctx, word)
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
    ctx.spec.parts = assigned_name(ctx, "parts")
    return _worded(ctx, "parts", question, values)


@builtin()
def parameter(
    ctx: Context, words: Value, default: Value, /, *, least: Value | None = None, most: Value | None = None
) -> Value:
    name, usual = assigned_name(ctx, "parameter"), fixed_number(default)
    low, high = fixed_number(least) if least else 0, fixed_number(most) if most else 2**62
    if not low <= usual <= high:
        raise SpecError(
            "E308", f"the default of {name} is outside its bounds", "Without least=, the lowest is 0."
        )
    ctx.spec.ranges[name] = range(low, high + 1)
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
