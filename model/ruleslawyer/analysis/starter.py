"""`verify new`: a small working spec and its claims, to be edited into a real game."""

import keyword
import os
import re
from dataclasses import dataclass
from importlib.resources import files
from pathlib import Path

from ruleslawyer.analysis import catalogue
from ruleslawyer.errors import BadInput
from ruleslawyer.files import write_text

MOST_BYTES = 200  # of a name, which leaves room for "_citations.txt" in a file's name
_DEVICES = re.compile(r"con|prn|aux|nul|com\d|lpt\d")  # no file can have these names on Windows


@dataclass(frozen=True)
class Started:
    name: str  # what to call the game in a command
    spec: Path
    claims: Path
    hides: bool  # a bundled game of the same name


def start(name: str) -> Started:
    """A name goes into ./spec and ./proofs. A path that ends in .py gets its claims beside it."""
    is_path = name.lower().endswith(".py")
    title = " ".join((Path(name).stem if is_path else name).split())
    stem = _stem(title)
    if is_path and catalogue.game_name(Path(name)) != catalogue.game_name(Path(f"{stem}.py")):
        raise BadInput(f"a claims file could not import {Path(name).name}. Call it {stem}.py.")
    spec = Path(name) if is_path else Path("spec", f"{stem}.py")
    folders = spec.parent.parts
    home = Path(*folders[:-1], "proofs") if folders[-1:] == ("spec",) else spec.parent
    claims, game = home / f"{stem.rstrip('_')}_claims.py", catalogue.game_name(spec)
    twin = None if is_path else catalogue.known_games().get(game)
    beside = [] if is_path else [one for one in Path().glob("*.py") if catalogue.game_name(one) == game]
    own = [twin] if twin and not twin.is_absolute() else []
    for taken in (*own, *beside, spec, catalogue.companion(spec, "claims", ".py") or claims):
        if os.path.lexists(taken):
            raise BadInput(f"{os.path.relpath(taken)} is there already, so nothing was written")
    module = stem if stem.isidentifier() else f"_{stem}"
    write_text(spec, _template("spec").replace("TITLE", _quoted(title)))
    try:
        write_text(claims, _template("claims").replace("MODULE", module))
    except BaseException:
        spec.unlink()
        raise
    return Started(spec.as_posix() if is_path else game, spec, claims, twin is not None)


def _stem(title: str) -> str:
    stem = catalogue.as_identifier(title) if title.isprintable() else ""
    if not any(char.isalnum() for char in stem):
        raise BadInput(f"a game's name needs a letter or a digit, and only characters that print: {title!r}")
    if len(title.encode()) > MOST_BYTES or len(stem.encode()) > MOST_BYTES:
        raise BadInput("the name is too long for a file")
    if stem.endswith("_claims"):
        return f"{stem}_game"
    return f"{stem}_" if keyword.iskeyword(stem) or _DEVICES.fullmatch(stem) else stem


def _quoted(title: str) -> str:
    return '"' + title.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _template(which: str) -> str:
    return files(__package__).joinpath("starters", f"{which}.txt").read_text(encoding="utf-8")
