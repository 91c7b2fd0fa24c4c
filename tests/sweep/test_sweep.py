import csv
import io
from fractions import Fraction
from pathlib import Path
from xml.etree import ElementTree

import pytest

from ruleslawyer import api
from ruleslawyer.analysis.sweep import worker
from ruleslawyer.reports.sweep import sweep_csv, sweep_markdown, sweep_text
from ruleslawyer.reports.sweep_plot import sweep_svg

PLAIN = "--engine interpreter --threads 1"


def test_each_point_is_what_odds_gives_there(verify, saved):
    small = "bonfire --set flames=2 --set blue=1 --format json"
    outcome = verify(f"sweep {small} --vary players=2,3 --vary red=1..2")
    points = outcome.json["points"]
    assert (outcome.status, outcome.json["schema"], saved()) == (0, 1, [])
    assert [(point["players"], point["settings"]["red"]) for point in points] == [
        (2, 1),
        (2, 2),
        (3, 1),
        (3, 2),
    ]
    for point in points[1:3]:
        alone = verify(f"odds {small} --players {point['players']} --set red={point['settings']['red']}").json
        for key in ("settings", "measures", "errata", "policy", "stats"):
            assert point[key] == alone[key]


def test_names_and_values_ignore_case_and_spaces(verify, die):
    outcome = verify(
        f"sweep die {PLAIN} --format json --vary", " Hits = 1 .. 2 ,\t2", "--vary", "LOW=high end"
    )
    assert outcome.json["vary"] == {"hits": [1, 2], "low": ["High_End"]}
    assert [point["measures"]["win"]["exact"] for point in outcome.json["points"]] == ["1/6", "1/3"]


def test_an_erratum_is_varied_even_as_printed(die):
    on, off = api.sweep(
        die, {"others-miss": "on,off"}, as_printed=True, engine="interpreter", threads=1
    ).points
    assert (on.measures["win"].exact, on.left_out) == (Fraction(1, 6), ())
    assert (off.measures["win"].value, off.measures["win"].high, off.left_out) == (None, 1, ("others_miss",))


def test_a_slip_chance_of_nothing_is_best_play_like_the_others():
    settings = {"half": "build", "flames": 2, "red": 2, "blue": 1}
    never, always = api.sweep("bonfire", {"slip-chance": "0, 100%"}, settings=settings, threads=1).points
    assert (never.policy, never.measures["win"].value) == ("best", 1)
    at_random = api.odds("bonfire", settings=settings).measures["win"].value
    assert always.measures["win"].value == pytest.approx(at_random)


def test_failed_points_leave_the_others(verify, die, saved):
    outcome = verify(f"sweep die {PLAIN} --vary sides=5,6 --vary players=1,2 --vary hits=3,4 --format json")
    assert (outcome.status, saved()) == (2, [])
    assert [point["status"] for point in outcome.json["points"]] == [
        *["error"] * 4,
        "ok",
        "error",
        "ok",
        "ok",
    ]
    assert "die.py:" in outcome.json["points"][0]["error"]
    assert "at most 3" in outcome.json["points"][5]["error"]
    assert outcome.json["points"][7]["measures"]["win"]["exact"] == "2/3"


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("", "nothing is varied"),
        ("--vary red", "not of the form"),
        ("--vary red=1..1000000000", "at most 256 points"),
        (f"--vary red=1..{10**40}", "a range is two whole numbers"),
        ("--vary red=1..17 --vary blue=1..16", "this one has 272"),
        ("--vary rde=1..2", "Did you mean 'red'?"),
        ("--vary red=5..3", "is empty"),
        ("--vary red=1,,2", "is empty"),
        ("--vary red=1.5", "whole number"),
        ("--vary red=-1..2", "at least 0"),
        ("--vary half=build,bild", "Did you mean 'build'?"),
        ("--vary players=2..5", "2 to 4 players"),
        ("--vary players=0,2", "not 0"),
        ("--vary players=two", "whole number"),
        ("--vary red=1 --vary RED=2", "varied twice"),
        ("--vary red=1,2 --set Red=3", "both set and varied"),
        ("--vary players=2,3 --players 2", "both set and varied"),
        ("--vary policy=best,clever", "no policy 'clever'"),
        ("--vary slip-chance=0,2", "from 0 to 1"),
        ("--vary last-flame-counts=maybe", "on or off"),
        ("--vary red=1 --engine z3", "does not work out odds"),
        ("--vary red=1 --plot odds.png", "must end in .svg"),
    ],
)
def test_bad_input_is_refused_before_any_work(verify, monkeypatch, options, words):
    monkeypatch.setattr(worker.Worker, "__init__", lambda _: pytest.fail("work began"))
    outcome = verify(f"sweep bonfire {options}")
    assert (outcome.status, outcome.out) == (2, "")
    assert words in outcome.err


def test_a_spec_named_like_a_module_is_not_run(verify, die):
    Path("json.py").write_text(die.read_text() + "\nopen('ran', 'w')\n")
    assert verify(f"sweep die {PLAIN} --vary hits=1").status == 0
    assert not Path("ran").exists()


def test_users_text_stays_text_in_every_format(die):
    title, name = "<script>|[a](b)", "=cmd.py"
    Path(name).write_text(die.read_text().replace('"Die"', f'"{title}\\x1b"'))
    sweep = api.sweep(name, {"sides": "4..6", "hits": [1, 2]}, engine="interpreter", threads=1)
    rows = list(csv.DictReader(io.StringIO(sweep_csv(sweep))))
    assert [row["win"] for row in rows[:3]] == ["0.25", "0.5", ""]
    assert rows[2]["note"].startswith("'=cmd.py:")
    assert "\x1b" not in sweep_text(sweep)
    assert "<script>" not in sweep_markdown(sweep)
    assert "| 4 | 2 | 50% |" in sweep_markdown(sweep)
    drawing = list(ElementTree.fromstring(sweep_svg(sweep)).iter())
    assert not any(one.tag.endswith("script") for one in drawing)
    assert {"hits=1", "hits=2", "sides"} <= {one.text for one in drawing}
    assert sum(one.tag.endswith("circle") for one in drawing) == 4
    assert sweep_svg(sweep) == sweep_svg(sweep)


@pytest.mark.parametrize(("vary", "status"), [("hits=0", 0), ("others_miss=on,off", 0), ("sides=5", 2)])
def test_a_plot_of_one_point_of_words_or_of_nothing(verify, die, vary, status):
    assert verify(f"sweep die {PLAIN} --vary {vary} --plot new/odds.svg").status == status
    assert ElementTree.parse("new/odds.svg").getroot().tag == "{http://www.w3.org/2000/svg}svg"
