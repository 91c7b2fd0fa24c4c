"""One point of a sweep: what is asked, and what comes back. Both travel, and are saved, as JSON."""

from __future__ import annotations

import json
from dataclasses import asdict, dataclass, field, replace
from fractions import Fraction
from pathlib import Path
from typing import Literal, cast

from ruleslawyer.analysis.asking import Asked, answered
from ruleslawyer.analysis.catalogue import Files
from ruleslawyer.analysis.job import Job, Options
from ruleslawyer.analysis.verdicts import blank_report
from ruleslawyer.budget import LimitReached
from ruleslawyer.errors import BadInput, EngineFault, SpecError
from ruleslawyer.language.source import parse_source
from ruleslawyer.results import Slips, Stats, Value

FORMAT = 1

Status = Literal["ok", "unknown", "skipped", "lost", "error", "fault"]
# The worst first.
EXIT_CODES: dict[Status, int] = {"fault": 4, "error": 2, "lost": 3, "skipped": 3, "unknown": 3, "ok": 0}


@dataclass(frozen=True)
class Playing:
    """The options of `verify odds` that say how the game is played."""

    policy: str | None = None
    slips: int | None = None
    slip_chance: str = "0"
    samples: int | None = None
    seed: int | None = None

    def asked(self, job: Job) -> Asked:
        asked = Asked.of(job, self.policy, self.slips, self.slip_chance, self.samples, self.seed, False)
        return replace(asked, parts=False)


@dataclass(frozen=True)
class Point:
    values: dict[str, int | str]  # of the names that vary
    players: int
    settings: dict[str, int | str]
    left_out: tuple[str, ...]
    policy: str | None = None
    status: Status = "ok"
    problems: tuple[str, ...] = ()  # why it is not ok
    measures: dict[str, Value] = field(default_factory=dict)
    open_hands: bool = False
    slips: Slips | None = None  # without its play
    stats: Stats = field(default_factory=Stats)
    notes: tuple[str, ...] = ()

    def failed(self, status: Status, problem: str) -> Point:
        return replace(self, status=status, problems=(problem,))

    @property
    def wants_memory(self) -> bool:
        return self.status == "lost" or self._stopped_at("the memory limit")

    @property
    def is_final(self) -> bool:
        """Whether another try would give the same, however much time and memory it had."""
        is_cut = self.wants_memory or self._stopped_at("the time limit")
        return not is_cut and self.status not in ("skipped", "fault")

    def _stopped_at(self, limit: str) -> bool:
        return any(limit in words for words in (*self.problems, *self.notes))

    def dumped(self) -> str:
        return json.dumps(asdict(self), default=str)

    @staticmethod
    def parsed(text: str) -> Point:
        data = json.loads(text)
        for name in ("left_out", "problems", "notes"):
            data[name] = tuple(data[name])
        for name, value in data["measures"].items():
            data["measures"][name] = Value(**value | {"exact": value["exact"] and Fraction(value["exact"])})
        data |= {"stats": Stats(**data["stats"]), "slips": data["slips"] and Slips(**data["slips"])}
        return Point(**data)


@dataclass(frozen=True)
class Task:
    """It holds the spec's text, so a worker needs none of our files and never sees a later edit."""

    game: str
    sources: tuple[tuple[str, str], ...]  # the name and text of the spec, and of its claims file if any
    options: Options
    playing: Playing
    blank: Point

    def with_options(self, options: Options) -> Task:
        return replace(self, options=self.options | options)

    def dumped(self) -> str:
        return json.dumps(asdict(self) | {"blank": self.blank.dumped()}, default=int)

    @staticmethod
    def parsed(text: str) -> Task:
        data = json.loads(text)
        sources = tuple((name, body) for name, body in data["sources"])
        options, playing = cast(Options, data["options"]), Playing(**data["playing"])
        return Task(data["game"], sources, options, playing, Point.parsed(data["blank"]))

    def worked_out(self) -> Point:
        try:
            return self._answer()
        except BadInput as error:
            return self.blank.failed("error", one_line(error))
        except LimitReached as limit:
            return self.blank.failed("unknown", f"The odds stopped at {limit}.")
        except MemoryError:
            return self.blank.failed("lost", "The machine ran out of memory.")
        except Exception as error:
            cause = error if isinstance(error, EngineFault) else repr(error)
            return self.blank.failed("fault", f"This is a fault of ruleslawyer, not of the spec: {cause}")

    def _answer(self) -> Point:
        spec, *claims = (parse_source(text, name) for name, text in self.sources)
        files = Files(self.game, spec, next(iter(claims), None), (Path(spec.name), None))
        job = Job.of(files, self.options)
        report = answered(job, blank_report(job, "odds"), self.playing.asked(job))
        return replace(
            self.blank,
            policy=report.policy,
            status="unknown" if report.unknowns else "ok",
            problems=report.unknowns,
            measures=report.measures,
            open_hands=report.open_hands,
            slips=report.slips and replace(report.slips, play=None),
            stats=report.stats,
            notes=report.notes,
        )


def one_line(error: BadInput) -> str:
    return str(error).partition("\n")[0] if isinstance(error, SpecError) else str(error)
