"""Turns docstrings such as "{player} plays {red} red." into the words of a play."""

import ast
from collections.abc import Callable
from functools import cache

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.program import Say, Words
from ruleslawyer.lowering.classes import Record
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.emitter import Exit
from ruleslawyer.lowering.expressions import evaluate
from ruleslawyer.lowering.holes import sentence
from ruleslawyer.lowering.library import builtin
from ruleslawyer.lowering.operators import contains
from ruleslawyer.lowering.values import Scalar, Seq, Text, Value, seq, split


def describing(ctx: Context, lower: Callable[[], Value]) -> Words:
    """Works out words in such a way that they can have no effect on play."""
    if ctx.purpose.policy or ctx.mode.bail:
        return ()

    def words(give_up: Exit) -> Value:
        with ctx.using(read_only="a description", any_order=True, bail=give_up, viewer=None):
            return Text(lower().words(ctx))

    return split(ctx.out.block(words))[1].words(ctx)


def record_words(ctx: Context, record: Record) -> Words:
    body = record.cls.body
    if not body or not body.docstring:
        parts = [part for name, value in record.values.items() for part in (", ", f"{name} ", value)]
        return describing(ctx, lambda: Text(sentence(ctx, f"{record.cls.name}: ", *parts[1:], ".")))
    docstring = body.docstring
    try:
        template = _template(" ".join(str(docstring.value).split()))
        return describing(ctx, lambda: evaluate(ctx, body.scope.child(record.values), template))
    except SpecError as error:
        error.place = body.scope.source.place(docstring)
        raise


@cache
def _template(words: str) -> ast.expr:
    from ruleslawyer.language.source import parse_source
    from ruleslawyer.language.subset import check_forms

    source = parse_source(f"f{words!r}", "")
    check_forms(source, ())
    for node in ast.walk(source.tree):
        node.lineno = node.end_lineno = 1  # type: ignore[attr-defined]
        node.col_offset = node.end_col_offset = 0  # type: ignore[attr-defined]
    (stmt,) = source.tree.body
    assert isinstance(stmt, ast.Expr)
    return stmt.value


@builtin()
def show(ctx: Context, what: Value, /, to: Value | None = None) -> None:
    ctx.must_be_able_to("show anything")
    seen_by = None
    if to and (seat := ctx.spec.seat):
        audience = to if isinstance(to, Seq) else seq([to])
        seen_by = tuple(contains(ctx, audience, Scalar(ex.const(at), seat)) for at in range(ctx.players))
    ctx.out.emit(Say("event", describing(ctx, lambda: what), seen_by=seen_by))


def tell(ctx: Context, *parts: str | Value, seen_by: ex.Expr | None = None) -> None:
    """Words for something that the language itself does."""
    audience = seen_by and tuple(ex.eq(seen_by, ex.const(at)) for at in range(ctx.players))
    ctx.out.emit(Say("event", describing(ctx, lambda: Text(sentence(ctx, *parts))), seen_by=audience))
