"""Each kind of gap and conflict, and the errata that settle it, in force and left out."""

import textwrap

import pytest

from lowering.sandbox import Played, toy


def rule(name, takes, body="", options="", kind="rule"):
    lines = textwrap.indent(body, "    ")
    return f"@{kind}('p', {options})\ndef {name}({takes}):\n    'R.'\n{lines}\n"


def fix(takes, body="", options="", name="fix"):
    return rule(name, takes, body, options, "erratum")


@pytest.mark.parametrize(
    ("body", "gap"),
    [
        ("table.m -= 1", "out_of_bounds+m+turn"),
        ("table.cells[0] = table.cells[2] * 4", "out_of_bounds+cells+turn"),
        ("table.n = 1 // table.n", "division_by_zero+turn"),
        ("table.n = table.cells[table.n - 1]", "out_of_range+turn"),
        ("table.n = {1: 2}[table.n]", "not_listed+turn"),
        ("table.n = table.who.coins", "nothing_there+turn"),
        ("table.n = max(range(table.m))", "empty_list+turn"),
        ("roll(range(table.m))", "empty_list+turn"),
        ("table.n = next(k for k in table.cells if k > 5)", "empty_list+turn"),
        ("mover().held.take()", "empty_hand+turn"),
        ("mover().held.put(A)\nmover().held.put(B)", "full_hand+turn"),
        ("table.spare.draw()", "empty_pile+spare+turn"),
        ("table.spare.remove(A)", "not_in_pile+turn"),
        ("table.deck.add(A)", "too_many_copies+turn"),
        ("table.spare.put(A, 1)", "out_of_range+turn"),
        ("ask(Size())", "Size"),
        ("highest(Player.all(), key=lambda p: p.coins)", "tie"),
        ("mover().safe = True\nmover().safe = True", "already_has+safe"),
        ("lose_turn(mover())\nlose_turn(mover())", "already_has+lost_turn"),
        ("mover().safe = True\nknock_out(mover())", "never_ends+safe"),
        ("knock_out(mover())\nmover().safe = True", "never_ends+safe"),
        ("mover().held.put(A)\nknock_out(mover())", "leaves_holding+held"),
    ],
)
def test_a_gap_stops_play(body, gap):
    played = Played(toy(body))
    assert (played.holes, played.odds("n")) == ({f"gap:{gap}"}, {})
    assert played.raised("stopped")


def test_two_empty_piles_in_one_step_are_two_gaps():
    body = "if roll([0, 1]):\n    table.spare.draw()\nfor _ in range(5):\n    table.deck.draw()"
    assert Played(toy(body)).holes == {"gap:empty_pile+spare+turn", "gap:empty_pile+deck+turn"}


ANSWERS = rule("one", "e: Size", "return 1") + rule("two", "e: Size", "return 2")
BARRED = rule("never", "e: Pick", "return False")
ENDINGS = rule("won", "", "return ending(winners=mover()) if table.n else None") + rule(
    "lost", "", "return ending() if table.n else None"
)
ADD, DOUBLE = rule("add", "e: Ping", "table.n += 1"), rule("double", "e: Ping", "table.n *= 2")
SHIELD = rule("shield", "e: Ping, player: Player", "return player.safe")
TAX = rule("tax", "e: Ping", "for p in Player.all():\n    p.coins -= 1")
PING = "announce(Ping())"
SHIELDED = f"mover().safe = True\n{PING}\ntable.n = mover().coins"
PICK = "table.n = 5\ntable.n += decide(Pick(mover())).n"


@pytest.mark.parametrize(
    ("body", "rules", "hole", "results"),
    [
        ("table.n = ask(Size())", ANSWERS, "conflict:one+two", {1, 2}),
        ("table.n = 1", ENDINGS, "conflict:lost+won", {1}),
        (PING, ADD + DOUBLE, "conflict:add+double", {1, 2}),
        (SHIELDED, SHIELD + TAX, "conflict:shield+tax", {0, 1}),
        (PICK, BARRED, "gap:no_choice+Pick", set()),
    ],
)
def test_play_goes_on_once_for_each_side_of_a_conflict(body, rules, hole, results):
    played = Played(toy(body, rules))
    assert (played.holes, played.values("n")) == ({hole}, results)


