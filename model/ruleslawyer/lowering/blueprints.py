"""How fields are declared: count(), status(), pile(), hand(), stack(), hidden() and plain starting values."""

from dataclasses import dataclass, replace
from math import prod

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import MOST_STATE_BITS
from ruleslawyer.lowering.classes import Annotation, Body, KindClass, Member, RecordClass, read_annotation
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.expressions import evaluate
from ruleslawyer.lowering.fields import Field, new_field, write
from ruleslawyer.lowering.holes import as_number
from ruleslawyer.lowering.library import builtin
from ruleslawyer.lowering.operators import all_there
from ruleslawyer.lowering.piles import ordered_part
from ruleslawyer.lowering.state import SeatClass, TableClass, store
from ruleslawyer.lowering.values import (
    BOOL,
    INT,
    NONE,
    Mapped,
    Scalar,
    Seq,
    Sort,
    Text,
    Value,
    boolean,
    check_length,
    fixed_number,
    fixed_text,
    mismatch,
    number,
    seq,
)


@dataclass
class Blueprint(Value):
    role: str
    start: Value
    limits: tuple[Expr, Expr] | None = None
    is_hidden: bool = False
    until: Value | None = None
    full: bool = False
    grows: bool = False

    def describe(self) -> str:
        return "the declaration of a field"


@builtin()
def count(ctx: Context, *, upto: Value, start: Value | None = None, least: Value | None = None) -> Value:
    low, high = as_number(ctx, least) if least else ex.ZERO, as_number(ctx, upto)
    if high.high < low.low:
        raise SpecError("E305", f"this count can be nothing at all: from {low.low} up to {high.high}")
    return Blueprint("plain", start or number(low), (low, high))


@builtin()
def status(ctx: Context, *, until: Value | None = None) -> Value:
    if until and not (isinstance(until, RecordClass) and until.base == "Event" and "player" in until.fields):
        raise mismatch("the class of an Event that has a 'player'", until)
    return Blueprint("status", boolean(False), until=until)


@builtin()
def pile(ctx: Context, *, full: Value = NONE, face_up: Value = NONE) -> Value:
    is_full, is_open = (option.truth(ctx) == ex.TRUE for option in (full, face_up))
    return Blueprint("pile", NONE, is_hidden=not is_open, full=is_full)


@builtin()
def hand(ctx: Context, *, face_up: Value = NONE) -> Value:
    return Blueprint("hand", NONE, is_hidden=face_up.truth(ctx) != ex.TRUE)


@builtin()
def stack(ctx: Context, *, upto: Value, of: Value = NONE) -> Value:
    check_length(fixed_number(upto))
    if of is not NONE and not (isinstance(of, Blueprint) and of.limits):
        raise mismatch("count(...), for the bounds of each number", of)
    return seq([replace(_blueprint(of), start=NONE, grows=True)] * fixed_number(upto))


@builtin()
def hidden(ctx: Context, start: Value, /) -> Value:
    if isinstance(start, Mapped):
        return Mapped([(key, hidden(ctx, value)) for key, value in start.pairs])
    if isinstance(start, Seq):
        return Seq([entry._replace(value=hidden(ctx, entry.value)) for entry in start.entries], start.order)
    return replace(_blueprint(start), is_hidden=True)


def _blueprint(value: Value) -> Blueprint:
    return value if isinstance(value, Blueprint) else Blueprint("plain", value)


def lay_out(ctx: Context) -> None:
    """Makes the spec's fields, and emits the code that gives them their starting values."""
    spec = ctx.spec
    owners: list[TableClass | SeatClass] = [*spec.tables, ctx.seats]
    for owner in owners:
        for name, member in owner.body.members.items():
            ctx.at = (owner.body.scope.source, member.node)
            try:
                made, cells = _field(ctx, f"{owner.name}.{name}", owner.body, member, owner is spec.seat)
                ctx.fields[owner, name] = made
                check_state_size(ctx)
                for seat in range(ctx.players if made.var.per_seat else 1):
                    _start(ctx, made, ex.const(seat), cells)
            except SpecError as error:
                error.place = error.place or ctx.place
                raise


def check_state_size(ctx: Context) -> None:
    variables = [made.var for made in ctx.fields.values()]
    bits = sum((var.high_at(at) - var.low).bit_length() for var in variables for at in range(var.size))
    if bits > MOST_STATE_BITS:
        raise SpecError("E406", f"a position takes {bits:,} bits, and the limit is {MOST_STATE_BITS:,}")


