"""Runs the examples of README.md and docs/*.md, each page in order in an empty folder of its own.

```python file=NAME   is saved as NAME, which a later command must use
```python add=NAME    is added to the end of NAME
```python             is executed, and must print what the ```output block after it shows, if there is one
```console            holds `$ verify ...` lines, each with its output; `$ echo $?` shows the last exit status

In output, a line of `...` stands for any lines, and `...` inside a line for any text on it.
Other blocks, such as ```sh and ```text, are not run.
"""

import ast
import re
import shlex
from pathlib import Path

import pytest
from click import Option

from helpers import ROOT, WORDS
from ruleslawyer import api, cli, language
from ruleslawyer.analysis.job import Options
from ruleslawyer.cli import commands

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w*) *(.*)\n((?s:.*?))^```$", re.MULTILINE)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)


def text_of(name):
    return (ROOT / name).read_text(encoding="utf-8")


def words_in_code(name):
    spans = re.findall(r"`([^`\n]+)`", BLOCK.sub("", text_of(name)))
    return set(re.findall(r"[\w-]+", " ".join(spans)))


def matches(shown, printed):
    pattern = "".join(
        r"(?:.*\n)*?" if line.strip() == "..." else ".*".join(map(re.escape, line.split("..."))) + r"\n"
        for line in shown.splitlines()
    )
    return bool(re.fullmatch(pattern, printed))


def run_transcript(transcript, capsys):
    before, *entries = re.split(r"^\$ ", transcript, flags=re.MULTILINE)
    assert not before, "a console block starts with a command"
    status = None
    for entry in entries:
        command, _, shown = entry.partition("\n")
        if command == "echo $?":
            printed = f"{status}\n"
        else:
            program, *args = shlex.split(command, comments=True)
            assert Path(program).name in ("verify", "ruleslawyer"), command
            status = cli.run(args)
            out, err = capsys.readouterr()
            assert status != 4, err
            printed = out or err
        assert matches(shown, printed), f"$ {command}\n{printed}"


@each_page
def test_examples_give_the_output_shown(page, capsys):
    unused, printed = set(), ""
    for kind, label, body in BLOCK.findall(text_of(page)):
        if kind == "python" and label:
            action, name = label.split("=")
            earlier = {"file": lambda: "", "add": lambda name=name: text_of(Path.cwd() / name) + "\n\n"}
            Path(name).write_text(earlier[action]() + body, encoding="utf-8")
            unused.add(Path(name).stem.removesuffix("_claims"))
        elif kind == "python":
            exec(body, {})
            printed = capsys.readouterr().out
        elif kind == "output":
            assert matches(body, printed), printed
        elif kind == "console":
            run_transcript(body, capsys)
            unused = {game for game in unused if game not in body}
    assert not unused


@pytest.mark.parametrize(
    ("shown", "expected"),
    [
        ("one\ntwo words\nthree\n", True),
        ("...\nthree\n", True),
        ("one\n...\ntwo ...\n...\n", True),
        ("one\n", False),
        ("one...three\n", False),
        ("...\nthree\n...\none\n", False),
    ],
)
def test_only_dots_skip_output(shown, expected):
    assert matches(shown, "one\ntwo words\nthree\n") == expected


@each_page
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", BLOCK.sub("", text_of(page))):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", text_of(target), re.MULTILINE)
            assert anchor in {re.sub(r"[^\w -]", "", one).lower().replace(" ", "-") for one in headings}


def test_every_word_of_the_language_is_documented():
    stub = ast.parse(text_of(Path(language.__file__).with_suffix(".pyi")))
    members = {
        node.name if isinstance(node, ast.FunctionDef) else node.target.id
        for cls in stub.body
        if isinstance(cls, ast.ClassDef)
        for node in cls.body
        if isinstance(node, ast.FunctionDef | ast.AnnAssign)
    }
    keywords = {arg.arg for node in ast.walk(stub) for arg in getattr(node, "kwonlyargs", ())}
    public = {word for word in (*WORDS, *members, *keywords) if not word.startswith("_")}
    assert public - words_in_code("docs/language.md") == set()


def test_the_error_codes_documented_are_those_in_use():
    sources = "".join(map(text_of, (ROOT / "model").rglob("*.py")))
    documented = re.findall(r"^\| (E\d{3}) \|", text_of("docs/errors.md"), re.MULTILINE)
    assert documented == sorted(set(re.findall(r'"(E\d{3})"', sources)))


def test_every_option_is_documented():
    options = {
        name
        for command in (commands.verify, *commands._COMMANDS.values())
        for option in command.params
        if isinstance(option, Option)
        for name in (*option.opts, *option.secondary_opts)
    }
    assert options - words_in_code("docs/commands.md") == set()


def test_every_command_is_documented():
    assert set(commands._COMMANDS) - words_in_code("docs/commands.md") == set()


def test_the_whole_api_is_documented():
    functions = {node.name for node in ast.parse(text_of(api.__file__)).body if hasattr(node, "name")}
    public = {name for name in (*functions, *Options.__annotations__) if not name.startswith("_")}
    assert public - words_in_code("docs/api.md") == set()
