"""Arithmetic, comparison, membership and indexing."""

import ast
from itertools import combinations
from math import lcm

from ruleslawyer.errors import SpecError, suggestion
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Symmetry
from ruleslawyer.lowering.bits import bitwise, shifted
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.holes import as_number, present, require
from ruleslawyer.lowering.merging import pick_from
from ruleslawyer.lowering.texts import alternatives, names_someone, same_text
from ruleslawyer.lowering.values import (
    BOOL,
    INT,
    NONE,
    Compound,
    Container,
    Distinct,
    Item,
    Mapped,
    Maybe,
    Order,
    Ratio,
    Scalar,
    Seq,
    Text,
    Value,
    Word,
    boolean,
    check_length,
    fixed_number,
    fixed_text,
    number,
    seq,
    split,
    text,
)

_MOST_DIVISORS = 24


def arithmetic(ctx: Context, op: ast.operator, left: Value, right: Value) -> Value:
    left, right = left.contents(ctx), right.contents(ctx)
    match op, left, right:
        case ast.Add(), Seq(), Seq():
            return joined([left, right])
        case ast.Add(), Text(), Text():
            return Text(left.pieces + right.pieces)
        case (ast.Mult(), Seq() as items, times) | (ast.Mult(), times, Seq() as items):
            check_length(max(1, len(items.entries)) * fixed_number(times))
            return joined([items] * fixed_number(times))
        case ast.BitOr(), Distinct(), Distinct():
            return distinct(ctx, joined([left.members, right.members]))
        case ast.BitAnd() | ast.Sub(), Distinct(), Distinct():
            return Distinct(_filtered(ctx, left, right, inside=isinstance(op, ast.BitAnd)))
        case ast.BitXor(), Distinct(), Distinct():
            halves = [_filtered(ctx, *pair, inside=False) for pair in ((left, right), (right, left))]
            return Distinct(joined(halves))
    a, b = as_number(ctx, left), as_number(ctx, right)
    match op:
        case ast.Add():
            result = ex.add(a, b)
        case ast.Sub():
            result = ex.sub(a, b)
        case ast.Mult():
            result = ex.mul(a, b)
        case ast.FloorDiv() | ast.Mod():
            require(ctx, ex.nonzero(b), "division_by_zero", "A rule divides by zero.")
            # The second guard keeps the expression safe wherever it is later worked out.
            divisor = ex.ite(ex.nonzero(b), b, ex.ONE)
            fitting(ex.div(a, divisor))
            result = (ex.div if isinstance(op, ast.FloorDiv) else ex.mod)(ctx.out.tame(a), divisor)
        case ast.Div():
            return ratio(ctx, a, b)
        case ast.Pow():
            result = _power(ctx, a, b)
        case ast.BitAnd() | ast.BitOr() | ast.BitXor():
            result = bitwise(ctx, op, a, b)
            if all(isinstance(one, Scalar) and one.sort is BOOL for one in (split(left)[1], split(right)[1])):
                return boolean(ctx.out.tame(result))
        case ast.LShift() | ast.RShift():
            result = shifted(ctx, op, a, b)
        case _:
            raise SpecError("E103", "this operator is not part of the spec language")
    return number(ctx.out.tame(fitting(result)))


def fitting(value: Expr) -> Expr:
    if value.low < -(2**63) + 1 or value.high >= 2**63:
        raise SpecError("E403", "this can be a number that does not fit in 64 bits")
    return value


def _power(ctx: Context, base: Expr, exponent: Expr) -> Expr:
    if not 0 <= exponent.high < 64:
        raise SpecError("E403", "an exponent must be from 0 to 63")
    require(ctx, ex.le(ex.ZERO, exponent), "out_of_range", "A rule takes a negative power.")
    powers = [ex.ONE]
    for _ in range(exponent.high):
        powers.append(ctx.out.tame(fitting(ex.mul(powers[-1], base))))
    return ex.select(ctx.out.tame(ex.greatest(exponent, ex.ZERO)), powers)


