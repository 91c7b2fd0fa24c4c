"""A spec's classes that hold no part of the position: kinds of thing, decisions, questions and events."""

from __future__ import annotations

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from ruleslawyer.errors import SpecError
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Piece, Words
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.expressions import evaluate
from ruleslawyer.lowering.holes import present
from ruleslawyer.lowering.library import IMPORTABLE, Builtin
from ruleslawyer.lowering.merging import pick_from
from ruleslawyer.lowering.spec import Scope
from ruleslawyer.lowering.statements import Function, match_arguments
from ruleslawyer.lowering.values import (
    BOOL,
    INT,
    NONE,
    Compound,
    Scalar,
    Sort,
    Value,
    check_length,
    fixed_text,
    mismatch,
    no_field,
    number,
    seq,
    split,
    total_bulk,
)


class Base(Value):
    """A class of the language, for a spec's classes to derive from or its annotations to name."""

    def __init__(self, name: str) -> None:
        self.name = name

    def describe(self) -> str:
        return f"the class {self.name}"


BASES = ("Seat", "Table", "Kind", "Decision", "Question", "Event")
IMPORTABLE |= {name: Base(name) for name in (*BASES, "Pile", "Hand", "Ending")}


class Member(NamedTuple):
    annotation: ast.expr | None
    default: ast.expr | None
    node: ast.AST


@dataclass
class Body:
    """What a class statement declares."""

    scope: Scope
    members: dict[str, Member] = field(default_factory=dict)
    methods: dict[str, Function] = field(default_factory=dict)
    properties: set[str] = field(default_factory=set)
    docstring: ast.Constant | None = None

    def method(
        self, ctx: Context, owner: str, receiver: Value, name: str, others: tuple[str, ...] = ()
    ) -> Value:
        if name not in self.methods:
            raise no_field(owner, name, [*self.members, *self.methods, *others])
        bound = self.methods[name].bound_to(receiver)
        return bound.call(ctx, [], {}) if name in self.properties else bound


def read_body(ctx: Context, scope: Scope, node: ast.ClassDef) -> Body:
    body = Body(scope)
    for stmt in node.body:
        match stmt:
            case ast.Expr(value=ast.Constant(value=str()) as docstring) if stmt is node.body[0]:
                body.docstring = docstring
            case ast.Pass() | ast.Expr(value=ast.Constant()):
                pass
            case ast.AnnAssign(target=ast.Name(id=name)) if name not in body.members:
                body.members[name] = Member(stmt.annotation, stmt.value, stmt)
            case ast.FunctionDef(decorator_list=[] | [ast.Name(id="property")]):
                body.methods[stmt.name] = Function.of(ctx, scope, stmt)
                body.properties |= {stmt.name} if stmt.decorator_list else set()
            case _:
                message = "a class holds only methods and fields, each field once and with a type"
                raise SpecError(
                    "E302", message, "A field looks like 'red: int = ...'.", scope.source.place(stmt)
                )
    return body


class Annotation(NamedTuple):
    """What a type annotation says, as far as we use it."""

    leaf: Value | None  # the innermost class; None where it is not one that we check
    optional: bool = False
    wrappers: tuple[str, ...] = ()  # such as list or Pile, outermost first


def read_annotation(scope: Scope, node: ast.expr | None) -> Annotation:
    match node:
        case ast.Name(id="int" | "bool"):
            return Annotation(INT if node.id == "int" else BOOL)
        case ast.Name():
            return Annotation(scope.find(node.id))
        case ast.Constant(value=str(quoted)):
            name, _, rest = (part.strip() for part in quoted.partition("|"))
            return read_annotation(scope, ast.Name(name))._replace(optional=rest == "None")
        case ast.BinOp(op=ast.BitOr(), left=inner, right=ast.Constant(value=None)):
            return read_annotation(scope, inner)._replace(optional=True)
        case ast.Subscript(value=ast.Name(id=outer), slice=inner):
            # The last type in dict[Key, int] or tuple[int, int] is that of the items.
            read = read_annotation(
                scope, inner.elts[-1] if isinstance(inner, ast.Tuple) and inner.elts else inner
            )
            wrapper = scope.find(outer)
            name = wrapper.name if isinstance(wrapper, Base | Builtin) else outer
            return read._replace(wrappers=(name, *read.wrappers))
    return Annotation(None)


def conformed(ctx: Context, value: Value, annotation: Annotation) -> Value:
    """The value, checked against a plain annotation."""
    sort = annotation.leaf
    if annotation.wrappers or not isinstance(sort, Sort):
        return value
    value = value if annotation.optional else present(ctx, value)
    inner = split(value)[1]
    if isinstance(inner, Scalar) and inner.sort is BOOL and sort is INT and inner is value:
        return number(inner.expr)
    if (isinstance(inner, Scalar) and inner.sort is sort) or (inner is NONE and annotation.optional):
        return value
    raise mismatch(sort.noun, value)


