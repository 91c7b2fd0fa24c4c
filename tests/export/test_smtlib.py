"""Solvers read our scripts, and their answers are those of the search."""

import shutil
import subprocess
from pathlib import Path

import pytest
import z3

from helpers import write_game
from ruleslawyer import api
from toys import DICE_AND_STEPS, GRID, NEGATIVE_NUMBERS

DICE_CLAIMS = '''
from toy import Player

@always(expect="refuted")
def nobody_has_four() -> bool:
    """Nobody reaches four points."""
    return all(player.score < 4 for player in Player.all())

@possible
def both_score() -> bool:
    """Both have a point."""
    return all(player.score > 0 for player in Player.all())
'''


def with_z3(path):
    context = z3.Context()
    return z3.Z3_eval_smtlib2_string(context.ref(), path.read_text(encoding="utf-8")).strip()


def with_cvc5(path):
    if not shutil.which("cvc5"):
        pytest.skip("cvc5 is not installed")
    return subprocess.run(["cvc5", "--strict-parsing", path], capture_output=True, text=True).stdout.strip()


each_solver = pytest.mark.parametrize("solve", [with_z3, with_cvc5])


@each_solver
@pytest.mark.parametrize("spec", [NEGATIVE_NUMBERS, GRID], ids=["negative", "grid"])
def test_a_hole_is_reached_in_as_many_turns_as_the_search_needs(export, solve, spec):
    game = write_game(spec)
    findings = api.explore(game, engine="interpreter", turns=7).findings
    turns = min(finding.turns for finding in findings if finding.kind in ("gap", "conflict"))
    answers = [solve(export(game, "toy.smt2", "--turns", most)) for most in (turns - 1, turns)]
    assert answers == ["unsat", "sat"]


@pytest.mark.parametrize("game", ["bonfire", "go-ash-go"])
def test_the_errata_close_the_holes(export, game):
    assert with_z3(export(game, "printed.smt2", "--turns=1", "--as-printed")) == "sat"
    assert with_z3(export(game, "mended.smt2", "--turns=1")) == "unsat"


@each_solver
@pytest.mark.parametrize("claim", ["nobody_has_four", "Both Score"])
def test_a_claim_is_decided_after_a_step_that_is_no_turn(export, solve, claim):
    game = write_game(DICE_AND_STEPS, DICE_CLAIMS)
    answers = [solve(export(game, "toy.smt2", "--only", claim, "--turns", most)) for most in (1, 2)]
    assert answers == ["unsat", "sat"]


def test_the_cells_can_be_asked_about_by_name(export):
    text = export("tic-tac-toe", "game.smt2", "--turns=5").read_text(encoding="utf-8")
    rules = text[: text.index("; The question")]

    def can(*facts):
        script = rules + "".join(f"(assert {fact})" for fact in facts) + "(check-sat)"
        Path("mine.smt2").write_text(script, encoding="utf-8")
        return {"sat": True, "unsat": False}[with_z3(Path("mine.smt2"))]

    assert can("counts@5", "ends@5")
    assert not can("counts@4", "ends@4")
    assert can("(= Table.marks.0@2 Table.marks.1@2)")
    assert not can("(distinct Table.marks.0@1 Table.marks.1@1 Table.marks.2@1)")
