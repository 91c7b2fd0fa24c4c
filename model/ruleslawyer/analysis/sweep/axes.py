"""Reads what is to vary, and refuses too many points before it lists any."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import islice
from math import prod

from ruleslawyer.errors import BadInput
from ruleslawyer.lowering.spec import plain_name

MOST_POINTS = 256

Vary = Mapping[str, str | Iterable[int | str]]

_NUMBER = r"[-+]?[0-9]{1,30}"
_RANGE = re.compile(rf"({_NUMBER})\s*\.\.\s*({_NUMBER})")


def axes_of(vary: Vary) -> dict[str, list[int | str]]:
    axes: dict[str, list[int | str]] = {}
    for typed, values in vary.items():
        if (name := plain_name(typed)) in axes:
            raise BadInput(f"{name} is varied twice")
        listed = list(islice(_values(name, values), MOST_POINTS + 1))
        if not listed:
            raise BadInput(f"{name} is given no values")
        if len(listed) > MOST_POINTS:
            raise BadInput(f"a sweep has at most {MOST_POINTS} points, and {name} alone has more values")
        axes[name] = list(dict.fromkeys(listed))
    if not axes:
        raise BadInput("nothing is varied. Add --vary NAME=A,B,C or --vary NAME=1..5.")
    if (points := prod(map(len, axes.values()))) > MOST_POINTS:
        raise BadInput(f"a sweep has at most {MOST_POINTS} points, and this one has {points:,}")
    return axes


def _values(name: str, values: str | Iterable[int | str]) -> Iterator[int | str]:
    for item in values.split(",") if isinstance(values, str) else values:
        text = str(item).strip()
        if ends := _RANGE.fullmatch(text):
            if int(ends[1]) > int(ends[2]):
                raise BadInput(f"the range {text} of {name} is empty. Put the smaller number first.")
            yield from range(int(ends[1]), int(ends[2]) + 1)
        elif ".." in text:
            raise BadInput(f"a range is two whole numbers, such as {name}=1..5, not '{text}'")
        elif not text:
            raise BadInput(f"one of the values of {name} is empty")
        else:
            yield int(text) if re.fullmatch(_NUMBER, text) else text
