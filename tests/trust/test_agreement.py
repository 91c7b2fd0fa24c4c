"""A quick sample of what long_run.py tries by the thousand, and each spec on which engines once disagreed."""

import pytest
from hypothesis import Phase, given, settings

from agreement import assert_same_answers
from helpers import write_game
from ruleslawyer.explore import explorer
from trust.trials import Trial, Way, try_recipe
from trust.whole_specs import Recipe, recipes


@pytest.mark.filterwarnings("ignore:The recursion limit will not be reset")
@settings(max_examples=25, phases=[Phase.generate])
@given(recipes)
def test_the_engines_agree_on_a_random_spec(recipe):
    assert try_recipe(recipe)


def test_a_wrong_explorer_is_noticed(monkeypatch):
    reduced = explorer.reduced

    def blind_to_rules(program, wanted, **options):
        return reduced(program, lambda flag: wanted(flag) and flag.kind != "fired", **options)

    trial = Trial(*Recipe((), 1, False, 1).written(), Way("search", ("slicing",)))
    trial.run()
    monkeypatch.setattr(explorer, "reduced", blind_to_rules)
    with pytest.raises(AssertionError, match="dead:"):
        trial.run()


PLACING_IN_A_CHAIN = '''
game("Toy", players=2)

class Card(Kind):
    copies: int = 1

LOW, TOP = Card("Low"), Card("Top")

class Player(Seat):
    coins: int = count(upto=2)

class Board(Table):
    heap: Pile[Card] = pile(full=True)

board = Board()

class Echo(Event):
    player: Player

@step
def turn() -> None:
    board.heap.put_anywhere(board.heap.draw(), by=mover())
    gain = roll((0, 1))
    announce(Echo(mover()))
    mover().coins += gain

@rule("Book")
def echoing(echo: Echo) -> None:
    """An echo may go on."""
    if roll((0, 1)):
        announce(Echo(echo.player.next))
    board.heap.shuffle()

'''
ENDS = '''
from toy import Player

@ends_within
def ends() -> None:
    """Every game ends."""
'''


def test_a_pile_that_could_be_folded_in_a_game_with_chains():
    assert assert_same_answers(write_game(PLACING_IN_A_CHAIN, ENDS), ({},)).findings


TWO_LOOPS = '''
game("Toy", players=1)

class Player(Seat):
    at: int = count(upto=2)

class Sure(Question[bool]): ...

@step
def turn() -> None:
    if mover().at == 0:
        mover().at = roll((1, 2))
    elif mover().at == {disputed}:
        ask(Sure())

@rule("Book")
def yes(_: Sure) -> bool:
    """Yes."""
    return True

@rule("Book")
def no(_: Sure) -> bool:
    """No."""
    return False
'''


@pytest.mark.parametrize("disputed", [1, 2])
def test_one_loop_passes_a_hole_and_another_does_not(disputed):
    game = write_game(TWO_LOOPS.format(disputed=disputed), ENDS)
    assert assert_same_answers(game, ({},)).checks[0].verdict == "refuted"


def test_the_longest_game_in_lanes_where_no_play_takes_a_turn():
    assert "in lanes" in try_recipe(Recipe(("arrays", "shields", "stacks", "statuses"), 1, False, 0))
