import json

import pytest

from helpers import write_game
from ruleslawyer import api, cli

DUEL = '''
PLAYERS = game("Duel", players=range(2, 4), typical="timid")
SIX = reading("Who is out on a six?", roller="The roller.", neighbour="The next player.")
LEFT = reading("Which way is left?", up="The next seat.", down="The seat before.")

class Player(Seat): ...

class Die(Decision):
    player: Player
    sides: int = among((5, 6))

class Safe(Question[bool]):
    face: int

@step
def turn() -> None:
    player = mover()
    face = roll(range(1, decide(Die(player)).sides + 1))
    if not ask(Safe(face)):
        neighbour = player.next if LEFT == "up" else player.previous
        knock_out(neighbour if face == 6 and SIX == "neighbour" else player)
    pass_turn()

@rule("p1")
def faces(asked: Safe) -> bool | None:
    """A one is safe, and three or more is not."""
    return None if asked.face == 2 else asked.face == 1

@rule("p1")
def first_out() -> Ending | None:
    """Once someone is out, the others win."""
    if any(player.is_out for player in Player.all()):
        return ending(winners=[player for player in Player.all() if player.is_in])
    return None

@erratum("ours")
def two_is_out(asked: Safe) -> bool | None:
    """A two is not safe."""
    return False if asked.face == 2 else None

@erratum("ours")
def seven_is_out(asked: Safe) -> bool | None:
    """A seven is not safe."""
    return False if asked.face == 7 else None

@policy
def timid(die: Die) -> bool:
    return die.sides == 6
'''


def by_name(report):
    return {ruling.name: ruling for ruling in report.rulings}


def test_errata_and_readings_are_weighed_under_the_typical_policy():
    report = api.rulings(write_game(DUEL))
    found = by_name(report)
    assert (report.policy, report.exit_code) == ("timid", 0)
    assert list(found) == ["two_is_out", "seven_is_out", "six", "left"]
    # A game ends on a two, three, four, five or six, each as likely as the others.
    assert found["two_is_out"].frequency.value == pytest.approx(1 / 5)
    assert found["two_is_out"].play.turns == 1
    assert (found["seven_is_out"].matters, found["left"].matters) == ("no", "no")
    # Ann rolls last with chance 6/7, and the reading turns one ending in five around.
    assert found["six"].shifts["win[0]"] == pytest.approx((6 / 7 - 1 / 7) / 5)


def test_readings_that_only_change_the_winner_part_in_spite_of_symmetry():
    ruling = by_name(api.rulings(write_game(DUEL)))["six"]
    assert ruling.matters == "yes"
    assert "Ann is out." in ruling.play.moves[-1].lines
    assert "Bob is out." in ruling.other_move.lines


def test_the_answer_depends_on_the_players_and_the_other_readings():
    report = api.rulings(write_game(DUEL), players=3, settings={"six": "neighbour"})
    assert (by_name(report)["left"].matters, by_name(report)["left"].play.turns) == ("yes", 1)


def test_a_limit_never_proves_that_something_does_not_matter():
    report = api.rulings(write_game(DUEL), turns=0)
    assert {ruling.matters for ruling in report.rulings if ruling.name != "left"} == {"unknown"}
    assert report.exit_code == 3


def test_the_command_names_the_policy_and_exits_0_as_printed(capsys):
    write_game(DUEL)
    assert cli.run(["rulings", "toy.py", "--as-printed"]) == 0
    assert "follows the policy timid" in capsys.readouterr().out
    assert cli.run(["rulings", "toy.py", "--format", "json"]) == 0
    assert json.loads(capsys.readouterr().out)["rulings"][0]["frequency"]["value"] == pytest.approx(0.2)
