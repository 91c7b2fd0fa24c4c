"""One game under one choice of settings, with the options that say how to search it."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, TypedDict, get_args

from ruleslawyer.analysis.catalogue import Files
from ruleslawyer.budget import Budget
from ruleslawyer.errors import BadInput
from ruleslawyer.ir.program import Flag, Program, Symmetry
from ruleslawyer.ir.search import Search
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.lowering.loader import load
from ruleslawyer.lowering.spec import Choices, Spec, plain_name
from ruleslawyer.lowering.steps import Lowered, lower
from ruleslawyer.results import Finding, Game

Engine = Literal["auto", "explore", "z3", "interpreter"]


class Options(TypedDict, total=False):
    """The keyword arguments of the Python API. Each is the command-line option of the same name."""

    players: int | None
    settings: Mapping[str, int | str]
    without: Sequence[str]
    as_printed: bool
    engine: Engine
    symmetry: bool
    threads: int | None
    turns: int | None
    time_limit: float | None  # in seconds
    memory_limit: int | None  # in bytes
    on_progress: Callable[[str], None] | None
    on_finding: Callable[[Game, Finding], None] | None


@dataclass
class Job:
    files: Files
    spec: Spec
    options: Options
    budget: Budget
    _lowered: dict[Purpose, Lowered] = field(default_factory=dict)

    @staticmethod
    def of(files: Files, options: Options) -> Job:
        _check(options)
        without = options.get("without", ())
        choices = Choices(
            options.get("players"),
            dict(options.get("settings", {})),
            (without,) if isinstance(without, str) else tuple(without),
            options.get("as_printed", False),
        )
        spec = load(files.spec, files.claims, choices)
        limits = options.get("time_limit"), options.get("memory_limit"), options.get("threads")
        return Job(files, spec, options, Budget(*limits, options.get("on_progress")))

    def varied(
        self,
        *,
        players: int | None = None,
        settings: Mapping[str, int | str] = {},
        symbolic: Mapping[str, int] = {},
        without: tuple[str, ...] | None = None,
    ) -> Job:
        """The same game and budget, with some choices changed."""
        old = self.spec.choices
        kept = {name: value for name, value in old.settings.items() if plain_name(name) not in settings}
        choices = replace(
            old, players=players or self.spec.players, settings=kept | dict(settings), symbolic=symbolic
        )
        if without is not None:
            choices = replace(choices, without=without, as_printed=False)
        return Job(self.files, load(self.files.spec, self.files.claims, choices), self.options, self.budget)

    @property
    def engine(self) -> Engine:
        return self.options.get("engine", "auto")

    @property
    def game(self) -> Game:
        return describe(self.files, self.spec)

    def lowered(self, purpose: Purpose) -> Lowered:
        if "put_anywhere" not in self.spec.methods_used:
            purpose = replace(purpose, fold=False)
        if purpose not in self._lowered:
            self._lowered[purpose] = lower(self.spec, purpose)
        return self._lowered[purpose]

    def reducible(self, purpose: Purpose) -> Program:
        """The program for the explorer, with as much symmetry as the options allow."""
        program = self.lowered(replace(purpose, fold=True)).program
        return program if self.options.get("symmetry", True) else replace(program, symmetry=Symmetry.NONE)

    def search(
        self,
        purpose: Purpose,
        wanted: Callable[[Flag], bool],
        *,
        engine: Engine | None = None,
        seats_in_order: bool = False,
        beam: int | None = None,
    ) -> Search:
        """Each engine is imported only here, since importing one can take longer than a small search."""
        match engine or self.engine:
            case "interpreter":
                from ruleslawyer.interpreter.search import PlainSearch

                return PlainSearch(self.lowered(purpose).program, self.budget)
            case "z3":
                program = self.lowered(purpose).program
                from ruleslawyer.smt.search import BoundedSearch

                return BoundedSearch(program, wanted, self.budget)
        program = self.reducible(purpose)
        from ruleslawyer.explore.explorer import Explorer

        return Explorer(
            replace(program, symmetry=Symmetry.NONE) if seats_in_order else program,
            lambda: self.lowered(purpose).program,
            lambda flag: wanted(flag) or flag.kind == "cut_short",
            self.budget,
            in_stages=not seats_in_order,
            beam=beam,
        )


def _check(options: Options) -> None:
    if unknown := set(options) - set(Options.__annotations__):
        raise TypeError(f"unexpected keyword argument '{min(unknown)}'")
    if options.get("engine", "auto") not in get_args(Engine):
        raise BadInput(f"the engine is one of {', '.join(get_args(Engine))}, not '{options['engine']}'")
    for name in ("threads", "time_limit", "memory_limit"):
        if isinstance(value := options.get(name), int | float) and not value > 0:
            raise BadInput(f"{name.replace('_', ' ')} must be a number above 0, not {value}")
    settings: dict[str, str] = {}
    for name, setting in options.get("settings", {}).items():
        if settings.setdefault(plain_name(name), plain_name(str(setting))) != plain_name(str(setting)):
            raise BadInput(f"{plain_name(name)} is set twice")
    if (options.get("turns") or 0) < 0:
        raise BadInput(f"turns must be 0 or more, not {options['turns']}")


def describe(files: Files, spec: Spec) -> Game:
    return Game(
        name=files.name,
        title=spec.title,
        text=spec.text,
        file=files.spec.name,
        players=spec.player_counts,
        turn=spec.turn_word,
        settings=tuple(spec.settings.values()),
        errata=tuple(rule.cite() for rule in spec.errata),
        assumptions=tuple(spec.assumptions),
        policies=tuple(spec.policy_names),
    )
