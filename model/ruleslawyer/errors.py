"""What can go wrong, by whose fault it is."""

from collections.abc import Iterable
from dataclasses import dataclass


@dataclass(frozen=True)
class Place:
    """A stretch of one source line. Lines and columns count from 1."""

    file: str
    line: int
    column: int = 1
    width: int = 1
    text: str = ""

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


class BadInput(Exception):
    """An option, a name or a file that we cannot use."""


class SpecError(BadInput):
    """A mistake in a spec or a claims file. The nearest enclosing node supplies `place`."""

    def __init__(self, code: str, message: str, hint: str = "", place: Place | None = None) -> None:
        super().__init__(code, message, hint, place)
        self.code, self.message, self.hint, self.place = code, message, hint, place

    def __str__(self) -> str:
        lines = [f"error {self.code}: {self.message}"]
        if place := self.place:
            lines[0] = f"{place}:{place.column}: {lines[0]}"
            start = max(0, place.column - 101)
            before = place.text[start : place.column - 1].expandtabs(4)
            if shown := before + place.text[place.column - 1 :][:120]:
                lines += [shown, " " * len(before) + "^" * min(place.width, 120)]
        return "\n".join([*lines, self.hint] if self.hint else lines)


class EngineFault(Exception):
    """Our own fault, such as two engines that disagree."""


def suggestion(typed: str, known: Iterable[str]) -> str:
    """'Did you mean ...?' for the closest known name, or nothing."""
    from difflib import get_close_matches

    names = {name.casefold(): name for name in known}
    close = get_close_matches(typed.casefold(), names, n=1)
    return f"Did you mean '{names[close[0]]}'?" if close else ""
