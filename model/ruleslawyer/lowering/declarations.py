"""The words that stand at the top level of a spec: game(), assumption(), components() and accepted()."""

from ruleslawyer.errors import SpecError
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.holes import as_number
from ruleslawyer.lowering.library import builtin
from ruleslawyer.lowering.operators import all_there
from ruleslawyer.lowering.spec import Component, plain_name
from ruleslawyer.lowering.values import (
    NONE,
    Seq,
    Value,
    fixed_number,
    fixed_text,
    number,
)

_LANGUAGE = 1
MOST_PLAYERS = 16
_MOST_WAITING = 64


def assigned_name(ctx: Context, word: str) -> str:
    ctx.must_be_declaring(word)
    if not ctx.assigning:
        raise SpecError("E307", f"{word}() needs a name", f"Write 'NAME = {word}(...)'.")
    return plain_name(ctx.assigning)


def is_on(value: Value) -> bool:
    return value is not NONE and bool(fixed_number(value))


@builtin()
def game(
    ctx: Context,
    title: Value,
    /,
    *,
    players: Value,
    turn: Value | None = None,
    typical: Value | None = None,
    waiting: Value | None = None,
    language: Value | None = None,
) -> Value:
    ctx.must_be_declaring("game")
    if language and fixed_number(language) != _LANGUAGE:
        message = f"this release reads version {_LANGUAGE} of the language, not {fixed_number(language)}"
        raise SpecError("E308", message, "A later version needs a later ruleslawyer.")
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
    spec.most_waiting = fixed_number(waiting) if waiting else spec.most_waiting
    if not 1 <= spec.most_waiting <= _MOST_WAITING:
        raise SpecError("E308", f"there can be room for 1 to {_MOST_WAITING} waiting events")
    spec.players = min(counts) if spec.choices.players is None else spec.choices.players
    return number(spec.players)


def policy_name(typed: str) -> str:
    return plain_name(typed).replace("_", "-")


@builtin()
def assumption(ctx: Context, words: Value, /) -> None:
    ctx.must_be_declaring("assumption")
    ctx.spec.assumptions.append(fixed_text(words))


@builtin()
def components(ctx: Context, source: Value, /, *, box: Value, needed: Value, exact: Value = NONE) -> Value:
    name, amount = assigned_name(ctx, "components"), as_number(ctx, needed)
    count = amount.low if amount.is_const else None
    ctx.spec.components.append(
        Component(fixed_text(source), fixed_number(box), count, is_on(exact), ctx.place, name)
    )
    return ctx.spec.components[-1]


@builtin()
def accepted(ctx: Context, finding: Value, why: Value, /) -> None:
    ctx.must_be_declaring("accepted")
    ctx.spec.accepted[fixed_text(finding)] = fixed_text(why)
