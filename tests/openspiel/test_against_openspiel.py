"""OpenSpiel's own checks, games and algorithms, on our games."""

import pickle
from random import Random

import numpy as np
import pyspiel
import pytest
from open_spiel.python.algorithms import cfr, expected_game_score, exploitability, ismcts, mcts

from ruleslawyer.openspiel import load_game

GAMES = {
    "bonfire": ({"players": 3}, "IDENTICAL", "DETERMINISTIC", "IMPERFECT"),
    "go-ash-go": ({"players": 3}, "ZERO_SUM", "EXPLICIT_STOCHASTIC", "IMPERFECT"),
    "kuhn-poker": ({}, "ZERO_SUM", "EXPLICIT_STOCHASTIC", "IMPERFECT"),
    "tic-tac-toe": ({}, "ZERO_SUM", "DETERMINISTIC", "PERFECT"),
    "connect-four": ({"settings": {"width": 5}}, "ZERO_SUM", "DETERMINISTIC", "PERFECT"),
    "nim": ({"returns": "shares"}, "GENERAL_SUM", "DETERMINISTIC", "PERFECT"),
    "pig": ({"settings": {"goal": 10}}, "ZERO_SUM", "EXPLICIT_STOCHASTIC", "PERFECT"),
    "short-whist": ({}, "ZERO_SUM", "EXPLICIT_STOCHASTIC", "IMPERFECT"),
    "tall-tales": ({}, "ZERO_SUM", "EXPLICIT_STOCHASTIC", "IMPERFECT"),
    "mirror-duel": ({"max_game_length": 30}, "ZERO_SUM", "EXPLICIT_STOCHASTIC", "IMPERFECT"),
    "chutes-and-ladders": ({"max_game_length": 30}, "IDENTICAL", "EXPLICIT_STOCHASTIC", "PERFECT"),
}


@pytest.mark.parametrize("name", GAMES)
def test_openspiel_finds_the_game_consistent(name):
    options, *flags = GAMES[name]
    game = load_game(name, **options)
    kind = game.get_type()
    assert [
        kind.utility.name,
        kind.chance_mode.name,
        kind.information.name.removesuffix("_INFORMATION"),
    ] == flags
    # Each state that is read back loads its game anew.
    pyspiel.random_sim_test(game, 2, serialize=name in ("kuhn-poker", "nim"), verbose=False)


def walk_together(name, key):
    """Gives each pair of states, once for each key."""
    start = load_game(name).new_initial_state(), pyspiel.load_game(name.replace("-", "_")).new_initial_state()
    pending, seen = [start], set()
    while pending:
        ours, theirs = pending.pop()
        assert ours.current_player() == theirs.current_player()
        assert ours.legal_actions() == theirs.legal_actions()
        assert ours.returns() == theirs.returns()
        if theirs.is_chance_node():
            assert dict(ours.chance_outcomes()) == pytest.approx(dict(theirs.chance_outcomes()))
        if key(theirs) not in seen:
            seen.add(key(theirs))
            yield ours, theirs
            pending += [(ours.child(action), theirs.child(action)) for action in theirs.legal_actions()]


def test_tic_tac_toe_move_for_move():
    assert sum(1 for _ in walk_together("tic-tac-toe", str)) == 5478


def test_kuhn_poker_move_for_move_and_with_the_same_information_sets():
    states = [
        pair for pair in walk_together("kuhn-poker", pyspiel.State.history_str) if pair[1].is_player_node()
    ]
    deciding = {
        (ours.information_state_string(), theirs.information_state_string()) for ours, theirs in states
    }
    assert len(deciding) == len({one for one, _ in deciding}) == len({one for _, one in deciding}) == 12
    for seat in range(2):
        pairs = {tuple(state.information_state_string(seat) for state in pair) for pair in states}
        assert len(pairs) == len({one for one, _ in pairs}) == len({one for _, one in pairs})


def test_cfr_finds_the_value_of_kuhn_poker():
    game = load_game("kuhn-poker")
    solver = cfr.CFRPlusSolver(game)
    for _ in range(200):
        solver.evaluate_and_update_policy()
    policy = solver.average_policy()
    assert len(policy.state_lookup) == 12
    assert expected_game_score.policy_value(game.new_initial_state(), [policy] * 2)[0] == pytest.approx(
        -1 / 18, abs=1e-4
    )
    assert exploitability.exploitability(game, policy) < 1e-3


def test_the_native_cfr_runs_too():
    game = pyspiel.load_game("ruleslawyer(game=kuhn-poker)")
    solver = pyspiel.CFRPlusSolver(game)
    for _ in range(30):
        solver.evaluate_and_update_policy()
    assert pyspiel.exploitability(game, solver.average_policy()) < 0.02


def after(game, *actions):
    state = game.new_initial_state()
    for action in actions:
        state.apply_action(action)
    return state


def test_mcts_blocks_a_line():
    game, luck = load_game("tic-tac-toe"), np.random.RandomState(0)
    bot = mcts.MCTSBot(game, 2, 300, mcts.RandomRolloutEvaluator(1, luck), random_state=luck)
    assert bot.step(after(game, 0, 4, 1)) == 2


@pytest.mark.parametrize(("cards", "action"), [((0, 2), 1), ((2, 0), 0)])
def test_mcts_over_information_sets_calls_with_the_king_and_folds_the_jack(cards, action):
    game, luck = load_game("kuhn-poker"), np.random.RandomState(0)
    bot = ismcts.ISMCTSBot(game, mcts.RandomRolloutEvaluator(1, luck), 2, 50, random_state=luck)
    assert bot.step(after(game, *cards, 1)) == action


def test_a_state_survives_cloning_and_pickling():
    state, luck = load_game("bonfire", settings={"half": "build"}).new_initial_state(), Random(1)
    for _ in range(3):
        state.apply_action(luck.choice(state.legal_actions()))
    seen = state.information_state_string(0)
    copies = [state.clone(), pickle.loads(pickle.dumps(state))]
    state.apply_action(state.legal_actions()[0])
    assert [copy.information_state_string(0) for copy in copies] == [seen, seen]
    assert state.information_state_string(0) != seen
