"""Lowers a small spec, and plays it on the interpreter."""

import textwrap
from collections import Counter

from helpers import with_imports
from ruleslawyer.interpreter.machine import paths
from ruleslawyer.ir.program import Outcome
from ruleslawyer.language.source import parse_source
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.lowering.loader import load
from ruleslawyer.lowering.spec import Choices
from ruleslawyer.lowering.steps import lower

HEAD = """\
PLAYERS = game("Toy", players=(3, 4))
class Card(Kind):
    level: int
    copies: int = 1
A, B, C = Card("A", 1), Card("B", 2), Card("C", 3, copies=2)
class Player(Seat):
    coins: int = count(upto=9, start=1)
    held: Hand[Card] = hand()
    safe: bool = status(until=TurnComes)
class Board(Table):
    n: int = count(least=-20, upto=20, start=0)
    m: int = count(upto=3)
    who: Player | None = None
    cells: list[int] = [count(upto=9, start=at) for at in (1, 2, 3)]
    deck: Pile[Card] = pile(full=True)
    spare: Pile[Card] = pile(face_up=True)
table = Board()
class Ping(Event): ...
class Size(Question[int]): ...
class Pick(Decision):
    player: Player
    n: int = among(range(3))
"""


def toy(body="pass", rest=""):
    """The toy game with this body for its one step, and then the rest."""
    step = textwrap.indent(textwrap.dedent(body).strip("\n"), "    ")
    return f"{HEAD}@step\ndef turn() -> None:\n{step}\n{textwrap.dedent(rest).strip()}\n"


def loaded(text, claims="", **choices):
    claims = claims and "from toy import A, B, C, Player, table\n" + textwrap.dedent(claims).strip()
    claims_source = parse_source(with_imports(claims), "toy_claims.py") if claims else None
    return load(parse_source(with_imports(text), "toy.py"), claims_source, Choices(**choices))


def lowered(text, claims="", policy=None, fold=False, **choices):
    spec = loaded(text, claims, **choices)
    return lower(spec, Purpose(tuple(spec.claims), tuple(spec.examples), policy, fold=fold)).program


def flag_id(flag):
    return f"{flag.kind}:{'+'.join(flag.names)}" + (f" by {flag.erratum}" if flag.erratum else "")


class Played:
    """Every way through set-up and the first steps."""

    def __init__(self, text, claims="", *, steps=1, **options):
        self.program = lowered(text, claims, **options)
        self.flags, self.ends = set(), []
        going = [(self.program.start(), 1)]
        for _ in range(steps + 1):
            found = [(path, chance * path.chance) for at, chance in going for path in paths(self.program, at)]
            self.flags |= {flag for path, _ in found for flag in path.flags}
            self.ends += [(path, chance) for path, chance in found if path.outcome is Outcome.END]
            going = [(path.position, chance) for path, chance in found if path.outcome is Outcome.NEXT]
        self.last = [path for path, _ in found]
        self._results = going + [(path.position, chance) for path, chance in self.ends]

    def raised(self, *kinds):
        return {flag_id(flag) for flag in self.flags if flag.kind in kinds}

    @property
    def holes(self):
        return self.raised("gap", "conflict")

    @property
    def settled(self):
        return self.raised("settled")

    def odds(self, name):
        """The chance of each value of a field, where play has not stopped."""
        at = [var.name.rpartition(".")[2] for var in self.program.fields].index(name)
        chances = Counter()
        for position, chance in self._results:
            cells = position.cells[at]
            chances[cells if len(cells) > 1 else cells[0]] += chance
        return dict(chances)

    def values(self, name):
        return set(self.odds(name))
