"""verify report as a command: its folder, its check and its exit status."""

import json
from pathlib import Path

import pytest
from click import Option

from helpers import ROOT
from ruleslawyer import cli
from ruleslawyer.cli.report import command
from ruleslawyer.reports.site import folder

OUT = Path("report")


def report(*args):
    return cli.run(["report", *args])


def contents():
    return {path: path.read_bytes() for path in OUT.rglob("*") if path.is_file()}


def append(path, text="\n# more\n"):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    with open(path, "a", encoding="utf-8") as file:
        file.write(text)


@pytest.fixture
def project(stones):
    for name, path in {"spec": stones, "proofs": Path("stones_claims.py")}.items():
        Path(name).mkdir()
        path.rename(name / path)
    append("proofs/lock.json", "{}\n")


@pytest.fixture
def written(project):
    assert report("--players", "2") == 0


def test_by_default_it_takes_the_projects_games_and_every_count(project):
    assert report() == 0
    assert [path.name for path in OUT.iterdir() if path.is_dir()] == ["stones"]
    assert sorted(path.name for path in OUT.glob("stones/plays-*")) == ["plays-2", "plays-3"]


def test_a_limit_gives_pages_and_status_3(project, capsys):
    assert report("--players", "2", "--turns", "1") == 3
    assert "unknown  Stones" in capsys.readouterr().out
    assert (OUT / "index.html").is_file()


@pytest.mark.parametrize(
    "args", [["chess"], ["--players", "9"], ["--turns", "-1"], ["--out", "spec/stones.py"]]
)
def test_bad_input_writes_nothing(project, args):
    assert report(*args) == 2
    assert not OUT.exists()


def test_a_new_report_removes_only_its_own_old_files(written):
    others = [OUT / "notes.txt", OUT / "stones/plays-2/mine.html"]
    for path in others:
        append(path, "mine")
    assert report("--players", "3", "--format", "markdown") == 0
    assert [path.read_text() for path in others] == ["mine", "mine"]
    assert list(OUT.rglob("*.html")) == others[1:]
    assert (OUT / "stones/plays-3.md").is_file()


@pytest.mark.parametrize("name", ["index.html", "stones/faq.html"])
def test_a_file_in_the_way_needs_force(project, capsys, name):
    append(OUT / name, "mine")
    assert report("--players", "2") == 2
    assert name in capsys.readouterr().err
    assert contents() == {OUT / name: b"mine"}
    assert report("--players", "2", "--force") == 0
    assert "<h1>" in (OUT / name).read_text(encoding="utf-8")


def test_an_edited_page_is_kept(written):
    append(OUT / "stones/faq.html")
    before = contents()
    assert report("--players", "2") == 2
    assert contents() == before


def test_an_interrupted_run_is_stale_and_the_next_takes_over(written, monkeypatch):
    def write_until_the_matrix(path, text, write=folder.write_text):
        if path.name == "matrix.html":
            raise KeyboardInterrupt
        write(path, text)

    with monkeypatch.context() as patch:
        patch.setattr(folder, "write_text", write_until_the_matrix)
        assert report("--players", "3") == 130
    assert report("--check") == 1
    assert report("--players", "2") == 0
    assert report("--check") == 0


def test_a_record_cannot_have_a_file_outside_the_folder_removed(written):
    record = json.loads((OUT / folder.RECORD).read_text())
    Path("outside.html").write_bytes((OUT / "index.html").read_bytes())
    record["files"]["../outside.html"] = record["files"]["index.html"]
    (OUT / folder.RECORD).write_text(json.dumps(record))
    assert report("--players", "2", "--force") == 2
    assert Path("outside.html").exists()


@pytest.mark.parametrize("text", ["<<<<<<<", "[]", '{"files": 1}'])
def test_a_damaged_record(project, capsys, text):
    append(OUT / folder.RECORD, text)
    assert report("--check") == 2
    assert "is damaged" in capsys.readouterr().err


def test_check_names_what_changed(written, capsys):
    assert report("--check") == 0
    changed = [
        "spec/stones.py",
        "proofs/stones_claims.py",
        "proofs/lock.json",
        "spec/new.py",
        "report/index.html",
    ]
    for name in changed:
        append(name)
    (OUT / "steps.js").unlink()
    before = contents()
    assert report("--check") == 1
    printed = capsys.readouterr().out
    assert [name for name in (*changed, "steps.js is missing") if name not in printed] == []
    assert contents() == before


def test_check_compares_the_options_given_and_ignores_line_ends(written):
    for path in (Path("spec/stones.py"), Path("proofs/lock.json"), *contents()):
        path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    assert report("--check", "--players", "2") == 0
    assert report("--check", "--players", "3") == 1
    assert report("--check", "--format", "markdown") == 1
    assert report("--check", "--out", "elsewhere") == 1


def test_every_option_is_documented():
    page = (ROOT / "docs/pages.md").read_text(encoding="utf-8")
    assert [
        one.opts for one in command.params if isinstance(one, Option) and f"`{one.opts[0]}" not in page
    ] == []


def test_a_large_count_of_an_endless_game_is_left_out_unless_the_game_is_named(project, capsys, monkeypatch):
    monkeypatch.setattr("ruleslawyer.analysis.dossier._MOST_STATES_WITH_LOOPS", 1)
    spec = Path("spec/stones.py")
    text = spec.read_text(encoding="utf-8").replace("players=(2, 3)", "players=(2, 3, 4)")
    spec.write_text(text.replace("among((1, 2))", "among((0, 1, 2))"), encoding="utf-8")
    assert report() == 0
    assert "Left out as too large: stones, --players 4" in capsys.readouterr().out
    assert "say nothing about 4 players" in (OUT / "stones/index.html").read_text(encoding="utf-8")
    assert report("stones") == 0
    assert (OUT / "stones/plays-4").is_dir()
