"""sorted(), set(), and min() and max() with a key."""

from itertools import combinations

from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Symmetry
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.holes import as_number, present, require
from ruleslawyer.lowering.library import PYTHON, builtin
from ruleslawyer.lowering.loops import mapped
from ruleslawyer.lowering.merging import either_value, remake
from ruleslawyer.lowering.operators import comes_before, distinct, equal
from ruleslawyer.lowering.values import NONE, Item, Seq, Value, number, seq


def _keyed(ctx: Context, items: Seq, key: Value) -> list[tuple[Expr, Value, Value]]:
    """For each item that can be there: whether it is, the item, and what it is ranked by."""

    def rank(item: Value) -> Value:
        ranked = present(ctx, item if key is NONE else key.call(ctx, [item], {})).contents(ctx)
        return remake(ranked if isinstance(ranked, Seq) else number(as_number(ctx, ranked)), ctx.out.pin)

    ranks = mapped(ctx, items, rank).entries
    ctx.work(len(ranks) ** 2)
    pairs = zip(items.entries, ranks, strict=True)
    return [(ctx.out.pin(there), item.value, by) for item, (there, by) in pairs if there != ex.FALSE]


def _chosen(ctx: Context, options: list[tuple[Expr, Value]]) -> Value:
    """The first value whose test holds. It means nothing where none does."""
    result = options[-1][1]
    for holds, value in reversed(options[:-1]):
        result = remake(either_value(holds, value, result), ctx.out.tame)
    return result


@builtin(PYTHON)
def sorted_(ctx: Context, items: Value, /, *, key: Value = NONE, reverse: Value = NONE) -> Value:
    found = present(ctx, items).items(ctx)
    if found.order and key is not NONE:
        ctx.limit_symmetry(Symmetry.NONE)  # items that tie keep the order of the seats
    entries, falling = _keyed(ctx, found, key), reverse.truth(ctx)
    ahead: list[list[Expr]] = [[] for _ in entries]
    for (first, (has_a, _, a)), (later, (has_b, _, b)) in combinations(enumerate(entries), 2):
        swaps = ctx.out.tame(ex.ite(falling, comes_before(ctx, a, b), comes_before(ctx, b, a)))
        ahead[first].append(ex.both(has_b, swaps))
        ahead[later].append(ex.both(has_a, ex.negate(swaps)))
    places = [ctx.out.pin(ex.total(terms)) for terms in ahead]
    length = ctx.out.pin(ex.total(there for there, _, _ in entries))

    def item_at(place: Expr) -> Item:
        hits = (ex.both(entry[0], ex.eq(own, place)) for entry, own in zip(entries, places, strict=True))
        options = [(hit, entry[1]) for hit, entry in zip(hits, entries, strict=True)]
        return Item(ex.lt(place, length), _chosen(ctx, options))

    return Seq([item_at(ex.const(place)) for place in range(len(entries))])


def best_by(ctx: Context, operation: str, items: Seq, key: Value) -> Value:
    """Python would give the first of several that tie, which no rulebook says, so that is a gap."""
    entries = _keyed(ctx, items, key)

    def unbeaten(own: Value) -> Expr:
        pairs = ((there, (own, by) if operation == "max" else (by, own)) for there, _, by in entries)
        return ex.negate(ex.any_of(ex.both(there, comes_before(ctx, *pair)) for there, pair in pairs))

    top = [(ctx.out.pin(ex.both(there, unbeaten(by))), item) for there, item, by in entries]
    if not top:
        return NONE
    best = _chosen(ctx, top)
    tied = ex.any_of(ex.both(there, ex.negate(equal(ctx, item, best))) for there, item in top)
    words = f"A rule asks for the {operation}imum, and several are tied. Which comes first?"
    require(ctx, ex.negate(tied), "tied", words)
    return best


@builtin(PYTHON)
def set_(ctx: Context, items: Value | None = None, /) -> Value:
    return distinct(ctx, present(ctx, items).items(ctx) if items else seq([]))
