"""Statements, steps and whole programs."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, IntEnum
from typing import Literal, NamedTuple

from ruleslawyer.errors import Place
from ruleslawyer.ir.expr import TRUE, ZERO, Expr, Var, load

MOST_SUCCESSORS = 10**6
MOST_STATE_BITS = 1024
MOST_BLAMED = 12


class Flag(NamedTuple):
    """Something that a play can bring about. A search finds the shortest play to each.

    | kind | raised when |
    |---|---|
    | gap, conflict, trap | the rules in force have this fault; `names` make its id |
    | settled | the printed rules have the hole `names` (its kind first), which `erratum` settles |
    | yields | two rules both apply, and the first of `names` gives way to the second as printed |
    | fired | the rule speaks, bars a choice or reacts |
    | broken, met | a claim or an example turns out false, or true |
    | unjudged | a claim or an example cannot be worked out in this position |
    | stopped | play cannot go on |
    | cut_short | a path ends inside a loop over seats, so their order may decide which hole it meets |
    | surprise | something that the explorer took a chance on, named in `names`, turns out otherwise |
    | assumed | play goes on by the ruling of an erratum that is left out |
    """

    kind: Literal[
        "gap", "conflict", "trap", "settled", "yields", "fired", "broken", "met", "unjudged",
        "stopped", "cut_short", "surprise", "assumed",
    ]  # fmt: skip
    names: tuple[str, ...] = ()
    erratum: str = ""

    @property
    def is_hole(self) -> bool:
        return self.kind in ("gap", "conflict")


class Piece(NamedTuple):
    """Part of a sentence: fixed words, a number, or the label of a number. Left out unless `when`."""

    content: str | Expr
    labels: Mapping[int, str] | None = None
    when: Expr = TRUE

    def read(self, value_of: Callable[[Expr], int]) -> str:
        if not value_of(self.when):
            return ""
        if isinstance(self.content, str):
            return self.content
        value = value_of(self.content)
        return self.labels[value] if self.labels else str(value)


Words = tuple[Piece, ...]


class Outcome(IntEnum):
    NEXT = 0  # play goes on
    END = 1  # the game is over
    STOP = 2  # a fault leaves no way to go on
    DROP = 3  # a look at what the printed rule would do is over; no real play comes here


class Symmetry(IntEnum):
    """The relabellings of seats that change nothing."""

    NONE = 0
    ROTATION = 1
    ANY = 2


class Picker(Enum):
    PLAYER = "player"
    CHANCE = "chance"
    RULING = "ruling"  # one way for each side of an open conflict
    PROBE = "probe"  # 0 is real play, and 1 looks at what the printed rule would do


@dataclass(eq=False, slots=True)
class Set:
    var: Var
    index: Expr
    value: Expr


@dataclass(eq=False, slots=True)
class If:
    test: Expr
    then: list["Stmt"]
    otherwise: list["Stmt"] = field(default_factory=list)


class Label:
    """Names a Block for the Leave statements inside it."""


class Tally(NamedTuple):
    """Says that a block only folds a value into one cell, by an operation whose order does not matter."""

    var: Var
    cell: Expr
    operation: str


@dataclass(eq=False, slots=True)
class Block:
    body: list["Stmt"]
    label: Label | None = None
    tally: Tally | None = None


@dataclass(eq=False, slots=True)
class Leave:
    label: Label


@dataclass(eq=False, slots=True)
class Each:
    """Bodies run one after another, in an order that the rules do not mean to matter."""

    bodies: list[list["Stmt"]]
    by_seat: bool = False  # body k is that of seat k
    joint: bool = False  # the bodies are the parts of one simultaneous move


class Option(NamedTuple):
    words: Words
    values: tuple[tuple[str, Words], ...]  # what is chosen, by name
    pick: int | None  # None if no position allows it
    there: Expr = TRUE  # whether it is among the options at all
    barred_by: tuple[tuple[str, Expr], ...] = ()  # each rule, and whether it bars the option
    liking: Expr | None = None  # a policy's weight
    shown: tuple[Expr, ...] = ()  # what the chooser learns by being offered it


@dataclass(eq=False, slots=True)
class Menu:
    """A choice in words, for someone who plays. It changes nothing."""

    kind: Literal["decision", "joint", "place", "draw", "roll"]
    name: str
    options: tuple[Option, ...]
    seat: Expr | None = None  # None for chance
    cards: tuple[tuple[str, Words], ...] = ()  # the given things that are also options, by name
    given: tuple[Expr, ...] = ()  # the fields that are not chosen
    chosen: list[Var] = field(default_factory=list)  # where what was chosen is kept afterwards


@dataclass(eq=False, slots=True)
class Choose:
    """Sets `pick` to the index of a positive weight. There is always one.

    `blame` is given on the first decision of a step. If it is above 0 at the end of every line of play
    from here, the decider is trapped, and its bits say by which of the program's `blamed` rules.
    """

    pick: Var
    weights: tuple[Expr, ...]
    picker: Picker
    blame: Var | None = None
    menu: Menu | None = None
    seat: Expr | None = None  # who chooses, in a program for which that matters


@dataclass(eq=False, slots=True)
class Mark:
    flag: Flag


@dataclass(eq=False, slots=True)
class Say:
    """Words for the story of a play. They change nothing."""

    role: Literal["situation", "choice", "event", "hole", "ending", "all_chosen"]
    words: Words
    seat: Expr | None = None  # who chooses
    seen_by: tuple[Expr, ...] | None = None  # for each seat; None if everyone sees it
    hole: Flag | None = None
    voices: tuple[tuple[str, Words], ...] = ()  # the rules involved in a hole, each with its answer
    place: Place | None = None


@dataclass(eq=False, slots=True)
class Reward:
    measure: int
    amount: Expr


class Result(NamedTuple):
    wins: tuple[Expr, ...]  # for each seat
    payoffs: tuple[Expr, ...]
    how: Expr  # -1 where the ending does not say


@dataclass(eq=False, slots=True)
class Finish:
    outcome: Outcome
    step: int = 0  # the step that follows a NEXT
    blame: Expr = ZERO
    result: Result | None = None  # of an END. Slicing does not keep what only this reads.


Stmt = Set | If | Block | Leave | Each | Choose | Mark | Say | Reward | Finish


@dataclass(frozen=True)
class Step:
    name: str
    body: list[Stmt]
    is_turn: bool
    seats_done: int = 0  # above 0 in a part-made joint move


@dataclass(frozen=True)
class Measure:
    """The mean of the rewards of one play, divided by `scale`."""

    name: str
    text: str
    scale: int
    low: int  # the bounds of one reward
    high: int
    once: bool  # given at the end of a game, and not for each event
    is_chance: bool


@dataclass(frozen=True)
class Program:
    """Step 0 sets the game up, from a position in which every cell is at its lowest."""

    players: int
    fields: tuple[Var, ...]
    steps: tuple[Step, ...]
    symmetry: Symmetry = Symmetry.NONE
    measures: tuple[Measure, ...] = ()
    symbols: tuple[Var, ...] = ()  # fields that stand for parameters: they start anywhere and never change
    facts: tuple[Expr, ...] = ()  # true in every position after set-up, because each write is checked
    invariants: Mapping[str, list[Stmt]] = field(default_factory=dict)  # claims, judged on one position
    blamed: tuple[str, ...] = ()

    def trap(self, blame: int) -> Flag:
        return Flag("trap", tuple(sorted(name for bit, name in enumerate(self.blamed) if blame >> bit & 1)))

    def start(self) -> "Position":
        return Position(0, tuple((var.low,) * var.size for var in self.fields))

    def flags(self) -> list[Flag]:
        marks = (stmt for step in self.steps for stmt in walk(step.body) if isinstance(stmt, Mark))
        return list(dict.fromkeys(mark.flag for mark in marks))


class Position(NamedTuple):
    step: int
    cells: tuple[tuple[int, ...], ...]  # for each field of the program


Picks = tuple[int, ...]
Route = tuple[Picks, ...]
"""A play as the engines give it: the picks made in each step, set-up first."""


def children(stmt: Stmt) -> list[list[Stmt]]:
    match stmt:
        case If():
            return [stmt.then, stmt.otherwise]
        case Block():
            return [stmt.body]
        case Each():
            return stmt.bodies
    return []


def walk(body: list[Stmt]) -> Iterator[Stmt]:
    """Every statement at any depth, in the order written."""
    pending = body[::-1]
    while pending:
        stmt = pending.pop()
        yield stmt
        for child in reversed(children(stmt)):
            pending += reversed(child)


def probe_tests(program: Program) -> set[Expr]:
    """The tests of the If statements that hold the probes."""
    statements = (stmt for step in program.steps for stmt in walk(step.body))
    return {
        load(stmt.pick) for stmt in statements if isinstance(stmt, Choose) and stmt.picker is Picker.PROBE
    }


def rewritten(body: list[Stmt], change: Callable[[Stmt], list[Stmt]]) -> list[Stmt]:
    """A copy with `change` applied to every statement, innermost first."""
    result: list[Stmt] = []
    for stmt in body:
        match stmt:
            case If():
                stmt = If(stmt.test, rewritten(stmt.then, change), rewritten(stmt.otherwise, change))
            case Block():
                stmt = replace(stmt, body=rewritten(stmt.body, change))
            case Each():
                stmt = replace(stmt, bodies=[rewritten(part, change) for part in stmt.bodies])
        result += change(stmt)
        if result and isinstance(result[-1], Finish | Leave):
            break
    return result


def changed(program: Program, change: Callable[[Stmt], list[Stmt]]) -> Program:
    steps = tuple(replace(step, body=rewritten(step.body, change)) for step in program.steps)
    return replace(program, steps=steps)


def operands(stmt: Stmt) -> tuple[Expr, ...]:
    """The expressions that decide what the statement itself does."""
    match stmt:
        case Set():
            return stmt.index, stmt.value
        case If():
            return (stmt.test,)
        case Choose():
            return (*stmt.weights, stmt.seat) if stmt.seat else stmt.weights
        case Reward():
            return (stmt.amount,)
        case Finish():
            return (stmt.blame,)
    return ()
