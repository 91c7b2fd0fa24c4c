"""The balance figures, against a list of every play and against sums that can be done by hand."""

from fractions import Fraction

import pytest

from games.plain_bonfire import random_odds
from helpers import write_game
from ladders import ASK_THEN_CLIMB, function, ladder, safety
from odds.duels import duel, true_charts
from ruleslawyer import api, cli


def charts(game, **options):
    return {chart.name: chart.bars for chart in api.odds(game, balance=True, **options).charts}


@pytest.mark.parametrize(("policy", "engine"), [("random", "explore"), ("bold,meek", "interpreter")])
def test_every_chart_is_that_of_a_list_of_every_play(policy, engine):
    found = charts(duel(), policy=policy, engine=engine)
    exact = {
        name: {label: bar.exact for label, bar in bars.items() if bar.high} for name, bars in found.items()
    }
    assert exact == true_charts(policy)


def test_simulated_charts_have_the_true_figures_inside_their_intervals():
    found, truth = charts(duel(), samples=20_000, seed=1), true_charts()
    assert found.keys() == truth.keys()
    bars = [(bar, truth[name].get(label, 0)) for name, own in found.items() for label, bar in own.items()]
    assert sum(bar.low <= true <= bar.high for bar, true in bars) >= 0.9 * len(bars)
    assert all(abs(bar.estimate - true) < bar.high - bar.low < 0.04 for bar, true in bars)


def test_a_joint_move_taken_seat_by_seat_gives_the_same_score():
    settings = {"red": 2, "blue": 2, "flames": 2, "half": "build"}
    found, plain = charts("bonfire", players=3, settings=settings), random_odds(3, **settings)
    for chart, measure in (("score", "score"), ("length", "calls")):
        assert sum(int(label) * bar.exact for label, bar in found[chart].items()) == plain[measure]
    assert found["endings"]["the fire is built"].exact == plain["win"] == 3 * found["seats"]["Cy"].exact


def test_a_long_tail_is_put_into_ranges_that_leave_nothing_out():
    bars = charts(ladder("ladder.rung = TOP if roll(range(50)) == 0 else 0"))["length"]
    assert len(bars) <= 34
    assert list(bars)[-1].endswith("or more")
    for label, bar in bars.items():
        first, _, last = label.split()
        beyond = 0 if last == "more" else 0.98 ** int(last)
        assert bar.value == pytest.approx(0.98 ** max(0, int(first) - 1) - beyond)


def test_a_wide_measure_of_both_signs_is_put_into_ranges():
    swing = function("measure", "swing() -> int", "return 1000 if ladder.rung == TOP else -333")
    bars = charts(ladder(rules=swing), engine="interpreter")["swing"]
    met = {label: bar.exact for label, bar in bars.items() if bar.exact}
    assert met == {"-333 to -301": Fraction(5, 16), "1000": Fraction(11, 16)}


def test_games_that_never_end_have_a_bar():
    stuck_on_one = "if ladder.rung != 1:\n    ladder.rung += roll((1, 4, 4))"
    bars = charts(ladder(stuck_on_one), engine="interpreter")["endings"]
    assert {label: bar.exact * 3 for label, bar in bars.items()} == {"the top wins": 2, "(never)": 1}


def test_an_open_hole_makes_the_bars_bounds():
    bars = charts(ladder(ASK_THEN_CLIMB, safety("most", True, "!= 1")), engine="interpreter")["length"]
    assert {label: (bar.low, bar.high) for label, bar in bars.items()} == {
        "2": (0.25, 0.75),
        "3": (0.25, 0.75),
    }


def test_a_limit_is_reported_and_suggests_a_simulation(capsys):
    assert cli.run(["odds", str(duel()), "--balance", "--time-limit", "1e-9"]) == 3
    assert "--samples" in capsys.readouterr().out


WIDE_DEAL = '''
game("Wide Deal", players=2)

class Card(Kind):
    level: int

LOW, MIDDLE, HIGH = Card("Low", 0), Card("Middle", 1), Card("High", 2)

class Player(Seat):
    held: Hand[Card] = hand()

class Board(Table):
    deck: Pile[Card] = pile(full=True)
    bar: int = count(upto=2)

board = Board()

@setup
def deal() -> None:
    mover().held.put(board.deck.draw())
    board.bar = roll(range(300)) * roll(range(300)) % 3

@step
def waiting() -> None:
    pass_turn()

@rule("Book")
def at_once() -> Ending | None:
    """A card that reaches the bar wins."""
    return ending(winners=mover() if mover().held.card.level >= board.bar else mover().next)
'''


def test_a_chart_that_takes_a_step_past_its_limit_is_left_out():
    report = api.odds(write_game(WIDE_DEAL), balance=True)
    assert [chart.name for chart in report.charts] == ["seats", "endings", "length"]
    assert report.exit_code == 3
    assert "dealt[Card] is left out" in report.unknowns[0]
