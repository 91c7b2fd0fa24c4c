"""The engines share the lowering, so Python itself is the second opinion on it."""

from itertools import permutations
from random import Random
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lowering.random_code import Writer
from lowering.sandbox import lowered
from ruleslawyer.interpreter.machine import paths
from ruleslawyer.ir.program import Outcome, Position, Symmetry

pytestmark = pytest.mark.filterwarnings("ignore:The recursion limit will not be reset")

DECLARATIONS = """
game("Random", players=3)
class Player(Seat):
    c: int = count(upto=3)
class Board(Table):
    a: int = count(least=-4, upto=4)
    b: int = count(least=-4, upto=4)
    flag: bool = False
    maybe: int | None = count(least=-1, upto=1, start=None)
    who: Player | None = None
    lead: Player = Player.all()[0]
    row: list[int] = [count(upto=4)] * 3
t = Board()
@step
def turn():
    play()
"""
HELPERS = """
def bump(amount):
    t.b = (t.b + amount) % 5
    return t.b
def first_above(items, floor):
    for item in items:
        if item > floor:
            return item
    return floor
def play():
    x, y = t.a, 2
"""


class OutOfBounds(Exception):
    pass


class Bounded(SimpleNamespace):
    __eq__ = object.__eq__

    def __setattr__(self, name, value):
        low, high = {"a": (-4, 4), "b": (-4, 4), "c": (0, 3)}.get(name, (None, None))
        if low is not None and not low <= value <= high:
            raise OutOfBounds
        super().__setattr__(name, value)


def by_python(code, cells):
    (a,), (b,), (flag,), (maybe,), (who,), (lead,), row, coins = cells
    seats = [Bounded(c=c, number=at) for at, c in enumerate(coins)]
    for at, seat in enumerate(seats):
        seat.next = seats[(at + 1) % 3]
    t = Bounded(a=a, b=b, flag=bool(flag), lead=seats[lead], row=list(row))
    t.maybe, t.who = None if maybe == -2 else maybe, None if who == -1 else seats[who]
    names = {"t": t, "Player": SimpleNamespace(all=lambda: list(seats))}
    exec(code, names)
    try:
        names["play"]()
    except (ZeroDivisionError, IndexError, ValueError, StopIteration, RuntimeError, OutOfBounds):
        return "gap"
    single = (
        t.a,
        t.b,
        t.flag,
        -2 if t.maybe is None else t.maybe,
        t.who.number if t.who else -1,
        t.lead.number,
    )
    return (*((value,) for value in single), tuple(t.row), tuple(seat.c for seat in seats))


def by_lowering(program, cells):
    (path,) = paths(program, Position(1, cells))
    assert any(flag.is_hole for flag in path.flags) == (path.outcome is Outcome.STOP)
    return "gap" if path.outcome is Outcome.STOP else path.position.cells


def relabelled(cells, new_seat):
    if cells == "gap":
        return cells
    *plain, (who,), (lead,), row, coins = cells
    coins = tuple(coins[new_seat.index(at)] for at in range(3))
    return (*plain, (-1 if who == -1 else new_seat[who],), (new_seat[lead],), row, coins)


def random_cells(program, random):
    return tuple(tuple(random.randint(v.low, v.high) for _ in range(v.size)) for v in program.fields)


def check(lines, random, positions=12):
    code = (
        "from itertools import combinations, permutations, product\n"
        + HELPERS
        + "".join(f"    {line}\n" for line in lines)
    )
    program = lowered(DECLARATIONS + code)
    relabellings = {
        Symmetry.NONE: [],
        Symmetry.ROTATION: [(1, 2, 0), (2, 0, 1)],
        Symmetry.ANY: list(permutations(range(3)))[1:],
    }[program.symmetry]
    for _ in range(positions):
        cells = random_cells(program, random)
        result = by_python(code, cells)
        assert by_lowering(program, cells) == result, (code, cells)
        for new_seat in relabellings:
            assert by_python(code, relabelled(cells, new_seat)) == relabelled(result, new_seat), (code, cells)


