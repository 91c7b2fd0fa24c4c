"""Each sort of change fails `verify ci`, is told in plain words, and can be accepted."""

import json
from pathlib import Path

import pytest

from helpers import ROOT

SPEC, CLAIMS, RUNS = "spec/heap.py", "proofs/heap_claims.py", "proofs/runs.toml"


def assert_fails_until_accepted(repo, *sentences):
    before, outcome = repo.lock.read_bytes(), repo.ci()
    assert outcome.status == 1, outcome.said
    for sentence in (*sentences, "run 'verify ci --accept'"):
        assert sentence in outcome.said
    assert repo.lock.read_bytes() == before
    repo.accept()
    assert repo.ci().status == 0


def gap_of(repo):
    (gap,) = json.loads(repo.read(repo.lock))["runs"]["heap, 2 players"]["settled"]
    return gap


def test_no_change(repo):
    outcome = repo.ci()
    assert outcome.status == 0
    assert outcome.out.startswith("Passed: 1 run, as in proofs/lock.json.\n\nsame     heap, 2 players\n")


def test_a_finding_that_comes_and_goes(repo):
    gap, whole = gap_of(repo), repo.read(SPEC)
    repo.remove_erratum()
    assert_fails_until_accepted(
        repo,
        "the erratum one_is_a_heap was removed",
        f"New finding: {gap}. It used to be settled by one_is_a_heap.",
        "Ann takes 2.",
    )
    assert "1 open finding" in repo.ci().said
    repo.write(SPEC, whole)
    assert_fails_until_accepted(repo, f"The hole {gap} is now settled by one_is_a_heap.")


def test_a_flipped_verdict_and_a_moved_figure(repo):
    repo.edit(SPEC, 'start.", 3', 'start.", 4')
    assert_fails_until_accepted(
        repo,
        "stones went from 3 to 4",
        'The claim is_short was proved, and is now refuted: "Every game ends within three turns."',
        "The longest game has 4 turns, and the claim allows 3.",
        "win[0] Ann went from 25% to 62.5%",
    )


def test_a_figure_that_moves_by_less_than_is_usually_shown(repo):
    repo.edit(repo.lock, "0.25", "0.250001")
    assert_fails_until_accepted(repo, "went from 0.250001 to 0.25.")


def test_a_claim_that_becomes_unknown(repo):
    repo.remove_erratum()
    assert_fails_until_accepted(repo, "The claim never_grows was proved, and is now unknown")


def test_a_claim_that_is_dropped_or_added(repo):
    repo.edit(CLAIMS, "def is_short", "def is_brief")
    assert_fails_until_accepted(
        repo, "The claim is_short was proved, and is no longer made.", "The claim is_brief is new, and proved"
    )


def test_runs_that_come_and_go(repo):
    repo.list_runs('game = "Heap"\nplayers = [3]\nturns = 1\nsettings = { STONES = 4 }')
    assert_fails_until_accepted(
        repo,
        "In heap, 3 players, stones=4, only to turn 1: - This run is new to the lock.",
        "Searched only the plays of up to 1 turn.",
        "a run that is no longer made: heap, 2 players.",
    )


def test_a_run_with_another_engine(unlocked):
    unlocked.list_runs('game = "heap"\nengine = "interpreter"')
    (run,) = json.loads(unlocked.ci("--accept", "--format", "json").out)["runs"]
    assert run["name"] == "heap, 2 players, engine interpreter"
    assert run["report"]["stats"]["engine"] == "interpreter"


def test_the_odds_of_a_listed_policy(repo):
    repo.list_runs('game = "heap"\npolicies = ["take_two", "random"]')
    assert_fails_until_accepted(repo, "Under the policy take-two, win[1] Bob is a new figure: 100%.")
    Path(RUNS).unlink()
    assert_fails_until_accepted(repo, "Under the policy take-two, win[1] Bob is no longer worked out.")


def test_an_accepted_finding_passes_until_its_acceptance_is_taken_back(repo):
    repo.append(
        SPEC, '@rule("Ties")\ndef idle():\n    "Never."\n    return ending() if heap.stones > 9 else None'
    )
    acceptance = 'accepted("dead:idle", "For the expansion.")'
    repo.append(CLAIMS, acceptance)
    outcome = repo.ci()
    assert (outcome.status, "1 accepted" in outcome.said) == (0, True)
    repo.edit(CLAIMS, acceptance, "")
    assert_fails_until_accepted(repo, "New finding: dead:idle.")
    repo.edit(SPEC, '@rule("Ties")\n', "")
    assert_fails_until_accepted(repo, "The finding dead:idle no longer shows.")


def test_an_acceptance_that_no_run_shows(repo):
    repo.append(CLAIMS, 'accepted("trap:gone", "It was meant.")')
    line = len(repo.read(CLAIMS).splitlines())
    assert_fails_until_accepted(
        repo, f"{CLAIMS}:{line} accepts the finding trap:gone, which none of the runs"
    )


def test_one_run_is_enough_to_show_an_acceptance(repo):
    repo.append(CLAIMS, f'accepted("{gap_of(repo)}", "As printed.")')
    repo.list_runs('game = "heap"', 'game = "heap"\nas_printed = true')
    assert "none of the runs" not in repo.ci().said


@pytest.mark.parametrize(
    ("file", "old", "new", "told"),
    [
        (
            SPEC,
            "STONES",
            "PEBBLES",
            f"{CLAIMS}:3 uses a name that {SPEC} does not have: heap has no 'STONES'",
        ),
        (SPEC, "stones", "pebbles", "Heap has no field 'stones'"),
        (RUNS, '"heap"', '"heap"\nwithout = ["old_ruling"]', "Heap has no erratum 'old_ruling'"),
        (RUNS, '"heap"', '"heap"\nsettings = { size = 2 }', "Heap has no setting 'size'"),
        (RUNS, '"heap"', '"heap"\npolicies = ["wise"]', "Heap has no policy 'wise'"),
        (RUNS, '"heap"', '"heap"\nplayers = 4', "Heap is for 2 or 3 players, not 4"),
        (RUNS, '"heap"', '"bonfire"', "lists the game bonfire, and spec/ has no such game"),
    ],
)
def test_a_lost_name_fails_and_cannot_be_accepted(repo, file, old, new, told):
    repo.list_runs('game = "heap"')
    repo.edit(file, old, new)
    before = repo.lock.read_bytes()
    for outcome in (repo.ci(), repo.ci("--accept")):
        assert outcome.status == 1, outcome.said
        assert told in outcome.said
        assert "Put the name back, or change proofs/" in outcome.said
    assert repo.lock.read_bytes() == before


def test_a_mistake_in_the_spec_is_bad_input(repo):
    repo.edit(SPEC, "take.number <=", "tak.number <=")
    outcome = repo.ci()
    assert (outcome.status, "error E201" in outcome.err) == (2, True)


def test_a_starved_run_fails_and_is_never_locked(repo):
    before = repo.lock.read_bytes()
    outcome = repo.ci("--time-limit", "1e-9")
    assert outcome.status == 1
    assert "Newly unknown: The search stopped at the time limit" in outcome.said
    assert "no longer" not in outcome.said
    assert repo.ci("--accept", "--time-limit", "1e-9").status == 3
    assert repo.lock.read_bytes() == before


def test_a_spec_that_is_not_listed_is_pointed_out(repo):
    repo.list_runs('game = "heap"')
    repo.write("spec/bonfire.py", repo.read(ROOT / "spec/bonfire.py"))
    outcome = repo.ci()
    assert (outcome.status, "does not list them: bonfire." in outcome.said) == (0, True)