def _field(
    ctx: Context, name: str, body: Body, member: Member, per_seat: bool
) -> tuple[Field, list[Blueprint]]:
    annotation = read_annotation(body.scope, member.annotation)
    sort = annotation.leaf
    if not isinstance(sort, Sort):
        hint = "Use int, bool, a Kind or the Seat, with '| None', or in list[...], Pile[...] or Hand[...]."
        raise SpecError("E305", "a field cannot have this type", hint)
    if not member.default:
        raise SpecError(
            "E305", "this field needs a starting value", "Such as '= count(upto=5)' or '= False'."
        )
    with ctx.using(top_level=True):
        start, keys = evaluate(ctx, body.scope, member.default), tuple[Value, ...]()
        if isinstance(start, Mapped):
            keys, start = tuple(key for key, _ in start.pairs), seq(value for _, value in start.pairs)
        dims, cells = _cells(ctx, start)
    role = cells[0].role
    wanted = {"pile": ("Pile",), "hand": ("Hand",)}.get(role, ("dict",) if keys else ("list",) * len(dims))
    if dims and role in ("hand", "pile"):
        hint = "Give each a field of its own. For a row of single cards, use list[Card | None] or a stack()."
        raise SpecError("E305", f"a {role} cannot be part of a list", hint)
    if keys and (len(dims) > 1 or not all(_is_plain(ctx, key) for key in keys)):
        hint = "What each player has is a field of the Seat."
        raise SpecError("E305", "a dict in the position has plain values, and its keys are not players", hint)
    if (
        annotation.wrappers != wanted
        or any(cell.role != role for cell in cells)
        or (dims and role != "plain")
    ):
        raise SpecError("E305", "the type of this field does not fit its starting value")
    grows = any(cell.grows for cell in cells)
    if grows and (len(dims) != 1 or annotation.optional or not all(cell.grows for cell in cells)):
        raise SpecError("E305", "a stack is a whole field, of a type such as list[Card]")
    if role == "status" and not (per_seat and annotation == Annotation(BOOL)):
        raise SpecError("E305", "a status is a bool field of the Seat")
    if role == "pile":
        made = _pile(ctx, name, sort, per_seat)
    else:
        low, high = _bounds(ctx, sort, cells)
        optional = annotation.optional or role == "hand" or grows
        made = new_field(ctx, name, sort, low - optional, high, per_seat=per_seat, dims=dims)
        made.optional, made.limits = optional, [cell.limits for cell in cells if cell.limits]
    made.role, made.hidden, made.until = role, any(cell.is_hidden for cell in cells), cells[0].until
    made.grows, made.keys = grows, keys
    made.key_names = tuple(fixed_text(Text(key.words(ctx))) for key in keys)
    return made, cells


def _is_plain(ctx: Context, key: Value) -> bool:
    """A player among the keys would tell the seats apart without anyone noticing."""
    if isinstance(key, Seq):
        return all(_is_plain(ctx, part) for _, part in key.entries)
    return isinstance(key, Text) or (isinstance(key, Scalar) and key.sort is not ctx.spec.seat)


def _cells(ctx: Context, value: Value) -> tuple[tuple[int, ...], list[Blueprint]]:
    if not isinstance(value, Seq):
        return (), [_blueprint(value)]
    rows = []
    for row in all_there(ctx, value):
        rows.append(_cells(ctx, row))
        check_length(len(rows) * prod(rows[0][0]))
    if len({dims for dims, _ in rows}) != 1:
        hint = "" if rows else "A list that starts empty and grows is a stack(upto=...)."
        raise SpecError(
            "E305", "a list in the position needs at least one item, and rows of one length", hint
        )
    return (len(rows), *rows[0][0]), [cell for _, cells in rows for cell in cells]


def _bounds(ctx: Context, sort: Sort, cells: list[Blueprint]) -> tuple[int, int]:
    limits = [cell.limits for cell in cells if cell.limits]
    if sort is INT:
        if len(limits) < len(cells):
            hint = (
                "Give the stack of=count(upto=...)."
                if cells[0].grows
                else "Write count(upto=..., start=...)."
            )
            raise SpecError("E305", "a number in the position needs a bound", hint)
        low, high = min(low.low for low, _ in limits), max(high.high for _, high in limits)
        if high - low >= 2**62:
            raise SpecError("E403", "a count can span at most 62 bits")
        return low, high
    if limits:
        raise SpecError("E305", "count() is for fields of type int")
    size = 2 if sort is BOOL else ctx.players if isinstance(sort, SeatClass) else len(sort.labels() or ())
    if not size:
        raise SpecError("E305", f"the spec makes no {sort.name}")
    return 0, size - 1


def _pile(ctx: Context, name: str, sort: Sort, per_seat: bool) -> Field:
    if not isinstance(sort, KindClass) or not sort.things:
        raise SpecError("E305", "a pile holds things of a Kind")
    copies = tuple(fixed_number(thing.get("copies", number(1))) for thing in sort.things)
    if min(copies) < 0:
        raise SpecError("E305", f"a {sort.name} cannot have fewer than 0 copies")
    check_length(sum(copies))
    made = new_field(ctx, name, sort, 0, max(copies), per_seat=per_seat, dims=(len(copies),))
    made.var.highs = copies * (made.var.size // len(copies))
    if name in ctx.ordered_piles:
        ordered_part(ctx, made)
    return made


def _start(ctx: Context, made: Field, seat: Expr, cells: list[Blueprint]) -> None:
    if made.role == "plain":
        for at, cell in enumerate(cells):
            there = cell.start
            if cell.limits and there is not NONE:
                amount = as_number(ctx, there)
                if ex.either(ex.lt(amount, cell.limits[0]), ex.lt(cell.limits[1], amount)) == ex.TRUE:
                    raise SpecError("E305", f"this count starts at {amount.low}, outside its bounds")
            store(ctx, made, seat, ex.const(at), there, ())
    elif cells[0].full:
        for at in range(made.width):
            write(ctx, made, seat, ex.const(at), ex.const(made.var.high_at(at)))
