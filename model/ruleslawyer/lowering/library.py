"""The register of the names that a spec can use without defining them."""

import inspect
from collections.abc import Callable
from typing import TypeVar

from ruleslawyer.errors import SpecError, suggestion
from ruleslawyer.lowering.context import Context
from ruleslawyer.lowering.values import NONE, Value

PYTHON: dict[str, Value] = {}  # the few of Python's own names that the language has
IMPORTABLE: dict[str, Value] = {}  # those of ruleslawyer.language
ITERTOOLS: dict[str, Value] = {}
LAZY = ("enumerate", "zip", "reversed")  # in Python these read their lists only as a loop goes along

F = TypeVar("F", bound=Callable[..., Value | None])


class Builtin(Value):
    """A function of the language, written in Python. Its first argument is the context."""

    def __init__(self, name: str, function: Callable[..., Value | None]) -> None:
        self.name, self.function = name, function

    def describe(self) -> str:
        return f"the function {self.name}"

    def call(self, ctx: Context, args: list[Value], named: dict[str, Value]) -> Value:
        try:
            return self.function(ctx, *args, **named) or NONE
        except TypeError:
            self._explain(ctx, args, named)
            raise

    def _explain(self, ctx: Context, args: list[Value], named: dict[str, Value]) -> None:
        signature = inspect.signature(self.function)
        known = list(signature.parameters)[1:]
        try:
            signature.bind(ctx, *args, **named)
        except TypeError as error:
            hint = next((suggestion(name, known) for name in named if name not in known), "")
            raise SpecError("E210", f"{self.name}(): {error}", hint) from None


def builtin(register: dict[str, Value] = IMPORTABLE) -> Callable[[F], F]:
    def add(function: F) -> F:
        name = function.__name__.rstrip("_")
        register[name] = Builtin(name, function)
        return function

    return add
