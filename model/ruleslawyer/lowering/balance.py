"""What the balance figures need from the spec itself: how often each card comes up, and the ways to end."""

from collections.abc import Iterator

from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import If, Measure, Reward, Stmt
from ruleslawyer.lowering.classes import Record
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.endings import Ending
from ruleslawyer.lowering.values import NONE, Scalar, Seq, Value, split

WAY_TO_END = "#how "
CARD_COUNT = "#card"  # then, with a tab before each: Decision or Event, the kind, the field, and the card


def count_cards(ctx: Context, record: Record) -> None:
    """A card is a thing of any kind that some hand or pile holds."""
    kinds = {made.sort for made in ctx.fields.values() if made.role in ("hand", "pile")}
    cls = record.cls
    for name, value in record.values.items():
        if cls.base == "Decision" and not cls.choice(name):
            continue
        for there, card in _things(ex.TRUE, value):
            if card.sort not in kinds:
                continue
            rewards: list[list[Stmt]] = []
            for label in (card.sort.labels() or {}).values():
                key = "\t".join((CARD_COUNT, cls.base, card.sort.name, f"{cls.name}.{name}", label))
                ctx.measures.setdefault(key, Measure(key, "", 1, 0, 1, once=False, is_chance=False))
                rewards.append([Reward(list(ctx.measures).index(key), there)])
            ctx.out.code += by_value(card.expr, rewards)


def name_the_endings(ctx: Context) -> None:
    """Hands on the labels of the ending's `how`, in order, as measures that are never rewarded."""
    if isinstance(ending := split(ctx.mode.ending or NONE)[1], Ending):
        how = split(ending.how)[1]
        for label in (how.sort.labels() or {}).values() if isinstance(how, Scalar) else ():
            ctx.measures.setdefault(key := WAY_TO_END + label, Measure(key, label, 1, 0, 0, True, True))


def _things(also: Expr, value: Value) -> Iterator[tuple[Expr, Scalar]]:
    there, inner = split(value)
    if isinstance(inner, Scalar):
        yield ex.both(also, there), inner
    elif isinstance(inner, Seq):
        for listed, item in inner.entries:
            yield from _things(ex.all_of([also, there, listed]), item)


def by_value(index: Expr, bodies: list[list[Stmt]], first: int = 0) -> list[Stmt]:
    """Runs `bodies[index - first]`, found by halving. Past either end, it runs the body at that end."""
    if len(bodies) == 1:
        return bodies[0]
    half = len(bodies) // 2
    below = ex.lt(index, ex.const(first + half))
    lower, upper = by_value(index, bodies[:half], first), by_value(index, bodies[half:], first + half)
    return [If(below, lower, upper)] if not below.is_const else lower if below.low else upper
