"""Events that set themselves off wait in a queue, which is worked off before the step goes on."""

from collections import deque
from random import Random

import pytest

from helpers import write_game
from lowering.sandbox import flag_id, loaded, lowered, toy
from ruleslawyer import api
from ruleslawyer.errors import SpecError
from ruleslawyer.interpreter.machine import paths
from ruleslawyer.ir.program import Outcome
from ruleslawyer.lowering.context import Purpose
from ruleslawyer.lowering.steps import lower

ECHO = "class Echo(Event):\n    n: int\n"


def reaction(name, event, *lines, options=""):
    return f"@rule('p'{options})\ndef {name}(e: {event}):\n    'R.'\n" + "".join(
        f"    {one}\n" for one in lines
    )


class Turn:
    """Every way through the first turn, with the steps that carry it on."""

    def __init__(self, body, rest, claims="", **choices):
        self.program = lowered(toy(body, rest), claims, **choices)
        (start,) = paths(self.program, self.program.start())
        self.flags, self.ends, pending, seen = set(), set(), [start.position], set()
        while pending:
            for path in paths(self.program, pending.pop()):
                self.flags |= set(map(flag_id, path.flags))
                if path.outcome is Outcome.NEXT and path.position.step == 1:
                    self.ends.add(path.position)
                elif path.outcome is Outcome.NEXT and path.position not in seen:
                    seen.add(path.position)
                    pending.append(path.position)
        self.holes = {flag for flag in self.flags if flag.startswith(("gap", "conflict"))}

    def values(self, name):
        at = [var.name for var in self.program.fields].index(name)
        return {end.cells[at] if len(end.cells[at]) > 1 else end.cells[at][0] for end in self.ends}


COUNT_UP = reaction("up", "Ping", "if table.n < 18:", "    table.n += 1", "    announce(Ping())")


def test_the_step_goes_on_after_the_chain_with_what_it_knew():
    body = "pick = decide(Pick(mover()))\nannounce(Ping())\ntable.m = pick.n + (table.n == 18)"
    turn = Turn(body, COUNT_UP)
    assert (turn.values("Board.n"), turn.values("Board.m"), turn.holes) == ({18}, {1, 2, 3}, set())


def test_nothing_is_left_in_the_position_after_a_chain():
    turn = Turn("pick = decide(Pick(mover()))\nannounce(Ping())\nshow(pick.n)", COUNT_UP)
    assert len(turn.ends) == 1


def test_a_chain_inside_loops_and_helpers():
    body = """
        for player in Player.all():
            if player != mover():
                player.coins += chain() - 17
    """
    helper = "def chain():\n    table.n = 0\n    announce(Ping())\n"
    helper += "    if table.n > 3:\n        return table.n\n    return 0\n"
    assert Turn(body, COUNT_UP + helper).values("Player.coins") == {(1, 2, 2)}


@pytest.mark.parametrize("seed", range(12))
def test_events_wait_first_in_first_out(seed):
    random = Random(seed)
    follow = [random.choices(range(at), k=random.choice((1, 2))) if at else [] for at in range(5)]
    lines = ["table.n = (3 * table.n + e.n) % 19"]
    lines += (
        f"if e.n == {at} and table.m == 0: announce(Echo(table.m + {k}))"
        for at in range(5)
        for k in follow[at]
    )
    lines += ["if table.m == 3: announce(Echo(e.n))"]  # never in play, yet it makes the depth unknown
    turn = Turn("announce(Echo(4))\ntable.n -= 20", ECHO + reaction("r", "Echo", *lines))
    queue, mixed = deque([4]), 0
    while queue:
        mixed = (3 * mixed + queue[0]) % 19
        queue += follow[queue.popleft()]
    assert (turn.values("Board.n"), turn.holes) == ({mixed - 20}, set())


def test_a_chain_of_known_length_still_goes_depth_first():
    lines = ["if e.n:", "    announce(Echo(e.n - 1))", "    table.n = 2 * table.n + e.n"]
    turn = Turn("announce(Echo(2))", ECHO + reaction("r", "Echo", *lines))
    assert (turn.values("Board.n"), len(turn.program.steps)) == ({4}, 2)


