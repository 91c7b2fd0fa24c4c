"""The wheel carries the templates, and the docs site builds."""

import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

from helpers import ROOT


def run(*command):
    done = subprocess.run([sys.executable, "-m", *command], cwd=ROOT, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


def test_the_wheel_has_the_templates_and_static_files(tmp_path):
    run("hatchling", "build", "-t", "wheel", "-d", tmp_path)
    (wheel,) = tmp_path.glob("*.whl")
    site = ROOT / "model/ruleslawyer/reports/site"
    needed = {
        path.relative_to(ROOT / "model").as_posix()
        for path in (*site.glob("templates/*"), *site.glob("static/*"))
    }
    with ZipFile(wheel) as archive:
        assert set(archive.namelist()) >= needed != set()


def test_the_docs_site_has_the_analysis_and_no_broken_links(tmp_path):
    run("mkdocs", "build", "--strict", "--site-dir", tmp_path / "manual")
    assert 'href="analysis/index.html"' in Path("manual/index.html").read_text(encoding="utf-8")
    assert "<table>" in Path("manual/analysis/bonfire/plays-2.html").read_text(encoding="utf-8")
