"""proofs/lock.json and proofs/runs.toml."""

import json
import os
import shutil
from dataclasses import replace
from math import inf
from pathlib import Path

import pytest

from helpers import ROOT
from ruleslawyer.analysis.dossier import player_counts
from ruleslawyer.analysis.lock import fits, read_lock, rounded
from ruleslawyer.analysis.runs import read_runs
from ruleslawyer.results import Value


def test_what_the_lock_holds(repo):
    lock = json.loads(repo.read(repo.lock))
    entry = lock["runs"].pop("heap, 2 players")
    assert lock == {"version": 1, "runs": {}, "unseen_acceptances": {}}
    assert list(entry.pop("settled").values()) == [["one_is_a_heap"]]
    assert entry == {
        "settings": {"stones": 3},
        "errata": ["one_is_a_heap"],
        "complete": True,
        "findings": [],
        "claims": {"is_short": "proved", "never_grows": "proved"},
        "figures": {"random": {"win[0]": 0.25, "win[1]": 0.75}},
        "unknowns": [],
        "vacuous": [],
    }


def test_wording_lines_threads_and_noise_leave_the_lock_as_it_is(repo):
    repo.edit(repo.lock, "0.25", "0.250000001")
    before = repo.lock.read_bytes()
    repo.edit("spec/heap.py", "Nobody takes more", "No player\n\n    takes more")
    repo.edit("proofs/heap_claims.py", "Every game ends", "All games end")
    assert repo.ci().status == 0
    assert repo.ci("--accept", "--threads", "1").status == 0
    assert repo.lock.read_bytes() == before


def test_noise_across_a_rounding_boundary_is_no_change():
    below, above = (Value("", number, number) for number in (1.0000000049999, 1.0000000050001))
    assert rounded(below) != rounded(above)
    assert fits(rounded(below), above)
    assert fits(rounded(above), below)


def test_a_tiny_chance_is_not_zero():
    assert not fits(0.0, Value("", 1e-30, 1e-30, is_chance=True))


def test_bounds_are_locked_as_bounds():
    unbounded = Value("", 1.5, inf)
    assert rounded(unbounded) == [1.5, None]
    assert fits([1.5, None], unbounded)
    assert not fits(1.5, unbounded)


def test_no_lock(unlocked):
    outcome = unlocked.ci()
    assert (outcome.status, "Make it with 'verify ci --accept'" in outcome.err) == (2, True)


def test_a_spec_alone_is_enough(unlocked):
    shutil.rmtree("proofs")
    unlocked.accept()
    assert unlocked.ci().status == 0


def test_bundled_games_are_not_run(empty):
    outcome = empty.ci("--accept")
    assert (outcome.status, "there is no spec in ./spec" in outcome.err) == (2, True)


@pytest.mark.parametrize("step", ["fsync", "replace"])
def test_an_interrupted_accept_leaves_the_old_lock_whole(repo, monkeypatch, step):
    def interrupt(*_):
        raise KeyboardInterrupt

    repo.remove_erratum()
    assert repo.ci().status == 1  # fills the cache of compiled code, which writes files too
    before = repo.lock.read_bytes()
    monkeypatch.setattr(os, step, interrupt)
    assert repo.ci("--accept").status == 130
    assert repo.lock.read_bytes() == before
    assert sorted(os.listdir("proofs")) == ["heap_claims.py", "lock.json"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ('"runs": {', '<<<<<<< HEAD\n"runs": {'),
        ('"version": 1', '"version": "1"'),
        ('"runs"', '"nuns"'),
        ('"proved"', '"likely"'),
        ("0.25", '"0.25"'),
        ("0.25", "NaN"),
        ("0.25", "[0.25]"),
        ('"findings": []', '"findings": null'),
    ],
)
def test_a_damaged_lock_is_refused_and_can_be_written_anew(repo, old, new):
    whole = repo.lock.read_bytes()
    repo.edit(repo.lock, old, new)
    outcome = repo.ci()
    assert (outcome.status, "proofs/lock.json is damaged" in outcome.err) == (2, True)
    repo.accept()
    assert repo.lock.read_bytes() == whole


@pytest.mark.parametrize("args", [[], ["--accept"]])
def test_a_newer_lock_is_neither_read_nor_replaced(unlocked, args):
    unlocked.write(unlocked.lock, '{"version": 2}')
    outcome = unlocked.ci(*args)
    assert (outcome.status, "has version 2, and this ruleslawyer reads 1" in outcome.err) == (2, True)
    assert unlocked.read(unlocked.lock) == '{"version": 2}'


@pytest.mark.parametrize(
    ("text", "told"),
    [
        ("[[run", "is not valid TOML"),
        ('[[run]]\ngame = "heap"', "must start with 'version = 1'"),
        ("version = 2", "has version 2"),
        ("version = 1", "one or more [[run]] tables"),
        ("version = 1\n[[run]]\nplayers = 2", "run 1 of proofs/runs.toml names no game"),
        ('version = 1\n[[run]]\ngame = "heap"\nplayer = 2', "Did you mean 'players'?"),
        ('version = 1\n[[run]]\ngame = "heap"\nplayers = []', "players must be a number"),
        ('version = 1\n[[run]]\ngame = "heap"\nturns = -1', "turns must be a whole number"),
        ('version = 1\n[[run]]\ngame = "heap"\nwithout = "x"', "without must be a list"),
        ('version = 1\n[[run]]\ngame = "heap"\n[[run]]\ngame = "HEAP"\nplayers = 2', "lists this run twice"),
    ],
)
def test_a_bad_list_of_runs(unlocked, text, told):
    unlocked.write("proofs/runs.toml", text)
    outcome = unlocked.ci("--accept")
    assert outcome.status == 2
    assert told in outcome.err
    assert not Path(unlocked.lock).exists()


def test_our_own_runs_need_every_erratum(monkeypatch):
    """A run that never needs an erratum would not notice its loss."""
    monkeypatch.chdir(ROOT)
    runs = read_lock().runs
    listed = (replace(run, players=run.players or min(player_counts(run.game))) for run in read_runs())
    assert set(runs) == {run.name for run in listed}
    needed = {name for entry in runs.values() for errata in entry.settled.values() for name in errata}
    assert needed == {name for entry in runs.values() for name in entry.errata}


@pytest.mark.parametrize("command", ["ci", "report"])
def test_a_copy_of_a_spec_cannot_stand_in_for_it(repo, command):
    repo.write("spec/old/heap.py", repo.read("spec/heap.py"))
    repo.remove_erratum()
    outcome = repo.verify(command)
    assert outcome.status == 2
    assert "spec/heap.py" in outcome.said
    assert "spec/old/heap.py" in outcome.said


def test_a_claims_file_without_a_spec_is_pointed_out(repo):
    assert "Not checked" not in repo.ci().said
    repo.write("proofs/haep_claims.py", repo.read("proofs/heap_claims.py"))
    assert "spec/ has no game haep: proofs/haep_claims.py" in repo.ci().said