def test_a_chain_that_spreads_overflows_the_queue():
    turn = Turn("announce(Ping())", reaction("r", "Ping", "announce(Ping())", "announce(Ping())"))
    assert (turn.holes, turn.ends) == ({"gap:too_many_waiting+r"}, set())


def test_a_number_may_grow_along_a_chain_but_not_for_ever():
    bounded = reaction("r", "Echo", "if e.n < 50:", "    table.n = e.n // 3", "    announce(Echo(e.n + 1))")
    assert Turn("announce(Echo(0))", ECHO + bounded).values("Board.n") == {16}
    unbounded = reaction("r", "Echo", "announce(Echo(e.n + 1))")
    assert Turn("announce(Echo(0))", ECHO + unbounded).holes == {"gap:out_of_bounds+n+r"}


def test_a_waiting_event_keeps_a_decision_and_an_absent_card():
    rest = "class Redo(Event):\n    pick: Pick\n    card: Card | None\n" + reaction(
        "r",
        "Redo",
        "if table.m < 3:",
        "    table.m += 1",
        "    table.n += e.pick.n + (e.card.level if e.card else 0)",
        "    announce(Redo(e.pick, None if e.card else C))",
    )
    assert Turn("announce(Redo(decide(Pick(mover())), A))", rest).values("Board.n") == {4, 7, 10}


@pytest.mark.parametrize(("second", "holes"), [(1, set()), (2, {"conflict:a+b"})])
def test_two_rules_that_queue_different_events_need_an_order(second, holes):
    rest = ECHO + "".join(
        reaction(name, "Echo", "if e.n == table.m:", f"    announce(Echo(table.m + {k}))")
        for name, k in (("a", 1), ("b", second))
    )
    assert Turn("announce(Echo(table.m))", rest).holes == holes


def test_no_effect_undoes_a_whole_chain_that_the_step_set_off():
    rest = COUNT_UP + reaction("nothing", "EmptyPile", "no_effect()")
    assert Turn("announce(Ping())\ntable.spare.draw()", rest).values("Board.n") == {0}


def test_no_effect_takes_back_what_its_reaction_queued():
    lines = ["table.n += 1", "announce(Ping())", "if table.n == 3: table.spare.draw()"]
    rest = reaction("r", "Ping", *lines) + reaction("nothing", "EmptyPile", "no_effect()")
    assert Turn("announce(Ping())", rest).values("Board.n") == {2}


def test_a_chain_from_a_built_in_hole_is_worked_off():
    rest = COUNT_UP + reaction("r", "EmptyPile", "announce(Ping())", "skip_the_rest()")
    assert Turn("table.spare.draw()", rest).values("Board.n") == {18}


def test_passing_the_turn_on_from_a_reaction():
    rest = reaction(
        "skip", "TurnComes", "if e.player.coins < 2:", "    e.player.coins += 1", "    pass_turn()"
    )
    turn = Turn("pass_turn()", rest)
    assert (turn.values("mover"), turn.values("Player.coins")) == ({1}, {(2, 2, 2)})


LATE_TOUCH = reaction(
    "up",
    "Ping",
    "if table.n < 5:",
    "    table.n += 1",
    "    if table.n == 4: mover().coins += 1",
    "    announce(Ping())",
)


@pytest.mark.parametrize(
    ("options", "covers", "holes", "coins"),
    [
        ("", "p == mover()", {"conflict:r+shield"}, {(1, 1, 1), (2, 1, 1)}),
        ("", "p != mover()", set(), {(2, 1, 1)}),
        (", overrides=r", "p == mover()", set(), {(1, 1, 1)}),
    ],
)
def test_a_shield_watches_what_waits(options, covers, holes, coins):
    shield = f"@rule('p'{options})\ndef shield(e: Echo, p: Player):\n    'R.'\n    return {covers}\n"
    turn = Turn("announce(Echo(0))", ECHO + LATE_TOUCH + reaction("r", "Echo", "announce(Ping())") + shield)
    assert (turn.holes, turn.values("Player.coins")) == (holes, coins)


def test_claims_are_judged_only_after_the_whole_step():
    claims = "@always\ndef c():\n    'C.'\n    return table.n - before(table.n) == 18"
    turn = Turn("announce(Ping())", COUNT_UP, claims)
    assert turn.ends
    assert not {"broken:c", "unjudged:c"} & turn.flags


