"""A spec once its top level has been read: what it declares, under one choice of settings."""

from __future__ import annotations

import ast
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Literal

from ruleslawyer.errors import Place, SpecError
from ruleslawyer.ir.expr import Var
from ruleslawyer.ir.program import Symmetry
from ruleslawyer.language.source import Source
from ruleslawyer.lowering.values import Unusable, Value
from ruleslawyer.results import Citation, Setting, Verdict

if TYPE_CHECKING:
    from ruleslawyer.lowering.state import SeatClass, TableClass
    from ruleslawyer.lowering.statements import Function


def plain_name(name: str) -> str:
    """Names that users type ignore case, and '-', '_' and space are alike."""
    return "_".join(
        unicodedata.normalize("NFKC", name).casefold().replace("-", " ").replace("_", " ").split()
    )


@dataclass(frozen=True)
class Choices:
    """What the user asked for. Names are as typed."""

    players: int | None = None
    settings: Mapping[str, int | str] = field(default_factory=dict)
    without: tuple[str, ...] = ()
    as_printed: bool = False
    symbolic: Mapping[str, int] = field(default_factory=dict)  # parameters left open, each with its top


@dataclass
class Scope:
    names: dict[str, Value]
    source: Source
    parent: Scope | None = None
    own: frozenset[str] = frozenset()  # as in Python, a name that a function sets is never looked up outside
    code: ast.AST | None = None  # the function or the file that these names belong to

    def child(self, names: Mapping[str, Value]) -> Scope:
        return Scope(dict(names), self.source, self)

    def visible(self) -> list[str]:
        return [*self.names, *(self.parent.visible() if self.parent else ())]

    def find(self, name: str) -> Value | None:
        scope: Scope | None = self
        while scope and name not in scope.names:
            if name in scope.own:
                raise SpecError("E202", f"'{name}' is used before it has a value")
            scope = scope.parent
        value = scope.names[name] if scope else None
        if isinstance(value, Unusable):
            raise SpecError("E202", f"'{name}' cannot be used here: {value.why}")
        return value


@dataclass(eq=False)
class Declared(Value):
    """A decorated top-level function."""

    function: Function

    def __post_init__(self) -> None:
        node = self.function.node
        assert isinstance(node, ast.FunctionDef)
        self.name = node.name
        self.text = " ".join((ast.get_docstring(node) or "").split())
        self.place: Place = self.function.scope.source.place(node)
        self.takes: list[Value] = []  # the classes of its arguments

    def describe(self) -> str:
        return f"the {type(self).__name__.lower()} {self.name}"

    @property
    def subject(self) -> Value | None:
        return self.takes[0] if self.takes else None

    def cite(self, answer: str = "") -> Citation:
        return Citation(self.name, self.text, "", self.place.file, self.place.line, answer)


@dataclass(eq=False)
class Sourced(Declared):
    source: str  # where the rulebook says it

    def cite(self, answer: str = "") -> Citation:
        return Citation(self.name, self.text, self.source, self.place.file, self.place.line, answer)


@dataclass(eq=False)
class Rule(Sourced):
    is_erratum: bool
    applies: bool  # False where `when=` switches it off
    in_force: bool  # False for an erratum that is left out
    overrides_names: tuple[str, ...]
    after_names: tuple[str, ...]
    order_names: tuple[str, ...] = ()  # for an erratum: the reactions that it puts in this order
    overridden_by: set[Rule] = field(default_factory=set)  # directly or not
    follows: set[Rule] = field(default_factory=set)  # reactions that go first, directly or not

    @property
    def is_shield(self) -> bool:
        return len(self.takes) == 2


@dataclass(eq=False)
class Phase(Declared):
    is_turn: bool

    def describe(self) -> str:
        return f"the step {self.name}"


@dataclass(eq=False)
class Example(Sourced):
    players: int | None


@dataclass(eq=False)
class Policy(Declared):
    policy: str


@dataclass(eq=False)
class Claim(Declared):
    kind: Literal["always", "possible", "can_force", "ends_within", "policy_wins", "probability"]
    expected: Verdict
    at_end: bool = False
    by_induction: bool = False
    for_every: Mapping[str, int] = field(default_factory=dict)
    side: frozenset[int] = frozenset()  # for can_force
    open_hands: bool = False  # for can_force: the side may look at what is hidden
    slips: int = 0  # for can_force
    policy: str = "random"  # for policy_wins and probability: one name, or one for each seat with commas
    at_least: Fraction = Fraction(0)  # for probability
    at_most: Fraction = Fraction(1)
    is_condition: bool = False  # it is not the user's, but says where the condition of another arises
    turns: int | None = None  # for ends_within; None asks only that play ends


@dataclass(eq=False)
class Component(Value):
    source: str
    box: int
    needed: int | None  # None while it depends on a parameter that is left open
    exact: bool
    place: Place
    name: str = ""


@dataclass
class Spec:
    source: Source
    choices: Choices
    title: str = ""
    text: str = ""
    player_counts: tuple[int, ...] = ()
    players: int = 0
    turn_word: str = "turn"
    typical: str = "random"
    most_waiting: int = 8  # how many events the queue holds
    looping: frozenset[str] | None = None  # the events that wait without saying so, once that is known
    parts: str | None = None  # the setting whose other values are parts of the whole game
    settings: dict[str, Setting] = field(default_factory=dict)
    ranges: dict[str, range] = field(default_factory=dict)  # the values that each parameter may take
    symbols: list[Var] = field(default_factory=list)
    assumptions: list[str] = field(default_factory=list)
    components: list[Component] = field(default_factory=list)
    seat: SeatClass | None = None
    tables: list[TableClass] = field(default_factory=list)
    rules: dict[str, Rule] = field(default_factory=dict)
    setup: Declared | None = None
    situation: Declared | None = None
    phases: list[Phase] = field(default_factory=list)
    examples: list[Example] = field(default_factory=list)
    policies: list[Policy] = field(default_factory=list)
    measures: list[Declared] = field(default_factory=list)
    claims: list[Claim] = field(default_factory=list)
    memories: list[Declared] = field(default_factory=list)
    accepted: dict[str, str] = field(default_factory=dict)
    words_used: set[str] = field(default_factory=set)  # what is imported from the language
    symmetry: Symmetry = Symmetry.ANY  # as far as the top level allows

    def rules_on(self, subject: Value | None) -> list[Rule]:
        """The rules that apply to a decision, question or event, or with None, to the end of the game."""
        return [rule for rule in self.rules.values() if rule.subject is subject and rule.applies]

    @cached_property
    def methods_used(self) -> set[str]:
        return {node.attr for node in ast.walk(self.source.tree) if isinstance(node, ast.Attribute)}

    @property
    def errata(self) -> list[Rule]:
        return [rule for rule in self.rules.values() if rule.is_erratum]

    @property
    def policy_names(self) -> list[str]:
        return list(dict.fromkeys(["random", *(policy.policy for policy in self.policies)]))
