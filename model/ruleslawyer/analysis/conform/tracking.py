"""Follows one game of a log, keeping every way in which what the log leaves out may have gone."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from ruleslawyer.analysis.conform.compiled import Memory, Pause
from ruleslawyer.analysis.conform.log import UNSEEN, Entry
from ruleslawyer.analysis.conform.referee import Referee, kind_of
from ruleslawyer.budget import Budget
from ruleslawyer.ir.program import Choose, Finish, Outcome, Picks

MOST_WAYS = 100_000


class TooManyWays(Exception):
    """One game cannot be followed further. The others still can."""


class Line(NamedTuple):
    number: int
    entry: Entry


class Way(NamedTuple):
    """One account of the game so far."""

    pause: Pause
    memory: Memory
    start: Memory  # of this step
    turns: int  # before this step
    picks: Picks
    early: tuple[Line, ...] = ()  # parts of a joint move that were logged before their seat's place in it
    paused: "Way | None" = None  # where this step last stopped, to deal with an event that waits

    @property
    def outcome(self) -> Outcome | None:
        return self.pause.stmt.outcome if isinstance(self.pause.stmt, Finish) else None

    @property
    def is_joint(self) -> bool:
        stmt = self.pause.stmt
        return isinstance(stmt, Choose) and stmt.menu is not None and stmt.menu.kind == "joint"


class Miss(NamedTuple):
    """A line that does not fit a way."""

    line: Line
    way: Way


class Tracker:
    def __init__(self, referee: Referee, omits: frozenset[str], budget: Budget) -> None:
        self._referee, self._omits, self._budget = referee, omits, budget
        cells = [cell for cells in referee.stage.program.start().cells for cell in cells]
        self.ways = [Way(*referee.step(0).begin(cells), cells, 0, ())]
        self.misses: list[Miss] = []  # of the latest line
        self.hole: Way | None = None  # the first way that ran into one
        self.hole_line = 0
        self.has_guessed = False  # at more than how a shuffle went
        self.latest, self._work = 0, 0

    def take(self, line: Line) -> bool:
        """Goes on by one entry, if any way allows it."""
        self.misses, self._work = [], 0
        ways = [after for way in self._ahead(self.ways, line.entry) for after in self._taking(way, line)]
        if not ways:
            # A joint move's earlier lines have not been judged yet, and the first misfit may be among them.
            misses, self.misses = self.misses, []
            if self._catch_up() or not self.misses:
                self.misses = misses
            return False
        self.ways, self.latest = ways, line.number
        self.has_guessed |= any(UNSEEN in tokens for _, tokens in line.entry.values)
        return True

    def close(self) -> list[Way]:
        """Where the game may stand when its log ends. Empty if it cannot have got so far."""
        self.misses, self._work = [], 0
        if any(way.early for way in self.ways):
            return self.ways if self._catch_up() else []
        return list(self._ahead(self.ways, None))

    def _told(self, way: Way) -> object:
        return way.pause.key(way.memory), way.early

    def _ahead(self, ways: Iterable[Way], entry: Entry | None) -> Iterator[Way]:
        """Each place at which the log may next speak. Play gets there by what needs no entry."""
        pending, seen = list(ways)[::-1], set[object]()
        while pending:
            way = pending.pop()
            self._work += 1
            if self._work > 4:  # most lines have one way, and need no comparing
                if (key := self._told(way)) in seen:
                    continue
                seen.add(key)
                self._mind(len(seen))
            stmt = way.pause.stmt
            if isinstance(stmt, Choose):
                if stmt.menu:
                    yield way
                if self._may_be_left_out(way, stmt):
                    picks = self._referee.legal(way.pause, way.memory)
                    self.has_guessed |= len(picks) > 1 and stmt.menu is not None
                    pending += (self._picking(way, pick) for pick in reversed(picks))
            elif stmt.outcome is Outcome.NEXT:
                paused = way if self._referee.stage.is_mid_chain(stmt.step) else None
                if not paused and entry and entry.kind in ("position", "result"):
                    yield way
                step, turns = self._referee.step(stmt.step), way.turns + way.pause.step.is_turn
                pending.append(Way(*step.begin(way.memory), way.memory, turns, (), (), paused))
            elif stmt.outcome is Outcome.END:
                yield way
            elif not self.hole:
                self.hole, self.hole_line = way, self.latest

    def _mind(self, ways: int) -> None:
        if ways > MOST_WAYS:
            raise TooManyWays(f"What the log leaves out can be filled in more than {MOST_WAYS:,} ways.")
        self._budget.tick(lambda: f"Line {self.latest:,}: filling in what the log leaves out")

    def _may_be_left_out(self, way: Way, stmt: Choose) -> bool:
        if not stmt.menu:
            return True
        if not self._omits:
            return False
        is_asked = stmt.menu.seat is not None and "forced" in self._omits
        return kind_of(stmt.menu) in self._omits or (
            is_asked and self._referee.is_forced(way.pause, way.memory, stmt.menu)
        )

    def _picking(self, way: Way, pick: int) -> Way:
        memory = way.memory.copy()
        pause = way.pause.resume(memory, pick)
        return Way(pause, memory, way.start, way.turns, (*way.picks, pick), way.early, way.paused)

    def _taking(self, way: Way, line: Line) -> list[Way]:
        referee, entry = self._referee, line.entry
        if entry.kind in ("position", "result"):
            is_due = way.outcome is Outcome.END or (way.outcome is Outcome.NEXT and entry.kind == "position")
            if is_due and not any(referee.differences(way.pause, way.memory, entry)):
                return [way]
        elif referee.is_asked(way.pause, way.memory, entry):
            if picks := referee.legal(way.pause, way.memory, entry):
                self._mind_many(len(picks))
                return [after for pick in picks for after in self._after(way, pick)]
        elif way.is_joint and entry.kind == "decision":
            waiting = [referee.resolved(one.entry) for one in way.early]
            if referee.resolved(entry) not in waiting:
                return [way._replace(early=(*way.early, line))]
        self.misses.append(Miss(line, way))
        return []

    def _mind_many(self, picks: int) -> None:
        if picks > 1:
            self._work += picks
            self._mind(self._work // 4)

    def _after(self, way: Way, pick: int) -> list[Way]:
        """Makes the pick, and then those that were logged early and are now due."""
        after = self._picking(way, pick)
        if not way.early:
            return [after]
        if after.outcome is Outcome.STOP:
            return [after._replace(early=())]
        if not (after.is_joint and after.pause.joint == way.pause.joint):
            self.misses.append(Miss(way.early[0], way))
            return []
        for line in way.early:
            if self._referee.is_asked(after.pause, after.memory, line.entry):
                return self._taking(
                    after._replace(early=tuple(one for one in way.early if one != line)), line
                )
        if isinstance(stmt := after.pause.stmt, Choose) and self._may_be_left_out(after, stmt):
            return [after, *self._after(after, self._referee.legal(after.pause, after.memory)[0])]
        return [after]

    def _catch_up(self) -> bool:
        """Whether the parts that were logged early fit, with some choice by those whose part is missing."""
        pending = list(self.ways)
        while pending:
            if not (way := pending.pop()).early:
                return True
            self._work += 1
            self._mind(self._work)
            for pick in self._referee.legal(way.pause, way.memory):
                pending += self._after(way, pick)
        return False
