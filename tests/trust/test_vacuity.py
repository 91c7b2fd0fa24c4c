"""A claim is called vacuous where its condition never arises, and nowhere else."""

from textwrap import indent

import pytest

from agreement import searched
from helpers import write_game
from ruleslawyer import api
from ruleslawyer.reports.markdown import report_markdown
from ruleslawyer.reports.text import report_text

RACE = '''
game("Race", players=2)
GOAL = parameter("Where the race ends.", 3)

class Player(Seat):
    at: int = count(upto=9)

@step
def run() -> None:
    mover().at = min(3, mover().at + roll((1, 2)))
    pass_turn()

@rule("p1")
def home() -> Ending | None:
    """The first to the goal wins."""
    there = [p for p in Player.all() if p.at == GOAL]
    return ending(winners=there) if there else None

@erratum("Ours")
def far() -> Ending | None:
    """Nobody runs to 8."""
    return ending() if any(p.at == 8 for p in Player.all()) else None
'''
HELPERS = """
from toy import Player

def someone_at(place):
    return any(p.at == place for p in Player.all())

def fine():
    return all(p.at <= 3 for p in Player.all())

def implies(condition, outcome):
    return not condition or outcome

@remember
def was_at_2(p: Player):
    return p.at == 2

@remember
def was_at_7(p: Player):
    return p.at == 7
"""
# {n} is a place that players reach, or one that they do not.
CONDITIONAL = [
    "return not someone_at({n}) or fine()",
    "return max(p.at for p in Player.all()) < {n} or fine()",
    "return not someone_at(1) or not someone_at({n}) or fine()",
    "return not someone_at({n}) or fine() or someone_at(9)",
    "return fine() if someone_at({n}) else True",
    "return True if not someone_at({n}) else fine()",
    "if someone_at({n}):\n    return fine()\nreturn True",
    "if not someone_at({n}):\n    return True\nreturn fine()",
    "if someone_at({n}):\n    if not fine():\n        return False\nreturn True",
    "for p in Player.all():\n    if p.at != {n}:\n        continue\n"
    "    if p.is_out:\n        return False\nreturn True",
    "return all(p.is_in for p in Player.all() if p.at == {n})",
    "return all([p.at != {n} or p.is_in for p in Player.all()])",
    "there = [p for p in Player.all() if p.at == {n}]\nreturn all(p.is_in for p in there)",
    "return not any(p.is_out for p in Player.all() if p.at == {n})",
    "return all(p.at >= {n} for p in Player.all() if before(p.at) == {n})",
    "return all(p.at >= {n} for p in Player.all() if was_at_{n}(p))",
    "return implies(someone_at({n}), fine())",
    "return implies(someone_at({n}), fine()) and implies(someone_at(8), fine())",
]
UNCONDITIONAL = [
    "return True",
    "return fine()",
    "return not someone_at(7)",
    "return not (someone_at(7) and someone_at(1))",
    "return not any(p.at == 7 for p in Player.all())",
    "return not any(True for p in Player.all() if p.at == 7)",
    "return all(False for p in Player.all() if p.at == 7)",
    "return fine() or not someone_at(1)",
    "return int(fine()) == 1 or int(fine()) == 2",
    "return fine() and implies(someone_at(7), fine())",
    "return True if fine() else False",
    "if someone_at(7):\n    return False\nreturn True",
    "if fine():\n    return True\nreturn False",
    "if fine():\n    return True",
    "for p in Player.all():\n    if p.at == 7:\n        return False\nreturn True",
]


def race(bodies, decorator="always"):
    claims = (
        f'\n@{decorator}\ndef c{at}():\n    """Words."""\n{indent(body, "    ")}\n'
        for at, body in enumerate(bodies)
    )
    return write_game(RACE, HELPERS + "".join(claims))


@pytest.mark.parametrize("engine", ["explore", "interpreter", "z3"])
def test_only_claims_whose_condition_never_arises(engine):
    vacuous = [body.format(n=7) for body in CONDITIONAL]
    bodies = [*vacuous, *(body.format(n=2) for body in CONDITIONAL), *UNCONDITIONAL]
    report = searched(race(bodies), engine=engine)
    assert {check.verdict for check in report.checks} == {"proved"}
    assert [body for body, check in zip(bodies, report.checks, strict=True) if check.is_vacuous] == vacuous


def test_a_claim_about_the_end_of_a_game_that_never_ends():
    game = race(["return fine()"], "always(at_end=True)")
    assert not searched(game, engine="interpreter").checks[0].is_vacuous
    (check,) = searched(game, engine="interpreter", settings={"goal": 5}).checks
    assert (check.verdict, check.is_vacuous) == ("proved", True)
    assert "no game ever ends" in check.detail


def test_a_search_that_is_cut_short_calls_nothing_vacuous():
    (check,) = searched(race(["return not someone_at(3) or someone_at(3)"]), turns=1).checks
    assert (check.verdict, check.is_vacuous) == ("proved", False)


@pytest.mark.parametrize("written", [report_text, report_markdown])
def test_reports_tell_of_vacuous_claims_and_unused_rules(written):
    game = race([CONDITIONAL[0].format(n=7)])
    words = " ".join(written(api.verify(game, engine="interpreter")).split())
    assert "1 of 1 claim as expected, 1 vacuous" in words
    assert "only because its condition never arises" in words
    assert "1 of 2 rules in force into use. Never used: far." in words
    cut = " ".join(written(api.verify(game, engine="interpreter", turns=1)).split())
    assert "a limit or a hole may hide them: home, far." in cut


def test_a_condition_that_cannot_be_read_leaves_the_claim_alone():
    # The claim never gets as far as the missing field, but the reading of it as "if b then a" does.
    (check,) = searched(race(["return 1 < 2 or not Player.at(0).missing"]), engine="interpreter").checks
    assert (check.verdict, check.is_vacuous) == ("proved", False)
