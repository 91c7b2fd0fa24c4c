"""What a page is made of. Every string here is plain text, which only a renderer escapes."""

import re
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

Tone = Literal["good", "bad", "doubt", "plain"]


@dataclass(frozen=True)
class Link:
    text: str
    page: str  # from the root of the site, without a suffix
    is_aside: bool = False  # it means nothing on paper


@dataclass(frozen=True)
class Code:
    text: str


@dataclass(frozen=True)
class Strong:
    text: str


@dataclass(frozen=True)
class Badge:
    text: str
    tone: Tone


@dataclass(frozen=True)
class Break:
    pass


Span = str | Link | Code | Strong | Badge | Break
Text = Sequence[Span]  # a list of spans, or one string


@dataclass(frozen=True)
class Heading:
    text: str
    level: int = 2


@dataclass(frozen=True)
class Paragraph:
    text: Text
    is_warning: bool = False


@dataclass(frozen=True)
class Bullets:
    entries: Sequence[Text]


@dataclass(frozen=True)
class Table:
    head: Sequence[str]
    rows: Sequence[Sequence[Text]]
    may_stack: bool = True  # on a phone, a row's first cell may go above the others

    @property
    def is_wordy(self) -> bool:
        """Whether the cells after the first in a row need to wrap."""
        return any(isinstance(cell, str) and len(cell) > 20 for row in self.rows for cell in row[1:])


@dataclass(frozen=True)
class Entry:
    """A heading with labelled facts, which stay together on paper."""

    title: str
    facts: Sequence[tuple[str, Text]]


@dataclass(frozen=True)
class Command:
    line: str


@dataclass(frozen=True)
class Figure:
    path: str
    description: str
    svg: str


@dataclass(frozen=True)
class Folded:
    """A table that stays closed until it is asked for."""

    summary: str
    table: Table


@dataclass(frozen=True)
class Square:
    sign: str
    status: str
    description: str
    page: str | None


@dataclass(frozen=True)
class Grid:
    """The lower triangle of a matrix: each name has a square for every name before it."""

    names: Sequence[str]
    rows: Sequence[Sequence[Square]]


@dataclass(frozen=True)
class Holding:
    name: str
    parts: Sequence[tuple[str, bool]]  # each with whether this move brought it


@dataclass(frozen=True)
class Step:
    label: str
    situation: str
    words: str
    owners: dict[str, list[Holding]]
    is_before: bool  # the position is the one from which the move starts


@dataclass(frozen=True)
class Steps:
    steps: Sequence[Step]


Block = Heading | Paragraph | Bullets | Table | Entry | Command | Figure | Folded | Grid | Steps


@dataclass(frozen=True)
class Page:
    path: str
    title: str
    blocks: Sequence[Block]
    game: str = ""
    menu: Sequence[Link] = ()
    chapter: str = ""  # in Markdown, the pages of a folder become one file with this title


def slug(words: str, taken: Collection[str] = ()) -> str:
    """A name that is safe in a path and in an address, and is not taken."""
    stem = "-".join(re.findall(r"[a-z0-9]+", words.lower()))[:80] or "x"
    options = (stem, *(f"{stem}-{number}" for number in range(2, len(taken) + 2)))
    return next(name for name in options if name not in taken)


def spans(text: Text) -> Sequence[Span]:
    return [text] if isinstance(text, str) else text


def separated(texts: Iterable[Text], by: Span) -> list[Span]:
    return [span for text in texts for span in (by, *spans(text))][1:]
