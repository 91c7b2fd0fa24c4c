"""Locking best play, play without roles, claims about a policy and vacuous claims."""

import json
from dataclasses import replace

import pytest

from helpers import ROOT
from ruleslawyer import api
from ruleslawyer.analysis import ladder
from ruleslawyer.analysis.audit import audit


def locked(repo):
    (entry,) = json.loads(repo.read("proofs/lock.json"))["runs"].values()
    return entry


def test_best_play_is_locked(unlocked):
    unlocked.list_runs('game = "heap"\npolicies = [" Best "]')
    unlocked.accept()
    assert locked(unlocked)["figures"]["best"] == {"win[0]": 0, "win[1]": 1}
    unlocked.edit("spec/heap.py", '.", 3, least', '.", 2, least')
    assert "Under the policy best, win[0] Ann went from 0% to 100%" in unlocked.ci().said


def test_no_roles_is_locked_with_its_guarantee_and_without_the_ladder(empty, monkeypatch):
    monkeypatch.setattr(ladder, "with_ladder", lambda *_, **__: pytest.fail("ci worked out the ladder"))
    empty.write("spec/bonfire.py", (ROOT / "spec/bonfire.py").read_text(encoding="utf-8"))
    empty.list_runs('game = "bonfire"\nsettings = { half = "build" }\npolicies = ["no_roles"]')
    empty.accept()
    assert locked(empty)["figures"]["no-roles"] == {"win": 15 / 16}
    assert locked(empty)["claims"] == {"no_roles_guarantee": "refuted"}


def test_no_roles_for_rivals_is_refused_with_the_run(unlocked):
    unlocked.list_runs('game = "heap"\npolicies = ["no-roles"]')
    outcome = unlocked.ci("--accept")
    assert outcome.status == 2
    assert "in the run heap, 2 players" in outcome.said


def test_open_hands_are_named_in_the_lock_and_in_sarif(empty, sarif_results):
    empty.write("spec/cards.py", (ROOT / "spec/classics/kuhn_poker.py").read_text(encoding="utf-8"))
    empty.list_runs('game = "cards"\npolicies = ["best"]')
    empty.accept()
    assert list(locked(empty)["figures"]) == ["best, open hands", "random"]
    results = sarif_results(empty.verify("odds", "cards", "--policy", "best", "--format", "sarif").out)
    assert {"with open hands" in one["message"]["text"] for one in results} == {True}


def test_a_claim_about_a_policy_changes_its_verdict(unlocked, sarif_results):
    unlocked.append(
        "proofs/heap_claims.py",
        "from heap import Player\nfrom ruleslawyer.language import probability, winners\n"
        "@probability(at_most=1 / 3)\ndef ann_seldom_wins():\n"
        '    """Seldom."""\n    return Player.at(0) in winners()',
    )
    unlocked.accept()
    unlocked.edit("spec/heap.py", '.", 3, least', '.", 2, least')
    (result,) = (
        one for one in sarif_results(unlocked.ci("--format", "sarif").out) if one["ruleId"] == "verdict"
    )
    assert "ann_seldom_wins was proved, and is now refuted" in result["message"]["text"]
    assert "exactly 1/2" in result["message"]["text"]


def test_a_claim_that_becomes_vacuous_fails_unless_the_lock_is_from_before(repo):
    def verify(*args, **options):
        report = api.verify(*args, **options)
        return replace(report, checks=(report.checks[0], replace(report.checks[1], is_vacuous=True)))

    (change,) = audit(verify, api.odds, accept=False).changes
    assert "never_grows now holds only because its condition never arises" in change.words
    repo.edit("proofs/lock.json", ',\n      "vacuous": []', "")
    assert audit(verify, api.odds, accept=False).exit_code == 0
    assert repo.ci().status == 0


def test_results_at_the_memory_limit_are_not_locked(unlocked):
    assert unlocked.ci("--accept", "--memory-limit", "1M").status == 3
