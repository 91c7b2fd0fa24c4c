"""Interruptions, limits and workers that die."""

import os
import subprocess
import sys
import time
from contextlib import suppress
from fractions import Fraction

import psutil
import pytest

from ruleslawyer import api
from ruleslawyer.analysis.sweep import saving, worker

PLAIN = {"engine": "interpreter", "threads": 1}
ENDLESS = 10**9  # throws


def until(condition):
    for _ in range(2400):
        if found := condition():
            return found
        time.sleep(0.05)
    pytest.fail("it never happened")


def wins(sweep):
    return [point.measures["win"].exact if point.measures else None for point in sweep.points]


@pytest.fixture
def interrupted(die, saved):
    """A sweep over hits=1..3 that was stopped by Ctrl-C once a point was saved."""

    def stop(_):
        if saved():
            raise KeyboardInterrupt

    before = set(psutil.Process().children())
    with pytest.raises(KeyboardInterrupt):
        api.sweep(die, {"hits": "1..3"}, on_progress=stop, **PLAIN)
    assert len(saved()) == 1
    assert set(psutil.Process().children()) <= before


def test_the_same_sweep_goes_on_and_then_leaves_nothing(die, interrupted, saved):
    sweep = api.sweep(die, {"hits": "1..3"}, engine="interpreter", threads=2)
    assert (sweep.resumed, saved()) == (1, [])
    assert wins(sweep) == [Fraction(1, 6), Fraction(1, 3), Fraction(1, 2)]


def test_saved_points_serve_no_other_spec_option_or_program(die, interrupted, saved, monkeypatch):
    def resumed(**options):
        return api.sweep(die, {"hits": "1..3"}, time_limit=1e-9, **PLAIN | options).resumed

    text, (file,) = die.read_text(), saved()
    assert resumed() == 1
    assert resumed(settings={"sides": 7}) == resumed(as_printed=True) == resumed(turns=5) == 0
    die.write_text(text.replace("place <= HITS", "place < HITS"))
    assert resumed() == 0
    die.write_text(text)
    with monkeypatch.context() as patch:
        patch.setattr(saving, "_own_source", lambda: "another release")
        assert resumed() == 0
    whole = file.read_text()
    file.write_text(whole.replace("1/6", "1/7"))
    assert resumed() == 0
    file.write_text(whole)
    assert (resumed(), resumed(fresh=True), saved()) == (1, 0, [])


def test_abandoned_points_go_after_a_month(die, interrupted, saved):
    folder = saved()[0].parent
    (other := folder.with_name("notes")).mkdir()
    for one in (folder, other):
        os.utime(one, (0, 0))
    api.sweep(die, {"hits": "1"}, time_limit=1e-9, **PLAIN)
    assert (folder.exists(), other.exists()) == (False, True)


def test_a_folder_that_cannot_be_written_costs_only_the_saving(die, monkeypatch):
    monkeypatch.setenv("RULESLAWYER_SWEEPS", str(die))
    sweep = api.sweep(die, {"hits": "3"}, **PLAIN)
    assert (sweep.exit_code, wins(sweep)) == (0, [Fraction(1, 2)])
    assert "not saved" in sweep.notes[0]


def test_a_killed_sweep_keeps_its_points_and_leaves_no_worker(die, saved):
    line = f"sweep die --engine interpreter --threads 1 --vary rounds=1,{ENDLESS}"
    with subprocess.Popen([sys.executable, "-m", "ruleslawyer", *line.split()]) as process:
        try:
            until(saved)
            (child,) = psutil.Process(process.pid).children()
        finally:
            process.kill()

    def is_gone():
        with suppress(psutil.NoSuchProcess):
            return child.status() == psutil.STATUS_ZOMBIE
        return True

    until(is_gone)
    (file,) = saved()
    assert '"exact": "1/6"' in file.read_text()


@pytest.mark.parametrize(("deaths", "status", "code"), [(1, "ok", 0), (2, "lost", 3)])
def test_a_point_whose_worker_dies_is_tried_once_more(die, monkeypatch, saved, deaths, status, code):
    work, killed = worker.Worker.work, []

    def dying(self, task):
        if task.blank.values["hits"] == 1 and len(killed) < deaths:
            killed.append(self._process.kill())
        return work(self, task)

    monkeypatch.setattr(worker.Worker, "work", dying)
    sweep = api.sweep(die, {"hits": "1,2"}, **PLAIN)
    assert ([point.status for point in sweep.points], sweep.exit_code) == ([status, "ok"], code)
    assert len(saved()) == (status == "lost")


@pytest.mark.parametrize(
    ("limit", "words"), [({"time_limit": 1}, "time"), ({"memory_limit": 2**20}, "memory")]
)
def test_a_point_at_a_limit_is_unknown_and_not_saved(die, saved, limit, words):
    sweep = api.sweep(die, {"rounds": [ENDLESS]}, **limit, **PLAIN)
    assert (sweep.exit_code, wins(sweep), saved()) == (3, [None], [])
    assert f"the {words} limit" in sweep.points[0].problems[0]
