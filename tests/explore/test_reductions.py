"""Symmetry, staged joint moves, slicing, folded piles and threads change no answer of the plain search."""

import pytest

from agreement import answers, assert_same_answers, assert_same_odds, job_for, searched
from edited_games import go_ash_go
from helpers import write_game
from random_games import random_game
from ruleslawyer import api
from ruleslawyer.lowering.context import Purpose
from toys import TOYS

BONFIRES = {
    "two": {"players": 2, "settings": {"red": 2, "blue": 2, "most": 2, "flames": 2}},
    "three, as printed": {
        "players": 3,
        "settings": {"red": 2, "blue": 1, "most": 2, "flames": 2, "colours": "one_colour"},
        "as_printed": True,
    },
    "four, on the base": {
        "players": 4,
        "settings": {"red": 1, "blue": 1, "most": 2, "flames": 2, "totals": "on_the_base"},
    },
}
DECKS = {
    "Fiery's pile": ("LUAU FIERY FAN ASH", {"players": 2, "as_printed": True}),
    "three": ("PIRATE ASTRONAUT SPIKE FIERY ASH", {"players": 3}),
    "four": ("VAMPIRE SPIKE GLOW", {"players": 4, "as_printed": True}),
}
TWO_THREADS = ({"threads": 2},)


@pytest.mark.parametrize("name", BONFIRES)
def test_small_bonfires(name):
    assert_same_answers("bonfire", **BONFIRES[name])
    assert_same_odds("bonfire", TWO_THREADS, **BONFIRES[name])


@pytest.mark.parametrize("name", DECKS)
def test_small_decks(name):
    deck, options = DECKS[name]
    game = go_ash_go(keep=deck, claims=True)
    assert_same_answers(game, TWO_THREADS, **options)
    assert_same_odds(game, TWO_THREADS, **options)


@pytest.mark.parametrize("name", ["wide", "grid", "dice"])
def test_toys(name):
    game = write_game(TOYS[name])
    assert_same_answers(game, TWO_THREADS)
    assert_same_odds(game, TWO_THREADS)


@pytest.mark.parametrize("seed", [0, 2, 6, 9, 17, 22, 23, 35, 43, 54])
def test_random_games(seed):
    game = random_game(seed)
    assert_same_answers(game, TWO_THREADS, as_printed=bool(seed % 2))
    assert_same_odds(game, TWO_THREADS, as_printed=bool(seed % 2))


BURIED_BOMB = '''
game("Bomb", players=2)

class Card(Kind):
    copies: int = 1

BOMB, DUD = Card("Bomb"), Card("Dud")

class Player(Seat): ...

class Middle(Table):
    deck: Pile[Card] = pile()

middle = Middle()

class Call(Decision):
    """{player} calls {side}."""
    player: Player
    side: int = among((0, 1))

@setup
def burying() -> None:
    """The second player puts the bomb anywhere in the pile."""
    middle.deck.add(DUD)
    middle.deck.put_anywhere(BOMB, by=Player.at(1))

@step
def drawing() -> None:
    """Call, and draw. The bomb puts you out."""
    decide(Call(mover()))
    if middle.deck.draw() is BOMB:
        knock_out(mover())
    pass_turn()

@rule("Book")
def one_is_out() -> Ending | None:
    """The game ends with the bomb."""
    return ending() if any(player.is_out for player in Player.all()) else None
'''


def test_a_trap_that_depends_on_where_a_card_was_put():
    plain = assert_same_answers(write_game(BURIED_BOMB), TWO_THREADS)
    assert [finding.kind for finding in plain.findings] == ["trap"]


def test_the_reductions_are_in_use():
    job = job_for("bonfire", **BONFIRES["three, as printed"])
    searches = [job.search(Purpose(), lambda _: True, seats_in_order=plain) for plain in (False, True)]
    for search in searches:
        list(search.run())
        search.close()
    reduced, plain = searches
    assert (reduced.symmetry.name, reduced.is_reduced, plain.is_reduced) == ("ANY", True, False)
    assert reduced.reached == plain.reached
    assert reduced.transitions < plain.transitions


def test_plays_and_counts_do_not_depend_on_the_threads():
    one, two = (api.explore("bonfire", players=3, as_printed=True, threads=threads) for threads in (1, 2))
    assert one == two
    assert answers(one)["findings"]


def test_a_limit_on_turns_cuts_both_searches_alike():
    options = BONFIRES["three, as printed"]
    assert not assert_same_answers("bonfire", TWO_THREADS, turns=2, **options).stats.complete
    assert searched("bonfire", turns=2, **options).stats.turns_covered == 2
