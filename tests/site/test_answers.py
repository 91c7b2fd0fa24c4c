"""The ladder, the strategies, the balance charts and the sweeps."""

import html
import re
from dataclasses import replace
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from helpers import write_game
from ruleslawyer import api
from ruleslawyer.analysis import affordable, dossier, nearby
from ruleslawyer.reports.answers_markdown import answer_blocks, ladder_blocks
from ruleslawyer.reports.figures import figure
from ruleslawyer.reports.site.build import site_files
from ruleslawyer.results import Chart, Rung, Slips, Strategy, Value

TRICK = "<script>x()</script> ![i](x.png) **b** | `c`"


def plain(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page)).split())


def pages(dossier):
    return {Path(name).stem: plain(text) for name, text in site_files([dossier], "html").items()}


@pytest.fixture
def heaps(stones_spec):
    size = '    SIZE = parameter("Stones at the start.", 3, least=2)\n    class Player'
    spec = stones_spec.replace("    class Player", size).replace("upto=3, start=3", "upto=4, start=SIZE")
    return write_game(spec, name="heaps")


def test_a_team_gets_the_ladder_and_its_strategies(bonfire_site):
    answers, strategies = (
        plain((bonfire_site / f"bonfire/{name}.html").read_text(encoding="utf-8"))
        for name in ("index", "strategies")
    )
    assert re.search(
        r"Any play Not always.* Random play .* No roles 93.75%\. Never .* Agreed plan Always\.", answers
    )
    assert re.search(
        "plan for the team .* Slips. A win can be forced .* The strategy that everyone", strategies
    )
    assert "open hands" not in strategies
    assert (bonfire_site / "bonfire/plays-2/slips.html").is_file()


def test_rivals_get_best_play_and_no_ladder(heaps, dossier_of):
    said = pages(dossier_of(heaps))
    assert "Does the team win" not in said["index"]
    # Whatever Ann takes from three, Bob takes the rest.
    assert re.search(r"Best play .*Ann: [^%]* 0% Bob: [^%]* 100%", said["strategies"])
    assert re.search(r"Ann 25% Bob 75%", said["balance"])
    assert "stimate" not in said["balance"] + said["odds"] + said["sweep"]


def test_best_play_with_hidden_cards_says_open_hands(dossier_of):
    said = pages(dossier_of("kuhn-poker"))["strategies"]
    assert "Best play, with open hands" in said
    assert "not the odds of real play" in said


def test_best_play_past_its_budget_is_left_to_the_command(dossier_of, monkeypatch):
    monkeypatch.setattr(dossier, "_BEST_PLAY_WORK", 1)
    assert (
        "leave out best play. To work it out: verify odds" in pages(dossier_of("tic-tac-toe"))["strategies"]
    )


def test_a_sweep_stays_in_range_and_outlives_a_value_that_the_spec_refuses(heaps, dossier_of):
    found = dossier_of(heaps, (2, 3))
    sizes, counts = found.sweeps
    assert sizes.axes == {"size": (2, 3, 4, 5)}
    assert counts.axes == {"players": (2, 3)}
    # By hand: Ann wins from n stones with chance 1 - (p(n - 1) + p(n - 2)) / 2, where p(0) = 0 and p(1) = 1.
    assert [point.measures["win[0]"].value for point in sizes.points[:3]] == pytest.approx(
        [1 / 2, 1 / 4, 5 / 8]
    )
    said = pages(found)["sweep"]
    assert "50% 25% 62.5% -" in said
    assert "size=5: " in said
    assert "--vary size=2,3,4 " in said


def test_a_large_game_is_estimated_says_so_and_can_be_reproduced(heaps, dossier_of, monkeypatch):
    monkeypatch.setattr(affordable, "MOST_STATES_FOR_ODDS", 1)
    monkeypatch.setattr(affordable, "MOST_MOVES_FOR_CHARTS", 1)
    monkeypatch.setattr(affordable, "_MOST_STEPS", 5000)
    found = dossier_of(heaps)
    said, again = pages(found), api.odds(heaps, samples=1000, seed=0).measures["win[0]"]
    assert "not sampled" not in said["odds"]
    for page in ("index", "odds", "balance"):
        assert "from 1,000 simulated games" in said[page]
    for page in ("odds", "balance", "sweep"):
        assert figure(again) in said[page]
        assert "--samples 1000 --seed 0" in said[page]
    assert site_files([found], "markdown") == site_files([dossier_of(heaps, threads=1)], "markdown")


def test_a_point_past_the_budget_is_estimated(heaps, dossier_of, monkeypatch):
    monkeypatch.setattr(nearby, "MOST_STATES_FOR_A_POINT", 1)
    said = pages(dossier_of(heaps))
    assert re.search(r"about \S+ \(\S+ to \S+\) 25% about", said["sweep"])
    assert "estimated" in said["sweep-size"]


def test_the_words_of_a_strategy_a_rung_and_a_chart_stay_text(heaps, dossier_of):
    found = dossier_of(heaps)
    (edition,) = found.editions
    ladder = (Rung(TRICK, TRICK),)
    best = replace(
        edition.best,
        strategy=Strategy(TRICK, (TRICK, f"- {TRICK}"), ((TRICK,), (TRICK,)), TRICK),
        charts=(Chart(TRICK, TRICK, {TRICK: Value("", 1, 1), "other": Value("", 2, 2)}),),
        slips=Slips(1, True),
        open_hands=True,
    )
    found = replace(found, editions=(replace(edition, best=best, balance=best, ladder=ladder),))
    render = MarkdownIt("commonmark").enable("table").render
    blocks = render("\n\n".join([*ladder_blocks(ladder), *answer_blocks(best)]))
    assert plain(blocks).count(TRICK) == 10
    assert "With open hands, a win can be forced through 1 slip" in plain(blocks)
    in_markdown = (
        render(text) for name, text in site_files([found], "markdown").items() if name.endswith(".md")
    )
    for text in (blocks, *in_markdown, *site_files([found], "html").values()):
        assert not re.search('<script>|src="x.png"|<strong>b<|<code>c<', text)
