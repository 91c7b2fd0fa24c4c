"""Markdown, SARIF and JSON."""

import errno
import json
import re
import sys
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

SPEC = "spec/heap.py"
COMMANDS = [["heap"], *([name, "heap"] for name in ("explore", "odds", "rulings", "conflicts"))]
TRICKS = r"<b>x</b> [go](http://a.example) ![i](1) **b** `c` | @me {0} ##[error] \x1b[2J\n::error::x =1+1"
each_command = pytest.mark.parametrize("args", COMMANDS, ids=lambda args: args[0])


def rendered(text):
    return MarkdownIt("commonmark").enable("table").render(text)


def assert_plain(markdown):
    html = rendered(markdown)
    assert "&lt;b&gt;x&lt;/b&gt; [go](http" in html
    assert "**b** `c` |" in html
    assert not re.search(r"<(b|a|img|code|em)\b|@me", html)
    assert_quiet(markdown)


def assert_quiet(output):
    assert output.replace("\n", "").isprintable()
    assert not re.search(r"(?m)^\s*::|##\[", output)


def assert_no_placeholder_or_link(results):
    messages = [one["message"] for result in results for one in (result, *result.get("relatedLocations", ()))]
    assert any("{{0}}" in message["text"] for message in messages)
    for message in messages:
        assert not re.search(r"[\[\]{}]", re.sub(r"\\.|\{\{|\}\}", "", message["text"]))
        assert not re.search(r"[{}]|<(b|a|img)\b", message.get("markdown", ""))


def add_tricks(repo):
    for words in ("A heap is two", "A single stone", "Second printing", "Taking"):
        repo.edit(SPEC, words, f"{words} {TRICKS}")
    repo.edit(SPEC, '"Heap"', f'"Heap {TRICKS}"')
    repo.edit("proofs/heap_claims.py", "The heap never", TRICKS)


@each_command
def test_markdown_keeps_users_text_as_text(unlocked, args):
    add_tricks(unlocked)
    outcome = unlocked.verify(*args, "--as-printed", "--format", "markdown")
    assert outcome.status in (0, 1), outcome.err
    assert_plain(outcome.out)


@each_command
def test_sarif_is_valid(unlocked, sarif_results, args):
    outcome = unlocked.verify(*args, "--as-printed", "--format", "sarif")
    assert outcome.status == unlocked.verify(*args, "--as-printed").status
    errors = [one for one in sarif_results(outcome.out) if one["level"] == "error"]
    assert bool(errors) == (outcome.status == 1)


@pytest.mark.parametrize(
    ("args", "cells"),
    [
        (["heap"], ["is_short", "Every game ends within three turns.", "proved"]),
        (["explore", "heap", "--as-printed"], ["1", "Ann takes 2."]),
        (["odds", "heap"], ["win[0] Ann", "25%"]),
        (["rulings", "heap"], ["one_is_a_heap", "A single stone may be taken.", "yes"]),
        (["conflicts", "heap"], ["two_or_more and one_is_a_heap", "settled by one_is_a_heap"]),
    ],
)
def test_markdown_has_the_answer_in_a_table(unlocked, args, cells):
    html = rendered(unlocked.verify(*args, "--format", "markdown").out)
    assert "\n".join(f"<td>{cell}</td>" for cell in cells) in html


def test_a_limited_search_says_so_in_markdown(unlocked):
    said = unlocked.verify("heap", "--turns", "1", "--format", "markdown").said
    assert "No open findings so far" in said
    assert "Searched only the plays of up to 1 turn." in said


def test_sarif_points_at_the_rules_and_the_claim(unlocked, sarif_results):
    outcome = unlocked.verify("heap", "--as-printed", "--set", "stones=5", "--format", "sarif")
    gap, claim, *_ = sarif_results(outcome.out)
    rules = [unlocked.lines_at(place) for place in gap["relatedLocations"]]
    assert unlocked.lines_at(gap["locations"][0]) in rules
    assert [
        "def two_or_more(take: Take):",
        '    """A heap is two stones or more."""',
        "    return heap.stones >= 2",
    ] in rules
    assert unlocked.lines_at(claim["locations"][0])[0] == "def is_short():"


def test_sarif_suppresses_an_accepted_finding(unlocked, sarif_results):
    (finding,) = json.loads(unlocked.verify("heap", "--as-printed", "--format", "json").out)["findings"]
    unlocked.append("proofs/heap_claims.py", f'accepted("{finding["id"]}", "Known.")')
    (gap,) = sarif_results(unlocked.verify("explore", "heap", "--as-printed", "--format", "sarif").out)
    assert (gap["level"], gap["suppressions"][0]["justification"]) == ("note", "Known.")


def test_sarif_gives_a_path_as_a_uri(unlocked, sarif_results):
    Path(SPEC).rename("spec/é #1.py")
    (gap,) = sarif_results(
        unlocked.verify("explore", "spec/é #1.py", "--as-printed", "--format", "sarif").out
    )
    assert gap["locations"][0]["physicalLocation"]["artifactLocation"]["uri"] == "spec/%C3%A9%20%231.py"


def test_ci_in_every_format(repo, sarif_results):
    add_tricks(repo)
    repo.remove_erratum()
    outcome = repo.ci("--markdown-file", "out/rules.md", "--sarif-file", "out/rules.sarif")
    assert outcome.status == 1
    assert_quiet(outcome.out)
    for form, name in (("markdown", "out/rules.md"), ("sarif", "out/rules.sarif")):
        assert repo.ci("--format", form).out == repo.read(name)
    assert_plain(repo.read("out/rules.md"))
    assert_quiet(repo.read("out/rules.sarif"))
    results = sarif_results(repo.read("out/rules.sarif"))
    assert {one["ruleId"] for one in results} == {"gap", "unknown", "figure"}
    assert_no_placeholder_or_link(results)

    printed = repo.ci("--format", "json").out
    assert_quiet(printed)
    (run,) = json.loads(printed)["runs"]
    assert not json.loads(printed)["passed"]
    assert {change["kind"] for change in run["changes"]} == {"finding", "unknown", "figure"}


def test_a_finding_of_several_runs_is_told_once(unlocked, sarif_results):
    unlocked.list_runs('game = "heap"\nplayers = [2, 3]')
    unlocked.accept()
    unlocked.remove_erratum()
    said = unlocked.ci("--sarif-file", "rules.sarif").said
    assert (said.count("New finding"), said.count("Shortest play")) == (2, 1)
    assert [one["ruleId"] for one in sarif_results(unlocked.read("rules.sarif"))].count("gap") == 1


def test_ci_sarif_for_a_pass_and_for_a_lost_name(repo, sarif_results):
    assert sarif_results(repo.ci("--format", "sarif").out) == []
    repo.edit(SPEC, "STONES", "PEBBLES")
    (lost,) = sarif_results(repo.ci("--format", "sarif").out)
    assert repo.lines_at(lost["locations"][0]) == ["from heap import STONES, heap"]


def test_a_full_disk_is_not_our_fault(unlocked, monkeypatch):
    def refuse(_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as full:
        full.setattr(sys.stdout, "write", refuse)
        outcome = unlocked.verify("odds", "heap", "--format", "markdown")
    assert (outcome.status, "cannot write the output" in outcome.err) == (2, True)
