"""Cuts a rulebook into sentences.

Plain text does not show whether a line ends because it is a heading or because it was wrapped. So the
fingerprints that are already known decide first, and only new text is cut by how it looks.
"""

import re
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise
from pathlib import Path

from ruleslawyer.analysis.cover.fingerprints import fingerprint, tokens
from ruleslawyer.analysis.cover.markup import Paragraph, paragraphs

_CLOSERS = "\"')\\]\u2019\u201d\u201c\u00bb\u300d\u300f\uff09"
_END = re.compile(
    rf"(?<![.!?\u2026])[.!?\u2026\u061f\u0964]++(?P<closed>(?:\s\u00bb|[{_CLOSERS}])*+)(?:\s+|$)"
    rf"|[\u3002\uff01\uff1f]++[{_CLOSERS}]*+\s*"
)
_SHORT_FORM = re.compile(r"(?i)(?<![\w.])(e\.g|i\.e|z\.b|vs|cf|mr|mrs|ms|dr|st|approx|fig|p|pp)$")
_MOST_HEADING_WORDS = 12
_MOST_WORDS_REJOINED = 200


@dataclass(frozen=True)
class Sentence:
    line: int
    text: str
    is_heading: bool = False  # it may be cited, and need not be
    number: int = 0  # from 1
    fingerprint: str = ""  # a sentence that comes again has its count after a dash


@dataclass(frozen=True)
class _Stretch:
    line: int
    text: str
    paragraph: Paragraph
    marker: str


def sentences(path: Path, known: Container[str]) -> list[Sentence]:
    book = paragraphs(path)
    width = max((len(line) for one in book for line in one.text.split("\n")), default=0)
    stretches = [stretch for paragraph in book for stretch in _stretches(paragraph)]
    found: list[Sentence] = []
    seen: Counter[str] = Counter()
    for stretch in _rejoined(stretches, known):
        line = stretch.line
        for piece in _tiles(stretch.text, known) or _by_look(stretch.text, known, width):
            if any(char.isalnum() for char in piece):
                seen[mark := _mark(piece)] += 1
                is_heading = stretch.paragraph.is_heading and not piece.rstrip().endswith(".")
                again = f"-{seen[mark]}" if seen[mark] > 1 else ""
                found.append(
                    Sentence(line, " ".join(piece.split()), is_heading, len(found) + 1, mark + again)
                )
            line += piece.count("\n")
    return found


def _mark(words: str) -> str:
    return fingerprint(tokens(words))


def _stretches(paragraph: Paragraph) -> Iterator[_Stretch]:
    """From one full stop to the next."""
    text, cuts = paragraph.text, [0]
    for end in _END.finditer(text):
        goes_on = text[end.end() : end.end() + 1].islower() and (end["closed"] or end[0].strip() != ".")
        if not goes_on and not (
            end[0].strip() == "." and _SHORT_FORM.search(text, max(0, end.start() - 7), end.start())
        ):
            cuts.append(end.end())
    line = paragraph.line
    for start, stop in pairwise([*cuts, len(text)]):
        if stop > start or not start:
            yield _Stretch(line, text[start:stop], paragraph, "" if start else paragraph.marker)
            line += text.count("\n", start, stop)


def _rejoined(stretches: list[_Stretch], known: Container[str]) -> Iterator[_Stretch]:
    """Wrapping can put a number or a dash at the start of a line, where it looks like a list's marker."""
    at = 0
    while at < len(stretches):
        one, taken = stretches[at], 1
        if _mark(one.text) not in known:
            text = one.text
            for more, other in enumerate(stretches[at + 1 : at + 4], 2):
                if other.marker and _tiles(marked := f"{text}\n{other.marker}", known):
                    one, taken = replace(one, text=marked), more - 1
                    break
                text = f"{text}\n{other.marker} {other.text}"
                if _mark(text) in known or (other.marker and _tiles(text, known)):
                    one, taken = replace(one, text=text), more
                    break
        yield one
        at += taken


def _tiles(text: str, known: Container[str]) -> list[str] | None:
    """Known sentences that make up the whole text, if there are any."""
    if _mark(text) in known:
        return [text]
    words = re.findall(r"\s*\S+\s*", text.strip()) if len(text.split()) <= _MOST_WORDS_REJOINED else []
    parts = [tokens(word) for word in words]
    reached: dict[int, list[str]] = {0: []}
    for start in range(len(words)):
        run: list[str] = []
        for stop in range(start + 1, len(words) + 1) if start in reached else ():
            run += parts[stop - 1]
            if stop not in reached and fingerprint(run) in known:
                reached[stop] = [*reached[start], "".join(words[start:stop])]
    return reached.get(len(words))


def _by_look(text: str, known: Container[str], width: int) -> list[str]:
    """A short line stands alone if the next starts like a sentence, with a word that would have fitted."""
    lines, start = text.splitlines(keepends=True), 0
    for line, following in pairwise(lines):
        first = next(iter(following.split()), "")
        is_short = len(line.split()) <= _MOST_HEADING_WORDS and len(line) + len(first) <= width * 3 // 4
        is_cut = is_short and not first[:1].islower() and not line.rstrip().endswith(",") and " " in following
        if not (is_cut or (is_short and following.istitle()) or _mark(line) in known):
            break
        start += 1
    return [*lines[:start], "".join(lines[start:])]
