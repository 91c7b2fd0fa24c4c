"""Finds a game's spec and its claims, by name or by path."""

import os
import re
from dataclasses import dataclass
from pathlib import Path

from ruleslawyer.errors import BadInput, suggestion
from ruleslawyer.language.source import Source, read_source
from ruleslawyer.lowering.spec import plain_name

_PACKAGE = Path(__file__).parent.parent
# A wheel carries spec/ and proofs/ inside the package. An editable install has them in the checkout.
_BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent.parent


@dataclass(frozen=True)
class Files:
    name: str
    spec: Source
    claims: Source | None
    paths: tuple[Path, Path | None]  # of the two


def _spelt(name: str) -> str:
    return plain_name(re.sub(r"[,!?:]", " ", name)).replace("_", "-")


def as_identifier(name: str) -> str:
    """A title without its punctuation, in the characters that a Python name may hold."""
    letters = plain_name(re.sub("['\u2019]", "", name))
    return plain_name("".join(char if f"_{char}".isidentifier() else " " for char in letters))


def is_called(name: str, typed: str) -> bool:
    return as_identifier(name) == as_identifier(typed)


def game_name(path: Path) -> str:
    return _spelt(path.stem)


def known_games() -> dict[str, Path]:
    """By name. Those in ./spec win over the bundled ones."""
    paths = [path for root in (_BUNDLED, Path()) for path in sorted((root / "spec").rglob("*.py"))]
    return {
        game_name(path): path
        for path in paths
        if not path.name.startswith(("_", ".")) and not _is_claims(path)
    }


def _is_claims(path: Path) -> bool:
    return plain_name(path.stem).endswith("_claims")


def locate(game: str | os.PathLike[str]) -> Path:
    path = Path(game)
    if isinstance(game, str) and path.suffix.lower() != ".py" and len(path.parts) <= 1:
        games, name = known_games(), _spelt(game)
        if name not in games and not any(game_name(one) == name for one in Path().glob("*.py")):
            name = _spelt(as_identifier(game))
        beside = next((one for one in sorted(Path().glob("*.py")) if game_name(one) == name), None)
        if name not in games and not beside and not os.path.isfile(path):
            hint = suggestion(name, games) or "'verify list' shows the games, and a spec's path works too."
            raise BadInput(f"there is no game called '{game}'. {hint}")
        if len(twins := [one for one in sorted(Path("spec").rglob("*.py")) if game_name(one) == name]) > 1:
            raise BadInput(f"'{game}' may be {' or '.join(one.as_posix() for one in twins)}. Give its path.")
        path = games.get(name) or beside or path
    return path


def find(game: str | os.PathLike[str]) -> Files:
    path = locate(game)
    claims = companion(path, "claims", ".py")
    return Files(game_name(path), _read(path), _read(claims) if claims else None, (path, claims))


def is_bundled(spec: Path) -> bool:
    return Path(os.path.abspath(spec)).is_relative_to(_BUNDLED.absolute() / "spec")


def companion(spec: Path, ending: str, suffix: str) -> Path | None:
    """Such as NAME_claims.py, beside the spec or in the proofs/ folder that goes with it."""
    whole = Path(os.path.abspath(spec))
    home = next((folder for folder in whole.parents if folder.name == "spec"), None)
    folders = [whole.parent, whole.parent / "proofs"]
    if home:
        mirror = home.parent / "proofs" / whole.parent.relative_to(home)
        folders += [mirror, home.parent / "proofs"]
        if home.parent == _BUNDLED.absolute():
            folders.insert(0, Path.cwd() / "proofs")
    wanted = f"{plain_name(spec.stem)}_{ending}"
    found = (
        path
        for folder in folders
        for path in sorted(folder.glob(f"*{suffix}"))
        if plain_name(path.stem) == wanted
    )
    return next(found, None)


def _read(path: Path) -> Source:
    whole = Path(os.path.abspath(path))
    root = next((root for root in (Path.cwd(), _BUNDLED) if whole.is_relative_to(root) and root.name), None)
    return read_source(path, (whole.relative_to(root) if root else path).as_posix())
