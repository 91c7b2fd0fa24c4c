"""The result does not depend on how a game is saved, where it or the program lies, or what else runs."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ruleslawyer

JSON = ("--format", "json")
NAMES = {"Heap": "Hügel", "heap": "куча", "stones": "石", "one_winner": "un_gagnant_é", "Take": "Πάρε"}


def outline(report):
    return (
        [(finding["id"], finding["turns"]) for finding in report["findings"]],
        [check["verdict"] for check in report["checks"]],
        {name: (value["low"], value["high"]) for name, value in report["measures"].items()},
        report["stats"],
    )


@pytest.mark.parametrize("options", [(), ("--as-printed",), ("--engine", "z3")], ids=str)
def test_another_editor_language_and_folder(verify, nim, options):
    expected, folder = verify(nim, *options, *JSON), Path("mes jeux (été) 遊")
    folder.mkdir()
    for file in (nim, Path("little_nim_claims.py")):
        text = file.read_text(encoding="utf-8").replace("    ", "\t").replace('."""', ' — לחם, 🎲."""')
        for old, new in NAMES.items():
            text = (
                text.replace(f" {old}", f" {new}").replace(f"({old}", f"({new}").replace(f".{old}", f".{new}")
            )
            text = text.replace(f"\t{old}", f"\t{new}").replace(f"\n{old}", f"\n{new}")
        (folder / file.name).write_text(text, encoding="utf-8-sig", newline="\r\n")
    found = verify(folder / nim, *options, *JSON)
    assert found.status == expected.status, found.err
    assert found.json["checks"][0]["id"] == "un_gagnant_é"
    assert outline(found.json)[1:] == outline(expected.json)[1:]
    assert [turns for _, turns in outline(found.json)[0]] == [turns for _, turns in outline(expected.json)[0]]


def started(*args, **environment):
    command = [sys.executable, "-m", "ruleslawyer", *map(str, args)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, text=True, env=os.environ | environment)


def test_two_runs_at_once_that_compile_the_same_new_rules(verify, nim):
    game = (nim, "--set", f"start_stones={7 + os.getpid() % 40}", "--as-printed")
    nim.write_text(nim.read_text().replace("upto=START_STONES", f"upto=START_STONES + {os.getpid()}"))
    runs = [started(*game) for _ in range(2)]
    results = [(run.communicate()[0], run.returncode) for run in runs]
    expected = verify(*game)
    assert results == [(expected.out, 1)] * 2


def test_nothing_is_written_where_the_program_is_installed(verify, nim):
    """Permissions do not stop root, so the test also looks."""
    site = Path("site").absolute()
    shutil.copytree(Path(ruleslawyer.__file__).parent, site / "ruleslawyer")
    before = sorted(site.rglob("*"))
    try:
        for path in (site, *before):
            path.chmod(0o555)
        run = started(nim, PYTHONPATH=str(site), PYTHONDONTWRITEBYTECODE="1")
        assert (run.communicate()[0], run.returncode) == (verify(nim).out, 0)
        assert sorted(site.rglob("*")) == before
    finally:
        for path in (site, *before):
            path.chmod(0o755)


def test_a_spec_named_like_the_language_module_has_claims(verify, nim):
    nim.rename("language.py")
    Path("little_nim_claims.py").rename("language_claims.py")
    assert outline(verify("language.py", "--engine", "interpreter", *JSON).json)[1] == ["proved"]
