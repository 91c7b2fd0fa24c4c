"""Z3 alone gives the plain search's answers, on games small enough to unroll to their end."""

import pytest

from agreement import answers, assert_same_answers, searched
from helpers import write_game
from random_games import random_game
from toys import TOYS

Z3 = ({"engine": "z3"},)


@pytest.mark.parametrize("as_printed", [False, True])
def test_a_small_bonfire(as_printed):
    assert_same_answers(
        "bonfire", Z3, settings={"red": 2, "blue": 1, "most": 2, "flames": 2}, as_printed=as_printed
    )


def test_a_grid():
    assert_same_answers(write_game(TOYS["grid"]), Z3)


@pytest.mark.parametrize("seed", [0, 1, 6, 15, 35, 61])
def test_random_games_that_end(seed):
    assert_same_answers(random_game(seed), Z3, as_printed=bool(seed % 2))


def test_a_game_with_loops_is_searched_up_to_a_limit():
    game = write_game(TOYS["negative"])
    found = answers(assert_same_answers(game, Z3, turns=3))
    assert found["findings"]
    assert not found["complete"]


def test_a_game_with_traps_is_not_passed():
    report = searched(random_game(9), engine="z3")
    assert any("traps" in unknown for unknown in report.unknowns)
