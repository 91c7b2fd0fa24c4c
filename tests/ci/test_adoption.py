"""The Action, the pre-commit hook and the workflows."""

import os
import re
import shlex
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest
import yaml

from helpers import ROOT

ACTION = yaml.safe_load((ROOT / "action.yml").read_bytes())
WORKFLOWS = sorted((ROOT / ".github" / "workflows").glob("*.yml"))
SETUP_PYTHON, INSTALL, CHECK = ACTION["runs"]["steps"]


class Runner:
    """Runs the Action's shell steps as a CI runner does, with this Python in place of setup-python's."""

    def __init__(self, temp):
        self.temp, self.summary = temp, temp / "summary"
        self.context = {f"steps.{SETUP_PYTHON['id']}.outputs.python-path": sys.executable}

    def value(self, text):
        return re.sub(r"\$\{\{ (\S+) \}\}", lambda match: self.context.get(match[1], ""), text)

    def run(self, step, **inputs):
        given = {name: one["default"] for name, one in ACTION["inputs"].items()} | inputs
        self.context = {key: value for key, value in self.context.items() if f".{step['id']}." not in key}
        self.context |= {f"inputs.{name}": value for name, value in given.items()}
        output = self.temp / "output"
        output.write_text("")
        self.summary.write_text("")
        env = {
            "RUNNER_TEMP": str(self.temp),
            "GITHUB_ACTION_PATH": str(ROOT),
            "GITHUB_OUTPUT": str(output),
            "GITHUB_STEP_SUMMARY": str(self.summary),
            # No network: pip builds the package alone. Libraries and compiled kernels come from here.
            "PIP_NO_INDEX": "1",
            "PIP_NO_DEPS": "1",
            "PIP_IGNORE_INSTALLED": "1",
            "PIP_NO_BUILD_ISOLATION": "0",  # pip reads this one the wrong way round
            "PYTHONPATH": os.pathsep.join([str(ROOT / "model"), sysconfig.get_path("purelib")]),
            **{name: self.value(text) for name, text in step["env"].items()},
        }
        command = [step["shell"], "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]]
        done = subprocess.run(command, env=os.environ | env, capture_output=True, text=True)
        for line in output.read_text().splitlines():
            name, _, value = line.partition("=")
            self.context[f"steps.{step['id']}.outputs.{name}"] = value
        return done

    def output(self, name):
        return self.value(ACTION["outputs"][name]["value"])


def test_the_action_in_another_repository(repo, sarif_results, tmp_path_factory):
    runner = Runner(tmp_path_factory.mktemp("runner temp"))
    repo.write("venv.py", "raise SystemExit('a file of the repository was run')")
    done = runner.run(INSTALL)
    assert done.returncode == 0, done.stderr

    done = runner.run(CHECK)
    assert done.returncode == 0, done.stderr
    assert runner.summary.read_text().startswith("## Passed")

    repo.remove_erratum()
    folder = Path("my games; $(touch made)")
    folder.mkdir()
    for name in ("spec", "proofs"):
        Path(name).rename(folder / name)
    done = runner.run(CHECK, **{"directory": str(folder), "time-limit": "600"})
    assert (done.returncode, "New finding" in done.stdout) == (1, True), done.stderr
    assert "New finding" in runner.summary.read_text() == repo.read(runner.output("markdown"))
    assert "gap" in {one["ruleId"] for one in sarif_results(repo.read(runner.output("sarif")))}
    assert not Path("made").exists()

    done = runner.run(CHECK, **{"directory": str(folder), "time-limit": "600 --accept"})
    assert (done.returncode, runner.output("sarif")) == (2, "")


def test_no_expression_becomes_shell_text():
    jobs = [job for path in WORKFLOWS for job in yaml.safe_load(path.read_bytes())["jobs"].values()]
    scripts = [step["run"] for job in (ACTION["runs"], *jobs) for step in job["steps"] if "run" in step]
    assert scripts
    assert [script for script in scripts if "${{" in script] == []


@pytest.mark.parametrize(("schema", "files"), [("actions", [ROOT / "action.yml"]), ("workflows", WORKFLOWS)])
def test_the_files_fit_their_schemas(schema, files):
    command = [
        sys.executable,
        "-m",
        "check_jsonschema",
        "--builtin-schema",
        f"vendor.github-{schema}",
        *files,
    ]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr


def test_the_hook(repo):
    (hook,) = yaml.safe_load((ROOT / ".pre-commit-hooks.yaml").read_bytes())
    program, *args = shlex.split(hook["entry"])
    assert (program, hook["pass_filenames"]) == ("ruleslawyer", False)
    names = ["spec/heap.py", "proofs/lock.json", "README.md"]
    assert [name for name in names if re.search(hook["files"], name)] == names[:2]
    assert repo.verify(*args).status == 0
    repo.remove_erratum()
    assert repo.verify(*args).status == 1
