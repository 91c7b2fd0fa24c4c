"""How the results of one run differ from its entry in the lock, in the words of the table."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from ruleslawyer.analysis.lock import Entry, bounds, fits, rounded
from ruleslawyer.analysis.outline import Outline, Span
from ruleslawyer.analysis.runs import Run
from ruleslawyer.results import Check, Finding, Report, Value

ChangeKind = Literal[
    "finding", "gone", "settled", "verdict", "figure", "unknown", "run", "acceptance", "lost"
]


@dataclass(frozen=True)
class Shift:
    measure: str
    before: Value | None
    after: Value | None


@dataclass(frozen=True)
class Change:
    kind: ChangeKind
    subject: str  # what changed, by a name that survives edits
    words: str
    where: Span
    finding: Finding | None = None
    check: Check | None = None
    shift: Shift | None = None


@dataclass(frozen=True)
class Results:
    """What one run gives now."""

    run: Run
    outline: Outline
    report: Report
    odds: tuple[Report, ...] = ()

    @property
    def figures(self) -> dict[str, dict[str, Value]]:
        tables = {}
        for report in (self.report, *self.odds):
            if report.policy:
                label = report.policy + ", open hands" * report.open_hands
                tables[label] = report.measures
                tables |= {f"{label}, {part}": values for part, values in report.parts.items()}
        return tables

    @property
    def checks(self) -> list[Check]:
        """The claims, and whether a win without roles is guaranteed, which its bounds need not show."""
        shared = (
            one for one in self.odds if one.policy == "no-roles" and one.policy not in one.game.policies
        )
        return [check for report in (self.report, *shared) for check in report.checks]

    @property
    def unknowns(self) -> list[str]:
        """The run's own limit on turns is in its name, and no news."""
        said = {words for report in (self.report, *self.odds) for words in report.unknowns}
        asked_for = f"stopped at the limit of {self.run.turns} on "
        return sorted(words for words in said if asked_for not in words)

    @property
    def starved(self) -> bool:
        """Whether time or memory ran out, so that another machine would give other results."""
        said = " ".join([*self.unknowns, *(check.detail for check in self.checks)])
        return "the time limit of" in said or "the memory limit of" in said

    def entry(self, earlier: Entry | None) -> Entry:
        report, old = self.report, earlier.figures if earlier else {}
        return Entry(
            settings=dict(sorted(report.settings.items())),
            errata=sorted(rule.name for rule in report.game.errata),
            complete=report.stats.complete,
            findings=sorted(finding.id for finding in report.findings if finding.accepted is None),
            settled=dict(sorted((hole.id, _settlers(hole)) for hole in report.settled)),
            claims=dict(sorted((check.id, check.verdict) for check in self.checks)),
            figures={
                label: {name: rounded(values[name], old.get(label, {}).get(name)) for name in sorted(values)}
                for label, values in sorted(self.figures.items())
            },
            unknowns=self.unknowns,
            vacuous=sorted(check.id for check in self.checks if check.is_vacuous),
        )


def edits(old: Entry, now: Results) -> Iterator[str]:
    """What is known of the edit itself, to explain the changes."""
    new = now.entry(old)
    for name, value in new.settings.items():
        if old.settings.get(name, value) != value:
            yield f"{name} went from {old.settings[name]} to {value}"
    yield from (f"the erratum {name} was removed" for name in old.errata if name not in new.errata)
    yield from (f"the erratum {name} was added" for name in new.errata if name not in old.errata)


def changes(old: Entry, now: Results) -> Iterator[Change]:
    yield from _verdicts(old, now)
    yield from new_findings(now, old)
    yield from _unknowns(old, now)
    # What a starved search did not get to has not gone.
    if not now.starved:
        yield from _holes_gone_or_settled(old, now)
        yield from _figures(old, now)


