"""The edge of 64 bits, division by zero and places that do not exist: no engine wraps or crashes."""

from fractions import Fraction
from itertools import product

import pytest

from agreement import searched
from helpers import write_game
from ruleslawyer import api, cli
from ruleslawyer.errors import BadInput, SpecError

LEAST, MOST = 1 - 2**63, 2**63 - 1  # -2**63 is refused, so no division can overflow
SUMS = '''
game("Sums", players=1)
A, B = {a}, {b}

class Player(Seat): ...

class Slate(Table):
    a: int = count(upto=len(A) - 1)
    b: int = count(upto=len(B) - 1)
    high: int = count(least=-(2**31), upto=2**31, start=0)
    low: int = count(upto=2**32)
    done: bool = False

slate = Slate()

@setup
def pick() -> None:
    slate.a = roll(range(len(A)))
    slate.b = roll(range(len(B)))

@step
def work() -> None:
    a, b = A[slate.a], B[slate.b]
    slate.high, slate.low = divmod({expression}, 2**32)
    slate.done = True

@rule("p1")
def over() -> Ending | None:
    """One sum is a game."""
    return ending(winners=Player.all() if slate.low % 2 else []) if slate.done else None

@measure
def odd() -> bool:
    """The result is odd."""
    return bool(winners())
'''
SEEN = '''
@possible(at_end=True)
def seen{at}() -> bool:
    """Python gives this."""
    return (slate.a, slate.b, slate.high, slate.low) == {cells}
'''
WIDE, SIGNS = (LEAST, MOST, -7), (2, -1, 0)
CORNERS = [
    ("a // b", WIDE, SIGNS),
    ("a % b", WIDE, (LEAST, MOST, -1, 0)),
    ("b // a", (LEAST, MOST, -1, 0), (LEAST, MOST, 3)),
    ("a * b", (-(2**31), 2**31, 3), (-(2**32) + 1, 2**32 - 1, -1)),
    ("max(a, b) if a < b else min(a, b)", (LEAST, MOST), (LEAST, MOST)),
    ("(5, 6, 7)[a] + b", (LEAST, MOST, 2, 3, -(2**32) - 9, 2**32 + 1), (0, 1)),
    ("abs(a) >> b", WIDE, (-1, 62, 0)),
]


def sums(expression, a, b, claims=None):
    return write_game(SUMS.format(expression=expression, a=a, b=b), claims)


def in_python(expression, a, b):
    try:
        return eval(expression, {"a": a, "b": b})
    except ZeroDivisionError:
        return "gap:division_by_zero+work"
    except (IndexError, ValueError):
        return "gap:out_of_range+work"


@pytest.mark.parametrize(
    ("expression", "a", "b"), CORNERS, ids=lambda one: one if isinstance(one, str) else ""
)
def test_every_engine_gives_what_python_gives(expression, a, b):
    results = {pair: in_python(expression, *pair) for pair in product(a, b)}
    numbers = {pair: result for pair, result in results.items() if isinstance(result, int)}
    cells = ((a.index(x), b.index(y), *divmod(result, 2**32)) for (x, y), result in numbers.items())
    seen = (SEEN.format(at=at, cells=own) for at, own in enumerate(cells))
    game = sums(expression, a, b, "from toy import slate\n" + "".join(seen))
    for engine in ("interpreter", "explore", "z3"):
        # Z3 is slow to divide, so it is asked for one of the results.
        report = (
            api.verify(game, engine=engine, only=["seen1"])
            if engine == "z3"
            else searched(game, engine=engine)
        )
        assert {one.id for one in report.findings} == set(results.values()) - set(numbers.values()), engine
        assert {check.verdict for check in report.checks} == {"proved"}, engine
    odd = sum(result % 2 for result in numbers.values()) / len(results)
    bounds = pytest.approx((odd, odd + 1 - len(numbers) / len(results)))
    for options in ({"engine": "interpreter"}, {}, {"policy": "best"}):
        measures = api.odds(game, **options).measures
        value = measures.get("win") or measures.get("win[0]") or measures["odd"]
        assert (value.low, value.high) == bounds, options
    estimate = api.odds(game, samples=4000).measures["odd"]
    assert estimate.low - 0.03 <= odd <= estimate.high + 0.03
    assert estimate.high - estimate.low < 0.1 + 1 - len(numbers) / len(results)


@pytest.mark.parametrize("expression", ["(a - 1) // b", "a * 2", "a + b", "a - b", "b << 63", "a ** 2"])
def test_what_may_overflow_is_refused_by_every_command(expression, capsys):
    game = sums(expression, (LEAST, 0), (-1, 1))
    with pytest.raises(SpecError, match="E403"):
        api.explore(game, engine="interpreter")
    for words in ("", "--engine z3", "odds", "odds --policy best", "odds --samples 9", "export --to smtlib"):
        assert cli.run([*words.split(), str(game)]) == 2, words
        assert "E403" in capsys.readouterr().err, words


HEAVY = '''
game("Heavy", players=2)

class Player(Seat):
    took: int = count(upto=2)

class Clock(Table):
    rounds: int = count(upto=3)

clock = Clock()

class Take(Decision):
    player: Player
    amount: int = among(range(3))

@step
def turn() -> None:
    for take in together(Take(p) for p in Player.all()):
        take.player.took = take.amount
    clock.rounds += 1

@rule("p1")
def over() -> Ending | None:
    """Three rounds."""
    return ending(payoff=lambda p: (p.took - 1) * {payoff}) if clock.rounds == 3 else None

@policy
def heavy(take: Take) -> int:
    return {weight} * (1 + (take.amount == 2))

@measure
def taken(take: Take) -> int:
    """A reward for each choice."""
    return {reward} * (take.amount == 2)
'''


@pytest.mark.parametrize("options", [{"engine": "interpreter"}, {}, {"samples": 4000}], ids=str)
@pytest.mark.parametrize(("weight", "reward"), [(1, MOST), (1, -MOST), (2**31, 1), (2**62 - 1, 1)])
def test_large_weights_and_rewards_do_not_wrap(weight, reward, options):
    game = write_game(HEAVY.format(weight=weight, reward=reward, payoff=1))
    if weight > 2**31 or (abs(reward) == MOST and "samples" in options):
        with pytest.raises(BadInput, match=r"E403|too much for a simulation"):
            api.odds(game, policy="heavy", **options)
        return
    value = api.odds(game, policy="heavy", **options).measures["taken"]
    assert value.value == pytest.approx(3 * reward, rel=0.05 if "samples" in options else 1e-9)
    assert value.exact in (None, Fraction(3 * reward))


def test_large_payoffs_do_not_wrap_in_best_play():
    def best(payoff):
        return api.odds(write_game(HEAVY.format(weight=1, reward=1, payoff=payoff)), policy="best")

    assert best(10**14).measures["payoff[0]"].value == pytest.approx(10**14)
    with pytest.raises(BadInput, match="payoffs that can pass"):
        best(MOST)
