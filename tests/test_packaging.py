"""The wheel must do the main job by itself, away from the checkout."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from helpers import ROOT


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    dist, target = tmp_path_factory.mktemp("dist"), tmp_path_factory.mktemp("installed")
    run(sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", dist, cwd=ROOT)
    (wheel,) = dist.glob("*.whl")
    run(sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--target", target, wheel)
    return target


def with_copy(installed, *command):
    return run(*command, env=os.environ | {"PYTHONPATH": str(installed)})


def test_the_main_job(installed):
    origin = with_copy(installed, sys.executable, "-c", "import ruleslawyer; print(ruleslawyer.__file__)")
    assert Path(origin.strip()).is_relative_to(installed)
    command = (installed / "bin" / "verify", "bonfire", "--players", "3", "--format", "json")
    report = json.loads(with_copy(installed, *command))
    assert report["stats"]["complete"]
    checks = {check["id"]: check for check in report["checks"]}
    assert checks["team_can_win"]["verdict"] == "proved"
    assert checks["team_can_win"]["engines"] == ["explore", "z3"]


def test_both_commands_are_one_program(installed):
    verify, ruleslawyer = (
        with_copy(installed, installed / "bin" / name, "list") for name in ("verify", "ruleslawyer")
    )
    assert "go-ash-go" in verify
    assert verify == ruleslawyer


@pytest.mark.parametrize("folder", ["spec", "proofs"])
def test_the_games_are_bundled(installed, folder):
    def files(root):
        return {path.relative_to(root): path.read_bytes() for path in root.rglob("*.py")}

    assert files(installed / "ruleslawyer" / "bundled" / folder) == files(ROOT / folder) != {}


def test_the_types_are_shipped(installed):
    assert (installed / "ruleslawyer" / "py.typed").is_file()
    assert (installed / "ruleslawyer" / "language" / "__init__.pyi").is_file()
