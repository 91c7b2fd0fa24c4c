"""Names that every tool reads, whatever script the spec is written in."""

import re
import unicodedata
from collections.abc import Iterable


class Namer:
    def __init__(self, reserved: Iterable[str] = ()) -> None:
        self._taken = set(reserved)

    def new(self, words: str, otherwise: str) -> str:
        """win[0] becomes win_0. A name that is taken gets a number."""
        letters = "".join(
            one for one in unicodedata.normalize("NFKD", words) if not unicodedata.combining(one)
        )
        stem = "_".join(re.findall(r"[A-Za-z0-9]+", letters))
        name = stem = stem if stem[:1].isalpha() else f"{otherwise}_{stem}".rstrip("_")
        number = 1
        while name in self._taken:
            name = f"{stem}_{(number := number + 1)}"
        self._taken.add(name)
        return name
