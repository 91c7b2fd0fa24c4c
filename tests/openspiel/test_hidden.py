"""A seat's information holds all that it saw, and nothing else."""

from collections import Counter
from random import Random

import pytest

from ruleslawyer.openspiel import load_game

MEATY, PIRATE, VAMPIRE, ASTRONAUT, GLOW, SPIKE, LUAU, FIREQUACKER, FAN, THRUSTY, FIERY, ASH = range(12)


@pytest.fixture(scope="module")
def ash():
    return load_game("go-ash-go")


def played(game, *moves):
    """A number is an action, and words pick the first action whose text ends so."""
    state = game.new_initial_state()
    for move in moves:
        if isinstance(move, str):
            move = next(one for one in state.legal_actions() if state.action_to_string(one).endswith(move))
        state.apply_action(move)
    return state


def views(state, seat):
    return (
        state.information_state_string(seat),
        state.observation_string(seat),
        state.observation_tensor(seat),
    )


def assert_secret(one, other, *, of):
    assert views(one, 1 - of) == views(other, 1 - of)
    assert one.information_state_string(of) != other.information_state_string(of)


def test_a_dealt_card_and_a_drawn_card_are_secrets(ash):
    assert_secret(played(ash, ASH, GLOW, FAN), played(ash, SPIKE, GLOW, FAN), of=0)
    one, other = played(ash, ASH, GLOW, FAN), played(ash, ASH, GLOW, SPIKE)
    assert_secret(one, other, of=0)
    assert one.observation_tensor(0) != other.observation_tensor(0)


def test_nobody_sees_whether_the_card_played_was_the_one_drawn(ash):
    plays = (
        played(ash, held, GLOW, drawn, "plays Firequacker.", FAN)
        for held, drawn in [(ASH, FIREQUACKER), (FIREQUACKER, SPIKE)]
    )
    assert_secret(*plays, of=0)


def test_only_its_player_knows_where_a_card_goes_in_the_pile(ash):
    before = [FIREQUACKER, FIERY, GLOW, "plays Firequacker.", SPIKE, "plays Fiery.", FIREQUACKER]
    assert_secret(*(played(ash, *before, f"under {at} of its cards.", FAN) for at in (1, 5)), of=1)


def test_a_card_seen_once_is_remembered(ash):
    one, other = (played(ash, card, SPIKE, GLOW, "plays Glow.", "picks Bob.", FAN) for card in (ASH, LUAU))
    assert one.observation_string(0) == other.observation_string(0)
    assert one.information_state_string(0) != other.information_state_string(0)


def test_a_joint_move_is_secret_until_all_have_chosen():
    game = load_game("bonfire")
    assert_secret(played(game, "plays 1 red."), played(game, "plays 2 blue."), of=0)
    one, other = (played(game, call, "plays 1 red.") for call in ("plays 1 red.", "plays 2 blue."))
    assert one.information_state_string(1) != other.information_state_string(1)


def test_recall_is_perfect_and_a_resampled_play_looks_the_same(ash):
    luck, changed = Random(2), 0
    for _ in range(3):
        state, before = ash.new_initial_state(), ["", ""]
        while not state.is_terminal() and state.move_number() < 14:
            state.apply_action(luck.choice(state.legal_actions()))
            now = [state.information_state_string(seat) for seat in range(2)]
            assert all(map(str.startswith, now, before))
            before = now
            if state.is_player_node():
                seat = state.current_player()
                twin = state.resample_from_infostate(seat, luck.random)
                assert (views(twin, seat), twin.legal_actions()) == (
                    views(state, seat),
                    state.legal_actions(),
                )
                changed += twin.history() != state.history()
    assert changed > 5


def test_resampling_does_not_depend_on_the_secret():
    game = load_game("kuhn-poker")

    def guesses(secret):
        luck, state = Random(0), played(game, secret, 1, 0)
        return Counter(tuple(state.resample_from_infostate(1, luck.random).history()) for _ in range(200))

    assert guesses(0) == guesses(2)
    assert set(guesses(0)) == {(0, 1, 0), (2, 1, 0)}
    assert min(guesses(0).values()) > 75
