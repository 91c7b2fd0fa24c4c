"""What each word of the language does to the position."""

from fractions import Fraction

import pytest

from lowering.sandbox import Played, loaded, lowered, toy
from ruleslawyer.errors import BadInput
from ruleslawyer.interpreter.machine import replay, traps, value_of
from ruleslawyer.ir.program import Outcome

HALF, THIRD, QUARTER = Fraction(1, 2), Fraction(1, 3), Fraction(1, 4)
DEAL = "ann, bob, cy = Player.all()\nann.held.put(A)\nbob.held.put(B)\ncy.held.put(C)\n"


@pytest.mark.parametrize(
    ("body", "field", "odds"),
    [
        ("table.n = roll([1, 1, 2])", "n", {1: 2 * THIRD, 2: THIRD}),
        ("table.n = decide(Pick(mover())).n", "n", {0: THIRD, 1: THIRD, 2: THIRD}),
        (
            "table.n = int(all(p.n == 2 for p in together(Pick(p) for p in Player.all())))",
            "n",
            {0: 1 - THIRD**3, 1: THIRD**3},
        ),
        ("table.n = len(pairs(range(4)))", "n", {6: 1}),
        ("table.n = sum(card.level * card.copies for card in Card.all())", "n", {9: 1}),
        ("table.n = highest(range(5), key=lambda k: k * (4 - k))[0]", "n", {2: 1}),
        ("table.who = Player.at(2).next", "who", {0: 1}),
        ("table.who = mover().previous", "who", {2: 1}),
        ("table.n = mover().next.number", "n", {1: 1}),
        ("knock_out(mover().next)\ntable.who = mover().opponents()[0]", "who", {2: 1}),
        ("knock_out(mover().next)\ntable.n = len(mover().around())", "n", {2: 1}),
        ("knock_out(mover())\ntable.n = mover().is_out - mover().is_in", "n", {1: 1}),
        ("pass_turn()", "mover", {1: 1}),
        ("give_turn(Player.at(2))", "mover", {2: 1}),
        ("knock_out(mover().next)\npass_turn()", "mover", {2: 1}),
        ("lose_turn(mover().next)\npass_turn()", "mover", {2: 1}),
        ("lose_turn(mover().next)\npass_turn()", "lost_turn", {(0, 0, 0): 1}),
        ("for p in Player.all():\n    lose_turn(p)\npass_turn()", "mover", {1: 1}),
        ("lose_turn(mover())\ntable.n = mover().misses_a_turn", "n", {1: 1}),
        ("for p in Player.all():\n    p.safe = True\npass_turn()", "safe", {(1, 0, 1): 1}),
        (DEAL + "swap(ann.held, cy.held)", "held", {(2, 1, 0): 1}),
        (DEAL + "pass_along(p.held for p in Player.all())", "held", {(2, 0, 1): 1}),
        (DEAL + "knock_out(bob) if table.n else pass_along([cy.held, ann.held])", "held", {(2, 1, 0): 1}),
        (
            DEAL + "shuffle(p.held for p in Player.all() if B not in p.held)",
            "held",
            {(0, 1, 2): HALF, (2, 1, 0): HALF},
        ),
        (DEAL + "table.n = bob.held.take().level + len(bob.held) + len(cy.held)", "n", {3: 1}),
        ("table.n = table.deck.draw().level", "n", {1: QUARTER, 2: QUARTER, 3: HALF}),
        ("table.n = len(table.deck) + table.deck.count(C) + (A in table.spare)", "n", {6: 1}),
        ("table.n = sum(card.level for card in table.deck)", "n", {9: 1}),
        ("table.deck.remove(C)\ntable.spare.add(C)", "deck", {(1, 1, 1): 1}),
    ],
)
def test_a_step_gives(body, field, odds):
    played = Played(toy(body))
    assert (played.odds(field), played.holes) == (odds, set())


@pytest.mark.parametrize(
    ("moves", "orders"),
    [
        ("add(A); add(B); add(C)", {"ABC", "ACB", "BAC", "BCA", "CAB", "CBA"}),
        ("put(A); put(B); put(C)", {"CBA"}),
        ("put(A); put(B, 1); put(C, 1)", {"ACB"}),
        ("add(A); add(B); put(C, 2)", {"ABC", "BAC"}),
        ("add(A); add(C); put(C, 1)", {"ACC", "CCA"}),
        ("put(A); put(B); add(C)", {"ABC", "ACB", "BAC", "BCA", "CAB", "CBA"}),
        ("put(C); put(A); put(C); put(B); remove(B)", {"ACC", "CAC", "CCA"}),
        ("put(A); put(B); put_anywhere(C, by=mover())", {"CBA", "BCA", "BAC"}),
        ("add(A); add(C); put_anywhere(C, by=mover())", {"ACC", "CAC", "CCA"}),
    ],
)
@pytest.mark.parametrize("fold", [False, True])
def test_the_order_in_which_a_pile_is_drawn(moves, orders, fold):
    lines = [f"table.spare.{move}" for move in moves.split("; ")]
    body = "\n".join([*lines, "table.cells = [table.spare.draw().level for _ in range(3)]"])
    odds = Played(toy(body), fold=fold).odds("cells")
    assert {"".join(" ABC"[level] for level in cells) for cells in odds} == orders
    assert set(odds.values()) == {Fraction(1, len(orders))}


