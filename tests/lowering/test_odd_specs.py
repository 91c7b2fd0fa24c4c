"""However odd a spec is, it is either refused with a place, or gives a program that runs."""

from itertools import islice
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from helpers import WORDS
from lowering.sandbox import lowered, toy
from ruleslawyer.errors import SpecError
from ruleslawyer.interpreter.machine import paths, replay
from ruleslawyer.ir.program import Outcome
from ruleslawyer.lowering.loader import _FOR_CLAIMS, _FOR_SPECS
from ruleslawyer.lowering.vocabulary import PYTHON

ATOMS = [
    "0", "1", "-1", "99", "True", "None", "'a'", "[]", "{}", "[[]]", "[None]", "(1, A)", "{1: 2}", "table",
    "table.n", "table.m", "table.who", "table.cells", "table.deck", "table.spare", "mover()", "mover().held",
    "mover().safe", "Player", "Player.all()", "Card", "Card.all()", "A", "Board", "Ping", "Ping()", "Size()",
    "Pick", "Pick(mover())", "turn", "helper", "(lambda: 1)", "PLAYERS", "range(table.m)", "(table.m / 2)",
    "ending()", "f'{table.who}'",
]  # fmt: skip
HOLDERS = ["table.deck", "table.spare", "mover().held"]
METHODS = ["take", "put", "put_anywhere", "draw", "add", "remove", "count"]
FIELDS = [*METHODS, "card", "level", "name", "next", "around", "all", "at", "n", "player", "held", "coins"]
OPERATORS = ["+", "*", "//", "/", "==", "<", "in", "is", "and", "or"]
PLACES = [
    ("{0} = {1}", ""),
    ("{0} += {1}", ""),
    ("x = {1}\nshow(x)", ""),
    ("for x in {1}:\n    show({2})", ""),
    ("if {1}:\n    x = {2}\nelse:\n    x = {3}\nshow(x)", ""),
    ("pass", "X = {1}"),
    ("pass", "class More(Table):\n    x: int = {1}"),
    ("pass", "class More(Table):\n    x: {1} = {2}"),
    ("pass", "@rule('p')\ndef r():\n    'R.'\n    return {1}"),
    ("pass", "@rule('p', overrides={1}, when={2})\ndef r():\n    'R.'"),
    ("pass", "@{1}\ndef r():\n    'R.'\n    return {2}"),
    ("pass", "@measure\ndef r():\n    return {1}"),
    ("pass", "@situation\ndef r():\n    return {1}"),
    ("pass", "@example('p')\ndef r():\n    'R.'\n    return {1}"),
    ("ask(Size())", "@rule('p')\ndef r(e: Size):\n    'R.'\n    return {1}"),
    ("decide(Pick(mover()))", "@rule('p')\ndef r(e: Pick):\n    'R.'\n    return {1}"),
    ("decide(Pick(mover()))", "@policy\ndef p(e: Pick):\n    return {1}"),
    ("decide(D(mover()))", "class D(Decision):\n    player: Player\n    x: object = among({1})"),
    ("announce(Ping())", "@rule('p')\ndef r(e: Ping):\n    'R.'\n    if {1}:\n        x = {2}"),
    ("table.spare.draw()", "@rule('p')\ndef r(e: EmptyPile):\n    'R.'\n    x = {1}"),
    ("highest(Player.all(), key=lambda p: 0)", "@rule('p')\ndef r(e: Tie):\n    'R.'\n    return {1}"),
]


def odd_expression(random, words, depth=2):
    def part():
        return odd_expression(random, words, depth - 1 - random.randrange(2))

    def arguments():
        named = random.choice(["", "", "", "key=", "to=", "by=", "winners=", "how=", "upto=", "default="])
        parts = [part() for _ in range(random.choice([0, 1, 1, 1, 2]))]
        return ", ".join([*parts, named + part()] if named else parts)

    if depth <= 0:
        return random.choice(ATOMS)
    return random.choice(
        [
            lambda: random.choice(ATOMS),
            *[lambda: f"{random.choice(words)}({arguments()})"] * 4,
            lambda: f"({part()}).{random.choice(FIELDS)}",
            lambda: f"{random.choice(HOLDERS)}.{random.choice(METHODS)}({arguments()})",
            lambda: f"({part()} {random.choice(OPERATORS)} {part()})",
            lambda: f"({part()})[{part()}]",
            lambda: f"({part()} if table.n else {part()})",
            lambda: f"[{part()} for x in {part()} if {part()}]",
            lambda: f"[{part()}, {part()}]",
            lambda: f"(lambda x: {part()})",
        ]
    )()


def odd_game(random):
    for_claims = random.random() < 0.15
    misplaced = _FOR_SPECS | {"Ping"} if for_claims else _FOR_CLAIMS
    words = [word for word in (*WORDS, *PYTHON) if word not in misplaced]
    target = random.choice(
        ["table.n", "table.who", "table.cells", "table.cells[0]", "mover().safe", "A.level"]
    )
    parts = [target, *(odd_expression(random, words) for _ in range(3))]
    body, rest = ("pass", "") if for_claims else (text.format(*parts) for text in random.choice(PLACES))
    claims = "from toy import Board, Card, PLAYERS, Pick, Ping, Size, helper, turn\n"
    claims += f"@always\ndef claim():\n    'C.'\n    return {parts[1]}"
    return toy(body, f"def helper(x=0):\n    return x\n{rest}"), claims if for_claims else ""


def check(spec, claims):
    for policy in (None, "p"):
        try:
            program = lowered(spec, claims, policy=policy)
        except SpecError as error:
            assert error.place and error.code and str(error)
            return
        for start in islice(paths(program, program.start()), 3):
            for path in islice(paths(program, start.position), 20) if start.outcome is Outcome.NEXT else ():
                replay(program, (start.picks, path.picks))


@pytest.mark.filterwarnings("ignore:The recursion limit will not be reset")
@settings(max_examples=400)
@given(seed=st.integers(0, 2**32))
def test_an_odd_spec_is_refused_or_runs(seed):
    check(*odd_game(Random(seed)))
