"""Saves a finding or a failing game as a test case: a log, or a pytest file."""

import json
import os
from collections.abc import Mapping, Sequence
from pathlib import Path

from ruleslawyer.analysis.catalogue import is_bundled
from ruleslawyer.analysis.conform.checking import Conformance
from ruleslawyer.analysis.conform.writing import as_line, logged
from ruleslawyer.analysis.job import Job
from ruleslawyer.analysis.playing.saved import passages_of
from ruleslawyer.errors import BadInput
from ruleslawyer.files import write_text
from ruleslawyer.results import Check, Finding

SUFFIXES = (".jsonl", ".py")
_RULES = ("players", "settings", "without", "as_printed")


def check_can_save(path: Path) -> None:
    if path.suffix.lower() not in SUFFIXES:
        raise BadInput(f"a test case is saved as NAME.jsonl or test_NAME.py, not as {path}")
    if os.path.lexists(path):
        raise BadInput(f"{path} is there already, so it is left alone")


def save_found(path: Path, job: Job, found: Finding | Check) -> None:
    """The pytest file of a finding fails until the finding is gone."""
    check_can_save(path)
    lines = [as_line(entry) for entry in logged(*passages_of(job, found.play))] if found.play else []
    if path.suffix.lower() != ".py" and not lines:
        raise BadInput(f"{found.id} has no play to log. Save it as test_NAME.py.")
    calls = {"the_play_follows_the_rules": "assert_conforms(GAME, LOG)"} if lines else {}
    if isinstance(found, Finding):
        calls["the_finding_is_gone"] = f"assert_no_finding(GAME, {found.id!r}{_options(job, 'turns')})"
    if not calls:
        raise BadInput(f"{found.id} has no play to save")
    _save(path, job, lines, calls)


def save_failure(path: Path, job: Job, checked: Conformance) -> None:
    check_can_save(path)
    lines = [line.lstrip("\ufeff").strip() for line in checked.case]
    call = f"assert_conforms(GAME, LOG{', finished=True' * checked.must_finish}{_options(job)})"
    _save(path, job, lines, {"the_play_follows_the_rules": call})


def _options(job: Job, *others: str) -> str:
    given = {name: job.options.get(name) for name in (*_RULES, *others)}
    return "".join(f", {name}={value!r}" for name, value in given.items() if value)


def _save(path: Path, job: Job, lines: Sequence[str], calls: Mapping[str, str]) -> None:
    if path.suffix.lower() != ".py":
        return write_text(path, "".join(f"{line}\n" for line in lines))
    # Whatever a user wrote gets into the file only through repr(), so it stays text.
    spec = job.files.paths[0]
    by_name = is_bundled(spec)
    place = Path(os.path.relpath(spec.resolve(), path.resolve().parent)).as_posix()
    helpers = ", ".join(sorted(call.partition("(")[0] for call in calls.values()))
    parts = [
        '"""A test case saved by ruleslawyer."""\n',
        *([] if by_name else ["from pathlib import Path\n"]),
        f"from ruleslawyer.testing import {helpers}\n",
        f"GAME = {job.files.name!r}" if by_name else f"GAME = Path(__file__).parent / {place!r}",
        *(["LOG = [", *(f"    {_entry(line)!r}," for line in lines), "]"] if lines else []),
        *(f"\n\ndef test_{name}():\n    {call}" for name, call in calls.items()),
    ]
    return write_text(path, "\n".join(parts) + "\n")


def _entry(line: str) -> object:
    """An object, unless it holds what Python cannot write down, or may not be able to read back."""
    is_plain = line.count("[") + line.count("{") < 100
    try:
        entry = json.loads(line) if is_plain else line
        json.dumps(entry, allow_nan=False)
    except ValueError:
        return line
    return entry
