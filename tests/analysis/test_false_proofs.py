"""Each way in which a claim could be called proved, or refuted, without being so."""

import pytest

from ladders import ASK_THEN_CLIMB, CLIMB, claim, function, ladder, safety
from ruleslawyer import api

every_engine = pytest.mark.parametrize("engine", ["auto", "interpreter", "z3"])
GAP_AT_THREE = safety("low_rungs", True, "< 3")
CONFLICT_AT_THREE = safety("all_rungs", True, ">= 0") + safety("third_rung", False, "== 3")
LEFT_OUT_RULING = GAP_AT_THREE + safety("ruling", True, "== 3", 'erratum("Ours")')
SLIDE = "ladder.rung = 0 if decide(Climb(mover())).rungs == 1 else ladder.rung + 2"


def judged(game, **options):
    (check,) = api.verify(game, only="it", **options).checks
    return check


def verdict(game, **options):
    return judged(game, **options).verdict


@every_engine
@pytest.mark.parametrize(
    "made",
    [
        claim("always", "ladder.rung <= TOP"),
        claim("always(by_induction=True)", "ladder.rung <= TOP"),
        claim("possible", "ladder.rung == TOP + 1"),
        claim("can_force(side=Player.all())", "ladder.rung == TOP + 1"),
        claim("ends_within", "4"),
    ],
    ids=["always", "by induction", "possible", "can_force", "ends_within"],
)
def test_a_hole_that_stops_play_leaves_what_lies_behind_it_unknown(made, engine):
    assert verdict(ladder(ASK_THEN_CLIMB, GAP_AT_THREE, made), engine=engine) == "unknown"


@every_engine
def test_a_play_that_avoids_the_hole_still_counts(engine):
    check = judged(
        ladder(ASK_THEN_CLIMB, GAP_AT_THREE, claim("possible", "ladder.rung == TOP")), engine=engine
    )
    assert (check.verdict, check.play.turns) == ("proved", 2)


@every_engine
@pytest.mark.parametrize("made", [claim("possible", "ladder.rung == 6"), claim("always", "ladder.rung != 6")])
def test_one_side_of_an_open_conflict_is_no_witness(made, engine):
    assert verdict(ladder(ASK_THEN_CLIMB, CONFLICT_AT_THREE, made), engine=engine) == "unknown"


def test_a_longer_witness_is_preferred_to_one_through_a_conflict():
    rules = safety("all_rungs", True, ">= 0") + safety("first_rung", False, "== 1")
    check = judged(ladder(ASK_THEN_CLIMB, rules, claim("possible", "ladder.rung > TOP")))
    assert (check.verdict, check.play.turns) == ("proved", 3)
    assert not any(move.passes for move in check.play.moves)


@every_engine
def test_the_ruling_of_an_erratum_that_is_left_out_proves_nothing(engine):
    game = ladder(ASK_THEN_CLIMB, LEFT_OUT_RULING, claim("always", "ladder.rung <= TOP + 1"))
    assert verdict(game, engine=engine) == "proved"
    assert verdict(game, engine=engine, without=["ruling"]) == "unknown"


@every_engine
@pytest.mark.parametrize(
    ("made", "in_full"),
    [
        (claim("always", "ladder.rung != 5"), "refuted"),
        (claim("possible", "ladder.rung == 5"), "proved"),
        (claim("can_force(side=Player.all())", "ladder.rung == 5"), "proved"),
        (claim("ends_within", "3"), "refuted"),
    ],
    ids=["always", "possible", "can_force", "ends_within"],
)
def test_a_limit_on_turns_leaves_what_lies_past_it_unknown(made, in_full, engine):
    game = ladder(claims=made)
    report = api.verify(game, only="it", engine=engine, turns=2)
    assert (report.checks[0].verdict, report.stats.complete, report.exit_code) == ("unknown", False, 3)
    assert verdict(game, engine=engine) == in_full


@every_engine
def test_a_limit_that_no_play_passes_is_no_limit(engine):
    report = api.verify(ladder(claims=claim("ends_within", "4")), only="it", engine=engine, turns=4)
    assert (report.checks[0].verdict, report.exit_code) == ("proved", 0)


@every_engine
@pytest.mark.parametrize("limit", [{"time_limit": 1e-9}, {"memory_limit": 1}], ids=["time", "memory"])
def test_running_out_of_time_or_memory_proves_nothing(limit, engine):
    game = ladder(claims=claim("always", "ladder.rung != TOP + 1"))
    report = api.verify(game, engine=engine, settings={"top": 10**6}, **limit)
    assert (report.checks[0].verdict, report.findings, report.exit_code) == ("unknown", (), 3)


