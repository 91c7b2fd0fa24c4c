"""What the explorer does only in a large search, forced on small games, changes no answer."""

import pytest

from agreement import answers, job_for, searched
from edited_games import go_ash_go
from helpers import write_game
from random_games import random_game
from ruleslawyer.explore import explorer, search
from ruleslawyer.ir.search import Finite, Loop
from ruleslawyer.lowering.context import Purpose

COUNTER = '''
game("Counter", players=2)

class Player(Seat): ...

class Track(Table):
    at: int = count(upto=40)

track = Track()

class Sure(Question[bool]): ...

@step
def hop() -> None:
    track.at = {moved}
    ask(Sure())

@rule("p1")
def yes(_: Sure) -> bool | None:
    """Always."""
    return True

@rule("p1")
def no(_: Sure) -> bool | None:
    """Not there."""
    return False if track.at == {disputed} else None

@rule("p1")
def over() -> Ending | None:
    """The game ends at 38."""
    return ending() if track.at >= 38 else None
'''
CLAIM = 'from toy import track\n@{kind}\ndef sure() -> bool:\n    """It is so."""\n    return {test}\n'
ONWARD = "track.at + roll((1, 2))"


@pytest.fixture(autouse=True)
def _every_search_is_large(monkeypatch):
    monkeypatch.setattr(explorer, "LARGE", 0)
    monkeypatch.setattr(search, "_PATHS_FOR_A_BARE_STEP", 0)


def assert_same_as_plain(game, engine="explore", **options):
    lean = answers(searched(game, engine=engine, **options))
    plain = answers(searched(game, engine="interpreter", **options))
    # Where progress shows that play ends, the longest game is looked for only if a claim asks.
    assert lean | {"longest": lean["longest"] or plain["longest"]} == plain
    return lean


def finiteness(game):
    found = job_for(game).search(Purpose(), lambda _: True)
    list(found.run())
    return found.finiteness()


def test_progress_spares_the_walk():
    assert isinstance(finiteness(write_game(COUNTER.format(moved=ONWARD, disputed=41))), Finite)


def test_a_loop_that_the_sample_does_not_show_is_still_found():
    game = write_game(COUNTER.format(moved=f"30 if track.at == 35 else {ONWARD}", disputed=41))
    assert isinstance(finiteness(game), Loop)


def test_a_late_conflict_does_not_stop_play():
    game = write_game(COUNTER.format(moved="track.at + 1", disputed=20))
    assert assert_same_as_plain(game)["findings"] == {"conflict:no+yes": 20}


def test_a_late_conflict_that_only_an_inductive_claim_sees_leaves_it_unknown():
    spec = COUNTER.format(moved="track.at + 1", disputed=20).replace(
        "ask(Sure())", "track.doubted = not ask(Sure())"
    )
    spec = spec.replace("count(upto=40)", "count(upto=40)\n    doubted: bool = False")
    claims = CLAIM.format(kind="always(by_induction=True)", test="not track.doubted")
    assert assert_same_as_plain(write_game(spec, claims), engine="auto")["verdicts"]["sure"] == "unknown"


def test_a_lean_search_that_needs_fewer_turns_than_the_first_took_is_complete(monkeypatch):
    monkeypatch.setattr(explorer, "LARGE", 12)
    spec = COUNTER.format(moved="min(track.at + roll((1, 2)), 40)", disputed=41).replace(
        "track.at >= 38", "False"
    )
    claims = CLAIM.format(kind="possible", test="track.at == 1")
    assert assert_same_as_plain(write_game(spec, claims))["complete"]


def test_a_small_bonfire():
    assert_same_as_plain("bonfire", players=3, settings={"red": 2, "blue": 1, "most": 2, "flames": 2})


def test_a_small_deck():
    assert_same_as_plain(go_ash_go(keep="MEATY FAN SPIKE LUAU FIERY ASH", claims=True), engine="auto")


@pytest.mark.parametrize("seed", [0, 2, 9, 17, 22])
def test_random_games(seed):
    assert_same_as_plain(random_game(seed), as_printed=bool(seed % 2))
