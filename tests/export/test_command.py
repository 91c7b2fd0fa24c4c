import json
from pathlib import Path

import pytest

from helpers import write_game
from ruleslawyer import cli
from ruleslawyer.analysis import catalogue
from ruleslawyer.analysis.export import markov
from ruleslawyer.analysis.job import Job
from ruleslawyer.errors import BadInput
from toys import DICE_AND_STEPS


@pytest.mark.parametrize(
    ("args", "sign"),
    [
        ("--to smtlib", "(check-sat)"),
        ("--format SMT2", "(check-sat)"),
        ("--to Dot --format text", "digraph"),
        ("--to storm", "@type: DTMC"),
        ("--to drn --policy best --out -", "@type: MDP"),
        ("--to prism", "\ndtmc\n"),
        ("--to storm --out made.PRISM", "\ndtmc\n"),
        ("--to storm --out made.txt", "@type: DTMC"),
        ("--out made/below.gv", "digraph"),
    ],
)
def test_the_format_comes_from_an_option_or_the_ending(capsys, args, sign):
    assert cli.run(["export", "kuhn-poker", *args.split()]) == 0
    printed = capsys.readouterr().out
    assert sign in (Path(args.split()[-1]).read_text(encoding="utf-8") if "made" in args else printed)


def test_json_holds_the_text(capsys):
    assert cli.run(["export", "kuhn-poker", "--to", "dot", "--format", "json"]) == 0
    found = json.loads(capsys.readouterr().out)
    assert found["text"].startswith("digraph")
    assert found["summary"] == ["54 positions and 54 arrows."]


@pytest.mark.parametrize(
    ("args", "words"),
    [
        ("toy.py", "say what to write"),
        ("toy.py --to strom", "Did you mean 'storm'?"),
        ("toy.py --to dot --format storm", "different formats"),
        ("toy.py --to dot --policy random", "go with --to storm"),
        ("toy.py --to dot --only x", "goes with --to smtlib"),
        ("toy.py --to dot --engine z3", "Z3 does not list"),
        ("toy.py --to dot --out toy.py", "part of the game itself"),
        ("toy.py --to dot --out .", "not a file"),
        ("toy.py --to storm --seat cy", "no seat 'cy'"),
        ("toy.py --to storm --seat ann --policy best", "cannot be best"),
        ("toy.py --to storm --policy clever", "no policy 'clever'"),
        ("toy.py --to smtlib --only nothing", "no claim 'nothing'"),
        ("toy.py --to smtlib --turns 1001", "at most 1,000 turns"),
        ("connect-four --to dot", "too large to draw: more than 10,000 positions. Try --turns"),
    ],
)
def test_bad_input_is_refused(capsys, args, words):
    before = write_game(DICE_AND_STEPS).read_bytes()
    assert cli.run(["export", *args.split()]) == 2
    assert words in capsys.readouterr().err
    assert Path("toy.py").read_bytes() == before


@pytest.mark.parametrize(("option", "status"), [("--time-limit=1e-9", 3), ("--memory-limit=1M", 3), ("", 2)])
def test_at_a_limit_the_old_file_stays(monkeypatch, option, status):
    monkeypatch.setattr(markov, "MOST_STATES", 10)
    Path("old.drn").write_text("old", encoding="utf-8")
    assert cli.run(["export", "kuhn-poker", "--out", "old.drn", *option.split()]) == status
    assert Path("old.drn").read_text(encoding="utf-8") == "old"


def test_too_many_states_are_refused_long_before_they_are_written(monkeypatch):
    monkeypatch.setattr(markov, "MOST_STATES", 3000)
    monkeypatch.setattr(markov, "_WORTH_COUNTING", 100)
    written, job = [], Job.of(catalogue.find("tic-tac-toe"), {})
    with pytest.raises(BadInput, match="more than 3,000 states"):
        markov.with_states(job, "random", (), lambda _, states: [written.append(one) for one in states])
    assert 0 < len(written) < 100
