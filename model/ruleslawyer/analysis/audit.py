"""`verify ci`: makes the runs that proofs/ lists, and holds their results against the lock."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Unpack

from ruleslawyer.analysis import catalogue
from ruleslawyer.analysis.changes import Change, Results, changes, edits, new_findings
from ruleslawyer.analysis.job import Job, Options
from ruleslawyer.analysis.lock import LOCK, DamagedLock, Lock, read_lock, write_lock
from ruleslawyer.analysis.odds import checked_policy
from ruleslawyer.analysis.outline import Outline, Span
from ruleslawyer.analysis.runs import RUNS, Run, own_specs, read_runs
from ruleslawyer.errors import BadInput, SpecError, suggestion
from ruleslawyer.lowering.declarations import policy_name
from ruleslawyer.lowering.policies import SOLVED
from ruleslawyer.results import Report

_NO_SUCH_NAME = ("E201", "E204")


@dataclass(frozen=True)
class Compared:
    results: Results
    changes: tuple[Change, ...]
    edits: tuple[str, ...] = ()


@dataclass(frozen=True)
class Audit:
    runs: tuple[Compared, ...] = ()
    others: tuple[Change, ...] = ()  # those that belong to no run that was made
    notes: tuple[str, ...] = ()
    asked_to_accept: bool = False

    @property
    def changes(self) -> list[Change]:
        return [*(change for run in self.runs for change in run.changes), *self.others]

    @property
    def has_lost_names(self) -> bool:
        return any(change.kind == "lost" for change in self.others)

    @property
    def starved(self) -> bool:
        return any(run.results.starved for run in self.runs)

    @property
    def accepted(self) -> bool:
        return self.asked_to_accept and not self.has_lost_names and not self.starved

    @property
    def exit_code(self) -> int:
        if self.asked_to_accept and self.starved:
            return 3
        return 1 if self.changes and not self.accepted else 0


class _Lost(Exception):
    def __init__(self, words: str, where: Span) -> None:
        self.change = Change("lost", words, words, where)


def audit(
    verify: Callable[..., Report], odds: Callable[..., Report], *, accept: bool, **limits: Unpack[Options]
) -> Audit:
    """`verify` and `odds` are those of the API. `limits` apply to each run by itself."""
    specs, listed = own_specs(), read_runs()
    if not listed:
        raise BadInput(
            "there is no spec in ./spec. Run 'verify ci' in the folder that holds spec/ and proofs/."
        )
    lock = _earlier_lock(accept)
    try:
        # Reading every spec first tells of a mistake at once, and not after minutes of searching.
        jobs = _jobs(listed, specs)
        made = [_made(run, job, specs[run.game], verify, odds, limits) for run, job in jobs]
    except _Lost as lost:
        return Audit(others=(lost.change,), asked_to_accept=accept)
    unseen = _unseen_acceptances(made, [job for _, job in jobs])
    outcome = Audit(
        tuple(_compared(results, lock) for results in made),
        (*_runs_gone(made, lock), *_acceptance_changes(made, unseen, lock)),
        tuple(_unchecked(specs, listed)),
        accept,
    )
    if outcome.accepted:
        write_lock(Lock({one.run.name: one.entry(lock.runs.get(one.run.name)) for one in made}, unseen))
    return outcome


def _unchecked(specs: dict[str, Path], listed: list[Run]) -> Iterator[str]:
    if unlisted := [name for name in specs if name not in {run.game for run in listed}]:
        yield f"Not checked, since {RUNS} does not list them: {', '.join(unlisted)}."
    for path in sorted(Path(LOCK).parent.rglob("*_claims.py")):
        if (game := catalogue.game_name(path).removesuffix("-claims")) not in specs:
            yield f"Not checked, since spec/ has no game {game}: {path.as_posix()}."


def _earlier_lock(accept: bool) -> Lock:
    try:
        lock = read_lock()
    except DamagedLock:
        if not accept:
            raise
        lock = None
    if lock is None and not accept:
        raise BadInput(
            f"there is no {LOCK} to compare with. Make it with 'verify ci --accept', and commit it."
        )
    return lock or Lock()


def _jobs(listed: list[Run], specs: dict[str, Path]) -> list[tuple[Run, Job]]:
    jobs: dict[str, tuple[Run, Job]] = {}
    for run in listed:
        job = _job(run, specs)
        counted_run = replace(run, players=job.spec.players)
        if counted_run.name in jobs:
            raise BadInput(f"{RUNS} lists this run twice: {counted_run.name}")
        jobs[counted_run.name] = counted_run, job
    return list(jobs.values())


def _job(run: Run, specs: dict[str, Path]) -> Job:
    if run.game not in specs:
        words = f"{RUNS} lists the game {run.game}, and spec/ has no such game. {suggestion(run.game, specs)}"
        raise _Lost(words.strip(), Span(RUNS))
    files = catalogue.find(specs[run.game])
    try:
        job = Job.of(files, run.options)
        for policy in run.policies:
            _policy(job, policy)
    except SpecError as error:
        raise _blamed(error, files) from None
    except BadInput as error:
        words = f"{RUNS} asks for something that the spec does not have ({run.name}): {error}"
        raise _Lost(words, Span(RUNS)) from None
    return job


def _policy(job: Job, typed: str) -> str:
    return name if (name := policy_name(typed)) in SOLVED else checked_policy(job, typed, also=SOLVED)


def _blamed(error: SpecError, files: catalogue.Files) -> Exception:
    place = error.place
    if error.code in _NO_SUCH_NAME and place and files.claims and place.file == files.claims.name:
        words = f"{place} uses a name that {files.spec.name} does not have: {error.message}. {error.hint}"
        return _Lost(words.strip(), Span(place.file, place.line, place.line))
    return error


def _made(
    run: Run,
    job: Job,
    spec: Path,
    verify: Callable[..., Report],
    odds: Callable[..., Report],
    limits: Options,
) -> Results:
    options = limits | run.options
    if tell := limits.get("on_progress"):
        options["on_progress"] = lambda doing: tell(f"{run.name}: {doing}")
    try:
        report = verify(spec, **options)
        others = sorted({_policy(job, policy) for policy in run.policies} - {report.policy or ""})
        return Results(
            run, Outline(job.files), report, tuple(odds(spec, policy=p, **options) for p in others)
        )
    except SpecError as error:
        raise _blamed(error, job.files) from None
    except BadInput as error:
        raise BadInput(f"in the run {run.name}: {error}") from None


def _compared(results: Results, lock: Lock) -> Compared:
    if old := lock.runs.get(results.run.name):
        found = tuple(changes(old, results))
        return Compared(results, found, tuple(edits(old, results)) if found else ())
    added = Change("run", results.run.name, "This run is new to the lock.", results.outline.start)
    return Compared(results, (added, *new_findings(results)))


def _runs_gone(made: list[Results], lock: Lock) -> Iterator[Change]:
    for name in sorted(lock.runs.keys() - {results.run.name for results in made}):
        yield Change("run", name, f"The lock has a run that is no longer made: {name}.", Span(LOCK))


def _unseen_acceptances(made: list[Results], jobs: list[Job]) -> dict[str, list[str]]:
    unseen: dict[str, set[str]] = {}
    for results, job in zip(made, jobs, strict=True):
        unseen.setdefault(results.run.game, set()).update(job.spec.accepted)
    for results in made:
        unseen[results.run.game] -= {finding.id for finding in results.report.findings}
    return {game: sorted(names) for game, names in unseen.items() if names}


def _acceptance_changes(made: list[Results], unseen: dict[str, list[str]], lock: Lock) -> Iterator[Change]:
    outlines = {results.run.game: results.outline for results in made}
    starved = {results.run.game for results in made if results.starved}
    for game, names in unseen.items():
        for name in names:
            if game not in starved and name not in lock.unseen_acceptances.get(game, ()):
                where = outlines[game].acceptance(name)
                words = (
                    f"{where.file}:{where.first} accepts the finding {name}, which none of the runs shows. "
                    "Delete the acceptance if the finding is gone for good."
                )
                yield Change("acceptance", f"{game}: {name}", words, where)