@pytest.mark.parametrize(
    ("body", "rules", "hole", "result"),
    [
        ("table.n = ask(Size())", fix("e: Size", "return 7"), "gap:Size", 7),
        (
            "table.n = ask(Size())",
            ANSWERS + fix("e: Size", "return 2", "overrides=one"),
            "conflict:one+two",
            2,
        ),
        (
            "table.n = 1",
            ENDINGS + fix("", "return ending() if table.n else None", "overrides=won"),
            "conflict:lost+won",
            1,
        ),
        (
            "table.n = len(highest(Player.all(), key=lambda p: 0))",
            fix("e: Tie", "return e.tied[:2]"),
            "gap:tie",
            2,
        ),
        (PICK, BARRED + fix("e: NoChoice", "no_effect()"), "gap:no_choice+Pick", 0),
        (PICK, BARRED + fix("e: NoChoice", "skip_the_rest()"), "gap:no_choice+Pick", 5),
        (PICK, BARRED + fix("e: Pick", "return e.n == 2", "overrides=never"), "gap:no_choice+Pick", 7),
        (
            "table.n = table.spare.draw().level",
            fix("e: EmptyPile", "e.pile.add(B)"),
            "gap:empty_pile+spare+turn",
            2,
        ),
        (
            "lose_turn(mover())\nlose_turn(mover())",
            fix("e: AlreadyHas", "table.n = 1"),
            "gap:already_has+lost_turn",
            1,
        ),
        (
            "mover().safe = True\nknock_out(mover())",
            fix("e: NeverEnds", "table.n = 1"),
            "gap:never_ends+safe",
            1,
        ),
        (
            "mover().held.put(C)\nknock_out(mover())",
            fix("e: LeavesHolding", "table.n = e.player.held.take().level"),
            "gap:leaves_holding+held",
            3,
        ),
        (
            PING,
            rule("bad", "e: Ping", "table.n = 9\ntable.m -= 1")
            + fix("e: Ping", "table.n += 3", "overrides=bad"),
            "gap:out_of_bounds+m+bad",
            3,
        ),
        (PING, ADD + DOUBLE + fix("e: Ping", "", "order=(add, double)"), "conflict:add+double", 2),
        (PING, ADD + DOUBLE + fix("e: Ping", "", "order=(double, add)"), "conflict:add+double", 1),
        (
            PING,
            rule("pay", "e: Ping", "table.m -= 1\ntable.n = 4")
            + rule("gain", "e: Ping", "table.m += 1")
            + fix("e: Ping", "", "order=(gain, pay)"),
            "conflict:gain+pay",
            4,
        ),
        (
            PING,
            DOUBLE
            + rule("dice", "e: Ping", "table.n += roll([3, 3])")
            + fix("e: Ping", "", "order=(dice, double)"),
            "conflict:dice+double",
            6,
        ),
        (SHIELDED, SHIELD + TAX + fix("e: Ping", "", "overrides=shield"), "conflict:shield+tax", 0),
        (
            SHIELDED,
            SHIELD
            + TAX
            + fix("e: Ping, p: Player", "return False if p is mover() else None", "overrides=shield"),
            "conflict:shield+tax",
            0,
        ),
        (SHIELDED, SHIELD + TAX + fix("e: Ping", "", "overrides=tax"), "conflict:shield+tax", 1),
        (
            SHIELDED,
            SHIELD + TAX + fix("e: Ping", "mover().coins = 5", "overrides=(tax, shield)"),
            "conflict:shield+tax",
            5,
        ),
    ],
)
@pytest.mark.parametrize("left_out", [False, True])
def test_an_erratum_settles_a_hole_and_rules_play_even_when_left_out(body, rules, hole, result, left_out):
    played = Played(toy(body, rules), as_printed=left_out)
    assert played.settled == {f"settled:{hole.replace(':', '+')} by fix"}
    assert played.holes == ({hole} if left_out else set())
    assert played.values("n") == {result}
    assert not played.raised("stopped")


@pytest.mark.parametrize(
    ("body", "rules", "result"),
    [
        ("table.n = ask(Size())", rule("one", "e: Size", "return 1") + rule("too", "e: Size", "return 1"), 1),
        ("table.n = ask(Size())", ANSWERS + rule("top", "e: Size", "return 3", "overrides=(one, two)"), 3),
        (PING, ADD + rule("more", "e: Ping", "table.n += 2"), 3),
        (PING, ADD + rule("double", "e: Ping", "table.n *= 2", "after=add"), 2),
        (PING, ADD + rule("instead", "e: Ping", "table.n = 7", "overrides=add"), 7),
        (
            PING,
            DOUBLE + rule("halve", "e: Ping", "table.n //= 2") + fix("e: Ping", "", "order=(halve, double)"),
            0,
        ),
        (PING, ADD + rule("late", "e: Ping", "if table.n == 1:\n    table.n = 9", "after=add"), 1),
        (f"{PING}\ntable.n = mover().coins", SHIELD + TAX, 0),
        (SHIELDED, SHIELD + rule("tax", "e: Ping", "mover().coins = 3", "overrides=shield"), 3),
        (SHIELDED, TAX + rule("shield", "e: Ping, p: Player", "return p.safe", "overrides=tax"), 1),
        ("table.n = table.spare.draw().level", rule("refill", "e: EmptyPile", "e.pile.add(A)"), 1),
        ("knock_out(mover())", rule("out", "e: KnockedOut", "table.n = 1 + e.player.is_out"), 2),
        ("lose_turn(mover().next)\npass_turn()", rule("lost", "e: TurnLost", "table.n = e.player.number"), 1),
    ],
)
def test_where_the_printed_rules_fix_one_outcome_there_is_no_hole(body, rules, result):
    played = Played(toy(body, rules))
    assert (played.holes, played.settled, played.values("n")) == (set(), set(), {result})


