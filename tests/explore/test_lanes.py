"""Taking many states at once changes no answer."""

from random import Random

import pytest

from agreement import answers, assert_same_odds, job_for, searched
from edited_games import go_ash_go
from helpers import write_game
from ruleslawyer.explore import explorer, grouping, pushing, table
from ruleslawyer.explore.lanes import InLanes
from ruleslawyer.explore.search import NativeSearch
from ruleslawyer.lowering.context import Purpose

CARDS = '''
game("Cards", players=2)

class Card(Kind):
    level: int
    copies: int

LOW, MID, TOP = Card("Low", 0, 3), Card("Mid", 1, 2), Card("Top", 2, 1)

class Player(Seat):
    held: Hand[Card] = hand()

class Middle(Table):
    deck: Pile[Card] = pile(full=True)
    spent: Pile[Card] = pile(face_up=True)
    marks: list[int] = [count(least=-2, upto=3, start=0)] * 3

middle = Middle()

class Name(Decision):
    player: Player
    card: Card = among(Card.all())

@rule("p1")
def naming(name: Name) -> bool:
    """Some cards may be named."""
    return {legal}

@step
def turn() -> None:
    drawn = middle.deck.draw()
    before = middle.spent.count(drawn) + middle.marks[1]
    named = decide(Name(mover())).card
    middle.spent.add(drawn)
    {first}
    {second}
    pass_turn()

@rule("p1")
def over() -> Ending | None:
    """The game ends."""
    return ending(winners=mover()) if not middle.deck or any(p.is_out for p in Player.all()) else None

@measure
def left() -> int:
    """Marks."""
    return middle.marks[0] * 100 + len(middle.spent)

@measure
def win(player: Player) -> float:
    """Wins."""
    return share(player)
'''
LEGAL = ["True", "name.card in middle.deck or name.card is LOW", "middle.marks[name.card.level] < 2"]
ACTIONS = [
    "middle.marks[named.level] += 1",
    "middle.marks[middle.spent.count(MID)] -= named.level",
    "middle.marks[0] = before % 3",
    "middle.marks[2] = max(-2, min(middle.marks[0] - 1, len(middle.deck)))",
    "middle.marks[1] += middle.deck.count(named) * 200 // 300",
    "if before > 1 and named in middle.spent: knock_out(mover())",
    "if named in middle.deck: middle.deck.remove(named)",
    "if drawn is TOP and named is MID: middle.deck.add(middle.spent.draw())",
    "if middle.marks[1] < 0: middle.marks[0], middle.marks[1] = middle.marks[1], middle.marks[0]",
]


@pytest.fixture(autouse=True)
def _every_layer_is_in_lanes(monkeypatch):
    for module, name in [(explorer, "LARGE"), (pushing, "LARGE"), (grouping, "SMALLEST_BATCH")]:
        monkeypatch.setattr(module, name, 0)
    monkeypatch.setattr(grouping, "SMALLEST_LAYER", 1)
    compiled, assembly = [], InLanes.assembly
    monkeypatch.setattr(InLanes, "assembly", lambda self: compiled.append(self) or assembly(self))
    yield
    assert compiled


def assert_same_as_plain(game, **options):
    lanes, plain = (answers(searched(game, engine=one, **options)) for one in ("explore", "interpreter"))
    assert lanes | {"longest": lanes["longest"] or plain["longest"]} == plain
    assert_same_odds(game, ways=({"threads": 1}, {"threads": 2}), **options)


@pytest.mark.parametrize("seed", range(len(ACTIONS)))
def test_card_games(seed):
    pick = Random(seed).choice
    assert_same_as_plain(
        write_game(CARDS.format(legal=pick(LEGAL), first=ACTIONS[seed], second=pick(ACTIONS)))
    )


def test_an_index_that_is_in_range_only_once_it_is_checked():
    first = "middle.marks[0] += named.level - 1"
    second = "if middle.marks[0] >= 0 and middle.marks[middle.marks[0] - 1] > 0: knock_out(mover())"
    assert_same_as_plain(write_game(CARDS.format(legal="True", first=first, second=second)))


def test_a_small_deck_with_traps():
    assert_same_as_plain(go_ash_go(keep="MEATY FAN SPIKE LUAU FIERY ASH"))


def test_the_longest_game_is_found_without_the_walk(monkeypatch):
    claims = '@ends_within\ndef soon() -> int:\n    """It ends."""\n    return 9\n'
    game = write_game(CARDS.format(legal="True", first=ACTIONS[6], second="pass"), claims)
    plain = searched(game, engine="interpreter")
    monkeypatch.delattr(NativeSearch, "shape")
    assert searched(game, engine="explore").stats.longest == plain.stats.longest > 0


def test_too_many_paths_for_one_batch_are_taken_state_by_state(monkeypatch):
    game = write_game(CARDS.format(legal="True", first=ACTIONS[0], second="pass"))
    split = []
    monkeypatch.setattr(table, "MOST_SUCCESSORS", 12)
    monkeypatch.setattr(table, "one_by_one", lambda work: split.append(work) or grouping.one_by_one(work))
    assert_same_as_plain(game)
    assert split


def test_the_same_states_are_found(monkeypatch):
    game = go_ash_go(keep="MEATY PIRATE GLOW FAN SPIKE LUAU FIERY ASH")

    def states():
        search = job_for(game, players=3).search(Purpose(), lambda _: True)
        list(search.run())
        return search.states, search.reached

    in_lanes = states()
    monkeypatch.setattr(grouping, "SMALLEST_LAYER", 10**9)
    assert states() == in_lanes
