"""Everything that lowering has to keep track of while it walks a spec."""

from __future__ import annotations

import ast
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import combinations
from typing import TYPE_CHECKING, Any, NamedTuple

from ruleslawyer.errors import Place, SpecError
from ruleslawyer.ir.expr import Expr, Var, all_of
from ruleslawyer.ir.program import Flag, Label, Mark, Measure, Say, Stmt, Symmetry
from ruleslawyer.language.source import Source
from ruleslawyer.lowering.chains import Chains, Watch
from ruleslawyer.lowering.emitter import Emitter, Exit
from ruleslawyer.lowering.merging import remake
from ruleslawyer.lowering.spec import Claim, Declared, Example, Rule, Spec
from ruleslawyer.lowering.values import Value

if TYPE_CHECKING:
    from ruleslawyer.lowering.activities import Activity
    from ruleslawyer.lowering.classes import RecordClass
    from ruleslawyer.lowering.fields import Field
    from ruleslawyer.lowering.state import Row, SeatClass

_MOST_WORK = 1_000_000


class ConditionRefused(Exception):
    """The condition that was read from a claim cannot be lowered, though the claim itself may be."""


class NeedsOrder(Exception):
    """The pile turns out to have known places, so lowering must start again with that in mind."""


@dataclass(frozen=True)
class Purpose:
    """What a program is for."""

    claims: tuple[Claim, ...] = ()
    examples: tuple[Example, ...] = ()
    policy: str | None = None  # weigh choices by this policy, and give out the measures' rewards
    strict: bool = False  # play stops at every open hole
    precedence: bool = False  # raise a flag where one rule gives way to another
    fold: bool = False  # a free choice of where a card goes in a face-down pile becomes a shuffle
    playing: str | None = None  # give each choice a menu, with the weights of this policy
    balance: bool = False  # with a policy: also give out the rewards behind the balance figures
    slip_chance: Fraction = Fraction(0)  # with a fixed policy: the chance that a choice is made at random

    @property
    def is_strategic(self) -> bool:
        """Whether it matters who makes a choice, and knowing what."""
        return self.policy in ("best", "no-roles") or any(claim.kind == "can_force" for claim in self.claims)


class Tripwire(NamedTuple):
    """`tripped` is set by any write to a seat for which `armed` holds."""

    watch: Watch
    armed: list[Expr]
    tripped: Var
    has_waited: bool = False  # it came through the queue, with an event


@dataclass(eq=False)
class Pause:
    """A place where a step runs `body` for as long as `test` holds. Until then it is a block with `label`."""

    label: Label
    test: Expr
    body: list[Stmt]
    blame: Expr


@dataclass(frozen=True)
class Mode:
    """What the code being lowered may do, and on whose behalf. It is replaced for the length of a call."""

    top_level: bool = False  # there is no position yet
    declaring: bool = False  # the file is being read, and may still add to the spec
    read_only: str = ""  # what is being lowered, if it may not change the position
    within: tuple[Declared, ...] = ()  # the step, then the rules, outermost first
    events: tuple[RecordClass, ...] = ()  # the announced events that rules are reacting to
    activities: tuple[Activity, ...] = ()
    holed: Activity | None = None  # in a reaction to a built-in hole: what ran into the hole
    reorderings: int = 0  # how many enclosing events may run their reactions in another order
    probe: Rule | None = None  # the erratum for which we look at what would happen without it
    opening_only: bool = False  # the probe ends at the first decision
    bail: Exit | None = None  # for onlookers: where to go instead of running into a hole
    any_order: bool = False  # symmetry does not matter here: set-up, or words
    among_seats: bool = False  # inside a loop whose order is that of the seats
    tripwires: tuple[Tripwire, ...] = ()
    ending: Value | None = None  # for claims and measures: how the game has ended, or NONE
    earlier: bool = False  # read the position as the step began
    viewer: Expr | None = None  # in a policy: the seat that must be able to see what is read
    loop: tuple[Exit, Exit] | None = None  # where break and continue go
    returns: Exit | None = None
    calls: int = 0


@dataclass
class StepState:
    """What is known about the step being lowered."""

    is_setup: bool = False
    next_step: Var | None = None
    successors: set[int] = field(default_factory=set)
    after_joint: bool = False
    snapshot: dict[Var, list[Var]] = field(default_factory=dict)
    blame: Var | None = None  # which rule has put the first decider out
    decider: Var | None = None
    has_decided: Var | None = None
    queued: int = 0  # in how many places, since the last pause, an event may have been left waiting
    pauses: list[Pause] = field(default_factory=list)