class KindClass(Sort):
    """A fixed list of named things, such as cards, each with its own attributes."""

    def __init__(self, name: str, body: Body) -> None:
        super().__init__(name, f"a {name}")
        self.body = body
        self.things: list[dict[str, Value]] = []
        self._labels: dict[int, str] = {}
        self._listed = False

    def call(self, ctx: Context, args: list[Value], named: dict[str, Value]) -> Value:
        if not ctx.mode.declaring or self._listed:
            raise SpecError(
                "E303", f"every {self.name} must be made at the top level, before {self.name}.all()"
            )
        names = ["name", *self.body.members]
        given = match_arguments(self.name, names, names, args, named)
        for name, member in self.body.members.items():
            if name not in given and member.default:
                given[name] = evaluate(ctx, self.body.scope, member.default)
            if name in given:
                given[name] = conformed(ctx, given[name], read_annotation(self.body.scope, member.annotation))
        if missing := [name for name in names if name not in given]:
            raise SpecError("E210", f"a {self.name} needs its '{missing[0]}'")
        if fixed_text(given["name"]) in self.labels().values():
            raise SpecError("E304", f"there is already a {self.name} called '{fixed_text(given['name'])}'")
        self._labels[len(self.things)] = fixed_text(given["name"])
        self.things.append(given)
        check_length(len(self.things))
        return Scalar(ex.const(len(self.things) - 1), self)

    def labels(self) -> Mapping[int, str]:
        return self._labels

    def everything(self) -> list[Scalar]:
        self._listed = True
        return [Scalar(ex.const(at), self) for at in range(len(self.things))]

    def attribute(self, ctx: Context, name: str) -> Value:
        if name != "all":
            raise no_field(self.describe(), name, ["all"])
        return Builtin("all", lambda ctx: seq(self.everything()))

    def attribute_of(self, ctx: Context, member: Scalar, name: str) -> Value:
        if name in self.body.members or name == "name":
            return pick_from(member.expr, [thing[name] for thing in self.things])
        return self.body.method(ctx, self.name, member, name, ("name",))


@dataclass(eq=False)
class RecordClass(Value):
    name: str
    base: str  # Decision, Question or Event
    fields: tuple[str, ...]
    body: Body | None = None  # None for those that the language has built in
    answer: Annotation = field(default_factory=lambda: Annotation(None))
    waits: bool = False  # the spec says so, however short its chains are

    def describe(self) -> str:
        return f"the class {self.name}"

    def choice(self, name: str) -> ast.expr | None:
        """What the field is chosen among, if a player chooses it."""
        match self.body and self.body.members[name].default:
            case ast.Call(func=ast.Name(id=function), args=[options], keywords=[]) if self.body:
                return options if self.body.scope.find(function) is IMPORTABLE["among"] else None
        return None

    def call(self, ctx: Context, args: list[Value], named: dict[str, Value]) -> Value:
        if not self.body:
            raise SpecError("E303", f"only the language itself raises {self.name}")
        names = [name for name in self.fields if not self.choice(name)]
        given = match_arguments(self.name, names, names, args, named)
        for name in names:
            member = self.body.members[name]
            if name not in given and not member.default:
                raise SpecError("E210", f"{self.name} needs its '{name}'")
            value = given.get(name) or evaluate(ctx, self.body.scope, member.default or ast.Constant(None))
            given[name] = conformed(ctx, value, read_annotation(self.body.scope, member.annotation))
        return Record(self, {name: given[name] for name in names})


@dataclass
class Record(Compound):
    cls: RecordClass
    values: dict[str, Value]

    def __post_init__(self) -> None:
        self.bulk = total_bulk(self.values.values())

    def truth(self, ctx: Context) -> Expr:
        return ex.TRUE

    def words(self, ctx: Context) -> Words:
        """A decision goes by its player's name."""
        return self.values["player"].words(ctx) if self.cls.base == "Decision" else (Piece(self.cls.name),)

    def hint_if_unused(self) -> str:
        verb = {"Decision": "decide", "Question": "ask", "Event": "announce"}[self.cls.base]
        undecided = self.cls.base != "Decision" or len(self.values) < len(self.cls.fields)
        return f"Did you mean {verb}({self.cls.name}(...))?" if undecided else ""

    def describe(self) -> str:
        return self.cls.name

    def attribute(self, ctx: Context, name: str) -> Value:
        if name in self.values:
            return self.values[name]
        if name in self.cls.fields:
            raise SpecError(
                "E202", f"'{name}' has not been chosen yet", "Pass the decision to decide() first."
            )
        if not self.cls.body:
            raise no_field(self.cls.name, name, self.cls.fields)
        return self.cls.body.method(ctx, self.cls.name, self, name)

    def shape(self) -> object:
        return self.cls, tuple(self.values)

    def parts(self) -> list[Value]:
        return list(self.values.values())

    def with_parts(self, parts: list[Value]) -> Value:
        return Record(self.cls, dict(zip(self.values, parts, strict=True)))


def as_record(ctx: Context, value: Value, base: str) -> Record:
    value = present(ctx, value)
    if isinstance(value, RecordClass) and value.base == base:
        raise SpecError("E205", f"this needs one {value.name}, not the class", f"Write {value.name}(...).")
    if not isinstance(value, Record) or value.cls.base != base:
        raise mismatch(f"{'an' if base == 'Event' else 'a'} {base}", value)
    return value


def says_it_waits(base: str, keywords: list[ast.keyword]) -> bool:
    match keywords:
        case []:
            return False
        case [ast.keyword(arg="waits", value=ast.Constant(value=True))] if base == "Event":
            return True
    raise SpecError("E302", "the only option of a class is waits=True, for an Event")


def built_in(name: str, base: str, *fields: str) -> RecordClass:
    IMPORTABLE[name] = made = RecordClass(name, base, fields)
    return made