def test_steps_follow_each_other_unless_one_says_where_to_go():
    rest = """
        @step(turn=False)
        def second():
            table.n *= 2
            if table.n < 6:
                go_to(second)
        @setup
        def start():
            table.n = 1
    """
    played = Played(toy("table.n += 1", rest), steps=4)
    assert played.values("n") == {9}
    assert [step.is_turn for step in played.program.steps] == [False, True, False]


def test_a_list_that_a_rule_gives_stays_the_same_list():
    rest = """
        class Map(Table):
            grid: list[list[int]] = [[count(upto=9, start=at)] * 2 for at in (5, 6)]
        board = Map()
        class Which(Question[list[int]]): ...
        @rule("p")
        def this_one(which: Which):
            "R."
            return board.grid[table.m] if table.n == 0 else board.grid[1]
    """
    played = Played(toy("row = ask(Which())\ntable.m = 1\nrow[1] = 0", rest))
    assert played.values("grid") == {(5, 0, 6, 6)}


def test_a_shuffle_may_take_in_a_card_that_lies_aside():
    rest = "class Aside(Table):\n    card: Hand[Card] = hand()\naside = Aside()"
    played = Played(toy(DEAL + "shuffle([ann.held, aside.card, bob.held])", rest))
    assert played.odds("card") == {-1: THIRD, 0: THIRD, 1: THIRD}


def test_rules_narrow_a_decision_and_an_overriding_rule_widens_it():
    rest = """
        @rule("p")
        def only_zero(pick: Pick):
            "R."
            return pick.n == 0
        @rule("p", overrides=only_zero)
        def or_two(pick: Pick):
            "R."
            return True if pick.n == 2 else None
        @rule("p", when=PLAYERS == 4)
        def nothing(pick: Pick):
            "R."
            return False
    """
    assert Played(toy("table.n = decide(Pick(mover())).n", rest)).values("n") == {0, 2}


def test_a_policy_weighs_choices_and_measures_give_rewards():
    rest = """
        @policy(name="Greedy Play")
        def greedy(pick: Pick):
            return pick.n
        @rule("p")
        def over():
            "R."
            if table.n:
                return ending(winners=Player.all()[: 2], how=B, payoff=lambda p: p.number * table.n)
        @measure
        def picked(pick: Pick):
            return pick.n
        @measure
        def part():
            return share(Player.at(0))
        @measure
        def paid():
            return payoff(Player.at(2)) if game_over() and ended_by() is B else 0
    """
    played = Played(toy("table.n = decide(Pick(mover())).n", rest), policy="greedy-play")
    means = dict.fromkeys((measure.name for measure in played.program.measures), 0)
    for path, chance in played.ends:
        for at, amount in path.rewards:
            measure = played.program.measures[at]
            means[measure.name] += chance * Fraction(amount, measure.scale)
    assert means == {"picked": Fraction(5, 3), "part": HALF, "paid": Fraction(10, 3)}


def test_what_is_told_and_who_sees_it():
    rest = """
        @situation
        def where():
            return f"n is {table.n}"
        class Bid(Decision):
            player: Player
            bold: bool = among([True])
    """
    body = "table.n = 4\nshow(f'{mover()} has {table.cells}.', to=mover().next)\ndecide(Bid(mover()))"
    played = Played(toy(body, rest))
    _, (_, path) = replay(played.program, ((), (0,)))
    told = [
        (
            "".join(piece.read(lambda expr, cells=cells: value_of(expr, cells)) for piece in say.words),
            say.seen_by and [value_of(sees, cells) for sees in say.seen_by],
        )
        for say, cells in path.told
    ]
    assert told == [("n is 0", None), ("Ann has 1, 2, 3.", [0, 1, 0]), ("Ann chooses bold yes.", None)]


SETTINGS = """
    TOP = parameter("The top.", 2, least=1, most=5)
    WAY = reading("Which way?", up="Up.", down="Down.")
    MODE = variant("Which mode?", plain="Plain.", double="Double.")
    PART = parts("Which part?", both="Both.", first="First.")
    COINS = components("Box", box=5, needed=TOP * PLAYERS)
    assumption("Nobody cheats.")
"""


def test_settings_fold_into_the_rules():
    text = toy("table.n = TOP * (1 if WAY == 'up' else -1) * (2 if MODE == 'double' else 1)", SETTINGS)
    assert Played(text).values("n") == {2}
    assert Played(text, settings={"Top": "5", "way": "DOWN", "mode": "double"}).values("n") == {-10}
    spec = loaded(text, "accepted('gap:tie', 'Rare.')", players=4)
    assert (spec.parts, spec.assumptions, spec.accepted) == ("part", ["Nobody cheats."], {"gap:tie": "Rare."})
    assert [(part.name, part.needed, part.box) for part in spec.components] == [("coins", 8, 5)]


