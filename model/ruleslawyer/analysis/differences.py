"""What an edit did to a game: its findings, its claims, its odds and its plays."""

import subprocess
import tempfile
from dataclasses import dataclass, replace
from math import isclose
from pathlib import Path

from ruleslawyer.analysis.catalogue import Files
from ruleslawyer.analysis.comparison import Comparison, compare
from ruleslawyer.analysis.job import Job, Options
from ruleslawyer.analysis.odds import checked_policy, work_out
from ruleslawyer.analysis.verdicts import searched
from ruleslawyer.analysis.wording_changes import Edits, edits
from ruleslawyer.errors import BadInput, SpecError
from ruleslawyer.language.source import Source, read_source
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.results import Check, Finding, Report


@dataclass(frozen=True)
class Difference:
    old: Report
    new: Report
    comparison: Comparison
    edits: Edits
    appeared: tuple[Finding, ...]
    went: tuple[Finding, ...]
    flipped: tuple[tuple[Check, Check], ...]

    @property
    def exit_code(self) -> int:
        is_open = self.comparison.parts == "unknown" or self.old.unknowns
        return self.new.exit_code or (3 if is_open else 0)


def earlier_version(files: Files, revision: str) -> Files:
    spec_path, claims_path = files.paths

    def then(path: Path, name: str) -> Source | str:
        """The file, or why git has none."""
        command = ["git", "show", "--no-textconv", "--end-of-options", f"{revision}:./{path.name}"]
        try:
            shown = subprocess.run(command, cwd=path.parent, capture_output=True, check=False)
        except OSError as error:
            return f"git cannot be run: {error.strerror}"
        if shown.returncode:
            return shown.stderr.decode(errors="replace").strip().removeprefix("fatal: ")
        with tempfile.TemporaryDirectory() as folder:
            (copy := Path(folder) / "spec.py").write_bytes(shown.stdout)
            return read_source(copy, f"{revision}/{name}")

    spec = then(spec_path, files.spec.name) if revision.strip() else "the revision is empty"
    if isinstance(spec, str):
        raise BadInput(f"cannot read {files.spec.name} as of '{revision}': {spec}")
    claims = then(claims_path, files.claims.name) if claims_path and files.claims else None
    return replace(files, spec=spec, claims=None if isinstance(claims, str) else claims)


def difference(old: Files, new: Files, policy: str, options: Options) -> Difference:
    if options.get("engine") in ("z3", "interpreter"):
        raise BadInput("only the explorer compares two versions. Use the engine auto or explore.")
    # Z3 would only confirm the explorer's verdicts, and a diff is wanted quickly.
    options = options | {"engine": "explore", "on_finding": None}
    after = _job(new, old, options)
    before = replace(_job(old, new, options | {"players": after.spec.players}), budget=after.budget)
    policy = checked_policy(before, checked_policy(after, policy))
    comparison = compare(before, after)
    first, second = _report(before, policy), _report(after, policy)
    if comparison.parts == "unknown" and _odds_differ(first, second):
        comparison = replace(comparison, parts="yes", detail=f"The odds differ. {comparison.detail}")
    changes = edits(before.spec, after.spec, plays_the_same=comparison.parts == "no")

    def key(finding: Finding, renamed: dict[str, str]) -> tuple[str, ...]:
        return finding.kind, *sorted(
            renamed.get(name, name) for name in finding.id.partition(":")[2].split("+")
        )

    was = {key(finding, changes.renamed): finding for finding in first.findings}
    now = {key(finding, {}): finding for finding in second.findings}
    verdicts = {check.id: check for check in first.checks}
    return Difference(
        first,
        second,
        comparison,
        changes,
        appeared=tuple(finding for name, finding in now.items() if name not in was),
        went=tuple(finding for name, finding in was.items() if name not in now),
        flipped=tuple(
            (verdicts[c.id], c) for c in second.checks if verdicts.get(c.id, c).verdict != c.verdict
        ),
    )


def _odds_differ(old: Report, new: Report) -> bool:
    pairs = (
        (old.measures[name].value, new.measures[name].value)
        for name in old.measures.keys() & new.measures.keys()
    )
    return any(was is not None and now is not None and not isclose(was, now) for was, now in pairs)


def _job(files: Files, other: Files, options: Options) -> Job:
    """A copy of a spec that has no claims of its own is held to those of the other version, if they fit."""
    if not files.claims and other.claims:
        try:
            job = Job.of(replace(files, claims=other.claims), options)
            job.reducible(Purpose(claims=tuple(job.spec.claims)))
        except SpecError:
            pass
        else:
            return job
    return Job.of(files, options)


def _report(job: Job, policy: str) -> Report:
    report, odds = searched(job, "diff", job.spec.claims), work_out(job, policy, fractions=False)
    unknowns = (*report.unknowns, f"The odds stopped at {odds.limit}.") if odds.limit else report.unknowns
    return replace(report, policy=policy, measures=odds.values, unknowns=unknowns)
