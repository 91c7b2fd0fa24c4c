"""The benchmark notices a wrong answer. Nothing here looks at a time."""

import importlib
import sys
from pathlib import Path

import pytest


@pytest.fixture
def run(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent)
    yield importlib.import_module("run")
    for name in ("run", "peers", "measuring"):
        del sys.modules[name]


def test_storms_own_model_gives_our_value(run, capsys):
    assert run.main(["odds-bonfire-2", "--runs=1"]) == 0
    assert "agrees" in capsys.readouterr().out


def test_another_value_fails_the_run(run, capsys, monkeypatch):
    monkeypatch.setattr(run.peers, "answer", lambda *_: (1, 0.5))
    assert run.main(["odds-bonfire-2", "--runs=1"]) == 1
    assert "DIFFERS" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("tool", "output", "expected"),
    [
        ("spin", "errors: 0\n  1.5e+06 states, stored", (1_500_000, True)),
        ("spin", "Warning: Search not completed\nerrors: 0\n  7 states, stored", (7, False)),
        ("spin", "errors: 1\n  7 states, stored", (0, False)),
        ("rumur", "No error found.\n\t12 states, 30 rules fired", (12, True)),
        ("rumur", "1 error(s) found.\n\t12 states, 30 rules fired", (0, False)),
    ],
)
def test_only_a_whole_search_without_errors_counts(run, tool, output, expected):
    assert run.peers.answer(tool, output) == expected
