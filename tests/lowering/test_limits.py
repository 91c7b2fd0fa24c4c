"""A spec that is too large in any way is refused, and never unfolded."""

import pytest

from lowering.sandbox import lowered, toy
from ruleslawyer.errors import SpecError


def reactions(count):
    return "".join(
        f"@rule('p')\ndef r{at}(e: Ping):\n    'R.'\n    table.m = (table.m + {at}) % 4\n"
        for at in range(count)
    )


def chain_of_events(depth):
    classes = "".join(f"class E{at}(Event): ...\n" for at in range(depth))
    rule = "@rule('p')\ndef r{0}(e: E{0}):\n    'R.'\n    announce(E{1}())\n"
    return classes + "".join(rule.format(at, at + 1) for at in range(depth - 1))


@pytest.mark.parametrize(
    ("code", "body", "rest"),
    [
        ("E402", "table.n = " + "-" * 101 + "1", ""),
        ("E402", "table.n = " + "1 + " * 30_000 + "1", ""),
        ("E402", "f()", "def f():\n    f()"),
        ("E402", "pass", "def f():\n    return " + "[" * 90 + "f()" + " for _ in [1]]" * 90 + "\nX = f()"),
        ("E403", f"table.n = {2**63}", ""),
        ("E403", "table.n = table.n ** 20", ""),
        ("E403", "table.n = 9 ** 9 ** 9", ""),
        ("E403", f"table.n = sum(range({2**63 - 3} + table.m % 2, {2**63 - 1}, 1)) * 2", ""),
        ("E404", "x = range(4097)", ""),
        ("E404", "x = [0] * 10 ** 15", ""),
        ("E404", "x = [j for j in range(99) for k in range(99)]", ""),
        ("E404", "x = [1]\nfor _ in range(99):\n    x = [x, x]", ""),
        ("E404", "x = 'a'\nfor _ in range(99):\n    x = f'{x}{x}'", ""),
        (
            "E404",
            "x = 0\nfor _ in range(99):\n    x = Two(x, x)",
            "class Two(Event):\n    a: str\n    b: str",
        ),
        ("E404", "pass", "class More(Table):\n    x: list[list[bool]] = [[False] * 99] * 99"),
        ("E405", "for _ in range(4000):\n    show([roll(range(99))])", ""),
        ("E406", "pass", "class More(Table):\n    x: list[bool] = [False] * 1024"),
        ("E407", "announce(E0())", chain_of_events(17)),
        ("E407", "table.spare.draw()", "@rule('p')\ndef r(e: EmptyPile):\n    'R.'\n    table.spare.draw()"),
        ("E408", "announce(Ping())", reactions(6)),
    ],
    ids=lambda text: text[:30],
)
def test_too_much_is_refused(code, body, rest):
    with pytest.raises(SpecError) as refusal:
        lowered(toy(body, rest))
    assert refusal.value.code == code
    assert refusal.value.place.file == "toy.py"


@pytest.mark.parametrize(
    ("body", "rest"),
    [
        ("table.n = len(range(4096)) % 7", ""),
        (f"table.n = {2**63 - 1} % 7", ""),
        ("for a in range(900):\n    if a < 1:\n        show([roll(range(999))])", ""),
        ("for a in range(900):\n    show([roll(range(max(1, 999 - 999 * a)))])", ""),
        ("announce(E0())", chain_of_events(16)),
        ("announce(Ping())", reactions(5)),
        ("x = table.n\nfor _ in range(99):\n    x = (x < table.m) == (x > 0)\ntable.n = x", ""),
    ],
    ids=lambda text: text[:30],
)
def test_up_to_the_limit_is_accepted(body, rest):
    assert [step.name for step in lowered(toy(body, rest)).steps] == ["setup", "turn"]