def ratio(ctx: Context, top: Expr, bottom: Expr) -> Ratio:
    if bottom.low < 0 or bottom.high - bottom.low > _MOST_DIVISORS:
        raise SpecError("E403", f"'/' needs a fixed divisor, or one from 0 to {_MOST_DIVISORS}")
    require(ctx, ex.nonzero(bottom), "division_by_zero", "A rule divides by zero.")
    divisors = range(bottom.low, bottom.high + 1)
    scale = lcm(*(divisor or 1 for divisor in divisors))
    factors = [ex.const(scale // (divisor or 1)) for divisor in divisors]
    fitting(ex.const(scale))
    return Ratio(fitting(ex.mul(top, ex.select(ex.sub(bottom, ex.const(bottom.low)), factors))), scale)


def joined(lists: list[Seq]) -> Seq:
    entries = [entry for one in lists for entry in one.entries]
    return Seq(entries, Order.MIXED if any(one.order for one in lists) else Order.FIXED)


def compare(ctx: Context, op: ast.cmpop, left: Value, right: Value) -> Expr:
    match op:
        case ast.Is() | ast.IsNot() if _only_equal(ctx, left, right):
            raise SpecError("E205", "'is' cannot compare lists, or a number with True or False", "Use '=='.")
        case ast.Eq() | ast.Is():
            return equal(ctx, left, right)
        case ast.NotEq() | ast.IsNot():
            return ex.negate(equal(ctx, left, right))
        case ast.In():
            return contains(ctx, right, left)
        case ast.NotIn():
            return ex.negate(contains(ctx, right, left))
    left, right = (present(ctx, one).contents(ctx) for one in (left, right))
    a, b = (right, left) if isinstance(op, ast.Gt | ast.GtE) else (left, right)
    is_strict = isinstance(op, ast.Lt | ast.Gt)
    if isinstance(a, Distinct) and isinstance(b, Distinct):
        return ex.both(_within(ctx, a, b), ex.negate(_within(ctx, b, a)) if is_strict else ex.TRUE)
    return comes_before(ctx, a, b) if is_strict else ex.negate(comes_before(ctx, b, a))


def comes_before(ctx: Context, a: Value, b: Value) -> Expr:
    """`a < b`. Lists go by the first items that differ."""
    if not (isinstance(a, Seq) and isinstance(b, Seq)):
        return ex.lt(as_number(ctx, a), as_number(ctx, b))
    xs, ys = packed(ctx, a), packed(ctx, b)
    result = ys[len(xs)].there if len(xs) < len(ys) else ex.FALSE
    for (has_x, x), (has_y, y) in reversed(list(zip(xs, ys, strict=False))):
        by_items = ex.ite(equal(ctx, x, y), result, comes_before(ctx, x, y))
        result = ctx.out.tame(ex.ite(ex.both(has_x, has_y), by_items, has_y))
    return result


def distinct(ctx: Context, items: Seq) -> Distinct:
    members: list[Item] = []
    entries = [Item(there, value.contents(ctx)) for there, value in items.entries if there != ex.FALSE]
    for at, (there, value) in enumerate(entries):
        is_new = ex.negate(contains(ctx, Seq(entries[:at]), value))
        members.append(Item(ctx.out.tame(ex.both(there, is_new)), value))
    return Distinct(Seq(members, Order.MIXED if items.order else Order.FIXED))


def _filtered(ctx: Context, a: Distinct, b: Distinct, *, inside: bool) -> Seq:
    kept = [
        Item(ex.both(there, ex.eq(contains(ctx, b, value), ex.const(inside))), value)
        for there, value in a.members.entries
    ]
    return Seq(kept, a.members.order)


def _within(ctx: Context, a: Distinct, b: Distinct) -> Expr:
    return ex.negate(_filtered(ctx, a, b, inside=False).truth(ctx))


def _only_equal(ctx: Context, a: Value, b: Value) -> bool:
    """Whether Python would find these equal, yet not the same object."""
    a, b = split(a)[1].contents(ctx), split(b)[1].contents(ctx)
    if isinstance(a, Scalar) and isinstance(b, Scalar):
        return {a.sort, b.sort} == {INT, BOOL}
    return isinstance(a, Seq) and isinstance(b, Seq)


def equal(ctx: Context, a: Value, b: Value) -> Expr:
    ctx.work()
    a, b = a.contents(ctx), b.contents(ctx)
    if any(isinstance(one, Text) and names_someone(one) for one in (a, b)):
        ctx.limit_symmetry(Symmetry.NONE)
    if a is NONE or b is NONE or isinstance(a, Maybe) or isinstance(b, Maybe):
        (has_a, a), (has_b, b) = split(a), split(b)
        same = ex.FALSE if a is NONE or b is NONE else equal(ctx, a, b)
        if isinstance(a, Scalar) and isinstance(b, Scalar):
            for there, own, also, sure in ((has_a, a.expr, has_b, b.expr), (has_b, b.expr, has_a, a.expr)):
                if also == ex.TRUE and (cell := _cell_behind(there, own)) and cell.low < sure.low:
                    return ex.eq(cell, sure)
        return ex.ite(ex.both(has_a, has_b), same, ex.negate(ex.either(has_a, has_b)))
    match a, b:
        case Scalar(), Scalar() if a.sort is b.sort or {a.sort, b.sort} == {INT, BOOL}:
            return ex.eq(a.expr, b.expr)
        case (Word() as word, Text() as other) | (Text() as other, Word() as word):
            if (found := alternatives(other)) and not found[0].is_const:
                return same_text(text(word.word), other)
            return _is_word(ctx, word, fixed_text(other))
        case Text(), Text():
            return same_text(a, b)
        case Distinct(), Distinct():
            return ex.both(_within(ctx, a, b), _within(ctx, b, a))
        case Word(), Word():
            return ex.const(fixed_text(a) == fixed_text(b))
        case Mapped(), Mapped():
            rows = ((value, *looked_up(ctx, b, key)) for key, value in a.pairs)
            same_keys = (ex.both(there, equal(ctx, own, other)) for own, there, other in rows)
            return ex.all_of(same_keys) if len(a.pairs) == len(b.pairs) else ex.FALSE
        case Seq(), Seq():
            return _equal_lists(ctx, a, b)
        case Compound(), Compound() if type(a) is type(b):
            if a.shape() != b.shape():
                return ex.FALSE
            return ex.all_of(equal(ctx, x, y) for x, y in zip(a.parts(), b.parts(), strict=True))
    if type(a) is type(b) and not isinstance(a, Scalar | Ratio | Mapped):
        return ex.const(a is b)
    raise SpecError("E205", f"{a.describe()} is never the same as {b.describe()}")


def _cell_behind(there: Expr, value: Expr) -> Expr | None:
    """The cell of an optional field, if that is where these come from. Its lowest value stands for None."""
    cell = there.args[0].args[0] if there.op == "not" and there.args[0].op == "eq" else None
    if cell and there == ex.ne(cell, ex.const(cell.low)):
        return cell if value == ex.greatest(cell, ex.const(cell.low + 1)) else None
    return None


def _is_word(ctx: Context, word: Word, typed: str) -> Expr:
    if typed not in word.choices:
        hint = suggestion(typed, word.choices) or f"It is one of: {', '.join(word.choices)}."
        raise SpecError("E203", f"{word.name} is never '{typed}'", hint)
    ctx.words_compared += 1
    return ex.const(typed == word.word)


def _equal_lists(ctx: Context, a: Seq, b: Seq) -> Expr:
    if a.order is b.order is Order.BY_SEAT and _same_or_seats(ctx, a, b):
        return ex.all_of(
            ex.both(ex.eq(x.there, y.there), ex.either(ex.negate(x.there), _equal_items(ctx, x, y)))
            for x, y in zip(a.entries, b.entries, strict=True)
        )
    xs, ys = packed(ctx, a), packed(ctx, b)
    xs += [Item(ex.FALSE, NONE)] * (len(ys) - len(xs))
    ys += [Item(ex.FALSE, NONE)] * (len(xs) - len(ys))
    return ex.all_of(
        ex.ite(x.there, _equal_items(ctx, x, y), ex.negate(y.there)) for x, y in zip(xs, ys, strict=True)
    )


def _equal_items(ctx: Context, x: Item, y: Item) -> Expr:
    return ex.FALSE if ex.FALSE in (x.there, y.there) else ex.both(y.there, equal(ctx, x.value, y.value))


def _same_or_seats(ctx: Context, a: Seq, b: Seq) -> bool:
    """Whether two lists by seat are equal just when they are equal seat by seat."""
    entries = [(at, entry) for one in (a, b) for at, entry in enumerate(one.entries)]
    seat = ctx.spec.seat
    return all(there == ex.TRUE for _, (there, _) in entries) or all(
        there == ex.FALSE or (seat is not None and value == Scalar(ex.const(at), seat))
        for at, (there, value) in entries
    )


def contains(ctx: Context, container: Value, wanted: Value) -> Expr:
    container = present(ctx, container)
    if isinstance(container, Container):
        return container.holds(ctx, wanted)
    if isinstance(container, Text):
        raise SpecError("E205", "'in' cannot look inside text", "Use a list of texts.")
    entries = container.items(ctx).entries
    found = (ex.both(there, equal(ctx, value, wanted)) for there, value in entries if there != ex.FALSE)
    return ctx.out.tame(ex.any_of(found))


def packed(ctx: Context, items: Seq) -> list[Item]:
    """The list with its holes closed up, so that entry k is item k. This makes its order matter."""
    if items.order:
        ctx.limit_symmetry(Symmetry.NONE)
    entries = [entry for entry in items.entries if entry.there != ex.FALSE]
    if all(there == ex.TRUE for there, _ in entries):
        return entries
    ctx.work(len(entries) ** 2)
    counts = [ex.ZERO]
    for there, _ in entries:
        counts.append(ctx.out.pin(ex.add(counts[-1], there)))
    values = [value for _, value in entries]
    result = []
    for place in map(ex.const, range(len(entries))):
        before_it = ex.total(ex.le(count, place) for count in counts[1:-1])
        result.append(Item(ex.lt(place, counts[-1]), pick_from(ctx.out.tame(before_it), values)))
    return result


def all_there(ctx: Context, items: Value) -> list[Value]:
    """The items of a list whose length is the same in every position."""
    entries = packed(ctx, present(ctx, items).items(ctx))
    if any(there != ex.TRUE for there, _ in entries):
        raise SpecError("E206", "the length of this list must be the same in every position")
    return [value for _, value in entries]


def checked_index(ctx: Context, index: Value, length: Expr) -> Expr:
    """A written-out negative index counts from the end. A computed one is out of range."""
    at = as_number(ctx, index)
    if isinstance(index, FromEnd):
        at = ex.add(length, at)
    fits = ex.both(ex.le(ex.ZERO, at), ex.lt(at, length)) if length.high else ex.FALSE
    words = ("A rule looks at place ", number(at), " of a list of ", number(length), ".")
    require(ctx, fits, "out_of_range", *words)
    return at if fits == ex.TRUE else ctx.out.pin(at, 0, length.high - 1)


class FromEnd(Scalar):
    """An index written with a minus sign."""


def table_of(ctx: Context, pairs: list[tuple[Value, Value]]) -> Mapped:
    check_length(len(pairs))
    keys = [key for key, _ in pairs]
    plain = {key.expr.low for key in keys if isinstance(key, Scalar) and key.expr.is_const}
    if len(plain) < len(keys) and any(equal(ctx, a, b) != ex.FALSE for a, b in combinations(keys, 2)):
        raise SpecError("E304", "this dict can have the same key twice")
    return Mapped(pairs)


def first_of(ctx: Context, hits: list[Expr]) -> Expr:
    """The place of the first test that holds. It means nothing where none does."""
    places = [place for place, hit in enumerate(hits) if hit != ex.FALSE] or [0]
    found = ex.const(places[-1])
    for place in reversed(places[:-1]):
        found = ctx.out.tame(ex.ite(hits[place], ex.const(place), found))
    return found


def looked_up(ctx: Context, table: Mapped, key: Value) -> tuple[Expr, Value]:
    """Whether the dict has the key, and if so its value."""
    hits = [equal(ctx, own, key) for own, _ in table.pairs]
    there, values = ex.any_of(hits), [value for _, value in table.pairs]
    return there, pick_from(first_of(ctx, hits), values) if there.high else NONE


def item_of(ctx: Context, container: Value, index: Value) -> Value:
    if isinstance(container, Mapped):
        there, value = looked_up(ctx, container, index)
        require(ctx, there, "not_listed", "A rule looks up ", index, " in a table that lacks it.")
        return value
    if isinstance(container, Distinct):
        raise SpecError("E205", "the items of a set have no numbered places", "Use sorted(...) first.")
    entries = packed(ctx, container.items(ctx))
    at = checked_index(ctx, index, ex.total(there for there, _ in entries))
    ctx.work(at.high - at.low)
    return pick_from(ctx.out.tame(at), [value for _, value in entries])


def _window(ctx: Context, container: Value, start: Value, end: Value) -> Seq:
    """A slice that depends on the position. As with an index, only a fixed end can count backwards."""
    entries = packed(ctx, container.items(ctx))

    def place(bound: Value) -> Expr:
        at = as_number(ctx, bound)
        if not (at.is_const and at.low < 0):
            return at
        return ctx.out.tame(ex.greatest(ex.add(ex.total(there for there, _ in entries), at), ex.ZERO))

    first = ex.ZERO if start is NONE else place(start)
    limit = ex.const(len(entries)) if end is NONE else place(end)
    words = "A rule cuts a list at a negative place."
    require(ctx, ex.le(ex.ZERO, ex.least(first, limit)), "out_of_range", words)
    inside = (ex.both(ex.le(first, at), ex.lt(at, limit)) for at in map(ex.const, range(len(entries))))
    return Seq([Item(ex.both(one.there, fits), one.value) for one, fits in zip(entries, inside, strict=True)])


def slice_of(ctx: Context, container: Value, bounds: list[Value]) -> Seq:
    if (
        any(isinstance(bound, Scalar) and not bound.expr.is_const for bound in bounds[:2])
        and bounds[2] is NONE
    ):
        return _window(ctx, container, bounds[0], bounds[1])
    start, end, stride = (None if bound is NONE else fixed_number(bound) for bound in bounds)
    if stride == 0:
        raise SpecError("E209", "a slice cannot go in steps of 0")
    entries = packed(ctx, container.items(ctx))
    is_fixed = all(there == ex.TRUE for there, _ in entries)
    if is_fixed or min(start or 0, end or 0, stride or 0) >= 0 or (start, end, stride) == (None, None, -1):
        return Seq(entries[start:end:stride])
    if stride is None:
        return _window(ctx, Seq(entries), bounds[0], bounds[1])
    return seq(all_there(ctx, container)[start:end:stride])
