"""What the pages say."""

import html
import posixpath
import re
import shlex
from pathlib import Path
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from helpers import write_game
from ruleslawyer import cli
from ruleslawyer.analysis import dossier as dossiers
from ruleslawyer.reports.site.build import site_files
from ruleslawyer.reports.site.charts import bar_chart
from ruleslawyer.reports.site.document import slug
from ruleslawyer.results import Value

each_format = pytest.mark.parametrize("form", ["html", "markdown"])


def as_html(dossier, form):
    """Each page as a browser gets it, by its path."""
    render = MarkdownIt("commonmark").enable(["table", "strikethrough"]).render
    files = site_files([dossier], form)
    return {name: render(text) if name.endswith(".md") else text for name, text in files.items()}


def words(files, page):
    (text,) = (text for name, text in files.items() if re.fullmatch(rf"stones/({page})\.(md|html)", name))
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", text)).replace("\u200b", "").split())


@each_format
def test_answers_and_rulings(stones, dossier_of, form):
    files = as_html(dossier_of(stones, (2, 3)), form)
    answers, faq = words(files, "index|README"), words(files, "faq")
    assert "No. They have 1 hole" in answers
    assert "With 1 erratum, none is left" in answers
    assert re.search(r"Every game ends within three turns\. \W*proved \W*proved", answers)
    assert "A single stone may be taken." in faq
    assert "2 or 3 players: 75% of games, from turn 2 on." in faq
    assert "It loses. With 2 players, that can change a game from turn 2 on" in faq
    assert re.search(r"no_greed stones.py:\d+ \W*never fires", words(files, "rules"))
    assert re.search(r"last_stone stones.py:\d+ fires from turn 2", words(files, "rules"))


@each_format
def test_a_limited_search_proves_nothing(stones, dossier_of, form):
    files = as_html(dossier_of(stones, turns=1), form)
    for page in ("index|README", "faq", "plays", "matrix", "odds", "strategies", "balance", "sweep", "rules"):
        assert "covers every play of up to 1 turn," in words(files, page)
        assert not re.search("proved|never fires|never needed|none is left", words(files, page))
    assert "Unknown. No gap or contradiction turned up" in words(files, "index|README")
    assert "verify stones.py --players 2 --turns 1" in words(files, "index|README")
    assert not [name for name in files if "odds-" in name]


def test_an_open_hole_leaves_the_rest_in_doubt(stones_spec, dossier_of):
    files = as_html(dossier_of(write_game(stones_spec.partition("    @erratum")[0], name="stones")), "html")
    assert "at least 1 hole" in words(files, "index")
    assert "The longest possible game. not established" in words(files, "index")
    assert "There is none yet." in words(files, "faq")
    assert "never fires" not in words(files, "rules")
    assert "the figures are bounds" in words(files, "odds")


LATE_CLASH = '''
    @rule("Losing")
    def last_stone_loses():
        """Whoever takes the last stone loses."""
        return ending(winners=mover()) if heap.stones == 0 else None
'''


def test_a_clash_beyond_the_limit_is_not_denied(stones_spec, dossier_of):
    path = write_game(stones_spec + LATE_CLASH, name="stones")
    assert "1 can clash" in words(as_html(dossier_of(path), "html"), "matrix")
    assert "none was seen to clash" in words(as_html(dossier_of(path, turns=1), "html"), "matrix")


def test_a_large_game_says_what_is_left_out(stones, dossier_of, monkeypatch):
    monkeypatch.setattr(dossiers, "MOST_STATES_FOR_DETAIL", 1)
    files = as_html(dossier_of(stones), "html")
    assert "leave out the matrix. To work it out: verify conflicts stones.py --players 2" in words(
        files, "matrix"
    )
    assert "from turn 2 on; how often was not worked out" in words(files, "faq")
    assert "verify rulings stones.py --players 2" in words(files, "faq")


@each_format
def test_every_link_leads_somewhere(stones, dossier_of, form):
    files = as_html(dossier_of(stones, (2, 3)), form)
    links = [
        (name, *link)
        for name in files
        for link in re.findall(r'(?:href|src)="([^"#]*)#?([^"]*)"', files[name])
    ]
    assert len(links) > 50
    for name, path, anchor in (link for link in links if link[1] != "data:,"):
        target = posixpath.normpath(posixpath.join(posixpath.dirname(name), path)) if path else name
        assert target in files
        assert not anchor or f'id="{anchor}"' in files[target]


