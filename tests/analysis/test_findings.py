"""Each kind of finding is reported where it should be, and only there."""

import pytest

from ladders import ASK_THEN_CLIMB, CLIMB, function, ladder, safety
from ruleslawyer import api

both_engines = pytest.mark.parametrize("engine", ["explore", "interpreter"])
ALL_SAFE = safety("all_rungs", True, ">= 0")
GAP_AT_THREE = safety("low_rungs", True, "< 3")


def found(game, **options):
    return {finding.id: finding for finding in api.explore(game, **options).findings}


def bell_at(rung, decorator='rule("Book")'):
    return function(
        decorator, "ring(_: Moved) -> None", f"if ladder.rung == {rung}:", "    ladder.bell = True"
    )


def test_a_sound_game_has_no_findings():
    report = api.explore(ladder())
    assert (report.findings, report.exit_code, report.stats.longest) == ((), 0, 4)


@both_engines
def test_a_conflict_does_not_hide_the_gap_behind_it(engine):
    rules = GAP_AT_THREE + safety("the_ground", False, "== 0")
    conflict, gap = found(ladder(ASK_THEN_CLIMB, rules), engine=engine).values()
    assert (conflict.id, conflict.turns, gap.kind, gap.turns) == (
        "conflict:low_rungs+the_ground",
        1,
        "gap",
        3,
    )
    assert gap.play.moves[0].passes == (conflict.id,)


def test_each_finding_is_announced_once_with_the_shortest_first():
    heard = []
    game = ladder(ASK_THEN_CLIMB, GAP_AT_THREE + safety("the_ground", False, "== 0"))
    api.explore(game, on_finding=lambda _, finding: heard.append(finding.turns))
    assert heard == [1, 3]


def test_an_accepted_finding_is_shown_and_does_not_fail():
    report = api.explore(ladder(CLIMB, bell_at(6), claims='accepted("dead:ring", "For an expansion.")'))
    assert ([finding.accepted for finding in report.findings], report.exit_code) == (["For an expansion."], 0)


@both_engines
def test_a_rule_that_never_fires_is_dead(engine):
    assert list(found(ladder(CLIMB, bell_at(6)), engine=engine)) == ["dead:ring"]
    assert not found(ladder(CLIMB, bell_at(5)), engine=engine)


@pytest.mark.parametrize("decorator", ['erratum("Ours")', 'rule("Book", when=TOP > 10)'])
def test_errata_and_rules_that_are_switched_off_are_not_dead(decorator):
    assert not found(ladder(CLIMB, bell_at(6, decorator)), engine="interpreter")


@both_engines
def test_a_rule_past_a_limit_or_behind_a_hole_is_not_dead(engine):
    assert not found(ladder(CLIMB, bell_at(5)), engine=engine, turns=2)
    findings = found(ladder(ASK_THEN_CLIMB, GAP_AT_THREE + bell_at(5)), engine=engine)
    assert [finding.kind for finding in findings.values()] == ["gap"]


@pytest.mark.parametrize(
    ("needed", "exact", "fits"),
    [(5, False, True), (4, False, True), (6, False, False), (5, True, True), (4, True, False)],
)
def test_components_must_fit_the_box(needed, exact, fits):
    game = ladder(CLIMB, f'\nRUNGS = components("Box", box=5, needed=TOP, exact={exact})\n')
    assert list(found(game, settings={"top": needed}, engine="interpreter")) == ["components:rungs"] * (
        not fits
    )


def printed(answer, rung):
    return safety("printed", answer, f"== {rung}", 'example("Page 2")')


def test_a_true_example_is_no_finding():
    assert api.explore(ladder(ASK_THEN_CLIMB, ALL_SAFE + printed(True, 3))).exit_code == 0


def test_a_wrong_example_comes_with_a_play():
    finding = found(ladder(ASK_THEN_CLIMB, ALL_SAFE + printed(False, 3)))["example:printed"]
    assert ("is wrong" in finding.title, finding.turns) == (True, 3)


def test_an_example_that_no_play_comes_to():
    finding = found(ladder(ASK_THEN_CLIMB, ALL_SAFE + printed(True, 4)))["example:printed"]
    assert ("cannot arise" in finding.title, finding.turns) == (True, None)


@pytest.mark.parametrize(
    ("rules", "options"), [(GAP_AT_THREE, {}), (ALL_SAFE, {"turns": 2})], ids=["hole", "limit"]
)
def test_an_example_that_may_lie_further_on_is_unknown(rules, options):
    report = api.explore(ladder(ASK_THEN_CLIMB, rules + printed(True, 4)), **options)
    assert "example" not in {finding.kind for finding in report.findings}
    assert any("printed" in unknown for unknown in report.unknowns)


@both_engines
@pytest.mark.parametrize(
    ("move", "note"),
    [
        ("ladder.rung = roll((0, TOP))", "still ends with probability 1"),
        ("ladder.rung = 1 if ladder.rung else roll((1, TOP))", "does not end with probability 1"),
    ],
    ids=["can always end", "can get stuck"],
)
def test_endless_play_says_whether_random_play_ends(move, note, engine):
    report = api.explore(ladder(move), engine=engine)
    (finding,) = report.findings
    assert (finding.kind, report.stats.longest) == ("endless", None)
    assert note in finding.note
    assert finding.play.moves[finding.play.repeats_from :]


@both_engines
@pytest.mark.parametrize(
    ("rotten", "turns"), [("(2, 3)", [2]), ("(2, 4)", [])], ids=["no way out", "one way out"]
)
def test_a_trap_is_a_turn_in_which_every_choice_puts_the_player_out(rotten, turns, engine):
    rules = function(
        'rule("Book")', "fall(_: Moved) -> None", f"if ladder.rung in {rotten}:", "    knock_out(mover())"
    )
    assert [
        one.turns for one in found(ladder(CLIMB, rules), engine=engine).values() if one.kind == "trap"
    ] == turns
