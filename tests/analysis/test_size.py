"""Positions are counted as a player would, whatever the search itself leaves out."""

import pytest

from edited_games import go_ash_go
from random_games import random_game
from ruleslawyer import api


def positions(game, **options):
    return api.explore(game, **options).stats.positions


@pytest.mark.parametrize(("game", "published"), [("tic-tac-toe", 5478), ("connect-four", 161_029)])
def test_published_counts(game, published):
    assert positions(game) == published


@pytest.mark.parametrize("seed", range(6))
def test_random_games(seed):
    game = random_game(seed)
    assert positions(game) == positions(game, engine="interpreter")


def test_joint_moves_and_alike_seats():
    options = {"players": 3, "settings": {"red": 2, "blue": 1, "most": 2, "flames": 2}}
    assert positions("bonfire", **options) == positions("bonfire", engine="interpreter", **options)


def test_a_known_place_in_a_pile_counts():
    game = go_ash_go(keep="MEATY FAN LUAU FIERY ASH")
    assert positions(game) == positions(game, engine="interpreter")


def test_an_unfinished_search_gives_no_count():
    assert positions("tic-tac-toe", turns=3) is None
