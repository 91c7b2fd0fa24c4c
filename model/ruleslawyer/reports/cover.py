"""What 'verify cover' prints."""

from collections import Counter
from dataclasses import asdict

from ruleslawyer.analysis.cover.coverage import Coverage, Covered, Stale
from ruleslawyer.analysis.cover.parts import Part
from ruleslawyer.analysis.cover.sentences import Sentence
from ruleslawyer.reports.data import dumped
from ruleslawyer.reports.layout import joined, wrapped
from ruleslawyer.results import counted

_HOW = "Record each with --cite RULE=NUMBER or --flavour NUMBER, or go through them with --ask."


def sentence_lines(sentence: Sentence) -> list[str]:
    return wrapped(f"{sentence.text}  (line {sentence.line})", f"{sentence.number:>5}  ")


def recorded_lines(made: list[tuple[str, Sentence]]) -> list[str]:
    return [
        line
        for name, one in made
        for line in wrapped(f"{f'{name} cites' if name else 'Flavour is'} {one.number}: {one.text}", "", 4)
    ]


def cover_text(found: Coverage, *, every: bool = False) -> str:
    lines = [line for stale in found.stale for line in (*_stale(stale), "")]
    if listed := found.sentences if every else found.uncited:
        lines.append(
            "The sentences:" if every else "Sentences that nothing cites, and that are not marked as flavour:"
        )
        lines += [*(line for one in listed for line in _covered(one)), ""]
    if found.silent:
        lines.append("Rules that cite no sentence:")
        for part, guesses in found.silent:
            numbers = ", ".join(str(one.number) for one in guesses)
            lines.append(f"  {_place(part)}{f'  perhaps: {numbers}' if numbers else ''}")
        lines.append("")
    counts = Counter(one.status for one in found.sentences)
    total = counted(len(found.sentences) - counts["heading"], "sentence")
    stale = f" {counted(len(found.stale), 'citation')} out of date." if found.stale else ""
    lines += wrapped(
        f"{found.game.title}: {total}, {counts['cited']:,} cited, {counts['flavour']:,} flavour, "
        f"{counts['uncited']:,} uncited.{stale}"
    )
    return joined([*lines, _HOW] if found.uncited else lines)


def _covered(one: Covered) -> list[str]:
    if one.status != "uncited":
        return [*sentence_lines(one.sentence), *wrapped(", ".join(one.cited_by) or one.status, "       = ")]
    guesses = wrapped(", ".join(one.perhaps), "       perhaps: ") if one.perhaps else []
    return [*sentence_lines(one.sentence), *guesses]


def _place(part: Part) -> str:
    return f"{part.name}  {part.file}:{part.line}{f'  ({part.source})' if part.source else ''}"


def _stale(stale: Stale) -> list[str]:
    if not stale.part:
        lines = [f"renamed  {stale.name} cites a sentence, and is no longer in the spec."]
        lines += sentence_lines(stale.now) if stale.now else []
        return [*lines, "  Cite it from the new name, and then --prune."]
    lines = [
        f"{stale.status}  {_place(stale.part)}",
        *(wrapped(stale.part.text, "  ") if stale.part.text else ()),
    ]
    if not stale.now:
        return [*lines, "  A sentence that it cites is gone. Mend the spec if need be, and then --prune."]
    return [
        *lines,
        "  A sentence that it cites has changed. In its place stands:",
        *sentence_lines(stale.now),
        f"  Once the spec agrees with that, --cite {stale.name}={stale.now.number}",
    ]


def cover_json(found: Coverage) -> str:
    counts = Counter(one.status for one in found.sentences)
    return dumped(
        {
            "command": "cover",
            "game": found.game.name,
            "rulebook": found.rulebook,
            "citations": found.citations,
            "counts": {status: counts[status] for status in ("cited", "flavour", "heading", "uncited")},
            "sentences": [
                {
                    **asdict(one.sentence),
                    "status": one.status,
                    "cited_by": one.cited_by,
                    "perhaps": one.perhaps,
                }
                for one in found.sentences
            ],
            "stale": [
                {
                    "name": one.name,
                    "status": one.status,
                    "fingerprint": one.fingerprint,
                    "file": one.part and one.part.file,
                    "line": one.part and one.part.line,
                    "now": one.now and one.now.number,
                }
                for one in found.stale
            ],
            "silent": [
                {"name": part.name, "perhaps": [one.number for one in guesses]}
                for part, guesses in found.silent
            ],
        }
    )
