"""What a spec's expressions evaluate to. The parts that depend on the position are IR expressions."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, NamedTuple

from ruleslawyer.errors import SpecError, suggestion
from ruleslawyer.ir import expr as ex
from ruleslawyer.ir.expr import Expr
from ruleslawyer.ir.program import Piece, Words

if TYPE_CHECKING:
    from ruleslawyer.lowering.context import Context

MOST_ELEMENTS = 4096
_MOST_BULK = 16 * MOST_ELEMENTS


class Value:
    """Each method refuses, unless the kind of value has a meaning for it."""

    bulk = 1  # how many values it is made of, at any depth

    def hint_if_unused(self) -> str:
        """Not empty if a line that only makes this value must be a mistake."""
        return ""

    def describe(self) -> str:
        return "this"

    def attribute(self, ctx: Context, name: str) -> Value:
        raise no_field(self.describe(), name, ())

    def assign(self, ctx: Context, name: str, value: Value) -> None:
        self.attribute(ctx, name)
        raise SpecError("E208", f"'{name}' of {self.describe()} cannot be changed")

    def add_to(self, ctx: Context, name: str, amount: Expr) -> None:
        """`+=` on a field, in a form that shows when the order of additions does not matter."""
        Value.assign(self, ctx, name, number(amount))

    def call(self, ctx: Context, args: list[Value], named: dict[str, Value]) -> Value:
        raise mismatch("a function", self)

    def items(self, ctx: Context) -> Seq:
        raise mismatch("a list", self)

    def contents(self, ctx: Context) -> Value:
        """The value itself, or what it holds right now if it stands for a part of the position."""
        return self

    def truth(self, ctx: Context) -> Expr:
        raise mismatch("True or False", self)

    def words(self, ctx: Context) -> Words:
        raise mismatch("something that can be put into words", self)


def mismatch(wanted: str, got: Value) -> SpecError:
    return SpecError("E205", f"this needs {wanted}, not {got.describe()}")


def no_field(owner: str, name: str, known: Iterable[str]) -> SpecError:
    return SpecError("E204", f"{owner} has no field '{name}'", suggestion(name, known))


def check_length(length: int) -> None:
    if length > MOST_ELEMENTS:
        raise SpecError("E404", f"this has more than {MOST_ELEMENTS:,} elements")


def total_bulk(parts: Iterable[Value]) -> int:
    """Values that share their parts can double in size with each line, so count before walking them."""
    bulk = 1 + sum(part.bulk for part in parts)
    if bulk > _MOST_BULK:
        raise SpecError("E404", f"this holds more than {_MOST_BULK:,} values in all")
    return bulk


class Sort(Value):
    """The type of a Scalar: numbers, truth values, seats, or one of the spec's kinds."""

    def __init__(self, name: str, noun: str) -> None:
        self.name, self.noun = name, noun

    def describe(self) -> str:
        return f"the class {self.name}"

    def labels(self) -> Mapping[int, str] | None:
        return {0: "no", 1: "yes"} if self is BOOL else None

    def attribute_of(self, ctx: Context, member: Scalar, name: str) -> Value:
        raise no_field(self.noun, name, ())

    def assign_of(self, ctx: Context, member: Scalar, name: str, value: Value) -> None:
        Value.assign(member, ctx, name, value)

    def add_to_of(self, ctx: Context, member: Scalar, name: str, amount: Expr) -> None:
        Value.assign(member, ctx, name, number(amount))


INT = Sort("int", "a number")
BOOL = Sort("bool", "True or False")


@dataclass
class Scalar(Value):
    expr: Expr
    sort: Sort

    def describe(self) -> str:
        return self.sort.noun

    def attribute(self, ctx: Context, name: str) -> Value:
        return self.sort.attribute_of(ctx, self, name)

    def assign(self, ctx: Context, name: str, value: Value) -> None:
        self.sort.assign_of(ctx, self, name, value)

    def add_to(self, ctx: Context, name: str, amount: Expr) -> None:
        self.sort.add_to_of(ctx, self, name, amount)

    def truth(self, ctx: Context) -> Expr:
        return ex.nonzero(self.expr) if self.sort in (INT, BOOL) else ex.TRUE

    def words(self, ctx: Context) -> Words:
        return (Piece(self.expr, self.sort.labels()),)


def number(value: int | Expr) -> Scalar:
    return Scalar(ex.const(value) if isinstance(value, int) else value, INT)


def boolean(value: bool | Expr) -> Scalar:
    return Scalar(ex.const(value) if isinstance(value, bool) else value, BOOL)


class Nothing(Value):
    def describe(self) -> str:
        return "None"

    def truth(self, ctx: Context) -> Expr:
        return ex.FALSE

    def words(self, ctx: Context) -> Words:
        return (Piece("nothing"),)


NONE = Nothing()


@dataclass
class Maybe(Value):
    """A value that is None in some positions."""

    present: Expr
    value: Value

    def __post_init__(self) -> None:
        self.bulk = self.value.bulk

    def describe(self) -> str:
        return f"{self.value.describe()} or None"

    def truth(self, ctx: Context) -> Expr:
        return ex.both(self.present, self.value.truth(ctx))

    def words(self, ctx: Context) -> Words:
        return (
            *only_when(self.present, self.value.words(ctx)),
            Piece("nothing", None, ex.negate(self.present)),
        )


def maybe(present: Expr, value: Value) -> Value:
    if isinstance(value, Maybe):
        present, value = ex.both(present, value.present), value.value
    if present == ex.FALSE or value is NONE:
        return NONE
    return value if present == ex.TRUE else Maybe(present, value)


