"""Reads a text or Markdown rulebook into paragraphs of plain words."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from markdown_it import MarkdownIt
from markdown_it.token import Token

from ruleslawyer.errors import BadInput

MOST_BYTES = 2**20
_MOST_NESTING = 40
_BULLET = re.compile(r"(?m)^([ \t]*)[\u2022\u2023\u2043\u25aa\u25cf\u25e6]")
_COMMENT = re.compile(r"(?s)<!--((?!<!--).)*?-->")
_TAG = re.compile(r"(?i)</?(a|b|br|div|em|i|img|kbd|mark|p|span|strong|sub|sup|u)(\s[^<>\n]*)?/?>")
_RULER = re.compile(r"[-=*_~#\s]*")


@dataclass(frozen=True)
class Paragraph:
    line: int
    text: str  # with its line breaks
    is_heading: bool = False
    marker: str = ""  # of the list item that it opens


def paragraphs(path: Path) -> list[Paragraph]:
    is_markdown = path.suffix.lower() in (".md", ".markdown")
    # Indented text is not code in a rulebook, and in plain text a line of dashes is only a line of dashes.
    parser = MarkdownIt("commonmark", {"html": False, "maxNesting": _MOST_NESTING}).enable("table")
    parser.disable(["code"] if is_markdown else ["code", "lheading", "reference"])
    text = _COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), _read(path))
    blocks = parser.parse(_BULLET.sub(r"\1- ", text))
    # The parser silently drops what lies deeper than its limit.
    if deep := next((one for one in blocks if one.level >= _MOST_NESTING - 1), None):
        raise BadInput(f"{path}:{(deep.map or [0])[0] + 1}: lists or quotes are nested too deep here")
    return [part for whole in _paragraphs(blocks) for part in _between_rulers(whole)]


def _read(path: Path) -> str:
    try:
        with path.open("rb") as stream:
            data = stream.read(MOST_BYTES + 1)
        if len(data) > MOST_BYTES:
            raise BadInput(f"{path} is larger than {MOST_BYTES // 2**20} MB")
        text = data.decode("utf-8-sig")
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        raise BadInput(f"{path}:{line}: this is not UTF-8 text. Save it as text or Markdown.") from None
    if "\0" in text:
        raise BadInput(f"{path} is not text. Save it as UTF-8 text or Markdown.")
    return re.sub("\r\n?|[\x85\u2028\u2029]", "\n", text)


def _paragraphs(blocks: list[Token]) -> Iterator[Paragraph]:
    marker, in_heading = "", False
    row: list[str] | None = None
    line = 1
    for token in blocks:
        line = token.map[0] + 1 if token.map else line
        match token.type:
            case "list_item_open":
                yield from [Paragraph(line, "", marker=marker)] if marker else ()
                marker = token.info + token.markup
            case "list_item_close" if marker:
                yield Paragraph(line, "", marker=marker)
                marker = ""
            case "heading_open" | "thead_open" | "heading_close" | "thead_close":
                in_heading = token.nesting > 0
            case "tr_open":
                row = []
            case "tr_close":
                yield Paragraph(line, " | ".join(row or ()), in_heading)
                row = None
            case "fence":
                yield Paragraph(line + 1, token.content)
            case "inline" if row is not None:
                row.append(_words(token))
            case "inline":
                yield Paragraph(line, words := _words(token), in_heading and "\n" not in words, marker)
                marker = ""


def _words(inline: Token) -> str:
    parts = (
        "\n" if token.type.endswith("break") else _words(token) if token.children else token.content
        for token in inline.children or ()
    )
    return _TAG.sub(lambda tag: " " * (tag[1].lower() in ("br", "p", "div")), "".join(parts))


def _between_rulers(whole: Paragraph) -> Iterator[Paragraph]:
    lines, start = whole.text.split("\n"), 0
    for at, line in enumerate([*lines, ""]):
        if _RULER.fullmatch(line):
            if at > start or not start:
                marker = "" if start else whole.marker
                yield Paragraph(whole.line + start, "\n".join(lines[start:at]), whole.is_heading, marker)
            start = at + 1