@every_engine
@pytest.mark.parametrize(("test", "turns"), [("ladder.rung < TOP", 2), ("ladder.rung > 0", 0)])
def test_claims_are_judged_after_the_last_step_and_after_set_up(test, turns, engine):
    check = judged(ladder(claims=claim("always(by_induction=True)", test)), engine=engine)
    assert (check.verdict, check.play.turns) == ("refuted", turns)


def test_a_field_that_only_a_claim_reads_is_kept():
    move = f"{CLIMB}\nif ladder.rung == 1:\n    ladder.bell = True"
    check = judged(ladder(move, claims=claim("always(at_end=True)", "not ladder.bell")))
    assert (check.verdict, check.play.turns) == ("refuted", 3)


def test_a_field_that_only_its_own_bound_reads_is_kept():
    tally = "\nclass Chalk(Table):\n    marks: int = count(upto=3)\n\nchalk = Chalk()\n"
    (finding,) = api.explore(ladder(f"{CLIMB}\nchalk.marks += 1", tally)).findings
    assert (finding.kind, finding.turns) == ("gap", 4)


@every_engine
def test_a_claim_that_cannot_be_worked_out_is_unknown(engine):
    made = claim("always(by_induction=True)", "12 // (ladder.rung - 3) != 5")
    assert verdict(ladder(claims=made), engine=engine) == "unknown"


@every_engine
def test_a_team_cannot_force_a_lucky_roll(engine):
    made = claim("can_force(side=Player.all())", "ladder.rung == TOP")
    assert verdict(ladder(claims=made), engine=engine) == "proved"
    assert verdict(ladder("ladder.rung += roll((1, 2))", claims=made), engine=engine) != "proved"


@every_engine
def test_a_side_cannot_count_on_its_opponents_help(engine):
    # The first player climbs one rung, and then wins whatever the second does.
    made = claim("can_force(side=Player.at(1))", "Player.at(1) in winners()")
    assert verdict(ladder(claims=made), engine=engine) != "proved"


def test_a_player_named_twice_is_not_the_whole_table():
    made = claim("can_force(side=[Player.at(1), Player.at(1)])", "Player.at(1) in winners()")
    assert verdict(ladder(claims=made)) != "proved"


def test_endless_play_wins_for_nobody():
    made = claim("can_force(side=Player.at(0))", "bool(winners())")
    assert verdict(ladder(claims=made)) == "proved"
    assert verdict(ladder(SLIDE, claims=made)) != "proved"


@pytest.mark.parametrize("engine", ["auto", "interpreter"])
def test_a_game_that_can_repeat_ends_within_no_bound(engine):
    check = judged(ladder(SLIDE, claims=claim("ends_within", "1000")), engine=engine)
    assert check.verdict == "refuted"
    assert check.play.repeats_from is not None


def test_induction_reaches_past_a_limit():
    check = judged(ladder(claims=claim("always", "not ladder.bell")), turns=1)
    assert (check.verdict, check.engines) == ("proved", ("z3",))


def test_induction_is_not_trusted_where_a_hole_lies_past_the_limit():
    assert (
        verdict(ladder(ASK_THEN_CLIMB, GAP_AT_THREE, claim("always", "not ladder.bell")), turns=1)
        == "unknown"
    )


@pytest.mark.parametrize(
    "made",
    [
        claim("always", "ladder.rung != 30"),
        claim("always", "ladder.rung < 30 or ladder.rung == before(ladder.rung) + 1"),
        claim("always(at_end=True)", "ladder.rung == TOP"),
        function("remember", "was_high() -> bool", "return ladder.rung == 30")
        + claim("always", "not was_high()"),
    ],
    ids=["position", "step", "ending", "memory"],
)
def test_induction_does_not_prove_what_fails_only_late(made):
    assert verdict(ladder(claims=made), settings={"top": 40}, turns=1) == "unknown"


def test_a_proof_for_every_size_is_not_claimed_from_one_size():
    check = judged(ladder(claims=claim("always(for_every=TOP, upto=50)", "ladder.rung != 30")))
    assert check.verdict == "proved"
    assert "for every" not in check.detail


def test_a_proof_for_every_size_does_not_cover_a_setting_outside_its_range():
    made = claim("always(for_every=TOP, upto=10)", "ladder.rung != 30")
    game = ladder("ladder.rung = min(TOP, ladder.rung + decide(Climb(mover())).rungs)", claims=made)
    assert "for every" in judged(game).detail
    assert verdict(game, settings={"top": 40}) == "refuted"
    assert verdict(game, settings={"top": 40}, turns=1) == "unknown"