def split(value: Value) -> tuple[Expr, Value]:
    """Whether the value is there, and what it is if so."""
    if isinstance(value, Maybe):
        return value.present, value.value
    return ex.const(value is not NONE), value


class Order(IntEnum):
    """Whether the order of a list survives a relabelling of the seats."""

    FIXED = 0
    BY_SEAT = 1  # item k belongs to seat k
    MIXED = 2  # made from seats in some other way


class Item(NamedTuple):
    there: Expr
    value: Value


@dataclass
class Seq(Value):
    """A list or tuple. An item may be there in some positions only."""

    entries: list[Item]
    order: Order = Order.FIXED

    def __post_init__(self) -> None:
        check_length(len(self.entries))
        self.bulk = total_bulk(value for _, value in self.entries)

    def describe(self) -> str:
        return "a list"

    def attribute(self, ctx: Context, name: str) -> Value:
        from ruleslawyer.lowering.methods import list_method

        return list_method(self, name)

    def items(self, ctx: Context) -> Seq:
        return self

    def truth(self, ctx: Context) -> Expr:
        return ex.any_of(there for there, _ in self.entries)

    def words(self, ctx: Context) -> Words:
        pieces: list[Piece] = []
        earlier = ex.FALSE
        for there, value in self.entries:
            if there != ex.FALSE:
                pieces += only_when(there, (Piece(", ", None, earlier), *value.words(ctx)))
                earlier = ctx.out.tame(ex.either(earlier, there))
        return (*pieces, Piece("none", None, ex.negate(earlier)))


def seq(values: Iterable[Value], order: Order = Order.FIXED) -> Seq:
    return Seq([Item(ex.TRUE, value) for value in values], order)


@dataclass
class Text(Value):
    pieces: Words

    def __post_init__(self) -> None:
        self.bulk = len(self.pieces)
        total_bulk([self])

    def describe(self) -> str:
        return "text"

    def items(self, ctx: Context) -> Seq:
        return seq(map(text, fixed_text(self)))

    def words(self, ctx: Context) -> Words:
        return self.pieces


def text(words: str) -> Text:
    return Text((Piece(words),))


def only_when(test: Expr, words: Words) -> Words:
    return tuple(piece._replace(when=ex.both(test, piece.when)) for piece in words)


@dataclass
class Word(Value):
    """One of a known list of words, so that comparing it with a misspelt one is an error."""

    name: str
    word: str
    choices: tuple[str, ...]

    def describe(self) -> str:
        return f"the word of {self.name}"

    def words(self, ctx: Context) -> Words:
        return (Piece(self.word),)


@dataclass
class Mapped(Value):
    """A constant table."""

    pairs: list[tuple[Value, Value]]

    def describe(self) -> str:
        return "a dict"

    def attribute(self, ctx: Context, name: str) -> Value:
        from ruleslawyer.lowering.methods import dict_method

        return dict_method(self, name)

    def truth(self, ctx: Context) -> Expr:
        return ex.const(bool(self.pairs))

    def items(self, ctx: Context) -> Seq:
        return seq(key for key, _ in self.pairs)


@dataclass
class Ratio(Value):
    amount: Expr
    scale: int

    def describe(self) -> str:
        return "a fraction (which only a measure may give; '//' divides whole numbers)"


@dataclass
class Unusable(Value):
    """Stands in for a name that has no single meaning after a branch. Reading it is the error."""

    why: str


class Compound(Value):
    """A value made of other values, so that it can be merged and compared part by part."""

    def shape(self) -> object:
        """Two values can be merged only if their shapes are equal."""
        raise NotImplementedError

    def parts(self) -> list[Value]:
        raise NotImplementedError

    def with_parts(self, parts: list[Value]) -> Value:
        raise NotImplementedError


@dataclass
class Distinct(Compound):
    """A set: a list in which no two items that are there are equal."""

    members: Seq

    def __post_init__(self) -> None:
        self.bulk = self.members.bulk

    def describe(self) -> str:
        return "a set"

    def shape(self) -> object:
        return Distinct

    def parts(self) -> list[Value]:
        return [self.members]

    def with_parts(self, parts: list[Value]) -> Value:
        assert isinstance(parts[0], Seq)
        return Distinct(parts[0])

    def items(self, ctx: Context) -> Seq:
        return self.members

    def truth(self, ctx: Context) -> Expr:
        return self.members.truth(ctx)

    def words(self, ctx: Context) -> Words:
        return self.members.words(ctx)


class Container(Value):
    """A hand or a pile, which can tell these things without listing its cards."""

    def holds(self, ctx: Context, card: Value) -> Expr:
        raise NotImplementedError

    def size(self, ctx: Context) -> Expr:
        raise NotImplementedError


def fixed_number(value: Value) -> int:
    if not isinstance(value, Scalar) or value.sort not in (INT, BOOL):
        raise mismatch("a number", value)
    if not value.expr.is_const:
        raise SpecError("E206", "this number must be the same in every position")
    return value.expr.low


def fixed_text(value: Value) -> str:
    if isinstance(value, Word):
        return value.word
    if not isinstance(value, Text):
        raise mismatch("text", value)
    if not all(piece.when.is_const and (isinstance(piece.content, str) or piece.content.is_const)
               for piece in value.pieces):  # fmt: skip
        raise SpecError("E206", "this text must be the same in every position")
    return "".join(piece.read(lambda expr: expr.low) for piece in value.pieces)