@pytest.mark.parametrize(
    ("body", "unseen", "hidden"),
    [
        ("x = table.m\nannounce(Ping())\ntable.m = x", False, False),
        ("x = table.deck.draw().level\nannounce(Ping())\nshow(x, to=mover())", True, False),
        ("x = decide(Pick(mover())).n\nannounce(Ping())\nmover().held.put([A, B, C][x])", False, True),
    ],
)
def test_what_a_step_keeps_meanwhile_stays_as_secret_as_it_was(body, unseen, hidden):
    scratch = [made for made in lower(loaded(toy(body, COUNT_UP)), Purpose()).fields if made.is_scratch]
    assert (any(made.unseen for made in scratch), any(made.hidden for made in scratch)) == (unseen, hidden)


ENDS = "@rule('p')\ndef over():\n    'R.'\n    return ending() if table.m else None\n"


@pytest.mark.parametrize("engine", ["auto", "interpreter"])
def test_an_endless_chain_is_a_finding(engine):
    rest = ECHO + reaction("a", "Ping", "announce(Echo(1))") + reaction("b", "Echo", "announce(Ping())")
    report = api.verify(write_game(toy("announce(Ping())", rest)), engine=engine)
    assert [finding.id for finding in report.findings] == ["endless:play"]


def test_induction_does_not_assume_a_claim_in_the_middle_of_a_chain():
    rest = reaction("up", "Ping", "if table.n < 18:", "    table.n += 1", "    announce(Ping())") + ENDS
    claims = "from toy import table\n@always(by_induction=True)\ndef c():\n    'C.'\n    return table.n == 0"
    game = write_game(toy("announce(Ping())\ntable.m = 1\ntable.n = table.n // 18", rest), claims)
    assert [check.verdict for check in api.verify(game).checks] == ["refuted"]
    assert [check.verdict for check in api.verify(game, engine="z3").checks] != ["proved"]


def countdown(default, option=""):
    rules = reaction("down", "Echo", "if e.n > 0:", "    announce(Echo(e.n - 1))", "table.n = e.n")
    return f"N = parameter('N.', {default})\nclass Echo(Event{option}):\n    n: int\n{rules}"


@pytest.mark.parametrize(
    ("default", "option", "last"), [(3, "", 3), (20, "", 0), (3, ", waits=True", 0), (20, ", waits=True", 0)]
)
def test_the_order_of_a_chain_is_that_of_the_default_settings(default, option, last):
    assert Turn("announce(Echo(N))", countdown(default, option), settings={"n": 3}).values("Board.n") == {
        last
    }


@pytest.mark.parametrize("choices", [{"settings": {"n": 20}}, {"symbolic": {"n": 20}}])
def test_a_setting_cannot_make_an_event_wait(choices):
    with pytest.raises(SpecError, match="waits=True"):
        lowered(toy("announce(Echo(N))", countdown(3)), **choices)


def test_every_command_has_the_same_events_wait():
    printed = reaction("too_long", "Echo", "announce(Echo(19))")
    ruling = countdown(3).replace("@rule('p'", "@erratum('p', overrides='too_long'")
    for strict in (False, True):
        program = lower(loaded(toy("announce(Echo(N))", ruling + printed)), Purpose(strict=strict)).program
        assert program.steps[-1].name == "turn, continued"


@pytest.mark.parametrize("head", ["Echo(Event, waits=1)", "Echo(Event, wait=True)", "Echo(Kind, waits=True)"])
def test_only_an_event_can_say_that_it_waits(head):
    with pytest.raises(SpecError, match="only option"):
        loaded(toy(rest=f"class {head}: ..."))


@pytest.mark.parametrize("option", ["", ", waits=True"])
def test_a_trap_is_found_or_the_report_says_why_not(option):
    rest = countdown(1, option).replace("table.n = e.n", "else:\n        knock_out(mover())")
    report = api.explore(
        write_game(toy("decide(Pick(mover()))\nannounce(Echo(N))", rest)), engine="interpreter", turns=1
    )
    assert ("trap:down" in [finding.id for finding in report.findings]) == (not option)
    assert any("Traps were not looked for" in note for note in report.notes) == bool(option)
