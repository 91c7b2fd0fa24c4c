"""Turns docstrings such as "{player} plays {red} red." into the words of a play."""

import ast
from collections.abc import Callable
from functools import cache

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.program import Say, Words
from ruleslawyer.language.source import Located, parse_source
from ruleslawyer.language.subset import check_forms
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
    if (ctx.purpose.policy and not ctx.purpose.is_strategic) or ctx.mode.bail:
        return ()

    def words(give_up: Exit) -> Value:
        with ctx.using(read_only="a description", any_order=True, bail=give_up, viewer=None):
            return Text(lower().words(ctx))

    return split(ctx.out.block(words))[1].words(ctx)


def record_words(ctx: Context, record: Record) -> Words:
    body = record.cls.body
    if not body or not body.docstring:
        return describing(ctx, lambda: _plain_words(ctx, record))
    docstring = body.docstring
    try:
        template = _template(" ".join(str(docstring.value).split()))
        return describing(ctx, lambda: evaluate(ctx, body.scope.child(record.values), template))
    except SpecError as error:
        error.place = body.scope.source.place(docstring)
        raise


def _plain_words(ctx: Context, record: Record) -> Text:
    cls = record.cls
    chosen = [name for name in record.values if cls.choice(name)]
    parts = [part for name in chosen or record.values for part in (", ", f"{name} ", record.values[name])]
    opening = (record, " chooses ") if chosen else (f"{cls.name}: " if parts else cls.name,)
    return Text(sentence(ctx, *opening, *parts[1:], "."))


@cache
def _template(words: str) -> ast.expr:
    source = parse_source(f"f{words!r}", "")
    check_forms(source, ())
    for node in ast.walk(source.tree):
        if isinstance(node, Located):
            node.lineno = node.end_lineno = 1
            node.col_offset = node.end_col_offset = 0
    (stmt,) = source.tree.body
    assert isinstance(stmt, ast.Expr)
    return stmt.value


@builtin()
def show(ctx: Context, what: Value, /, to: Value | None = None) -> None:
    ctx.must_be_able_to("show anything")
    # Naming the audience is what lifts the mask from a hidden value in a play.
    seen_by = (ex.TRUE,) * ctx.players
    if to and (seat := ctx.spec.seat):
        audience = to if isinstance(to.contents(ctx), Seq) else seq([to])
        seen_by = tuple(contains(ctx, audience, Scalar(ex.const(at), seat)) for at in range(ctx.players))
    ctx.out.emit(Say("event", describing(ctx, lambda: what), seen_by=seen_by))


def tell(ctx: Context, *parts: str | Value) -> None:
    """Words for something that the language itself does."""
    ctx.out.emit(Say("event", describing(ctx, lambda: Text(sentence(ctx, *parts)))))