@pytest.mark.parametrize("symmetric", [False, True])
@settings(max_examples=120)
@given(seed=st.integers(0, 2**32))
def test_a_random_step_does_what_python_does_and_is_as_symmetric_as_derived(symmetric, seed):
    random = Random(seed)
    check([*Writer(random, symmetric=symmetric).block(2), "t.row[0] = (x + 2 * y) % 5"], random)


@settings(max_examples=60)
@given(seed=st.integers(0, 2**32))
def test_random_reactions_conflict_just_where_python_gives_different_results_in_different_orders(seed):
    random, names = Random(seed), ("one", "two", "three")
    helpers, rules = HELPERS.partition("def play")[0], "class Ping(Event): ...\n"
    for name in names:
        lines = ["x, y = 1, 2", *Writer(random, symmetric=True).statement(1)]
        helpers += f"def do_{name}():\n" + "".join(f"    {line}\n" for line in lines)
        rules += f"@rule('p')\ndef {name}(_: Ping):\n    'R.'\n    do_{name}()\n"
    program = lowered(f"{DECLARATIONS}{helpers}{rules}def play():\n    announce(Ping())\n")
    plays = [f"{helpers}def play(): {'; '.join(f'do_{n}()' for n in order)}" for order in permutations(names)]
    for _ in range(6):
        cells = random_cells(program, random)
        results = {by_python(play, cells) for play in plays}
        found = list(paths(program, Position(1, cells)))
        assert {"gap" if path.outcome is Outcome.STOP else path.position.cells for path in found} == results
        if results != {"gap"}:
            conflicts = any(flag.kind == "conflict" for path in found for flag in path.flags)
            assert conflicts == (len(results) > 1), (helpers, cells)


@pytest.mark.parametrize(
    "code",
    [
        "for k in t.row:\n    t.row[2] = (k + 1) % 5\n    t.a = k",
        "for at, k in enumerate(t.row):\n    t.row[(at + 1) % 3] = k",
        "t.a = sum([bump(k) for k in t.row]) % 4",
        "row = t.row\nt.row[0] = 4\nt.a = row[0]",
        "row = list(t.row)\nt.row[0] = 4\nt.a = row[0]",
        "t.row = [t.row[2], t.row[0], t.row[1]]",
        "t.row = t.row[::-1]",
        "t.a, t.b = t.b, t.a",
        "t.b += bump(1) - 4",
        "t.flag = all(6 // k > 1 for k in t.row)",
        "t.flag = any(bump(k) == 2 for k in t.row)",
        "t.flag = any(6 // (j - k) > 1 for j in t.row for k in range(j))",
        "t.a = next(4 // k for k in t.row if k != 1)",
        "t.a = next(4 // p.c for p in Player.all())",
        "t.a = {bump(1) * 0: bump(2), 1 + 0 * bump(1): t.b}[0]",
        "t.a = [][abs(t.a)]",
        "t.a = t.a // -3 + t.a % -3",
        "t.a = t.b ** 3 % 4",
        "f = lambda: x\nx = t.b\nt.a = f()",
        "def f(k=x):\n    return k\nx = 0\nt.b = f()",
        "u, v = (k + 1 for k in (t.a % 2, 1))\nt.a = u - v",
        "t.a = (t.a ^ t.b) % 4",
        "t.a, t.b = (t.a & t.b) % 5, (t.a | t.row[0]) % 5",
        "t.a = ~t.b // 2",
        "t.a = (t.b << t.a) % 5",
        "t.a = t.b >> t.row[0]",
        "t.flag = t.flag ^ (t.a > 0) | (t.b > 0) & t.flag",
        "t.a, t.b = divmod(t.a, t.b)",
        "t.row = sorted(t.row)",
        "t.row = sorted(t.row, key=lambda k: k % 2, reverse=t.flag)",
        "t.a = sorted(k for k in t.row if k > t.b)[-1]",
        "t.a = sorted(p.c for p in Player.all())[1]",
        "t.lead = sorted(Player.all(), key=lambda p: p.c)[0]",
        "t.a = sorted([(k % 2, k) for k in t.row])[0][1]",
        "t.a = max((k % 2, k) for k in t.row)[1]",
        "t.a = min(t.row, key=lambda k: (abs(k - t.b), k))",
        "t.flag = (t.a, t.b) <= (t.b, t.row[0]) < (2, 1, 0)",
        "t.a = len(set(t.row)) + (t.b in {1, 2}) - len({p.c for p in Player.all()})",
        "t.flag = set(t.row) == {p.c for p in Player.all()}",
        "t.flag = {t.a, 1} <= set(t.row) or {t.b} < set(t.row)",
        "t.a = sum(set(t.row) & {1, t.b}) - len(set(t.row) - {2} | {t.a})",
        "t.a = t.row.count(t.b) - [p.c for p in Player.all()].count(1)",
        "t.a = [k for k in t.row if k].index(t.b)",
        "t.a = {1: 2, 3: -1}.get(t.b, 0)\nt.maybe = {0: 1}.get(t.a)",
        "d = {k: k * t.a for k in range(3)}\nt.a = sum(k + v for k, v in d.items()) % 3 - max(d.values())",
        "xs = []\nfor k in t.row:\n    if k > 1:\n        xs.append(k)\nt.a = xs[-1]",
        "xs = [0] * 3\nfor k in t.row:\n    xs[k % 3] += 1\nxs[t.b] = 4 if t.b >= 0 else 1 // 0\nt.row = xs",
        "xs = []\nfor p in Player.all():\n    xs.extend(range(p.c))\nxs += [4]\nt.a = xs[1]",
        "w = ['a', 'b', 'a'][t.row[0]]\nt.flag = w == 'a' and w != ('b' if t.a else 'a')",
        "t.a = {'x': 1, 'y': 2}['x' if t.flag else 'y']",
        "t.a = sum(t.row[: abs(t.b)], -4) % 5 - len(t.row[t.row[0] : t.row[1]])",
        "t.a = [k for k in t.row if k][t.row[0] :][0]",
        "t.a = t.b ** t.row[0] % 5",
        "t.a = len([s for s in 'abca' if s == 'ab'[t.flag]])",
        "t.a = [a - b for a, b in combinations([k for k in t.row if k], 2)][-1]",
        "t.a = [row[0] - row[2] for row in permutations(t.row)][abs(t.b)]",
        "t.a = sum(p.c > k for p, k in product(Player.all(), range(t.b))) % 5",
        "t.a = max(*t.row) - len([*t.row, *range(t.b)]) % 3",
    ],
)
def test_where_a_shortcut_would_differ_from_python(code):
    check(code.split("\n"), Random(0), positions=60)


