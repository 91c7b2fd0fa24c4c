"""Stacks, the top of a pile, and lists in variables."""

from random import Random

import pytest

from lowering.sandbox import Played, lowered, toy
from ruleslawyer.errors import SpecError

STACK = "class More(Table):\n    s: list[int] = stack(upto=3, of=count(upto=2))\nmore = More()"
CHANGES = [
    "s.append(1)", "s.append(2)", "s.append(len(s) % 3)", "s.pop()", "s.pop(0)", "s.pop(-1)", "s.remove(2)",
    "s.clear()", "s.extend([0, 1])", "s[-1] = 0", "s[1] += 1", "s.extend([k for k in s if k == 1])",
    "s.append(s.count(1) % 3)", "s.append(s.index(1))", "s.append(sum(s) % 3 if s else 2)",
]  # fmt: skip


def by_python(lines):
    names = {"s": []}
    for line in lines:
        try:
            exec(line, names)
        except (IndexError, ValueError):
            return set()
        if len(names["s"]) > 3 or max(names["s"], default=0) > 2:
            return set()
    return {(*names["s"], *[-1] * (3 - len(names["s"])))}


@pytest.mark.parametrize("seed", range(60))
def test_a_stack_does_what_a_python_list_does(seed):
    lines = ["s.append(1)", *Random(seed).choices(CHANGES, k=3)]
    played = Played(toy("\n".join(["s = more.s", *lines]), STACK))
    assert played.values("s") == by_python(lines), lines
    assert bool(played.holes) == (not by_python(lines))


def test_a_stack_can_be_given_a_shorter_list():
    body = "more.s = [2, 0, 1]\nmore.s = sorted(k for k in more.s if k)\ntable.n = more.s == [1, 2]"
    played = Played(toy(body, STACK))
    assert (played.values("s"), played.values("n")) == ({(1, 2, -1)}, {1})


@pytest.mark.parametrize(
    ("body", "hole"),
    [
        ("more.s.extend([0] * 4)", "gap:full_stack+turn"),
        ("more.s.pop()", "gap:empty_list+turn"),
        ("more.s.append(3)", "gap:out_of_bounds+s+turn"),
        ("show(table.n)\ntable.n = table.deck.top.level", "gap:no_top_card+turn"),
        ("table.who = max(Player.all(), key=lambda p: p.coins)", "gap:tied+turn"),
    ],
)
def test_what_no_rule_decides_is_a_gap(body, hole):
    assert Played(toy(body, STACK)).holes == {hole}


def test_the_top_of_a_pile_is_the_card_last_put_there():
    body = "for card in (A, C, B):\n    table.spare.put(card)\n"
    body += "table.spare.draw()\ntable.n = table.spare.top.level"
    assert Played(toy(body)).values("n") == {3}


def test_a_player_can_choose_among_words():
    rest = "class Go(Decision):\n    player: Player\n    way: str = among(['left', 'right', 'left'])"
    odds = Played(toy("table.n = decide(Go(mover())).way == 'left'", rest)).odds("n")
    assert {value: chance * 3 for value, chance in odds.items()} == {0: 1, 1: 2}


@pytest.mark.parametrize(
    "body",
    [
        "xs = [1]\nys = [xs]\nxs.append(2)",
        "xs = [1]\nys = xs\nys.append(2)",
        "xs = ys = [1]\nxs[0] = 2",
        "xs = [1]\nfor k in xs:\n    xs.append(k)",
        "xs = [1]\nfor k in range(2):\n    xs.append(k)\n    ys = xs",
        "xs = [1]\nys = xs or [2]\nxs.append(2)",
        "def f(xs):\n    xs.append(1)\nf([])",
        "xs = [1]\ndef f():\n    xs.append(1)\nf()",
        "xs = [[1]] * 2\nxs[0].append(1)",
        "xs = [1]\nys = xs.copy\nxs.append(2)\nshow(ys())",
        "xs = [1]\nfor k in enumerate(xs):\n    xs[0] = 2",
        "xs = [1, 2]\nxs.sort()",
    ],
)
def test_a_list_that_may_be_shared_is_not_changed(body):
    with pytest.raises(SpecError) as refusal:
        lowered(toy(body))
    assert refusal.value.code == "E208"


def test_a_dict_in_the_position_goes_by_its_keys():
    field = "d: dict[Card, int] = {c: count(upto=5, start=c.level) for c in (C, A)}"
    rest = f"class More(Table):\n    {field}\nmore = More()"
    body = """
        more.d[table.deck.draw()] += 2
        table.n = sum(card.level * n for card, n in more.d.items()) + more.d.get(B, 1) + (A in more.d)
    """
    played = Played(toy(body, rest))
    assert (played.values("d"), played.values("n")) == ({(5, 1), (3, 3)}, {18, 14})
    assert played.holes == {"gap:not_listed+turn"}


def test_a_pair_can_be_a_field():
    rest = "class More(Table):\n    at: tuple[int, int] = (count(upto=3), count(upto=3))\nmore = More()"
    assert Played(toy("x, y = more.at\nmore.at = (x + 1, y + 2)", rest)).values("at") == {(1, 2)}


def test_a_pile_can_be_shuffled_and_cleared():
    body = "table.spare.put(A)\ntable.spare.put(B)\ntable.spare.shuffle()\ntable.deck.clear()\n"
    assert Played(toy(body + "table.n = table.spare.draw().level + len(table.deck)")).values("n") == {1, 2}


@pytest.mark.parametrize(
    "code",
    [
        "xs = s[-1:]", "xs = s[-2:]", "xs = s[:-1]", "xs = s[::-1]", "xs = s[-3:-1]", "xs = sorted(s)[-2:]",
        "xs = [1, 2, 0][k:-1]", "xs = [1, 2, 0][-2:k]", "xs = [s < [2, 0], s <= [2], [2, 0, 0] < s]",
        "xs = sorted(set(s) ^ {1})", "xs = [d == {1: 2, 0: k}, d == {0: 1}]",
        "view = d.values()\nd[0] = k\nxs = list(view)",
        "get = d.get\nd[0] = k\nxs = [get(0)]",
        "xs = []\nfor key, n in d.items():\n    d[1] = k\n    xs.append(n)",
    ],
)  # fmt: skip
def test_slices_comparisons_and_views_are_those_of_python(code):
    field = "    d: dict[int, int] = {0: count(upto=3, start=1), 1: count(upto=3, start=2)}\nmore ="
    body = f"k = roll(range(4))\nmore.s = [2, 0, 1][:k]\ns, d = more.s, more.d\n{code}\ntable.m = k\n"
    wanted = []
    for k in range(4):
        exec(code, names := {"k": k, "s": [2, 0, 1][:k], "d": {0: 1, 1: 2}})
        wanted.append(list(map(int, names["xs"])))
    body += "".join(f"if k == {k}:\n    table.n = xs == {xs}\n" for k, xs in enumerate(wanted))
    played = Played(toy(body, STACK.replace("more =", field)))
    assert (played.holes, played.values("n")) == (set(), {1})