class Context:
    def __init__(
        self,
        spec: Spec,
        purpose: Purpose,
        ordered_piles: frozenset[str] = frozenset(),
        chains: Chains | None = None,
    ) -> None:
        self.spec, self.purpose, self.ordered_piles = spec, purpose, ordered_piles
        self.chains, self.chains_seen = chains or Chains(), Chains()
        self.out = Emitter()
        self.mode = Mode()
        self.step = StepState()
        self.symmetry = Symmetry.ANY
        self.fields: dict[tuple[object, str], Field] = {}
        self.journal: list[tuple[Var, Expr]] = []  # every write to the position, in the order lowered
        self.replaced: list[Row] = []  # the lists that have been assigned as a whole, in the order lowered
        self.earlier_reads = 0
        self.folded_piles: set[str] = set()
        self.late_draws: dict[str, set[Var]] = {}  # for each pile, the draws that follow a first decision
        self.measures: dict[str, Measure] = {}
        self.blamed: list[str] = []  # the rules that can put a player out
        self.can_fire: set[Rule] = set()
        self.switched_off: set[Rule] = set()
        self.words_compared = 0
        self.givers: dict[str, list[str]] = {}  # for each status, the rules that give it
        self.status_holes: list[tuple[str, Say]] = []
        self.assigning = ""  # at the top level, the name that the current statement defines
        self.at: tuple[Source, ast.AST] = (spec.source, spec.source.tree)
        self._work = 0

    @property
    def players(self) -> int:
        if not self.spec.players:
            raise SpecError(
                "E301", "the number of players is not known yet", "Start the spec with game(...)."
            )
        return self.spec.players

    @property
    def place(self) -> Place:
        return self.at[0].place(self.at[1])

    @contextmanager
    def using(self, **changes: Any) -> Iterator[None]:
        outer, self.mode = self.mode, replace(self.mode, **changes)
        try:
            yield
        finally:
            self.mode = outer

    @property
    def spent(self) -> tuple[int, int]:
        """The work so far, and the operations."""
        return self._work, self.out.nodes

    def expect(self, work: int, nodes: int) -> None:
        """Refuses the spec now, if this much more would be too much."""
        with self.uncounted():
            self.out.charge(nodes)
            self.work(work)

    @contextmanager
    def uncounted(self) -> Iterator[None]:
        """For what must not bring a spec closer to its limits, such as code that we add ourselves."""
        counts = self.spent
        yield
        self._work, self.out.nodes = counts

    def work(self, amount: int = 1) -> None:
        self._work += amount
        if self._work > _MOST_WORK:
            hint = "Loops and helpers are written out in full. Split the work over several steps."
            raise SpecError("E405", "the rules take too long to unfold", hint)

    def read(self, what: str, lower: Callable[[], Value]) -> Value:
        """Lowers code that may only look at the position, and keeps its result safe from later changes."""
        with self.using(read_only=what):
            value = lower()
        return value if self.mode.read_only else remake(value, self.out.pin)

    def must_be_declaring(self, word: str) -> None:
        if not self.mode.declaring or self.mode.calls:
            raise SpecError("E207", f"{word}() belongs at the top level of the file")

    @property
    def seats(self) -> SeatClass:
        if not self.spec.seat:
            raise SpecError("E301", "the spec has no players", "Add 'class Player(Seat): ...'.")
        return self.spec.seat

    def must_be_in_play(self, what: str) -> None:
        if self.mode.top_level:
            raise SpecError("E207", f"{what} has no meaning outside a step, a rule or a claim")

    def must_be_able_to(self, what: str) -> None:
        self.must_be_in_play(f"to {what}")
        if self.mode.read_only:
            hint = "Only steps and rules on events change the position."
            raise SpecError("E207", f"{self.mode.read_only} may only look, and so cannot {what}", hint)

    def limit_symmetry(self, symmetry: Symmetry) -> None:
        if not self.mode.any_order:
            self.symmetry = min(self.symmetry, symmetry)

    def mark(self, flag: Flag) -> None:
        """Raises a flag, unless this is not real play."""
        if not self.mode.probe and not self.mode.bail:
            self.out.emit(Mark(flag))

    def note_yielding(self, rule: Rule, to: Rule, where: Expr, by: Rule | None = None) -> None:
        """Both rules apply here, and the first gives way to the second, or both do to a third."""
        if self.purpose.precedence and rule.in_force and to.in_force:
            self.out.when(
                where, lambda: self.mark(Flag("yields", (rule.name, to.name), by.name if by else ""))
            )

    def note_both_yielding(self, applying: dict[Rule, Expr]) -> None:
        for a, b in combinations(applying if self.purpose.precedence else (), 2):
            for third in applying:
                if third in a.overridden_by & b.overridden_by and third.in_force:
                    self.note_yielding(a, b, all_of(applying[rule] for rule in (a, b, third)), third)

    def note_firing(self, rule: Rule, fires: Expr, words_compared_before: int) -> None:
        """Raises the rule's flag where it fires, and notes whether a setting has switched it off."""
        if fires.high:
            self.can_fire.add(rule)
            self.out.when(fires, lambda: self.mark(Flag("fired", (rule.name,))))
        elif self.words_compared > words_compared_before:
            self.switched_off.add(rule)
