"""`verify conform`: a verdict for each game of a log."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Literal

from ruleslawyer.analysis.catalogue import Files, is_called
from ruleslawyer.analysis.conform import blame
from ruleslawyer.analysis.conform.log import VERSION, Header, Log, lines_of, name_of, parse
from ruleslawyer.analysis.conform.referee import Referee
from ruleslawyer.analysis.conform.tracking import Line, TooManyWays, Tracker
from ruleslawyer.analysis.job import Job, Options
from ruleslawyer.analysis.playing.saved import laid_over
from ruleslawyer.analysis.playing.stage import Stage
from ruleslawyer.budget import LimitReached
from ruleslawyer.errors import BadInput, SpecError
from ruleslawyer.ir.program import Outcome
from ruleslawyer.results import Citation, Finding, Game, Move

Standing = Literal["conforms", "unfinished", "illegal", "hole", "unknown"]
_RULE_SETS_KEPT = 32
_ENDLESS = "From here the rules go round for ever, with nothing to log."


@dataclass(frozen=True)
class Judged:
    """A game of the log that is not simply a whole, legal one."""

    verdict: Standing
    line: int
    reasons: tuple[str, ...] = ()
    rules: tuple[Citation, ...] = ()
    move: Move | None = None  # the step, as far as the rules followed it
    hole: Finding | None = None
    number: int = 0  # games count from 1
    id: str = ""


@dataclass(frozen=True)
class Conformance:
    game: Game
    log: str
    counts: dict[Standing, int]
    games: tuple[Judged, ...]
    must_finish: bool = False
    filled_in: int = 0  # the games that fit for some values of what they leave out
    unknowns: tuple[str, ...] = ()
    case: tuple[str, ...] = ()  # the lines of the first game that fails, as far as it was read

    @property
    def failures(self) -> list[Judged]:
        return [one for one in self.games if _fails(one.verdict, self.must_finish)]

    @property
    def exit_code(self) -> int:
        return 1 if self.failures else 3 if self.unknowns or self.counts["unknown"] else 0


def _fails(verdict: Standing, must_finish: bool) -> bool:
    return verdict in ("illegal", "hole") or (must_finish and verdict == "unfinished")


def conformance(files: Files, log: Log, options: Options, *, finished: bool = False) -> Conformance:
    reading = _Reading(Job.of(files, options), finished)
    number, unknowns = 0, []
    try:
        for number, text in enumerate(lines_of(log), 1):
            try:
                reading.read(number, text)
            except SpecError:
                raise
            except BadInput as error:
                raise BadInput(f"{name_of(log)}:{number}: {error}") from None
        reading.close()
    except LimitReached as limit:
        unknowns.append(f"Reading stopped at line {number:,}, at {limit}.")
        reading.close(Judged("unknown", number, (f"It was cut short by {limit}.",)))
    if not reading.counts.total() and not unknowns:
        raise BadInput(f"{name_of(log)} holds no game")
    counts = {one: reading.counts[one] for one in _STANDINGS}
    return Conformance(
        reading.job.game, name_of(log), counts, tuple(reading.games), finished, reading.filled_in,
        tuple(unknowns), reading.case,
    )  # fmt: skip


_STANDINGS: tuple[Standing, ...] = ("conforms", "unfinished", "illegal", "hole", "unknown")


class _Reading:
    def __init__(self, job: Job, must_finish: bool) -> None:
        self.job, self._must_finish = job, must_finish
        self.counts: Counter[Standing] = Counter()
        self.games: list[Judged] = []
        self.filled_in = 0
        self.case: tuple[str, ...] = ()
        self._referee_for = lru_cache(_RULE_SETS_KEPT)(self._new_referee)
        self._game: _OneGame | None = None

    def read(self, number: int, text: str) -> None:
        self.job.budget.tick(lambda: f"Line {number:,}: {self.counts.total():,} games checked")
        if isinstance(parsed := parse(text), Header):
            self.close()
            if parsed.game and not any(
                is_called(one, parsed.game) for one in (self.job.files.name, self.job.spec.title)
            ):
                raise BadInput(f"this is a log of '{parsed.game}', not of {self.job.spec.title}")
            referee = self._referee_for(replace(parsed, game="", id="", omits=frozenset()))
            self._game = _OneGame(
                referee, parsed, number, text, Tracker(referee, parsed.omits, self.job.budget)
            )
        elif parsed and not self._game:
            raise BadInput(f'a log starts with a header, such as {{"version": {VERSION}, "players": 2}}')
        elif parsed and self._game:
            self._game.texts += [] if self._game.judged else [text]
            for entry in parsed:
                self._game.take(Line(number, entry))

    def close(self, cut_short: Judged | None = None) -> None:
        if not (game := self._game):
            return
        judged = game.judged or cut_short or game.close()
        self._game = None
        self.counts[judged.verdict] += 1
        self.filled_in += game.tracker.has_guessed and judged.verdict in ("conforms", "unfinished")
        if judged.verdict != "conforms":
            self.games.append(replace(judged, number=self.counts.total(), id=game.header.id))
        if not self.case and _fails(judged.verdict, self._must_finish):
            self.case = tuple(game.texts)

    def _new_referee(self, header: Header) -> Referee:
        typed = self.job.options
        if None not in (both := (header.players, typed.get("players"))) and both[0] != both[1]:
            raise BadInput(f"this game has {both[0]} players, and {both[1]} were asked for")
        logged = Options(
            players=header.players, settings=dict(header.settings), without=header.without,
            as_printed=header.as_printed,
        )  # fmt: skip
        return Referee(Stage(Job.of(self.job.files, laid_over(logged, typed)), "random"))


class _OneGame:
    def __init__(self, referee: Referee, header: Header, number: int, text: str, tracker: Tracker) -> None:
        self._referee, self.header, self.tracker = referee, header, tracker
        self._latest, self.texts = number, [text]
        self.judged: Judged | None = None

    def take(self, line: Line) -> None:
        self._referee.resolved(line.entry)
        if not self.judged:
            self._latest = line.number
            try:
                self.judged = None if self.tracker.take(line) else self._stuck()
            except TooManyWays as limit:
                self.judged = Judged("unknown", line.number, (str(limit),))

    def close(self) -> Judged:
        try:
            ways = self.tracker.close()
        except TooManyWays as limit:
            return Judged("unknown", self._latest, (str(limit),))
        if not ways and (self.tracker.hole or self.tracker.misses):
            return self._stuck()
        if self.tracker.hole:
            return self._at_hole("unknown", is_sure=False)
        if ways and all(way.outcome is Outcome.END for way in ways):
            return Judged("conforms", self._latest)
        if any(way.outcome is Outcome.END for way in ways):
            doubt = "Whether the game is over depends on what the log leaves out. A result line settles that."
            return Judged("unfinished", self._latest, (doubt,))
        return Judged(
            "unfinished", self._latest, ("The log ends before the game does." if ways else _ENDLESS,)
        )

    def _stuck(self) -> Judged:
        tracker = self.tracker
        if tracker.hole:  # whichever account is the true one, the game does not conform
            return self._at_hole("hole", is_sure=not tracker.misses and tracker.hole_line == tracker.latest)
        if not tracker.misses:
            return Judged("illegal", self._latest, (_ENDLESS,))
        miss = blame.nearest(self._referee, tracker.misses)
        passage = blame.retold(self._referee.stage, miss.way)
        misfit = blame.misfit(self._referee, miss, passage)
        closest = ("Nothing that the log leaves out can explain it. The closest account is shown.",)
        return Judged(
            "illegal",
            miss.line.number,
            misfit.reasons + closest * tracker.has_guessed,
            misfit.rules,
            passage.move,
        )

    def _at_hole(self, verdict: Standing, *, is_sure: bool) -> Judged:
        assert self.tracker.hole
        passage = blame.retold(self._referee.stage, self.tracker.hole)
        assert passage.hole
        reason = (
            "Play runs into a hole in the rules, so what follows cannot be judged."
            if is_sure
            else "Depending on what the log leaves out, play may have run into a hole in the rules."
        )
        line = self.tracker.hole_line or self._latest
        return Judged(verdict, line, (reason,), passage.hole.rules, passage.move, passage.hole)
