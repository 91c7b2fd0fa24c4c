"""Symmetry is derived. Too much of it would merge positions that differ."""

import pytest

from lowering.sandbox import lowered, toy
from ruleslawyer.ir.program import Symmetry

EACH = "for p in Player.all():\n    "
BODIES = {
    Symmetry.ANY: [
        EACH + "p.coins += 1",
        EACH + "table.n += p.coins",
        EACH + "table.n += decide(Pick(p)).n",
        EACH + "if p.coins:\n        table.m = 1",
        "table.n = max(p.coins for p in Player.all())",
        "table.m = any(p.held.card is A for p in Player.all())",
        "table.who = roll(Player.all())",
        "shuffle(p.held for p in Player.all())",
        "mover().coins = len(highest(Player.all(), key=lambda p: p.coins))",
    ],
    Symmetry.ROTATION: [
        "pass_turn()",
        "mover().next.coins = 0",
        "table.who = mover().opponents()[0]",
        "pass_along(p.held for p in Player.all())",
    ],
    Symmetry.NONE: [
        "Player.at(0).coins = 0",
        "Player.all()[1].coins = 0",
        "table.n = mover().number",
        "table.cells = [p.coins for p in Player.all()]",
        "table.who = next(p for p in Player.all() if p.coins)",
        "table.m = any(f'{p}' == 'Ann' and p.coins for p in Player.all())",
        "show(f'{Player.at(0).held.card}')",
        "table.n = sum(a.coins for a, b in pairs(Player.all()))",
        "pass_along(p.held for p in reversed(Player.all()))",
        EACH + "table.who = p",
        EACH + "table.n = p.coins",
        EACH + "table.n += p.coins - 1",
        EACH + "p.coins = p.next.coins",
        EACH + "p.held.put(table.deck.draw())",
        EACH + "if p.coins:\n        p.coins = 0\n        break",
        "x = 0\n" + EACH + "x = p.coins - x\ntable.n = x",
        "def last():\n    return mover()\n" + EACH + "def last(q=p):\n        return q\ntable.who = last()",
    ],
}


@pytest.mark.parametrize(("body", "symmetry"), [(body, key) for key in BODIES for body in BODIES[key]])
def test_a_step_allows(body, symmetry):
    assert lowered(toy(body)).symmetry is symmetry


def test_set_up_may_treat_the_seats_unequally():
    assert lowered(toy("pass", "@setup\ndef start():\n    Player.at(0).coins = 5")).symmetry is Symmetry.ANY


def test_a_seat_named_at_the_top_level_rules_symmetry_out():
    assert lowered(toy("FIRST.coins = 0", "FIRST = Player.at(0)")).symmetry is Symmetry.NONE


def test_claims_and_measures_count():
    claims = "@always\ndef rich():\n    'C.'\n    return Player.at(0).coins > 0"
    assert lowered(toy(), claims).symmetry is Symmetry.NONE
    over = "@rule('p')\ndef over():\n    'R.'\n    return ending(winners=mover()) if table.n else None"
    assert lowered(toy("pass", over)).symmetry is Symmetry.ANY
    assert lowered(toy("pass", over), policy="random").symmetry is Symmetry.NONE


def test_to_a_strategy_it_matters_who_decides_first():
    claims = "@can_force(side=Player.all())\ndef a_win():\n    'C.'\n    return bool(winners())"
    assert lowered(toy(EACH + "p.coins = decide(Pick(p)).n"), claims).symmetry is Symmetry.NONE
    assert lowered(toy("together(Pick(p) for p in Player.all())"), claims).symmetry is Symmetry.ANY