def new_findings(now: Results, old: Entry | None = None) -> Iterator[Change]:
    for finding in now.report.findings:
        if finding.accepted is None and not (old and finding.id in old.findings):
            words = f"New finding: {finding.id}."
            if old and finding.id in old.settled:
                words += f" It used to be settled by {' and '.join(old.settled[finding.id])}."
            yield Change("finding", finding.id, words, _where(now, finding), finding=finding)


def _settlers(hole: Finding) -> list[str]:
    return sorted(rule.name for rule in hole.settled_by)


def _where(now: Results, finding: Finding) -> Span:
    return now.outline.in_spec(finding.rules[0].name) if finding.rules else now.outline.start


def _holes_gone_or_settled(old: Entry, now: Results) -> Iterator[Change]:
    found = {finding.id for finding in now.report.findings}
    settled = {hole.id: hole for hole in now.report.settled}
    for name in old.findings:
        if name not in found and name not in settled:
            yield Change("gone", name, f"The finding {name} no longer shows.", now.outline.start)
    for name, errata in old.settled.items():
        if name not in found and name not in settled:
            words = f"The hole {name}, which {' and '.join(errata)} settled, no longer arises."
            yield Change("gone", name, words, now.outline.start)
    for name, hole in settled.items():
        if _settlers(hole) != old.settled.get(name):
            known = name in old.findings or name in old.settled
            words = (
                f"The hole {name} is now" if known else f"The printed rules have a new hole, {name}. It is"
            )
            words += f" settled by {' and '.join(_settlers(hole))}."
            yield Change("settled", name, words, _where(now, hole))


def _verdicts(old: Entry, now: Results) -> Iterator[Change]:
    checks = {check.id: check for check in now.checks}
    for name, check in checks.items():
        if (before := old.claims.get(name)) != check.verdict:
            story = f"was {before}, and is now" if before else "is new, and"
            verdict = check.verdict + ", vacuously" * check.is_vacuous
            words = f'The claim {name} {story} {verdict}: "{check.text}"'
            kind: ChangeKind = "unknown" if check.verdict == "unknown" else "verdict"
            yield Change(kind, name, words, now.outline.in_claims(name), check=check)
        elif old.vacuous is not None and check.is_vacuous != (name in old.vacuous):
            story = (
                "now holds only because its condition never arises"
                if check.is_vacuous
                else "is no longer vacuous"
            )
            words = f'The claim {name} {story}: "{check.text}"'
            yield Change("verdict", name, words, now.outline.in_claims(name), check=check)
    for name, before in old.claims.items():
        if name not in checks:
            words = f"The claim {name} was {before}, and is no longer made."
            yield Change("verdict", name, words, now.outline.in_claims(name))


def _unknowns(old: Entry, now: Results) -> Iterator[Change]:
    start, complete = now.outline.start, now.report.stats.complete
    for words in now.unknowns:
        if words not in old.unknowns:
            yield Change("unknown", words, f"Newly unknown: {words}", start)
    if now.starved:
        return
    for words in old.unknowns:
        if words not in now.unknowns:
            yield Change("gone", words, f"No longer so: {words}", start)
    if complete != old.complete:
        words = f"The search {'now' if complete else 'no longer'} covers every play."
        yield Change("gone" if complete else "unknown", "search", words, start)


def _figures(old: Entry, now: Results) -> Iterator[Change]:
    new = now.figures
    for label in dict.fromkeys([*new, *old.figures]):
        locked, values = old.figures.get(label, {}), new.get(label, {})
        for name in dict.fromkeys([*values, *locked]):
            figure, after = locked.get(name), values.get(name)
            if figure is None or after is None or not fits(figure, after):
                is_chance = bool(after and after.is_chance)
                before = None if figure is None else Value("", *bounds(figure), is_chance=is_chance)
                where = now.outline.in_spec(name.partition("[")[0])
                words = f"Under the policy {label}"
                yield Change("figure", f"{name} ({label})", words, where, shift=Shift(name, before, after))
