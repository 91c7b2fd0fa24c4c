"""Runs one step, asking for each pick as it comes, and tells what happened."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

from ruleslawyer.analysis.narration import changes, finding_id, hole_of, shortened
from ruleslawyer.analysis.playing.knowledge import Knowledge
from ruleslawyer.analysis.playing.stage import Stage, can_see
from ruleslawyer.analysis.playing.views import Saying
from ruleslawyer.interpreter.machine import Cells, trace, value_of
from ruleslawyer.ir.program import (
    Choose,
    Finish,
    Flag,
    Mark,
    Option,
    Outcome,
    Picks,
    Piece,
    Position,
    Say,
    Words,
)
from ruleslawyer.results import Citation, Finding, Move, seat_name

CHANCE = "chance"
# Everyone can tell that these gaps were met, and without the ruling a move would seem to do nothing.
_EVIDENT_GAPS = ("no_choice", "empty_pile")


@dataclass(frozen=True)
class Offer:
    words: str
    values: dict[str, str]
    pick: int | None  # None where it cannot be chosen
    barred_by: tuple[Citation, ...]


@dataclass(frozen=True)
class Prompt:
    """A choice that is waiting to be made."""

    stage: Stage
    stmt: Choose
    cells: Cells
    knowledge: Knowledge | None

    @property
    def seat(self) -> int | None:
        menu = self.stmt.menu
        return value_of(menu.seat, self.cells) if menu and menu.seat else None

    @property
    def by(self) -> str:
        return CHANCE if self.seat is None else seat_name(self.seat)

    @property
    def name(self) -> str:
        return self.stmt.menu.name if self.stmt.menu else "a shuffle"

    @property
    def cards(self) -> dict[str, str]:
        return {name: self._read(words) for name, words in (self.stmt.menu.cards if self.stmt.menu else ())}

    def weights(self) -> list[int]:
        """For each pick, how likely chance or the policy is to make it."""
        weights = list(self.stmt.weights)
        for option in self._options():
            if option.pick is not None and option.liking:
                weights[option.pick] = option.liking
        return [value_of(weight, self.cells) for weight in weights]

    def offers(self) -> list[Offer]:
        return [self.offered(option) for option in self._options() if value_of(option.there, self.cells)]

    def offer(self, pick: int) -> Offer:
        return next(self.offered(option) for option in self._options() if option.pick == pick)

    def _options(self) -> tuple[Option, ...]:
        if self.stmt.menu:
            return self.stmt.menu.options
        ways = ((Piece(str(at)),) for at in range(len(self.stmt.weights)))
        return tuple(Option(way, (("way", way),), at) for at, way in enumerate(ways))

    def offered(self, option: Option) -> Offer:
        rules = self.stage.spec.rules
        is_open = option.pick is not None and value_of(self.stmt.weights[option.pick], self.cells)
        return Offer(
            shortened(self._read(option.words)),
            {name: self._read(words) for name, words in option.values},
            option.pick if is_open else None,
            tuple(rules[name].cite() for name, bars in option.barred_by if value_of(bars, self.cells)),
        )

    def _read(self, words: Words) -> str:
        return str(Saying(self.stage, words, self.cells, self.knowledge))


@dataclass
class Passage:
    """One step, or as much of it as has been played."""

    start: Position
    end: Position
    move: Move
    made: list[tuple[Prompt, int]] = field(default_factory=list)
    waiting: Prompt | None = None
    outcome: Outcome | None = None  # None while a choice is waiting
    ending: str = ""
    hole: Finding | None = None
    fired: tuple[str, ...] = ()  # the rules that spoke, barred a choice or reacted


Answer = Callable[[Prompt], int | None]


def making(picks: Picks) -> Answer:
    rest = iter(picks)
    return lambda _: next(rest, None)


def run_step(stage: Stage, start: Position, turns: int, answer: Answer, viewer: int | None = None) -> Passage:
    """`turns` have been played before. The step stops short where `answer` gives None."""
    step = stage.program.steps[start.step]
    knowledge = None if viewer is None else Knowledge(stage, start.step, viewer)
    teller = _Teller(stage, viewer, knowledge)
    passage = Passage(start, start, Move(turns + step.is_turn, step.name, "", (), (), (), (), ()))
    flags: list[Flag] = []
    following = start.step
    for stmt, cells in trace(stage.program, start):
        if knowledge:
            knowledge.follow(stmt, cells)
        match stmt:
            case Mark():
                flags.append(stmt.flag)
                teller.note(stmt.flag)
            case Say():
                teller.hear(stmt, cells)
            case Finish():
                passage.outcome, following = stmt.outcome, stmt.step
            case Choose():
                prompt = Prompt(stage, stmt, dict(cells), knowledge)
                if stmt.menu and stmt.menu.kind == "joint":
                    teller.hold_back()
                if (pick := answer(prompt)) is None:
                    passage.waiting = prompt
                    break
                cells[stmt.pick] = (pick,)
                passage.made.append((prompt, pick))
    passage.end = Position(following, tuple(cells[var] for var in stage.program.fields))
    is_whole = passage.outcome in (Outcome.NEXT, Outcome.END)
    passage.move = replace(
        passage.move,
        situation=str(teller.situation),
        lines=teller.lines(),
        changes=changes(stage.lowered, start, passage.end, partial(can_see, viewer)) if is_whole else (),
        picks=tuple(pick for _, pick in passage.made),
    )
    passage.ending = teller.ending
    passage.hole = teller.hole(flags) if passage.outcome is Outcome.STOP else None
    fired = dict.fromkeys(flag.names[0] for flag in flags if flag.kind == "fired")
    passage.fired = tuple(name for name in fired if stage.spec.rules[name].in_force)
    return passage


def joined(stage: Stage, earlier: Passage, later: Passage) -> Passage:
    """A step that paused for events that wait, and what carried it on, as one."""
    is_whole = later.outcome in (Outcome.NEXT, Outcome.END)
    move = replace(
        earlier.move,
        lines=earlier.move.lines + later.move.lines,
        changes=changes(stage.lowered, earlier.start, later.end) if is_whole else (),
        picks=earlier.move.picks + later.move.picks,
    )
    fired = tuple(dict.fromkeys(earlier.fired + later.fired))
    return replace(later, start=earlier.start, move=move, made=earlier.made + later.made, fired=fired)


class _Teller:
    def __init__(self, stage: Stage, viewer: int | None, knowledge: Knowledge | None) -> None:
        self._stage, self._viewer, self._knowledge = stage, viewer, knowledge
        self.situation: Saying | str = ""
        self.ending = ""
        self._lines: list[tuple[Say, Saying, str]] = []
        self._held_from: int | None = None
        self._holes: dict[Flag, tuple[Say, Saying, dict[str, Saying]]] = {}

    def hold_back(self) -> None:
        """Nothing of a joint move is told until everyone has chosen."""
        if self._held_from is None and self._viewer is not None:
            self._held_from = len(self._lines)

    def hear(self, say: Say, cells: Cells) -> None:
        # An ending is public, and so is what the spec shows, to those it is shown to.
        knowledge = None if say.role == "ending" or say.seen_by else self._knowledge
        saying = Saying(self._stage, say.words, cells, knowledge)
        everyone = range(self._stage.program.players)
        audience = [seat for seat in everyone if not say.seen_by or value_of(say.seen_by[seat], cells)]
        if say.role == "situation":
            self.situation = saying
        elif say.role == "all_chosen":
            self._held_from = None
        elif say.hole:
            voices = {name: Saying(self._stage, words, cells, knowledge) for name, words in say.voices}
            self._holes[say.hole] = say, saying, voices
        elif self._viewer is None or self._viewer in audience:
            names = " and ".join(map(seat_name, audience)) or "nobody"
            self._lines.append((say, saying, f" (Seen only by {names}.)" * (len(audience) < len(everyone))))
        if say.role == "ending":
            self.ending = str(saying)

    def note(self, flag: Flag) -> None:
        if flag.kind == "settled" and flag.names[1] in _EVIDENT_GAPS and hole_of(flag) in self._holes:
            say, question, _ = self._holes[hole_of(flag)]
            if (rule := self._stage.spec.rules[flag.erratum]).in_force:
                self._lines.append((say, question, f" The erratum {rule.name} says: {rule.text}"))

    def lines(self) -> tuple[str, ...]:
        return tuple(
            (shortened(str(saying)) if say.role == "choice" else str(saying)) + aside
            for say, saying, aside in self._lines[: self._held_from]
        )

    def hole(self, flags: list[Flag]) -> Finding:
        flag = next(flag for flag in flags if flag.is_hole)
        (say, question, voices), rules = self._holes[flag], self._stage.spec.rules
        # The step is worth citing only where no rule was running.
        names = [name for name in voices if name in rules] or list(voices)
        cited = (self._stage.cite(name, str(voices[name])) for name in names)
        settlers = {one.erratum for one in flags if one.kind == "settled" and hole_of(one) == flag}
        return Finding(
            finding_id(flag),
            "gap" if flag.kind == "gap" else "conflict",
            str(question),
            tuple(filter(None, cited)),
            note=f"It arises at {say.place}." if say.place and flag.kind == "gap" else "",
            settled_by=tuple(rules[name].cite() for name in sorted(settlers) if not rules[name].in_force),
        )
