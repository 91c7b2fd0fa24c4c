"""What a run found out. Plain data, shared by the Python API and every report."""

from dataclasses import dataclass, field
from fractions import Fraction
from typing import Literal

Verdict = Literal["proved", "refuted", "unknown"]
FindingKind = Literal["gap", "conflict", "components", "example", "endless", "dead", "trap"]


_SEAT_NAMES = ("Ann", "Bob", "Cy", "Di", "Ed", "Flo", "Gus", "Hal")


def seat_name(seat: int) -> str:
    return _SEAT_NAMES[seat] if seat < len(_SEAT_NAMES) else f"Player {seat + 1}"


def counted(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


@dataclass(frozen=True)
class Citation:
    """A rule, an erratum or a printed example, and what it says in the case at hand."""

    name: str
    text: str
    source: str
    file: str
    line: int
    answer: str = ""


@dataclass(frozen=True)
class Move:
    """One step of a play. `turn` is the number of turns so far, so set-up has 0."""

    turn: int
    step: str
    situation: str
    lines: tuple[str, ...]
    changes: tuple[str, ...]
    choices: tuple[tuple[str, str], ...]  # who chose, and what
    passes: tuple[str, ...]  # the ids of open holes that play goes past here
    picks: tuple[int, ...]
    table: tuple[
        tuple[str, str, str], ...
    ] = ()  # the position after it (before, at a hole): owner, field, value


@dataclass(frozen=True)
class Play:
    """A play that the interpreter has replayed."""

    moves: tuple[Move, ...]
    players: int
    shortest: bool = False
    repeats_from: int | None = None  # the index of the first move of a loop

    @property
    def turns(self) -> int:
        return self.moves[-1].turn if self.moves else 0


@dataclass(frozen=True)
class Finding:
    id: str
    kind: FindingKind
    title: str
    rules: tuple[Citation, ...]
    play: Play | None = None
    note: str = ""
    settled_by: tuple[Citation, ...] = ()
    accepted: str | None = None  # the reason given in the claims file

    @property
    def turns(self) -> int | None:
        return self.play.turns if self.play else None


@dataclass(frozen=True)
class Strategy:
    """A way to play, in the game's words: some sentences, a table, or both."""

    title: str
    lines: tuple[str, ...] = ()
    table: tuple[tuple[str, ...], ...] = ()  # the headings, then the rows
    checked: str = ""  # how it was replayed


@dataclass(frozen=True)
class Check:
    id: str
    text: str
    verdict: Verdict
    expected: Verdict
    engines: tuple[str, ...]
    detail: str
    play: Play | None = None
    role: Literal["example", "plan", "longest"] = "example"  # what the play is
    strategy: Strategy | None = None
    is_vacuous: bool = False  # it holds only because its condition never arises


@dataclass(frozen=True)
class Value:
    """A measure. Where a hole or a limit leaves some plays undecided, `low` and `high` differ."""

    text: str
    low: float
    high: float
    exact: Fraction | None = None
    is_chance: bool = False
    estimate: float | None = None  # the mean of a simulation; `low` and `high` are then a confidence interval

    @property
    def value(self) -> float | None:
        """The value, or None where the bounds are too far apart to name one."""
        if self.estimate is not None:
            return self.estimate
        if self.exact is not None:
            return float(self.exact)
        if self.high - self.low <= 1e-10 * max(abs(self.low), abs(self.high)) < float("inf"):
            return (self.low + self.high) / 2
        return None


@dataclass(frozen=True)
class Slips:
    """How many slips the team always survives."""

    most: int | None  # None if it cannot be sure of a win even without a slip
    is_tight: bool  # one more beats it; otherwise no more were tried
    play: Play | None = None  # the play that beats one more


@dataclass(frozen=True)
class Chart:
    """Figures that are compared with each other, and drawn as bars."""

    name: str
    title: str
    bars: dict[str, Value]


@dataclass(frozen=True)
class Rung:
    """What a team can count on, given how well it plays together."""

    name: str
    answer: str
    win: Value | None = None


@dataclass(frozen=True)
class Stats:
    states: int = 0
    transitions: int = 0
    complete: bool = False
    turns_covered: int = 0
    longest: int | None = None
    symmetry: str = "none"
    engine: str = "explore"
    positions: int | None = None  # as a player would count them: finished ones too, and without symmetry
    samples: int | None = None  # the games played, in a simulation
    seed: int | None = None


@dataclass(frozen=True)
class Setting:
    name: str
    kind: Literal["parameter", "reading"]
    text: str
    value: int | str
    default: int | str
    values: dict[str, str]  # each word that it may be, with its meaning; empty for a number


@dataclass(frozen=True)
class Game:
    name: str
    title: str
    text: str
    file: str
    players: tuple[int, ...]
    turn: str  # the game's word for a turn
    settings: tuple[Setting, ...]
    errata: tuple[Citation, ...]
    assumptions: tuple[str, ...]
    policies: tuple[str, ...]


@dataclass(frozen=True)
class RuleUse:
    rule: Citation
    is_erratum: bool
    fires: Literal["yes", "no", "unknown", "switched off", "left out"]
    turns: int | None = None  # of the shortest play in which it fires


@dataclass(frozen=True)
class Cell:
    """Whether two rules can clash."""

    rules: tuple[str, str]
    status: Literal["independent", "settled", "clashes", "unknown"]
    shown_by: str = ""  # "form" where the two are never about the same thing, or else an engine
    settled_by: tuple[str, ...] = ()
    play: Play | None = None
    question: str = ""


@dataclass(frozen=True)
class Matrix:
    rules: tuple[Citation, ...]
    cells: tuple[Cell, ...]
    invariants: tuple[str, ...]  # the claims that Z3 proved by induction, and then relied on
    groups: tuple[tuple[str, ...], ...]  # rules that meet each other, directly or through others
    precedence: tuple[tuple[str, str], ...]  # the first gives way to, or goes after, the second


@dataclass(frozen=True)
class Ruling:
    """How much an erratum matters, or one other value of a reading."""

    name: str
    kind: Literal["erratum", "reading"]
    text: str
    matters: Literal["yes", "no", "unknown"]  # the erratum is needed, or the values part, on some play
    value: str | None = None
    detail: str = ""
    play: Play | None = None
    other_move: Move | None = None  # how the play's last move goes under `value`
    frequency: Value | None = None  # the chance that a game needs the erratum
    measures: dict[str, Value] = field(default_factory=dict)  # under `value`
    shifts: dict[str, float] = field(default_factory=dict)  # from the value in force to `value`
    weight: float | None = None  # the frequency, or the largest shift in a chance of winning


@dataclass(frozen=True)
class Report:
    command: str
    game: Game
    players: int
    left_out: tuple[str, ...]
    stats: Stats
    findings: tuple[Finding, ...] = ()
    settled: tuple[Finding, ...] = ()  # holes in the printed rules that the errata in force settle
    checks: tuple[Check, ...] = ()
    policy: str | None = None
    measures: dict[str, Value] = field(default_factory=dict)
    parts: dict[str, dict[str, Value]] = field(default_factory=dict)  # the measures of each part alone
    open_hands: bool = False  # the measures are for players who see what is hidden
    strategy: Strategy | None = None
    slips: Slips | None = None
    charts: tuple[Chart, ...] = ()
    ladder: tuple[Rung, ...] = ()
    rules: tuple[RuleUse, ...] = ()
    matrix: Matrix | None = None
    rulings: tuple[Ruling, ...] = ()
    notes: tuple[str, ...] = ()
    unknowns: tuple[str, ...] = ()  # what was left undecided, and why

    @property
    def settings(self) -> dict[str, int | str]:
        return {setting.name: setting.value for setting in self.game.settings}

    @property
    def exit_code(self) -> int:
        if any(finding.accepted is None for finding in self.findings):
            return 1
        surprises = {check.verdict for check in self.checks if check.verdict != check.expected}
        if surprises - {"unknown"}:
            return 1
        return 3 if surprises or self.unknowns else 0
