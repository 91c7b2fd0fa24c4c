"""The queue of events that wait in the position, because rules were still reacting to one of their class.

It has one field for each part of an event. A cell that is not in use is at its lowest.
"""

from collections.abc import Iterator

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.lowering.chains import Watch
from ruleslawyer.lowering.classes import Annotation, Record, RecordClass, read_annotation
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.fields import Field, new_field, read, write
from ruleslawyer.lowering.holes import as_number, culprit, fail, gap, require
from ruleslawyer.lowering.values import BOOL, INT, Sort, Value, number, split


def _column(ctx: Context, name: str, sort: Sort, low: int, high: int, *, optional: bool = False) -> Field:
    if (None, name := f"waiting.{name}") not in ctx.fields:
        low -= optional
        made = new_field(ctx, name, sort, low, high, per_seat=False, dims=(ctx.spec.most_waiting,))
        made.role, made.is_scratch, made.optional = "internal", True, optional
        ctx.fields[None, name] = made
    return ctx.fields[None, name]


def _classes(ctx: Context) -> Field:
    """For each place in the queue, the class of the event there, counted from 1."""
    return _column(ctx, "event", INT, 0, max(1, len(ctx.chains.waiting)))


def _annotations(ctx: Context, cls: RecordClass) -> Iterator[tuple[str, Annotation]]:
    for name in cls.fields:
        body = cls.body
        yield (
            name,
            read_annotation(body.scope, body.members[name].annotation) if body else Annotation(ctx.seats),
        )


def _columns(ctx: Context, cls: RecordClass, path: str) -> dict[str, Field]:
    """By a path such as Hit.play.card."""
    found = {}
    for name, (leaf, optional, wrappers) in _annotations(ctx, cls):
        own = f"{path}.{name}"
        if isinstance(leaf, Sort) and not wrappers:
            labels = leaf.labels()
            low, high = (0, len(labels) - 1) if labels else ctx.chains.bounds.get(own, (0, 0))
            found[own] = _column(ctx, own, leaf, low, high, optional=optional)
        elif isinstance(leaf, RecordClass) and not (optional or wrappers):
            found |= _columns(ctx, leaf, own)
        else:
            message = f"this event can set itself off, so it may have to wait, but {own} cannot be kept"
            hint = "Its fields may be numbers, True or False, players, things of a Kind, and decisions."
            raise SpecError("E407", message, hint)
    return found


def _armed(ctx: Context, watch: Watch) -> list[Field]:
    """For each seat, whether the shield covered it."""
    at = list(ctx.chains.watches).index(watch)
    return [_column(ctx, f"shield{at}_{seat}", BOOL, 0, 1) for seat in range(ctx.players)]


def is_waiting(ctx: Context, place: int = 0) -> Expr:
    return ex.nonzero(read(ctx, _classes(ctx), ex.ZERO, ex.const(place)))


def join_the_queue(ctx: Context, event: Record) -> None:
    cls, most = event.cls, ctx.spec.most_waiting
    ctx.chains_seen.waiting[cls] = None
    ctx.step.queued += 1
    length = ctx.out.pin(ex.total(is_waiting(ctx, place) for place in range(most)))
    words = f"More than {most} events would be waiting. Does this chain ever end?"
    require(ctx, ex.lt(length, ex.const(most)), "too_many_waiting", words)
    place = ex.least(length, ex.const(most - 1))
    # A class that is new here is known by the time that the program is kept.
    code = list(ctx.chains.waiting).index(cls) + 1 if cls in ctx.chains.waiting else 1
    write(ctx, _classes(ctx), ex.ZERO, place, ex.const(code))
    for path, column in _columns(ctx, cls, cls.name).items():
        value: Value = event
        for name in path.split(".")[1:]:
            value = value.attribute(ctx, name)
        if column.sort is INT:
            _check_bounds(ctx, path, column, value)
        write(ctx, column, ex.ZERO, place, column.encode(value))
    covered: dict[Watch, list[Expr]] = {}
    for wire in ctx.mode.tripwires:
        if wire.watch.shield.subject is not cls:  # which is read afresh when the event's turn comes
            covered[wire.watch] = list(map(ex.either, covered.get(wire.watch, wire.armed), wire.armed))
    ctx.chains_seen.watches |= dict.fromkeys(covered)
    for watch in (watch for watch in covered if watch in ctx.chains.watches):
        for column, armed in zip(_armed(ctx, watch), covered[watch], strict=True):
            write(ctx, column, ex.ZERO, place, armed)


def _check_bounds(ctx: Context, path: str, column: Field, value: Value) -> None:
    there, inner = split(value)
    if there == ex.FALSE:
        return
    amount, low, high = as_number(ctx, inner), column.var.low + column.optional, column.var.high
    ctx.chains_seen.note(path, amount.low, amount.high)
    if path not in ctx.chains.bounds:
        return
    words = (f"{column.name} would be ", number(amount), f", but can only wait from {low} to {high}.")
    hole = gap(ctx, ("out_of_bounds", column.name, culprit(ctx)), *words)
    outside = ex.both(there, ex.either(ex.lt(amount, ex.const(low)), ex.lt(ex.const(high), amount)))
    # An outcome that is certain now may not be once the bounds are final, so what follows is lowered too.
    ctx.out.when(
        ex.load(ctx.out.variable(0, 1, outside)) if outside.low else outside, lambda: fail(ctx, hole)
    )


def take_the_first(ctx: Context) -> tuple[list[tuple[Expr, Record]], dict[Watch, list[Expr]]]:
    """The event as each class that it may be, with the test for that class; and whom the shields cover."""

    def taken(column: Field) -> Expr:
        first, *rest = (read(ctx, column, ex.ZERO, ex.const(at)) for at in range(column.width))
        for at, cell in enumerate([*rest, ex.const(column.var.low)]):
            write(ctx, column, ex.ZERO, ex.const(at), cell)
        return first

    def rebuilt(cls: RecordClass, path: str, columns: dict[str, Field]) -> Record:
        values: dict[str, Value] = {}
        for name, (leaf, _, _) in _annotations(ctx, cls):
            if isinstance(leaf, RecordClass):
                values[name] = rebuilt(leaf, f"{path}.{name}", columns)
            else:
                column = columns[f"{path}.{name}"]
                values[name] = column.decode(taken(column), ctx)
        return Record(cls, values)

    code = taken(_classes(ctx))
    events = [
        (ex.eq(code, ex.const(at)), rebuilt(cls, cls.name, _columns(ctx, cls, cls.name)))
        for at, cls in enumerate(ctx.chains.waiting, start=1)
    ]
    return events, {watch: list(map(taken, _armed(ctx, watch))) for watch in ctx.chains.watches}