@pytest.mark.parametrize("first", [0, 1])
def test_a_gap_in_one_order_hides_neither_the_conflict_nor_the_other_order(first):
    rules = [rule("pay", "e: Ping", "table.m -= 1"), rule("gain", "e: Ping", "table.m += 1")]
    played = Played(toy(PING, rules[first] + rules[1 - first]))
    assert played.holes == {"conflict:gain+pay", "gap:out_of_bounds+m+pay"}
    assert played.values("m") == {0}


def test_the_same_gap_in_both_orders_is_no_conflict():
    rules = ADD + rule("bad", "e: Ping", "table.n *= 2\ntable.m -= 1")
    assert Played(toy(PING, rules)).holes == {"gap:out_of_bounds+m+bad"}


@pytest.mark.parametrize(
    ("errata", "holes", "results"),
    [
        (fix("e: Ping", "if table.m:\n    pass", "order=(add, double)"), {"conflict:add+double"}, {1, 2}),
        (
            fix("e: Ping", "", "order=(add, double)") + fix("e: Ping", "", "order=(double, add)", "other"),
            {"conflict:add+double"},
            {1, 2},
        ),
        (
            rule("flip", "e: Ping", "table.n = 5 - table.n")
            + fix("e: Ping", "", "order=(flip, double, add)"),
            set(),
            {11},
        ),
        (
            rule("flip", "e: Ping", "table.n = 5 - table.n") + fix("e: Ping", "", "order=(double, add)"),
            {"conflict:add+flip", "conflict:double+flip"},
            {4, 6, 11},
        ),
    ],
)
def test_an_order_settles_only_what_it_speaks_of(errata, holes, results):
    played = Played(toy(PING, ADD + DOUBLE + errata))
    assert (played.holes, played.values("n")) == (holes, results)


def test_rules_that_exclude_each_other_do_not_count_towards_the_limit():
    cards = "".join(
        rule(f"card{at}", "e: Ping", f"if table.n == {at}:\n    table.n *= {at % 2 + 1}") for at in range(7)
    )
    played = Played(toy(f"table.n = roll([2, 3, 9])\n{PING}", cards + ADD))
    assert (played.holes, played.values("n")) == ({"conflict:add+card3"}, {3, 7, 8, 10})


def test_a_shield_is_lifted_only_where_the_erratum_applies():
    played = Played(toy(SHIELDED, SHIELD + TAX + fix("e: Ping", "if table.m:\n    pass", "overrides=shield")))
    assert (played.holes, played.settled) == ({"conflict:shield+tax"}, set())


def test_the_shield_of_a_nested_event_is_judged_too():
    rules = (
        "class Outer(Event): ...\n"
        + rule("nobody", "e: Outer, p: Player", "return p.coins == 9")
        + rule("relay", "e: Outer", PING)
    )
    played = Played(toy("mover().safe = True\nannounce(Outer())", rules + SHIELD + TAX))
    assert played.holes == {"conflict:shield+tax"}


def test_no_effect_undoes_the_innermost_rule_and_all_that_it_set_off():
    rules = (
        "class Inner(Event): ...\n"
        + rule("side", "e: Inner", "table.cells[table.m] = 9\npass_turn()")
        + rule("card", "e: Ping", "table.deck.draw()\nannounce(Inner())\ngo_to(turn)\ntable.spare.draw()")
        + fix("e: EmptyPile", "table.n = 9\nno_effect()")
        + "@step\ndef second():\n    pass"
    )
    played = Played(toy(f"table.m = 2\n{PING}\ntable.n += 1", rules))
    fields = {name: played.values(name) for name in ("n", "m", "cells", "deck", "mover")}
    assert fields == {"n": {1}, "m": {2}, "cells": {(1, 2, 3)}, "deck": {(1, 1, 2)}, "mover": {0}}
    assert {path.position.step for path in played.last} == {2}


@pytest.mark.parametrize("left_out", [False, True])
def test_an_erratum_that_ends_the_game_settles_the_gap_that_the_next_step_would_open_with(left_out):
    text = toy("table.m += 3", fix("", "return ending() if table.m == 3 else None"))
    played = Played(text, as_printed=left_out)
    assert played.settled == {"settled:gap+out_of_bounds+m+turn by fix"}
    assert bool(played.holes) == left_out
