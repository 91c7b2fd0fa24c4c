"""The folder that a report goes into, with a record of what we wrote there and from what."""

import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from hashlib import sha256
from pathlib import Path

from ruleslawyer.analysis import catalogue
from ruleslawyer.analysis.lock import LOCK
from ruleslawyer.analysis.runs import own_specs
from ruleslawyer.errors import BadInput
from ruleslawyer.files import write_text

RECORD = ".report.json"
_SCHEMA = 1


@dataclass(frozen=True)
class Record:
    options: dict[str, object]
    games: list[str]  # as typed, so none stands for every game
    inputs: dict[str, str]  # empty until the last file is written
    files: dict[str, list[str]]  # a file is ours while it has one of these digests


def chosen_games(typed: Sequence[str]) -> list[str]:
    """With none typed, the games in ./spec, or the bundled ones where it has none."""
    return list(dict.fromkeys(typed)) or sorted(own_specs() or catalogue.known_games())


def fingerprint(typed: Sequence[str]) -> dict[str, str]:
    """A digest for each file that the report rests on."""
    found = [catalogue.find(game) for game in chosen_games(typed)]
    sources = [source for files in found for source in (files.spec, files.claims) if source]
    digests = {source.name: _digest("\n".join(source.lines).encode()) for source in sources}
    return digests | ({LOCK: lock} if (lock := _digest_of(Path(LOCK))) else {})


def read_record(out: Path) -> Record | None:
    path = out / RECORD
    try:
        data = json.loads(path.read_bytes())
        files = {name: list(digests) for name, digests in data["files"].items()}
        return Record(dict(data["options"]), [*map(str, data["games"])], dict(data["inputs"]), files)
    except FileNotFoundError:
        return None
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from error
    except (ValueError, LookupError, TypeError, AttributeError) as error:
        raise BadInput(f"{path} is damaged. Delete it, and write the report again with --force.") from error


def staleness(out: Path, games: Sequence[str], options: Mapping[str, object]) -> list[str]:
    """Why the report must be written again. Games and options are compared only where they are given."""
    record = read_record(out)
    if not record or not record.inputs:
        return ["the last run was interrupted" if record else "there is no report in it"]
    reasons = [
        f"it was written with another {name}"
        for name, value in options.items()
        if value is not None and value != record.options.get(name)
    ]
    now = fingerprint(games or record.games)
    for name in sorted(now.keys() | record.inputs.keys()):
        if now.get(name) != record.inputs.get(name):
            change = "is gone" if name not in now else "has changed" if name in record.inputs else "is new"
            reasons.append(f"{name} {change}")
    for name, digests in record.files.items():
        if (digest := _digest_of(_inside(out, name))) not in digests:
            reasons.append(f"{out / name} {'was edited' if digest else 'is missing'}")
    return reasons


def refuse_strangers(out: Path, names: Iterable[str], texts: Mapping[str, str] = {}) -> None:
    """Raises unless each name is free, is ours, or already holds the text that it would get."""
    record, strangers = read_record(out), []
    for name in names:
        ours = [None, *(record.files.get(name, []) if record else [])]
        ours += [_digest(texts[name].encode())] if name in texts else []
        strangers += [name] if _digest_of(_inside(out, name)) not in ours else []
    if strangers:
        more = f" (and {len(strangers) - 1} more)" * (len(strangers) > 1)
        raise BadInput(
            f"{out / strangers[0]}{more} is not as 'verify report' left it, and would be overwritten. "
            "Move it, choose another --out, or give --force."
        )


def publish(out: Path, texts: Mapping[str, str], record: Record, *, force: bool = False) -> None:
    """Writes the files, and removes those of an earlier report that are untouched and no longer needed."""
    if not force:
        refuse_strangers(out, texts, texts)
    old = earlier.files if (earlier := read_record(out)) else {}
    new = {name: [_digest(text.encode())] for name, text in texts.items()}
    paths = {name: _inside(out, name) for name in old | new}
    # Until the end both versions count as ours, so that the next run can take over after an interruption.
    _write_record(out, replace(record, inputs={}, files={n: old.get(n, []) + new.get(n, []) for n in paths}))
    for name, text in texts.items():
        if _digest_of(paths[name]) not in new[name]:
            write_text(paths[name], text)
    for name in old.keys() - new.keys():
        _remove(out, name, old[name])
    _write_record(out, replace(record, files=new))


def _remove(out: Path, name: str, digests: Collection[str]) -> None:
    if _digest_of(out / name) in digests:
        try:
            (out / name).unlink()
        except OSError as error:
            raise BadInput(f"cannot remove {out / name}: {error.strerror}") from error
        with suppress(OSError):  # a folder that holds anything stays
            for folder in Path(name).parents[:-1]:
                (out / folder).rmdir()


def _write_record(out: Path, record: Record) -> None:
    write_text(
        out / RECORD, json.dumps({"schema": _SCHEMA, **asdict(record)}, indent=1, sort_keys=True) + "\n"
    )


def _inside(out: Path, name: str) -> Path:
    """The record and the links in the folder may come from anyone's pull request."""
    if "\0" in name or not (out / name).resolve().is_relative_to(out.resolve()):
        raise BadInput(f"{out / name} leads out of {out}")
    return out / name


def _digest_of(path: Path) -> str | None:
    try:
        return _digest(path.read_bytes())
    except FileNotFoundError:
        return None
    except OSError as error:
        raise BadInput(f"cannot read {path}: {error.strerror}") from error


def _digest(data: bytes) -> str:
    # Git may check a file out with either line end.
    return sha256(data.replace(b"\r\n", b"\n")).hexdigest()[:20]
