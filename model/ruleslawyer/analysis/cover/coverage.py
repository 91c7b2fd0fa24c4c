"""`verify cover`: holds the citations against the rulebook as it is now, and edits them."""

import os
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from ruleslawyer.analysis.catalogue import Files
from ruleslawyer.analysis.cover.citations import NEIGHBOUR_DIGITS, Citations, Cited
from ruleslawyer.analysis.cover.fingerprints import tokens
from ruleslawyer.analysis.cover.parts import Likeness, Part, parts_of
from ruleslawyer.analysis.cover.sentences import Sentence, sentences
from ruleslawyer.analysis.job import describe
from ruleslawyer.analysis.playing.stage import named
from ruleslawyer.errors import BadInput
from ruleslawyer.lowering.loader import load
from ruleslawyer.lowering.spec import Choices
from ruleslawyer.results import Game

_NUMBERS = re.compile(r"([0-9]{1,9})(?:\s*(?:-|\.\.)\s*([0-9]{1,9}))?")
_GUESSED = ("rule", "step", "setup", "example", "components", "parameter", "assumption")


@dataclass(frozen=True)
class Covered:
    sentence: Sentence
    status: Literal["cited", "flavour", "heading", "uncited"]
    cited_by: tuple[str, ...] = ()
    perhaps: tuple[str, ...] = ()  # guesses, which are never recorded


@dataclass(frozen=True)
class Stale:
    """A citation whose sentence has changed or gone, or whose part of the spec has."""

    name: str
    fingerprint: str
    status: Literal["changed", "gone", "renamed"]
    part: Part | None
    now: Sentence | None = None  # what stands in its place; for "renamed", the sentence itself


@dataclass(frozen=True)
class Coverage:
    game: Game
    rulebook: str
    citations: str
    sentences: tuple[Covered, ...]
    stale: tuple[Stale, ...]
    silent: tuple[tuple[Part, tuple[Sentence, ...]], ...]  # rules that cite nothing, each with guesses
    parts: dict[str, Part]

    @property
    def uncited(self) -> list[Covered]:
        return [one for one in self.sentences if one.status == "uncited"]

    @property
    def exit_code(self) -> int:
        return 1 if self.uncited or self.stale else 0


