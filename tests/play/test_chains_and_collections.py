"""Logs, written positions and what a seat sees, where events wait or fields are stacks and dicts."""

import json
from pathlib import Path

import pytest

from helpers import write_game
from ruleslawyer.testing import assert_conforms

FUSE = '''
game("Fuse", players=2)
class Card(Kind): ...
A, B = Card("A"), Card("B")
class Player(Seat):
    secret: int = hidden(count(upto=1))
class Board(Table):
    burnt: int = count(upto=9)
    goods: dict[Card, int] = {card: count(upto=3) for card in Card.all()}
    marks: list[int] = stack(upto=3, of=count(upto=9))
    down: Pile[Card] = pile(face_up=True)
table = Board()
class Burns(Event, waits=True):
    """The fuse burns, with {n} on it."""
    left: int
    n: int
class Pick(Decision):
    """{player} picks {n}."""
    player: Player
    n: int = among(range(2))
@setup
def lay() -> None:
    table.down.put(A)
    table.down.put(B)
@step
def turn() -> None:
    n = decide(Pick(mover())).n
    announce(Burns(2, n))
    table.goods[table.down.top] += 1
    table.marks.append(table.burnt)
    pass  # after
    pass_turn()
@rule("1")
def burning(event: Burns) -> None:
    """The fuse burns three times."""
    table.burnt += 1
    if event.left:
        announce(Burns(event.left - 1, event.n))
@rule("2")
def bang() -> Ending | None:
    """It ends at six."""
    return ending() if table.burnt >= 6 else None
'''
LOG = [{"version": 1}, {"decision": "Pick", "player": "Ann", "n": 0}]


def table(**fields):
    return {"position": {"table": fields}}


def test_a_log_gives_positions_only_after_the_whole_chain(verify):
    game = write_game(FUSE)
    assert_conforms(game, [*LOG, table(burnt=3)])
    with pytest.raises(AssertionError, match="1 in the log, and 3 by the rules"):
        assert_conforms(game, [*LOG, table(burnt=1)])
    lines = map(json.loads, verify("conform", game, "--sample", 1)[1].splitlines())
    assert [line["position"]["table"]["burnt"] for line in lines if "position" in line] == [0, 3, 6]


def test_a_wrong_position_is_not_blamed_on_the_ending():
    with pytest.raises(AssertionError, match=r"(?s)Bob picks 0.*burning") as failure:
        assert_conforms(write_game(FUSE), [*LOG, LOG[1] | {"player": "Bob"}, table(burnt=7)])
    assert "bang" not in str(failure.value)


def test_a_log_gives_a_dict_by_its_keys():
    game = write_game(FUSE)
    assert_conforms(game, [*LOG, table(goods={"b": 1, "A": 0})])
    with pytest.raises(AssertionError, match=r"goods\[A\]: 1 in the log"):
        assert_conforms(game, [*LOG, table(goods={"A": 1})])


def settled(verify, fields, game=None):
    Path("at.toml").write_text(f"version = 1\n[table]\n{fields}")
    return verify("play", game or write_game(FUSE), "--from", "at.toml")


def test_an_argument_is_settled_to_the_end_of_the_chain(verify):
    status, out = settled(verify, 'burnt = 3\ngoods = {B = 0, A = 2}\nmarks = [3]\ndown_top = "A"')
    assert status == 0
    assert "goods: A 2, B 0; marks: 3; down: A, B; down top: A" in out
    assert "1. The game is over" in out
    assert "goods[A] 3" in out


def test_an_argument_may_end_in_a_chain_that_repeats(verify):
    game = write_game(FUSE.replace("event.left - 1", "event.left").replace("burnt += 1", "burnt = 1"))
    assert "for ever" in settled(verify, 'down_top = "A"', game)[1]


@pytest.mark.parametrize(
    ("fields", "complaint"),
    [
        ("", "'down_top' must say"),
        ('down = ["A"]\ndown_top = "B"', "'down_top' must say"),
        ("goods = {A = 1}", "each of its keys"),
        ("marks = [1, 1, 1, 1]", "at most 3"),
    ],
)
def test_a_position_that_leaves_too_much_open_is_refused(verify, fields, complaint):
    status, out = settled(verify, fields)
    assert status == 2
    assert complaint in out


def test_an_erratum_that_is_left_out_decides_nothing(verify):
    mirrors = "".join(f'[{name}]\ncards = ["Spark"]\nin_play = ["Mirror"]\n' for name in ("Ann", "Bob"))
    Path("at.toml").write_text(f"version = 1\n{mirrors}")
    assert "facing_mirrors_shatter" in verify("play", "mirror-duel", "--from", "at.toml")[1]
    assert (
        "facing_mirrors_shatter" not in verify("play", "mirror-duel", "--from", "at.toml", "--as-printed")[1]
    )


@pytest.mark.parametrize(
    ("after", "is_secret"),
    [("pass", False), ("show(n, to=mover())", True), ("if n:\n        mover().secret = 1", True)],
)
def test_a_choice_that_is_hidden_after_a_chain_is_not_told_before(verify, after, is_secret):
    game = write_game(FUSE.replace("pass  # after", after))
    out = verify("play", game, "--seat", "Bob", "--seed", 1)[1]
    assert out.count("Turn 1") == 1
    assert out.count("(hidden) on it") == 3 * is_secret
    assert ("Ann picks (hidden)" in out) == is_secret
    assert "down top: B" in out