def test_the_commands_shown_reproduce_the_results(stones, dossier_of, capsys):
    files = site_files([dossier_of(stones)], "markdown")
    lines = {line for text in files.values() for line in re.findall(r"^verify (.*)", text, re.MULTILINE)}
    assert len(lines) >= 5
    for line in lines:
        assert cli.run(shlex.split(line)) in (0, 1), line
        printed = capsys.readouterr().out
        assert ("id: gap:" in printed) == ("--without" in line)


def test_bars_are_as_long_as_their_figures(bonfire_site):
    chart = ElementTree.parse(bonfire_site / "bonfire/odds-score.svg")
    bars = sorted(chart.iterfind(".//{*}g[@class='bar']/{*}rect"), key=lambda bar: float(bar.get("y")))
    texts = sorted(chart.iterfind(".//{*}text"), key=lambda text: float(text.get("y")))
    figures = [float(text.text) for text in texts if "value" in text.get("class", "") and text.text]
    labels = [text.text for text in texts if re.match("Whole|half", text.text or "")]
    assert labels == ["Whole game", "half=build", "half=extinguish"]
    assert figures[0] > figures[1] > figures[2]
    scales = [float(bar.get("width")) / figure for bar, figure in zip(bars, figures, strict=True)]
    assert scales == pytest.approx([scales[0]] * 3, rel=1e-3)


def test_a_second_run_gives_the_same_bytes(stones, dossier_of):
    first = site_files([dossier_of(stones)], "markdown")
    assert "stones/odds-win.svg" in first
    assert first == site_files([dossier_of(stones)], "markdown")


TRICK = "<script>x()</script> ![i](x.png) **b** `c` | ~~s~~ &amp; =SUM(A1) ##[error]"


@each_format
def test_text_from_a_spec_stays_text(stones_spec, dossier_of, form):
    spec = stones_spec
    for phrase in ("Take one or two.", "Stones", "It wins.", "Heaps", "may be taken.", "takes {number}."):
        spec = spec.replace(f'{phrase}"', rf'{phrase} {TRICK} \x1b[2J\u202e end"')
    Path("a`b|<i>").mkdir()
    path = write_game(spec, name="stones").rename("a`b|<i>/stones.py")
    files = as_html(dossier_of(path), form)
    for name, text in files.items():
        assert not re.search('<script>|src="x.png"|<strong>b<|<code>c<|<s>|<i>|[\x1b\u202e]', text), name
    for page in ("index|README", "faq", "rules"):
        assert TRICK.partition("##")[0] in words(files, page)
    assert "a`b|<i>/stones.py:" in words(files, "rules")


def test_names_that_look_alike_get_different_paths():
    assert [slug("../Über x"), slug("花札"), slug("囲碁", ["x"]), slug("X", ["x", "x-2"])] == [
        "ber-x",
        "x",
        "x-2",
        "x-3",
    ]


def test_a_clash_that_an_erratum_brings_is_no_hole_of_the_printed_rules(stones_spec, dossier_of):
    path = write_game(stones_spec + LATE_CLASH.replace("@rule", "@erratum"), name="stones")
    answers = words(as_html(dossier_of(path), "html"), "index")
    assert "They have at least 1 hole," in answers
    assert "The errata bring 1 contradiction of their own." in answers


def test_a_chart_is_well_formed_whatever_its_labels_hold():
    chart = bar_chart({"</svg>\ufffe\x00": Value("", 1, 1), "&": Value("", 2, 2)})
    assert "</svg>\ufffd\ufffd" in ElementTree.fromstring(chart).itertext()


def test_an_unknown_claim_gives_status_3_after_a_complete_search(stones_spec, capsys):
    claim = '''
        from stones import heap

        @always
        def divides():
            """It cannot be worked out once the heap is empty."""
            return 6 // heap.stones > 0
    '''
    path = write_game(stones_spec, claim, name="stones")
    assert cli.run(["report", str(path), "--players", "2"]) == 3
    assert "No verdict on divides." in capsys.readouterr().out