class Desk:
    """A spec, its rulebook and its citations, side by side."""

    def __init__(self, files: Files, rulebook: str | os.PathLike[str]) -> None:
        spec = load(files.spec, None, Choices())
        self._game, self._rulebook = describe(files, spec), os.fspath(rulebook)
        self.parts, self.citations = parts_of(spec), Citations(files)
        known = {cited.fingerprint.partition("-")[0] for cited in self.citations.all}
        self.sentences = sentences(Path(rulebook), known)
        if not self.sentences:
            raise BadInput(f"{self._rulebook} has no sentences")
        self._by_mark = {one.fingerprint: one for one in self.sentences}

    def edit(
        self,
        cite: Iterable[tuple[str, str]] = (),
        flavour: Iterable[str] = (),
        uncite: Iterable[tuple[str, str]] = (),
        *,
        prune: bool = False,
    ) -> list[tuple[str, Sentence]]:
        """Makes all the edits or none. Gives what was recorded: the part, or nothing for flavour."""
        made = [(self._part(name), one) for name, which in cite for one in self._chosen(which)]
        made += [("", one) for which in flavour for one in self._chosen(which)]
        old = self.citations.all
        drop = [one for name, which in uncite for one in self._to_uncite(name, which)]
        # Citing the sentence that took the place of an old one renews that citation.
        renewed = {(name, one.fingerprint) for name, one in made}
        stale = (one for one in self._stale() if one.now and one.status == "changed")
        drop += (
            Cited(one.name, one.fingerprint)
            for one in stale
            if one.now and (one.name, one.now.fingerprint) in renewed
        )
        drop += (Cited("", one.fingerprint) for name, one in made if name)
        if prune:
            drop += (
                one
                for one in old
                if one.fingerprint not in self._by_mark or (one.name and one.name not in self.parts)
            )
        self.citations.change([Cited(name, one.fingerprint, *self._around(one)) for name, one in made], drop)
        return made

    def coverage(self) -> Coverage:
        names: dict[str, list[str]] = {}
        for cited in self.citations.all:
            if not cited.name or cited.name in self.parts:
                names.setdefault(cited.fingerprint, []).append(cited.name)
        stale = self._stale()
        parts = [part for part in self.parts.values() if part.kind in _GUESSED]
        like_parts = Likeness([_wording(part) for part in parts])
        like_sentences = Likeness([one.text for one in self.sentences])

        def covered(one: Sentence) -> Covered:
            if citers := tuple(filter(None, names.get(one.fingerprint, ()))):
                return Covered(one, "cited", citers)
            if one.fingerprint in names or one.is_heading:
                return Covered(one, "flavour" if one.fingerprint in names else "heading")
            guesses = [old.name for old in stale if old.now is one and old.part]
            guesses += (parts[at].name for at in like_parts.closest(one.text))
            return Covered(one, "uncited", (), tuple(dict.fromkeys(guesses)))

        citing = {cited.name for cited in self.citations.all}
        silent = tuple(
            (part, tuple(self.sentences[at] for at in like_sentences.closest(part.text)))
            for part in self.parts.values()
            if part.kind in ("rule", "example") and part.name not in citing
        )
        where = Path(os.path.relpath(self.citations.path)).as_posix()
        return Coverage(
            self._game,
            self._rulebook,
            where,
            tuple(map(covered, self.sentences)),
            tuple(stale),
            silent,
            self.parts,
        )

    def _stale(self) -> list[Stale]:
        known = {cited.fingerprint for cited in self.citations.all}
        places = {one: self._around(one) for one in self.sentences}
        found = []
        for cited in (one for one in self.citations.all if one.name):
            part, own = self.parts.get(cited.name), self._by_mark.get(cited.fingerprint)
            if not part:
                found.append(Stale(cited.name, cited.fingerprint, "renamed", None, own))
            elif not own:
                fits = (
                    (
                        -sum(map(str.__eq__, around, (cited.before, cited.after))),
                        one.fingerprint in known,
                        one.number,
                    )
                    for one, around in places.items()
                    if one.fingerprint[:NEIGHBOUR_DIGITS] not in (cited.before, cited.after)
                )
                score, is_known, number = min(fits, default=(0, False, 0))
                now = self.sentences[number - 1] if score < -is_known else None
                found.append(Stale(cited.name, cited.fingerprint, "changed" if now else "gone", part, now))
        return found

    def _around(self, one: Sentence) -> tuple[str, str]:
        before, after = (
            self.sentences[max(0, one.number - 2) : one.number - 1],
            self.sentences[one.number : one.number + 1],
        )
        return (
            before[0].fingerprint[:NEIGHBOUR_DIGITS] if before else "start",
            after[0].fingerprint[:NEIGHBOUR_DIGITS] if after else "end",
        )

    def _part(self, typed: str) -> str:
        assumptions = [part.name for part in self.parts.values() if part.kind == "assumption"]
        numbered = [(f"assumption {at}", name) for at, name in enumerate(assumptions, 1)]
        return named(
            typed.strip(), [*zip(self.parts, self.parts, strict=True), *numbered], "part of the spec called"
        )

    def _to_uncite(self, typed: str, which: str) -> list[Cited]:
        old = self.citations.all
        name = named(typed.strip(), ((one.name or "flavour", one.name) for one in old), "citation by")
        marks = {one.fingerprint for one in self._chosen(which)} if which else None
        if not (
            found := [one for one in old if one.name == name and (marks is None or one.fingerprint in marks)]
        ):
            raise BadInput(f"nothing is recorded for {typed}={which}")
        return found

    def _chosen(self, which: str) -> Sequence[Sentence]:
        """By numbers and ranges, by fingerprint, or by words that only one sentence holds."""
        if one := self._by_mark.get(which.strip().lower()):
            return [one]
        spans = [_NUMBERS.fullmatch(part.strip()) for part in which.split(",")]
        if all(spans):
            ranges = [(int(span[1]), int(span[2] or span[1])) for span in spans if span]
            if not all(1 <= first <= last <= len(self.sentences) for first, last in ranges):
                raise BadInput(
                    f"the sentences are numbered 1 to {len(self.sentences)}, so there is no {which}"
                )
            return [one for first, last in ranges for one in self.sentences[first - 1 : last]]
        wanted = _spaced(which)
        holders = [one for one in self.sentences if wanted in _spaced(one.text)]
        holders = [one for one in holders if wanted == _spaced(one.text)] or holders
        if not holders:
            raise BadInput(f"no sentence has the words '{which}'")
        if len(holders) > 1:
            numbers = ", ".join(str(one.number) for one in holders[:10])
            raise BadInput(
                f"several sentences have the words '{which}': {numbers}. Give a number, or more words."
            )
        return holders


def _spaced(words: str) -> str:
    return f" {' '.join(tokens(words))} "


def _wording(part: Part) -> str:
    return f"{part.name} {part.text} {part.source}"
