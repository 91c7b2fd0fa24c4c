"""Reads proofs/runs.toml, the list of what `verify ci` runs."""

import tomllib
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, get_args

from ruleslawyer.analysis.catalogue import game_name, known_games
from ruleslawyer.analysis.job import Engine, Options
from ruleslawyer.errors import BadInput, suggestion
from ruleslawyer.lowering.spec import plain_name
from ruleslawyer.results import counted

RUNS = "proofs/runs.toml"
VERSION = 1


@dataclass(frozen=True)
class Run:
    game: str
    players: int | None = None
    settings: Mapping[str, int | str] = field(default_factory=dict)
    without: tuple[str, ...] = ()
    as_printed: bool = False
    turns: int | None = None
    policies: tuple[str, ...] = ()  # whose odds are wanted too
    engine: Engine = "auto"

    @property
    def name(self) -> str:
        """Its key in the lock, which does not depend on how runs.toml spells or orders things."""
        words = [self.game, counted(self.players, "player") if self.players is not None else ""]
        words += sorted(f"{plain_name(name)}={_spelling(value)}" for name, value in self.settings.items())
        words += (
            ["as printed"] if self.as_printed else sorted(f"without {plain_name(e)}" for e in self.without)
        )
        words += [f"engine {self.engine}"] if self.engine != "auto" else []
        words += [f"only to turn {self.turns}"] if self.turns is not None else []
        return ", ".join(filter(None, words))

    @property
    def options(self) -> Options:
        return Options(
            players=self.players,
            settings=self.settings,
            without=self.without,
            as_printed=self.as_printed,
            turns=self.turns,
            engine=self.engine,
        )


def _spelling(value: int | str) -> str:
    return plain_name(value) if isinstance(value, str) else str(value)


def own_specs() -> dict[str, Path]:
    """Those in ./spec. A bundled game must not stand in for a spec that was deleted."""
    specs = {name: path for name, path in sorted(known_games().items()) if not path.is_absolute()}
    for path in sorted(Path("spec").rglob("[!_.]*.py")):
        if (taken := specs.get(game_name(path), path)) != path:
            raise BadInput(
                f"{path.as_posix()} and {taken.as_posix()} are both the game {game_name(path)}, "
                "so only one would be checked. Rename one, or move it out of spec/."
            )
    return specs


def read_runs() -> list[Run]:
    """Without the file, every spec is run at its smallest player count."""
    try:
        document = tomllib.loads(Path(RUNS).read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return [Run(name) for name in own_specs()]
    except OSError as error:
        raise BadInput(f"cannot read {RUNS}: {error.strerror}") from None
    except (ValueError, RecursionError) as error:
        raise BadInput(f"{RUNS} is not valid TOML: {error}") from None
    version, tables = document.pop("version", None), document.pop("run", None)
    if _is_number(version) and version > VERSION:
        raise BadInput(f"{RUNS} has version {version}, and this ruleslawyer reads {VERSION}. Upgrade it.")
    if not _is_number(version) or version != VERSION:
        raise BadInput(f"{RUNS} must start with 'version = {VERSION}'")
    if document or not tables or not _list_of(lambda table: isinstance(table, dict))(tables):
        raise BadInput(f"{RUNS} must hold its version, one or more [[run]] tables, and nothing else")
    return [run for at, table in enumerate(tables, 1) for run in _runs_of(table, f"run {at} of {RUNS}")]


def _is_number(value: object) -> bool:
    return type(value) is int and 0 <= value < 2**63


def _is_text(value: object) -> bool:
    return isinstance(value, str)


def _list_of(fits: Callable[[object], bool]) -> Callable[[object], bool]:
    return lambda value: isinstance(value, list) and all(map(fits, value))


_KEYS: dict[str, tuple[Callable[[Any], bool], str]] = {
    "game": (_is_text, "the name of a spec, in quotes"),
    "players": (
        lambda value: _is_number(value) or (value != [] and _list_of(_is_number)(value)),
        "a number, or a list such as [2, 3]",
    ),
    "settings": (
        lambda value: isinstance(value, dict) and all(type(one) in (int, str) for one in value.values()),
        'a table such as { most = 2, half = "build" }',
    ),
    "without": (_list_of(_is_text), "a list of errata, each in quotes"),
    "as_printed": (lambda value: isinstance(value, bool), "true or false"),
    "turns": (_is_number, "a whole number, 0 or more"),
    "policies": (_list_of(_is_text), "a list of policies, each in quotes"),
    "engine": (get_args(Engine).__contains__, f"one of {', '.join(get_args(Engine))}"),
}


def _runs_of(table: dict[str, Any], where: str) -> Iterator[Run]:
    for key, value in table.items():
        if key not in _KEYS:
            hint = suggestion(key, _KEYS) or f"The keys are: {', '.join(_KEYS)}."
            raise BadInput(f"{where} has the unknown key '{key}'. {hint}")
        fits, wanted = _KEYS[key]
        if not fits(value):
            raise BadInput(f"in {where}, {key} must be {wanted}")
    if "game" not in table:
        raise BadInput(f"{where} names no game")
    counts = table.get("players")
    for players in counts if isinstance(counts, list) else [counts]:
        yield Run(
            plain_name(table["game"]).replace("_", "-"),
            players,
            table.get("settings", {}),
            tuple(table.get("without", ())),
            table.get("as_printed", False),
            table.get("turns"),
            tuple(table.get("policies", ())),
            table.get("engine", "auto"),
        )