CHAINED = """
class Tick(Event):
    left: int
@rule("p")
def tick(e: Tick):
    "R."
    if e.left != 0:
        t.b = (t.b + 1) % 5
        announce(Tick(e.left - 1))
def slowly(amount):
    t.b %= 5
    announce(Tick(amount % 5))
"""


def chained_step(seed):
    """Random code in which some lines set off a chain, and the same for Python."""
    random, lines = Random(seed), []
    for line in [*Writer(random, symmetric=False).block(2), "t.row[0] = (x + 2 * y) % 5"]:
        indent = line[: len(line) - len(line.lstrip())]
        is_start = not line.lstrip().startswith(("else", "elif"))
        lines += [f"{indent}slowly(x)"] * (is_start and random.random() < 0.3) + [line]
    code = HELPERS + "".join(f"    {line}\n" for line in lines)
    return DECLARATIONS + CHAINED + code, code + "def slowly(amount):\n    bump(amount)\n"


@settings(max_examples=25)
@given(seed=st.integers(0, 2**32))
def test_a_step_that_pauses_for_a_chain_does_what_python_does(seed):
    spec, code = chained_step(seed)
    program, random = lowered(spec), Random(seed)
    for _ in range(6):
        cells, empty = random_cells(program, random)[:8], program.start().cells[8:]
        (path,) = paths(program, Position(1, cells + empty))
        while path.outcome is Outcome.NEXT and path.position.step > 1:
            (path,) = paths(program, path.position)
        expected = by_python(code, cells)
        found = "gap" if path.outcome is Outcome.STOP else path.position.cells
        assert found == (expected if expected == "gap" else expected + empty), (code, cells)