@pytest.mark.parametrize(
    ("choices", "message"),
    [
        ({"settings": {"top": 6}}, "top must be at most 5, not 6"),
        ({"settings": {"top": "x"}}, "top must be a whole number, not 'x'"),
        ({"settings": {"way": "dwn"}}, "way cannot be 'dwn': it is one of up, down. Did you mean 'down'?"),
        ({"settings": {"tp": 1}}, "Toy has no setting 'tp'. Did you mean 'top'?"),
        ({"without": ("x",)}, "Toy has no erratum 'x'. It has none."),
    ],
)
def test_a_bad_choice_is_refused(choices, message):
    with pytest.raises(BadInput) as refusal:
        loaded(toy("pass", SETTINGS), **choices)
    assert str(refusal.value) == message


def test_claims_see_the_step_before_and_what_was_remembered():
    claims = """
        @always
        def grows():
            "C."
            return table.n == before(table.n) + 1 and before(table.cells) != table.cells
        @always
        def deck_stays():
            "C."
            return before(len(table.deck)) == len(table.deck)
        @always
        def needs_somebody():
            "C."
            return table.who.coins > 0
        @remember
        def was_one():
            return table.n == 1
        @possible
        def two_after_one():
            "C."
            return table.n == 2 and was_one()
        @possible
        def zero_after_one():
            "C."
            return table.n == 0 and was_one()
        @always(at_end=True)
        def nobody_wins():
            "C."
            return not winners()
        @can_force(side=Player.all())
        def a_win():
            "C."
            return bool(winners())
        @ends_within
        def short():
            "C."
            return 1 + 1
    """
    rest = "@rule('p')\ndef over():\n    'R.'\n    return ending(winners=mover()) if table.n == 2 else None"
    text = toy("table.n += 1\ntable.cells[0] += 1\ntable.deck.draw()", rest)
    assert Played(text, claims, steps=2).raised("met", "broken", "unjudged") == {
        "broken:deck_stays",
        "unjudged:needs_somebody",
        "met:two_after_one",
        "broken:nobody_wins",
        "met:a_win",
    }
    assert loaded(text, claims).claims[-1].turns == 2


def test_examples_are_met_or_broken():
    rest = """
        @rule("p")
        def three(size: Size):
            "R."
            return 3
        @example("p")
        def right(size: Size):
            "E."
            return 3
        @example("p")
        def wrong(size: Size):
            "E."
            return 4
        @example("p")
        def a_jump():
            "E."
            return table.n == before(table.n) + 3
    """
    played = Played(toy("table.n = ask(Size())", rest))
    assert played.raised("met", "broken") == {"met:right", "broken:wrong", "met:a_jump"}


@pytest.mark.parametrize(
    "body",
    [
        "decide(Pick(mover()))\nknock_out(mover())",
        "if table.n:\n    decide(Pick(mover()))\nelse:\n    decide(Pick(mover()))\n    knock_out(mover())",
        "if table.n:\n    decide(Pick(mover()))\n    return\ndecide(Pick(mover()))\nknock_out(mover())",
    ],
)
def test_a_trap_is_seen_whichever_branch_holds_the_first_decision(body):
    played = Played(toy(body))
    assert [flag.names for flag in traps(played.program, played.last)] == [("turn",)]


def test_a_second_decision_with_no_way_out_is_no_trap():
    played = Played(toy("if decide(Pick(mover())).n:\n    decide(Pick(mover()))\n    knock_out(mover())"))
    assert not traps(played.program, played.last)
    assert {path.outcome for path in played.last} == {Outcome.NEXT}


@pytest.mark.parametrize(("outcome", "keeps_places"), [("knock_out(mover())", True), ("table.n = 1", False)])
def test_a_choice_of_place_is_no_shuffle_where_a_trap_could_rest_on_it(outcome, keeps_places):
    body = f"""
        if decide(Pick(mover())).n == 0:
            knock_out(mover())
        card = table.deck.draw()
        if card is A:
            {outcome}
        table.deck.put_anywhere(card, by=mover())
    """
    names = [var.name for var in lowered(toy(body), fold=True).fields]
    assert ("Board.deck.order" in names) == keeps_places


def test_a_decision_after_a_joint_move_is_not_the_first():
    body = """
        picks = together([Pick(mover())])
        decide(Pick(mover()))
        if picks[0].n == 0:
            knock_out(mover())
    """
    played = Played(toy(body))
    assert not traps(played.program, played.last)


def test_set_up_is_judged_as_far_as_a_claim_needs_no_past():
    claims = """
        @always
        def never_zero():
            "C."
            return table.n == before(table.n) if game_over() else table.n != 0
        @always
        def grows():
            "C."
            return table.n > before(table.n)
        @always(at_end=True)
        def grew_at_the_end():
            "C."
            return table.n > before(table.n)
    """
    rest = """
        @setup
        def start():
            table.m = roll([0, 1])
        @rule("p")
        def over():
            "R."
            return ending() if table.m else None
    """
    played = Played(toy("table.n += 1", rest), claims)
    assert played.raised("broken", "unjudged") == {"broken:never_zero", "unjudged:grew_at_the_end"}
