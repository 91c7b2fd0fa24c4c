"""Lines, paragraphs and tables of plain text."""

import re
import textwrap
import unicodedata
from collections.abc import Iterable, Sequence

WIDTH = 100
_RUNNER_COMMAND = re.compile(r"^\s*:(?=:)|##(?=\[|vso\[)")
_MARKDOWN_SIGN = re.compile(
    r"[\\`*\[\]<>|~&$@{}]|(?<![^\W_])_|_(?![^\W_])|#(?=\w)|^[-+#=]|:(?=//)|(?<=www)\."
    r"|(?:(?<=^\d)|(?<=^\d\d)|(?<=^\d{3})|(?<=^\d{4}))[.)](?= |$)"
)


def inert(words: str) -> str:
    """Users' text must not steer the terminal, reorder a line or start a new one."""
    if words.isprintable():
        return words
    kept = ("Zs", "Co", "Cn")
    return "".join(
        char
        if char.isprintable() or char in "\u200c\u200d" or unicodedata.category(char) in kept
        else "\ufffd"
        for char in words.replace("\t", " ").replace("\n", " ")
    )


def joined(lines: Iterable[str]) -> str:
    """A CI runner obeys a log line that starts with '::' or holds '##[', so those are broken up."""
    return "\n".join(_RUNNER_COMMAND.sub(r"\g<0> ", inert(line)).rstrip() for line in lines)


def markdown(words: str) -> str:
    """Text that stays text in Markdown, also in a table cell, and neither links nor mentions anyone."""
    return _MARKDOWN_SIGN.sub(_escaped, joined([words]).strip())


def _escaped(sign: re.Match[str]) -> str:
    # A code host finds mentions and addresses after it has read the entities, so those need a break too.
    return f"&#{ord(sign[0])};" + "&#8203;" * (sign[0] in "@#:.")


def wrapped(words: str, first: str = "", rest: int | None = None) -> list[str]:
    """`first` leads the first line, and the others are indented as far, or by `rest`."""
    indent = " " * (len(first) if rest is None else rest)
    options = {"break_long_words": False, "break_on_hyphens": False}
    return textwrap.wrap(words, WIDTH, initial_indent=first, subsequent_indent=indent, **options) or [first]  # type: ignore[arg-type]


def columns(rows: Sequence[Sequence[str]], indent: int) -> list[str]:
    from rich.cells import cell_len

    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    padded = (
        [cell + " " * (width - cell_len(cell)) for cell, width in zip(row, widths, strict=True)]
        for row in rows
    )
    return [" " * indent + "   ".join(row) for row in padded]
