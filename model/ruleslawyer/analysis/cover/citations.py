"""NAME_citations.txt: one line for each citation, so that two people's edits merge."""

import os
import re
from bisect import bisect
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from ruleslawyer.analysis.catalogue import Files, companion, is_bundled
from ruleslawyer.analysis.cover.fingerprints import DIGITS
from ruleslawyer.errors import BadInput
from ruleslawyer.files import write_text

VERSION = 1
NEIGHBOUR_DIGITS = 4
_OPENING = [
    "# Which part of the spec stands for which sentence of the rulebook. 'verify cover' keeps this file.",
    "# A sentence is known by its fingerprint, followed by a little of those before and after it.",
    f"version {VERSION}",
]
_LINE = re.compile(
    rf"(?i)(?:cite\s+(?P<name>\S+)|flavour)\s+(?P<mark>[0-9a-f]{{{DIGITS}}}(?:-[0-9]{{1,9}})?)"
    r"(?:\s+(?P<before>[0-9a-f]+|start)\s+(?P<after>[0-9a-f]+|end))?"
)


@dataclass(frozen=True)
class Cited:
    name: str  # empty for flavour
    fingerprint: str
    before: str = field(default="", compare=False)
    after: str = field(default="", compare=False)

    def __str__(self) -> str:
        opening = f"cite {self.name}" if self.name else "flavour"
        return f"{opening} {self.fingerprint} {self.before} {self.after}".strip()


class Citations:
    """Edits leave the file's other lines, and its comments, where they are."""

    def __init__(self, files: Files) -> None:
        spec, claims = files.paths
        source = companion(spec, "citations", ".txt")
        self.path = source or _home(spec, claims) / f"{spec.stem}_citations.txt"
        self._lines = self._read(source) if source else [(line, None) for line in _OPENING]
        if is_bundled(spec) and not self.path.resolve().is_relative_to(Path.cwd().resolve()):
            self.path = Path("proofs", self.path.name)

    @property
    def all(self) -> list[Cited]:
        return list(dict.fromkeys(cited for _, cited in self._lines if cited))

    def change(self, add: Iterable[Cited] = (), drop: Iterable[Cited] = ()) -> None:
        gone, before = set(drop), self._lines
        self._lines = [(line, cited) for line, cited in before if cited not in gone]
        there = set(self.all)
        first = next((at for at, (_, cited) in enumerate(self._lines) if cited), len(self._lines))
        for cited in (one for one in dict.fromkeys(add) if one not in there):
            self._lines.insert(
                bisect(self._lines, str(cited), first, key=lambda one: one[0]), (str(cited), cited)
            )
        if self._lines != before:
            write_text(self.path, "".join(f"{line}\n" for line, _ in self._lines))

    @staticmethod
    def _read(path: Path) -> list[tuple[str, Cited | None]]:
        shown = os.path.relpath(path)
        try:
            texts = path.read_text(encoding="utf-8-sig").rstrip().split("\n")
        except (OSError, UnicodeError) as error:
            raise BadInput(
                f"cannot read {shown}: {getattr(error, 'strerror', 'it is not UTF-8 text')}"
            ) from error
        lines: list[tuple[str, Cited | None]] = []
        has_version = False
        for number, text in enumerate(texts, 1):
            words, cited = text.partition("#")[0].strip(), None
            if words.lower().split() == ["version", str(VERSION)]:
                has_version = True
            elif words and not has_version:
                raise BadInput(
                    f"{shown}:{number}: this program reads citations that start with 'version {VERSION}'"
                )
            elif found := _LINE.fullmatch(words):
                cited = Cited(
                    found["name"] or "", *((found[one] or "").lower() for one in ("mark", "before", "after"))
                )
            elif words:
                raise BadInput(
                    f"{shown}:{number}: a line is 'cite NAME FINGERPRINT' or 'flavour FINGERPRINT'"
                )
            lines.append((text, cited))
        return lines if has_version else [*lines, (_OPENING[-1], None)]


def _home(spec: Path, claims: Path | None) -> Path:
    """Beside the claims, or where they would be."""
    if claims:
        return claims.parent
    return spec.parent.parent / "proofs" if spec.parent.name == "spec" else spec.parent
