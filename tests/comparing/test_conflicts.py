from helpers import write_game
from ruleslawyer import api

RULES = '''
game("Toy", players=2)

class Player(Seat): ...

class Track(Table):
    at: int = count(upto=9)

track = Track()

class Wins(Question[bool]): ...

@step
def hop() -> None:
    track.at += 2
    ask(Wins())

@rule("p1")
def over() -> Ending | None:
    """The game ends at 8."""
    return ending() if track.at >= 8 else None

@rule("p1")
def never_wins(_: Wins) -> bool | None:
    """No hop wins."""
    return False

@rule("p1"{precedence})
def special(_: Wins) -> bool | None:
    """One square wins."""
    return True if {condition} else None
'''


def cell(condition, precedence="", **options):
    report = api.conflicts(write_game(RULES.format(condition=condition, precedence=precedence)), **options)
    (found,) = [one for one in report.matrix.cells if one.rules == ("never_wins", "special")]
    return found, report


def test_a_clash_comes_with_its_shortest_play():
    found, report = cell("track.at == 4")
    assert (found.status, found.play.turns, report.exit_code) == ("clashes", 2, 1)
    assert [finding.id for finding in report.findings] == ["conflict:never_wins+special"]


def test_a_clash_that_z3_finds_and_no_play_reaches_is_not_real():
    found, report = cell("track.at == 7")
    assert (found.status, found.shown_by, report.exit_code) == ("independent", "explore", 0)


def test_z3_alone_rules_out_what_no_step_can_lead_to():
    found, _ = cell("track.at == 1", turns=0)
    assert (found.status, found.shown_by) == ("independent", "z3")


def test_a_candidate_past_the_limit_is_unknown():
    found, report = cell("track.at == 6", turns=1)
    assert (found.status, report.exit_code) == ("unknown", 3)


def test_stated_precedence_settles_a_pair():
    found, report = cell("track.at == 4", ", overrides=never_wins")
    assert (found.status, found.settled_by, found.play.turns) == ("settled", ("special",), 2)
    assert report.matrix.precedence == (("never_wins", "special"),)
    assert report.matrix.groups == (("never_wins", "special"),)


def test_only_two_cards_clash_with_protection():
    report = api.conflicts("go-ash-go", without=["protection_wins"])
    statuses = {frozenset(one.rules): one.status for one in report.matrix.cells}
    assert {pair for pair, status in statuses.items() if status in ("clashes", "unknown")} == {
        frozenset(("pirate_meaty", "protection")),
        frozenset(("uncle_thrusty", "protection")),
    }
    assert statuses[frozenset(("luau_spike", "luau_empty_pile"))] == "settled"
    assert report.matrix.invariants == ("cards_conserved",)
