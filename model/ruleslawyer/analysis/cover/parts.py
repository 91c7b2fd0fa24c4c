"""The parts of a spec that can cite a sentence, and which of them a sentence resembles."""

import ast
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import log, sqrt

from ruleslawyer.analysis.cover.fingerprints import fingerprint, tokens
from ruleslawyer.language.source import names_bound
from ruleslawyer.lowering.spec import Spec

_DECORATED = ("rule", "erratum", "step", "setup", "example", "measure", "policy")
_CALLED = ("components", "parameter", "reading", "variant", "parts", "game", "assumption")
_STEM = 5
_LEAST_LIKENESS = 0.18
_MOST_GUESSES = 3


@dataclass(frozen=True)
class Part:
    name: str
    kind: str  # the word of the language that declares it, or "definition"
    text: str
    source: str
    file: str
    line: int


def parts_of(spec: Spec) -> dict[str, Part]:
    """Everything named at the top level, whatever the settings. Rules come first."""
    found = (part for stmt in spec.source.tree.body for part in _declared(stmt, spec.source.name))
    return {part.name: part for part in sorted(found, key=lambda part: part.kind not in _DECORATED)}


def _declared(stmt: ast.stmt, file: str) -> Iterator[Part]:
    if isinstance(stmt, ast.FunctionDef | ast.ClassDef):
        marks = [_word(one) for one in stmt.decorator_list]
        kind = next((one for one in marks if one in _DECORATED), "definition")
        source = next((text for one in stmt.decorator_list for text in _texts(one)), "")
        yield Part(
            stmt.name, kind, " ".join((ast.get_docstring(stmt) or "").split()), source, file, stmt.lineno
        )
        return
    names = [
        name
        for node in ast.walk(stmt)
        if isinstance(node, ast.Name) and isinstance(stmt, ast.Assign | ast.AnnAssign)
        for name in names_bound(node)
    ]
    calls = [node for node in ast.walk(stmt) if isinstance(node, ast.Call) and _word(node) in _CALLED]
    for call in calls:
        words = " ".join(_texts(call))
        if _word(call) == "assumption":
            # It has no name, and its place among the others may change.
            yield Part(
                f"assumption:{fingerprint(tokens(words))[:6]}", "assumption", words, "", file, call.lineno
            )
        elif _word(call) == "game":
            yield Part("game", "game", words, "", file, call.lineno)
    kind = _word(calls[0]) if calls else "definition"
    yield from (Part(name, kind, " ".join(_texts(stmt)), "", file, stmt.lineno) for name in names)


def _word(node: ast.expr) -> str:
    return ast.unparse(node.func if isinstance(node, ast.Call) else node)


def _texts(node: ast.AST) -> list[str]:
    return [
        one.value for one in ast.walk(node) if isinstance(one, ast.Constant) and isinstance(one.value, str)
    ]


class Likeness:
    """Ranks texts by the words that they share with another, rare words counting most."""

    def __init__(self, texts: Sequence[str]) -> None:
        stems = [_stems(text) for text in texts]
        spread = Counter(stem for own in stems for stem in own)
        self._weights = {stem: log(1 + len(texts) / count) ** 2 for stem, count in spread.items()}
        self._sizes = [sqrt(sum(self._weights[stem] for stem in own)) for own in stems]
        self._holders: dict[str, list[int]] = {}
        for at, own in enumerate(stems):
            for stem in own:
                self._holders.setdefault(stem, []).append(at)

    def closest(self, text: str) -> list[int]:
        stems = _stems(text)
        size = sqrt(sum(self._weights.get(stem, 1) for stem in stems))
        scores: dict[int, float] = {}
        for stem in stems:
            for at in self._holders.get(stem, ()):
                scores[at] = scores.get(at, 0) + self._weights[stem] / (size * self._sizes[at])
        ranked = sorted(scores, key=lambda at: (-scores[at], at))
        return [at for at in ranked[:_MOST_GUESSES] if scores[at] >= _LEAST_LIKENESS]


def _stems(text: str) -> list[str]:
    words = tokens(text.replace("_", " "))
    return sorted({word.removesuffix("s")[:_STEM] or word for word in words if word.isalnum()})
