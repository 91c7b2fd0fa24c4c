"""Holes, endless play, returns, and what goes wrong when a game is loaded."""

import pickle
import subprocess
import sys
from pathlib import Path

import pyspiel
import pytest

from helpers import write_game
from ruleslawyer.errors import BadInput
from ruleslawyer.openspiel import OpenHoleWarning, load_game

TOY = '''
game("Toy", players=3)

class Player(Seat): ...

class Pot(Table):
    chips: int = count(upto=MOST)

pot = Pot()

class Add(Decision):
    """{player} adds {n}."""
    player: Player
    n: int = among(range(3))

@step
def adding() -> None:
    """Add to the pot."""
    pot.chips += AMOUNT
    pass_turn()

@rule("Book")
def full() -> Ending | None:
    """A full pot ends the game."""
    return ending(ENDING) if pot.chips == MOST else None
'''


def toy(ending="winners=mover()", amount="decide(Add(mover())).n", most=2, **options):
    text = TOY.replace("ENDING", ending).replace("AMOUNT", amount).replace("MOST", str(most))
    return load_game(write_game(text), **options)


def after(game, *actions):
    state = game.new_initial_state()
    for action in actions:
        state.apply_action(action)
    return state


@pytest.mark.parametrize(
    ("ending", "options", "utility", "returns"),
    [
        ("winners=mover()", {}, "ZERO_SUM", [-0.5, 1, -0.5]),
        ("winners=mover().opponents()", {}, "ZERO_SUM", [0.25, -0.5, 0.25]),
        ("winners=mover().opponents()", {"returns": "shares"}, "GENERAL_SUM", [0.5, 0, 0.5]),
        ("winners=Player.all()", {}, "IDENTICAL", [1, 1, 1]),
        ("payoff=lambda p: 7", {}, "IDENTICAL", [7, 7, 7]),
        ("payoff=lambda p: p.number", {}, "GENERAL_SUM", [0, 1, 2]),
        ("payoff=lambda p: 4 if p is mover() else -2", {}, "ZERO_SUM", [-2, 4, -2]),
    ],
)
def test_returns(ending, options, utility, returns):
    game = toy(ending, **options)
    assert (game.get_type().utility.name, after(game, 2).returns()) == (utility, returns)
    assert game.min_utility() <= min(returns) <= max(returns) <= game.max_utility()


@pytest.mark.parametrize(("loss", "utility"), [(-2, "ZERO_SUM"), (-1, "GENERAL_SUM")])
def test_z3_judges_the_payoffs_of_a_large_game(loss, utility):
    assert (
        toy(f"payoff=lambda p: 4 if p is mover() else {loss}", most=10**6).get_type().utility.name == utility
    )


def test_an_open_hole_ends_play_with_a_warning():
    state = after(toy(), 1, 2)
    assert (state.is_terminal(), state.is_cut_off, state.hole.id) == (
        True,
        False,
        "gap:out_of_bounds+chips+adding",
    )
    with pytest.warns(OpenHoleWarning, match="out_of_bounds"):
        assert state.returns() == [0, 0, 0]


@pytest.mark.parametrize("limit", ["turns", "max_game_length"])
def test_endless_play_is_cut_off(limit):
    game = toy(**{limit: 3})
    assert not after(game, 0, 0).is_terminal()
    state = after(game, 0, 0, 0)
    assert (state.is_terminal(), state.is_cut_off, state.hole, state.returns()) == (
        True,
        True,
        None,
        [0, 0, 0],
    )
    assert after(game, 0, 0, 2).returns() == [1, -0.5, -0.5]


def test_a_loop_without_choices_is_cut_off():
    assert toy(amount="0").new_initial_state().is_cut_off


def test_an_illegal_action_changes_nothing():
    state = after(load_game("tic-tac-toe"), 4)
    with pytest.raises(ValueError, match="action 4 is not legal"):
        state.apply_action(4)
    assert (state.history(), len(state.legal_actions())) == ([4], 8)


def test_any_path_survives_as_a_parameter():
    toy()
    Path(folder := "my (games), é=1").mkdir()
    game = load_game(Path("toy.py").rename(Path(folder, "toy.py")), turns=5)
    for again in (pyspiel.load_game(str(game)), pickle.loads(pickle.dumps(game))):
        assert (str(again), after(again, 2).returns()) == (str(game), [-0.5, 1, -0.5])


@pytest.mark.parametrize(
    "options",
    [
        {"players": 0},
        {"players": 9},
        {"turns": -1},
        {"returns": "x"},
        {"max_game_length": 0},
        {"settings": {"x": 1}},
    ],
)
def test_bad_options_are_refused(options):
    with pytest.raises(BadInput):
        load_game("kuhn-poker", **options)


def test_a_missing_extra_says_how_to_install_it():
    code = "import sys; sys.modules['pyspiel'] = None; import ruleslawyer.openspiel"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert "pip install 'ruleslawyer[openspiel]'" in done.stderr
